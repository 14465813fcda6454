"""Slips in naming files and models cost nothing: one message, before any work."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from smt.store import write_model
from smt.text.lines import write_lines
from tests.toy import toy_pairs

TEXT = "--fr fr --en en"


@pytest.fixture
def refused(smt, toy_model, tmp_path, monkeypatch):
    """Run a command that must fail and change nothing, and return its message."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(toy_model, "model")
    for part in ("aligner", "classifier"):
        write_model(part, {part: {}})
    for name, lines in zip(("fr", "en"), toy_pairs(20), strict=True):
        write_lines(name, lines)
    write_lines("long", ["chat " * 6000 if n == 1 else "le chat" for n in range(20)])
    Path("folder").mkdir()

    def files():
        return {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}

    def run(command):
        before = files()
        outcome = smt(*command.split())
        assert (outcome.code, outcome.out, outcome.err.count("\n")) == (1, "", 1)
        assert files() == before
        return outcome.err

    return run


@pytest.mark.parametrize(
    "command",
    [
        f"align {TEXT} --save model",
        "maxent train en -o model",
        "tag train en -o model",
        f"train {TEXT} -o classifier",
        f"tune model {TEXT} -o aligner",
    ],
)
def test_a_model_never_replaces_one_of_another_kind(refused, command):
    assert "which would be lost" in refused(command)


@pytest.mark.parametrize(
    "command",
    [
        f"align {TEXT} -o model/model.json",
        f"align {TEXT} --draw model/lm.npz",
        "case apply en -m model -o model/capitalizer.npz",
        "export model arpa -o model/lm.npz",
        "lm train en -o model/lm.npz",
        "maxent predict classifier en -o classifier/model.json",
        "reorder fr -m model -o model/model.json",
        "segment fr -m model -o model/model.json",
        "tag apply fr -o model/tagger.npz",
        "translate fr -m model -o aligner/aligner.npz",
    ],
)
def test_text_never_replaces_a_file_of_a_model(refused, command):
    assert "is part of a model" in refused(command)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"align {TEXT} -m model", "has no aligner; make one with `smt align --save`"),
        ("maxent predict model en", "holds a translation model but has no classifier"),
        ("translate fr -m aligner", "holds an aligner but has no translation model"),
        ("inspect in -m aligner", "has no translation model"),
        ("export aligner arpa", "has no translation model"),
        (f"tune aligner {TEXT}", "has no translation model"),
        (f"train {TEXT} --tagger aligner -o new", "has no tagger"),
        ("case apply -m classifier", "has no capitalizer"),
        ("segment -m classifier", "has no segmenter"),
        ("reorder -m nowhere", "not a model folder"),
    ],
)
def test_a_model_of_the_wrong_kind_is_named(refused, command, message):
    assert message in refused(command)


@pytest.mark.parametrize(
    "command",
    [
        "align --pairs - --gold -",
        "align --fr - --en -",
        "case train - --dev - -o new",
        "maxent train - --withheld - --select 2 -o new",
        "tag train - --text - -o new",
        "train --pairs - --dev-pairs - -o new",
    ],
)
def test_standard_input_is_read_once(refused, command):
    assert "only one text can come from standard input" in refused(command)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (f"align {TEXT} --save new -o folder", "this is a folder"),
        (f"align {TEXT} --save new -o fr/links", "fr/links: cannot write it"),
        (f"align {TEXT} --draw -", "different names"),
        ("lm train en -o folder", "this is a folder"),
        ("maxent train en -o -", "a model is a folder"),
        (f"train {TEXT} --extra-en nothing -o new", "nothing: no such file"),
        (f"train {TEXT} --dev-fr long --dev-en en -o new", "long, line 2: it has over 5,000 words"),
        ("tune model --fr long --en en", "long, line 2: it has over 5,000 words"),
        ("score - --ref en", "standard input has 0 lines"),
    ],
)
def test_other_slips(refused, command, message):
    assert message in refused(command)


def run_in_a_shell(command, **options):
    """With buffered output, as users have it."""
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONUNBUFFERED"}
    line = ["sh", "-c", f'"$0" -m smt {command}', sys.executable]
    return subprocess.run(line, env=environment, stderr=subprocess.PIPE, text=True, **options)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output_is_one_message():
    done = run_in_a_shell("corpus list > /dev/full")
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "the disk is full" in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="has no POSIX shell")
def test_a_short_report_ends_quietly_on_a_closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    done = run_in_a_shell("corpus list", stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(os.name != "posix", reason="has no POSIX shell")
def test_closed_standard_input_is_empty():
    done = run_in_a_shell("lm train - <&-")
    assert done.stderr == "smt: error: standard input: it has no words; give some text\n"
