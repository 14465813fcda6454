import gzip
import json
import os
import shutil
import sys
from dataclasses import replace
from inspect import signature
from pathlib import Path

import pytest

from smt import SmtError, SmtWarning, Translator
from smt.batch import Settings, translate_files, translate_to_folder

CAT, HOUSE = "Le chat voit la maison.\n", "The cat sees the house.\n"


@pytest.fixture
def settings(toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in/été 1").mkdir(parents=True)
    for name in ("a.txt", "b.fr", "été 1/a.txt", ".hidden"):
        Path("in", name).write_text(CAT)
    Path("terms").write_text("pays\tland\n")
    return Settings(model=shutil.copytree(toy_model, "model"), glossary="terms")


def contents(folder):
    files = (f for f in Path(folder).rglob("*") if f.is_file() and ".smt-finished" not in f.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def done(settings, inputs="in", folder="out"):
    summary = translate_to_folder(inputs, folder, settings)
    return summary.files, summary.skipped


def test_a_folder_is_mirrored(settings, smt):
    Path("in/c.fr.gz").write_bytes(gzip.compress(CAT.encode()))
    assert "Translated 4 files" in smt("translate", "in", "-o", "out", "-m", "model").err
    found = contents("out")
    assert gzip.decompress(found.pop("c.en.gz")) == HOUSE.encode()
    assert found == dict.fromkeys(["a.txt", "b.en", "été 1/a.txt"], HOUSE.encode())


def test_several_files_go_to_a_folder_or_to_one_file(settings, smt):
    command = "translate", "in/a.txt", "in/b.fr", "-m", "model"
    smt(*command, "-o", "out", "--format", "jsonl")
    assert json.loads(contents("out")["b.en.jsonl"])["file"] == str(Path("in/b.fr"))
    smt(*command, "-o", "all.txt")
    assert Path("all.txt").read_text() == smt(*command).out == HOUSE * 2


def test_a_stopped_batch_resumes(settings, monkeypatch):
    search, calls = Translator.search, []

    def stop_at_the_second(*arguments):
        calls.append(None)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return search(*arguments)

    monkeypatch.setattr(Translator, "search", stop_at_the_second)
    with pytest.raises(KeyboardInterrupt):
        done(settings)
    assert list(contents("out")) == ["a.txt"]
    assert (done(settings), done(settings), len(calls)) == ((2, 1), (0, 3), 4)


def test_a_changed_input_or_output_is_not_finished(settings):
    done(settings)
    before = Path("in/a.txt").stat()
    Path("in/a.txt").write_text(CAT.replace("voit", "aime"))
    os.utime("in/a.txt", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert done(settings) == (1, 2)
    assert "likes" in Path("out/a.txt").read_text()
    Path("out/a.txt").unlink()
    assert done(settings) == (1, 2)


def test_an_edited_translation_stays(settings, smt):
    command = "translate", "in", "-o", "out", "-m", "model"
    smt(*command)
    Path("out/b.en").write_text("Mine")
    outcome = smt(*command)
    assert outcome.code == 0 and "has changed since smt wrote it" in outcome.err
    Path("in/b.fr").write_text(CAT * 2)  # now the edited file is also out of date
    outcome = smt(*command, "--review", "review.html")
    assert outcome.code == 1 and "--force" in outcome.err and contents("out")["b.en"] == b"Mine"
    assert "Skipped 2 files" in smt(*command, "--force").err
    assert Path("out/b.en").read_text() == HOUSE * 2


def test_swapped_folders_keep_the_french(settings, smt):
    Path("in/a.txt").write_text("Le député ne voit pas la maison, et le chat est dans la ville.\n")
    done(settings)
    french = contents("in")
    outcome = smt("translate", "out", "-o", "in", "-m", "model")
    assert outcome.code == 1 and "folders swapped?" in outcome.err
    outcome = smt("translate", "out/a.txt", "-o", "in/a.txt", "-m", "model")
    assert outcome.code == 1 and "may be an original" in outcome.err
    assert french.items() <= contents("in").items()
    assert smt("translate", "in/b.fr", "-o", "in/a.txt", "-m", "model", "--force").code == 0


def test_a_file_saved_during_its_translation_stays(settings, monkeypatch):
    search = Translator.search

    def save_meanwhile(*arguments):
        Path("out/b.en").write_text("Mine")
        return search(*arguments)

    monkeypatch.setattr(Translator, "search", save_meanwhile)
    with pytest.warns(SmtWarning, match="not written by smt"):
        assert done(settings, "in/b.fr") == (0, 0)
    assert contents("out") == {"b.en": b"Mine"}


def test_a_review_replaces_only_a_review(settings):
    settings = replace(settings, review="page.html")
    assert done(settings) == done(settings) == (3, 0)
    Path("page.html").write_text("<p>Ma page</p>")
    with pytest.raises(SmtError, match="no review page"):
        done(settings)


def test_a_long_name_stops_no_other_file(settings):
    Path("in", name := "é" * 124 + ".txt").write_text(CAT)
    assert done(settings) == (4, 0) and contents("out")[name] == HOUSE.encode()
    with pytest.warns(SmtWarning, match="cannot write it"):  # .jsonl takes it past 255 bytes
        assert done(replace(settings, format="jsonl")) == (3, 0)


def test_a_changed_model_glossary_or_setting_is_not_finished(settings):
    done(settings)
    Path("terms").write_text("chat\ttom\n")
    assert done(settings) == (3, 0)
    assert Path("out/b.en").read_text() == "The tom sees the house.\n"
    manifest = json.loads(Path("model/model.json").read_bytes())
    Path("model/model.json").write_text(json.dumps({**manifest, "weights": {"best": {"lm": 2}}}))
    assert done(settings) == (3, 0)
    for change in {"beam": 3}, {"document": True}, {"without": ["capitalizer"]}:
        settings = replace(settings, **change)
        assert done(settings) == (3, 0)
    assert done(replace(settings, model=Path("model").rename("moved"))) == (0, 3)


def test_the_settings_cover_those_of_a_translator():
    theirs = {name: each.default for name, each in signature(Translator).parameters.items()}
    assert theirs.items() <= vars(Settings()).items()


def test_a_bad_file_does_not_stop_the_rest(settings, smt):
    Path("in/a.txt").write_bytes(b"Le\0chat")
    outcome = smt("translate", "in", "-o", "out", "-m", "model")
    assert outcome.code == 1 and "a.txt, line 1" in outcome.err
    assert set(contents("out")) == {"b.en", "été 1/a.txt"}


def test_translations_inside_the_input_folder_are_not_translated_again(settings):
    assert [done(settings, "in", "in/english") for _ in range(2)] == [(3, 0), (0, 3)]


def test_a_reference_beside_its_french_is_kept(settings):
    Path("in/b.en").write_text("Mine")
    with pytest.warns(SmtWarning, match="not written by smt"):
        assert translate_to_folder("in/b.fr", "in", settings).kept == [Path("in/b.en")]
    assert Path("in/b.en").read_text() == "Mine"
    Path("in/b.en").unlink()
    assert [done(settings, "in/b.fr", "in") for _ in range(2)] == [(1, 0), (0, 1)]


def test_two_inputs_never_share_an_output(settings):
    with pytest.raises(SmtError, match="would both be written"):
        done(settings, ["in/a.txt", "in/été 1/a.txt"])


@pytest.mark.parametrize(
    ("translate", "inputs", "output"),
    [
        (translate_files, "in/a.txt", "in/../in/a.txt"),
        (translate_files, "in/a.txt", "link"),
        (translate_files, "-", "in/a.txt"),
        (translate_files, "in/a.txt", "terms"),
        (translate_files, "in/a.txt", "model/model.json"),
        (translate_to_folder, "in", "in"),
        (translate_to_folder, "in", "in/été 1"),
        (translate_to_folder, "in", "model"),
    ],
)
def test_output_never_overwrites_input(settings, monkeypatch, translate, inputs, output):
    os.link("in/a.txt", "link")
    before = contents(".")
    with Path("in/a.txt").open() as stdin, pytest.raises(SmtError, match=r"an input|model;"):
        monkeypatch.setattr(sys, "stdin", stdin)
        translate(inputs, output, settings)
    assert contents(".") == before


def test_output_is_not_appended_to_its_own_input(settings, monkeypatch):
    with Path("in/a.txt").open("a") as stdout, pytest.raises(SmtError, match="also an input"):
        monkeypatch.setattr(sys, "stdout", stdout)
        translate_files("in/a.txt", None, settings)
