import gzip
import hashlib
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given, strategies as st

from smt.base.errors import InputError
from smt.corpora import Source, catalogue, get_corpus, hansards, unpack
from smt.text.lines import read_lines

DAY = "hansard.36/Release-2001.1a/sentence-pairs/house/hansard.36.{}.house.debates.{}.{}.gz"


@pytest.fixture
def prepare(tmp_path, tar):
    """Run a recipe on files written here, which the catalogue's checksums cannot know."""

    def run(name, files, **changes):
        archive = tmp_path / "copy"
        archive.write_bytes(files if isinstance(files, bytes) else tar(files))
        unchecked = {"sources": [Source("copy", None)], "prepared": {}}
        entry = replace(catalogue()[name], **{**unchecked, **changes})
        made = get_corpus(entry, tmp_path / "data", [archive])
        assert made == [tmp_path / "data" / each for each in entry.files]
        return {file.name.removesuffix(".xz"): list(read_lines(file)) for file in made}

    return run


def sittings():
    days = {
        (2, "050"): ["Voici une phrase de réglage.", "Voici une phrase de test !"],
        (2, "054"): ["Cette séance vient trop tard."],
        (2, "049"): [
            "Cette phrase est déjà connue.",
            "Trop courte.",
            "Un long titre sans point final",
            "Voici une phrase de réglage.",
        ],
        (2, "001"): ["``Déjà'' \t", ""],
        (1, "100a"): ["Cette phrase est déjà connue. "],
    }
    return {
        DAY.format(*day, side): gzip.compress("".join(f"{a}{x}\n" for x in lines).encode("latin-1"))
        for day, lines in days.items()
        for side, a in [("f", ""), ("e", "E ")]
    }


def test_hansards_rule_on_the_layout_of_the_release(prepare):
    made = prepare("hansards", sittings())
    assert made["train.fr"] == ["Cette phrase est déjà connue.", '"Déjà"', ""]
    assert made["dev.en"] == ["E Voici une phrase de réglage."]
    assert made["test.fr"] == ["Voici une phrase de test !"]


def test_hansards_from_an_incomplete_copy_are_refused(prepare, tmp_path):
    with pytest.raises(InputError, match="wrong checksum"):
        prepare("hansards", sittings(), prepared=catalogue()["hansards"].prepared)
    with pytest.raises(InputError, match="side of a sitting is missing"):
        prepare("hansards", dict(list(sittings().items())[1:]))
    with pytest.raises(InputError, match=r"2 lines and .* has 1"):
        prepare("hansards", {**sittings(), DAY.format(2, "001", "e"): b"One line\n"})
    assert list((tmp_path / "data").iterdir()) == []


def test_hansards_byte_for_byte(data, tmp_path):
    if not (days := data / "hansards/days.tar.xz").exists():
        pytest.skip("the data folder lacks the day files")
    entry = catalogue()["hansards"]
    made = {}
    for name, blocks in hansards.prepare(entry, unpack.gather(entry, [days], tmp_path)):
        made[name] = hashlib.sha256(b"".join(blocks)).hexdigest()
    assert made == entry.prepared
    assert made == {name: unpack.content_checksum(data / name) for name in entry.files}


def gold(encoding="latin-1", ending="\n"):
    text = {
        "f": "<s snum=0001> le été . </s>\n<s snum=0002> oui </s>\n",
        "e": "<s snum=0001> summer . </s>\n<s snum=0002> yes </s>\n\n",
    }
    files = {f"{part}/{part}.{side}": text[side] for part in ("trial", "test") for side in "fe"}
    files["trial/trial.wa"] = "1 0 1 P\n1 1 2 S\n2 10 1 P"
    files["answers/test.wa.nonullalign"] = "0001 1 2 S\n"
    return {path: text.replace("\n", ending).encode(encoding) for path, text in files.items()}


@pytest.mark.parametrize("saved", [("latin-1", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")])
def test_gold_alignments(prepare, saved):
    made = prepare("naacl2003", gold(*saved))
    assert made["dev.f"] == made["test.f"] == ["le été . ", "oui "]
    assert made["dev.wa.nonullalign"] == ["1 1 2 S", "2 10 1 P"]


def test_gold_text_without_wrappers_names_the_line(prepare):
    with pytest.raises(InputError, match=r"test\.e, line 2: expected <s snum"):
        prepare("naacl2003", {**gold(), "test/test.e": b"<s snum=1> a </s>\nb\n"})


def test_reuters(prepare):
    rewritten = "The bank said it would raise its prime rate tomorrow."
    bodies = [
        "Acme Corp &lt;ACM> said it sold\nits &lt;Beta Ltd> unit. It gave no\nprice.\n"
        "    Trade between the U.S. And Japan grew.\n"
        "    Sales rose        12 pct.\n"
        "    THIS IS A HEADLINE.\n"
        "    The U.S. Treasury buys and sells.\n Reuter\n&#3;",
        rewritten,
        f"{rewritten} It gave no PRICE!",
    ]
    text = "".join(f"<TITLE>A TITLE</TITLE><BODY>{body}</BODY>\n" for body in bodies)
    assert prepare("reuters", {"a/reut2-000.sgm": text.encode()}, members=["*.sgm"]) == {
        "reuters.train.txt": [rewritten, "It gave no PRICE!"],
        "reuters.dev.txt": [
            "Acme Corp said it sold its Beta Ltd unit.",
            "The U.S. Treasury buys and sells.",
        ],
        "reuters.test.txt": [],
    }


def test_earnings(prepare):
    words = "We|0| grew|0| fast|0|. It|0| <inaudible>|0| was|0| good|0|. And|0| so|0| we|0|"
    words += " Thanks|1|, Ann|1|, really|1|."
    rows = ["{}|{}|||{}|LC|[]|[]\r\n".format(*each.split("|")) for each in words.split()]
    files = {"7.nlp": "".join(["token|speaker|ts|endTs|punctuation\r\n", *rows]).encode()}
    made = prepare(
        "earnings", files, members=["7.nlp"], split={"train": [], "dev": ["7"], "test": []}
    )
    assert made["earnings.dev.txt"] == ["We grew fast.", "Thanks, Ann, really."]


def test_addresses(prepare):
    text = "We’re all here.Now--[applause]--let us begin. [Laughter]Our Nation is strong."
    split = {"train": ["1999"], "dev": [], "test": ["1999"]}
    made = prepare("sotu", {"1999_a_b.txt": text.encode()}, members=["*.txt"], split=split)
    assert made["sotu.train.txt"] == [
        "We're all here.",
        "Now — let us begin.",
        "Our Nation is strong.",
    ]
    assert made["sotu.test.txt"] == []


def test_an_archive_chooses_no_path(prepare, tmp_path):
    with zipfile.ZipFile(tmp_path / "made.zip", "w") as archive:
        archive.writestr("../../fra.txt", "Hi.\tSalut.\n")
        archive.writestr("../other.txt", "other\n")
        archive.writestr("x/_about.txt", "About\n")
    assert prepare("tatoeba", (tmp_path / "made.zip").read_bytes())["fra.txt"] == ["Hi.\tSalut."]
    names = {each.name for each in tmp_path.rglob("*") if each.is_file()}
    assert names == {"made.zip", "copy", "fra.txt.xz", "_about.txt"}


def test_an_archive_may_not_unpack_without_end(prepare, monkeypatch):
    monkeypatch.setattr(unpack, "MAX_UNPACKED", 1_000)
    with pytest.raises(InputError, match="more than 1,000 bytes"):
        prepare("tatoeba", {"fra.txt": b"a" * 600, "_about.txt": b"a" * 600})


@given(
    st.sampled_from(["w", "w:gz", "w:xz"]),
    st.integers(0, 9_999),
    st.binary(max_size=4),
    st.booleans(),
)
def test_a_damaged_archive_is_never_a_crash(prepare, tar, mode, position, noise, cut):
    content = tar(gold(), mode)
    position %= len(content)
    try:
        prepare(
            "naacl2003",
            content[:position] + noise + (b"" if cut else content[position + len(noise) :]),
        )
    except InputError as error:
        assert "; " in str(error)
