import json
import re

import pytest

from smt.base.errors import SmtError
from smt.corpora import catalogue, demo_text, get_corpus, locate
from smt.text.lines import read_lines


def test_every_entry_is_complete():
    for entry in catalogue().values():
        assert all([entry.title, entry.credit, entry.terms, entry.preparation, entry.members])
        assert set(entry.prepared) <= set(entry.files)
        for source in entry.sources:
            assert re.match("https?://", source.address)
            if source.sha256 is None:
                assert entry.checked.startswith("Unconfirmed")
            else:
                assert re.fullmatch("[0-9a-f]{64}", source.sha256)


def test_list(smt):
    assert [line.split()[0] for line in smt("corpus", "list").out.splitlines()] == [*catalogue()]
    assert "research purposes" in " ".join(smt("corpus", "list", "reuters").out.split())
    assert len(json.loads(smt("corpus", "list", "--json").out)["wmt"]["sources"]) == 4


def test_the_demo_text_needs_no_download(smt, tmp_path):
    assert smt("corpus", "get", "demo", "-o", tmp_path).code == 0
    assert list(read_lines(tmp_path / "demo/demo.en")) == [english for _, english in demo_text()]


def test_refusals_name_the_remedy(smt, tmp_path):
    assert "choose from hansards" in smt("corpus", "get", "hansard", "-o", tmp_path).err
    get = ("corpus", "get", "wmt", "-o", tmp_path / "data", "--from")
    assert "no such file" in smt(*get, tmp_path / "absent").err
    assert "needs newstest2013.en and 3 more" in smt(*get, tmp_path).err
    (tmp_path / "newstest2014.fr").write_text("Autre chose.\n")
    assert "newstest2014.fr: wrong checksum" in smt(*get, tmp_path).err


def test_missing_data_gives_the_command(tmp_path):
    with pytest.raises(SmtError, match=r"`smt corpus get reuters -o '.*my data'`"):
        locate(tmp_path / "my data", "casing/reuters.train.txt")
    with pytest.raises(SmtError, match="smt corpus get hansards -o DIR"):
        locate(None, "hansards/train.fr.xz")


@pytest.mark.parametrize("name", ["tatoeba", "wmt", "ud-french"])
def test_the_checksums_are_those_of_the_real_files(data, tmp_path, name):
    assert all(file.stat().st_size for file in get_corpus(name, tmp_path, [data / name]))
