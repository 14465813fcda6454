"""Slips in naming files and models cost nothing: one message, before any work."""

import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from smt import cli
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


@pytest.mark.parametrize(
    ("command", "protected"),
    [
        (f"align {TEXT} --save new -o long", "long"),
        ("translate fr -m model -o long", "long"),
        ("lm train en -o long", "long"),
        (f"tune model {TEXT}", "model/model.json"),
        ("case train en -o model", "model"),
    ],
)
def test_what_is_read_only_is_never_replaced(refused, command, protected):
    Path(protected).chmod(0o555)
    assert f"{protected} is read-only" in refused(command)


def test_a_finished_translation_may_be_read_only(refused, smt):
    assert smt("translate", "fr", "-m", "model", "-o", "folder").code == 0
    Path("folder/fr").chmod(0o444)
    assert "Skipped 1 file" in smt("translate", "fr", "-m", "model", "-o", "folder").err


def test_control_characters_never_reach_the_terminal(refused, smt):
    assert r"a\x1b[2J\x9b\u202e: no such file" in refused("lm train a\x1b[2J\x9b\u202e")
    assert r"a\nb: no such file" in smt("lm", "train", "a\nb").err
    text = "zzz\x1b[2Jzzz\nle chat\n"
    assert r"zzz\x1b[2Jzzz" in smt("translate", "-m", "model", "--tokenized", stdin=text).err


@pytest.mark.parametrize(
    ("command", "option"),
    [
        ("translate fr -m model", "--seed 0"),
        (f"align {TEXT} --symmetrize union --method model1", "--threshold 0.25"),
        (f"train {TEXT} --arpa arpa --preset paper -o new", "--order 5"),
        ("maxent train en --iterations 1 -o new", "--seed 1"),
        ("maxent train en --select 1 -o new", "--seen-only"),
        ("inspect in -m model --json", "--top 3"),
        ("corpus get demo --from folder -o new", "--cache folder"),
    ],
)
def test_an_option_that_does_nothing_says_so(refused, smt, command, option):
    smt("export", "model", "arpa", "-o", "arpa")
    without, given = smt(*command.split()), smt(*command.split(), *option.split())
    assert (given.code, given.out) == (0, without.out)
    assert f"warning: {option.split()[0]} does nothing" in given.err
    assert "does nothing" not in without.err


def test_windows_expands_wildcards_and_has_its_own_closed_pipe(refused, monkeypatch, capsys):
    def closed(*_):
        raise OSError(errno.EINVAL, "Invalid argument")

    windows = SimpleNamespace(**{**vars(os), "name": "nt", "dup2": lambda *_: None})
    for module in ("typer.core", "smt.cli"):
        monkeypatch.setattr(f"{module}.os", windows)
    for name in ("gc", "atexit", "logging"):  # the process is not the command's own
        monkeypatch.setattr(cli, name, Mock())
    monkeypatch.setattr(sys, "argv", ["smt", "translate", "-m", "model", "f?"])
    with pytest.raises(SystemExit, match=r"^0$"):
        cli.main()
    assert capsys.readouterr().out.count("\n") == 20
    monkeypatch.setattr("smt.batch.writer.Writer.text", closed)
    with pytest.raises(SystemExit, match=r"^141$"):
        cli.main()
    assert capsys.readouterr().err == ""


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
@pytest.mark.parametrize("command", ["corpus list", "corpus list --json"])  # short, and long
def test_a_report_ends_quietly_on_a_closed_pipe(command):
    reader, writer = os.pipe()
    os.close(reader)
    done = run_in_a_shell(command, stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, "")


@pytest.mark.skipif(os.name != "posix", reason="has no POSIX shell")
def test_closed_standard_input_is_empty():
    done = run_in_a_shell("lm train - <&-")
    assert done.stderr == "smt: error: standard input: it has no words; give some text\n"
