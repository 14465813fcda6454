import json
import os
import sys
from pathlib import Path

import pytest

from smt import SmtError
from smt.text.lines import write_lines
from smt.training import pipeline
from tests.toy import toy_pairs

sys.path.append(str(Path(__file__).parents[2] / "scripts"))

from benchmarks import command, moses2, plot
from benchmarks.bench import Bench
from benchmarks.measure import run
from benchmarks.steps import align, train, translate, workers

# It links the first words, and in reverse the second words too.
FAST_ALIGN = """#!/bin/sh
case "$*" in *-r) links="0-0 1-1";; *) links="0-0";; esac
sed "s/.*/$links/" pairs
"""


@pytest.fixture
def corpora(tmp_path):
    french, english = toy_pairs(200)
    files = {
        "hansards/train.fr": french,
        "hansards/train.en": english,
        "naacl2003/test.f": ["la maison"],
        "naacl2003/test.e": ["the house"],
        "naacl2003/test.wa.nonullalign": ["1 1 1 S", "1 2 2 S"],
    }
    for name, lines in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        write_lines(tmp_path / name, lines)
    return tmp_path


def test_a_run_beside_a_mock_peer(corpora, monkeypatch, capsys):
    monkeypatch.setenv("PATH", os.defpath)
    monkeypatch.setitem(align.PEERS, "eflomal", ("no-such-aligner", ""))
    peers, out = corpora / "peers", corpora / "out"
    peers.mkdir()
    (peers / "fast_align").write_text(FAST_ALIGN)
    (peers / "fast_align").chmod(0o755)
    options = ["--data", corpora, "-o", out, "--pairs", 150, "--path", peers]
    with pytest.raises(SystemExit, match=r"failed: casing$"):
        command.main(["casing", "align", *map(str, options)])

    printed = capsys.readouterr()
    assert "has no casing/reuters" in printed.err
    assert printed.out.strip() in (out / "benchmark.md").read_text()
    assert "eflomal was skipped" in printed.out and "150 training pairs" in printed.out
    record = json.loads((out / "benchmark.json").read_text())["align"]
    ours, theirs = record["rows"].values()
    assert (ours["AER"], theirs["AER"]) == pytest.approx((0, 100 / 3))
    assert record["findings"][0]["value"] == theirs["cpu"] / ours["cpu"]


def test_a_peer_is_kept_until_its_key_changes_or_it_is_asked_for(tmp_path):
    counter = iter(range(10))

    def figure(key, *again):
        bench = Bench(tmp_path, tmp_path, None, None, None, (), again)
        return bench.kept("moses", tmp_path / "kept", key, lambda: {"n": next(counter)})["n"]

    found = figure("a"), figure("a"), figure("a", "moses2"), figure("b"), figure("b", "moses")
    assert found == (0, 0, 0, 1, 2)


def test_a_failure_inside_a_pipeline_is_an_error(tmp_path):
    with pytest.raises(SmtError, match="no-such-file"):
        run("cat no-such-file | cat; true", tmp_path)


def test_the_steps_set_apart_from_moses_are_steps_of_training():
    source = "".join(file.read_text() for file in Path(pipeline.__file__).parent.glob("*.py"))
    assert [step for step in train.NOT_IN_MOSES if f'"{step}"' not in source] == []


def test_a_step_gets_the_time_since_the_one_before(monkeypatch):
    monkeypatch.setattr(train.time, "process_time", iter([2, 7]).__next__)
    clock = train.StepClock()
    for line in "Reading: 9.0 s", "warning: 3 pairs", "Segmenter: 0.1 s":
        print(line, file=clock)
    assert clock.steps == {"Reading": 2, "Segmenter": 5}


def test_moses_tables_are_filtered_pruned_and_joined(monkeypatch):
    monkeypatch.setattr(moses2, "MOST_TRANSLATIONS", 1)
    phrases = [b"a ||| x ||| 1 1 .2 1 ||| |||\n", b"a ||| y ||| 0 0 .8 0 ||| |||\n", b"b ||| z\n"]
    orders = [b"a ||| x ||| 1 2\n", b"a ||| y ||| 3 4\n", b"b ||| z ||| 5 6\n"]
    joined = list(moses2.joined(phrases, orders, {b"a"}))
    assert joined == [b"a ||| y ||| 0 0 .8 0 ||| ||| {{LexRO 3 4}}\n"]
    with pytest.raises(SmtError, match="out of step"):
        list(moses2.joined(phrases, [*orders[1:], orders[0]], {b"a"}))


def test_the_narrow_beam_is_the_fastest_that_is_no_worse(tmp_path):
    systems = {
        "smt best, beam 3": (1, 29),
        "smt best, beam 10": (2, 31),
        "smt best, beam 100": (10, 34),
        "Moses2, pop limit 100": (6, 30),
        "Moses2, pop limit 400": (20, 32),
    }
    rows = {name: {"cpu": s, "speed": 1000 / s, "BLEU": b} for name, (s, b) in systems.items()}
    findings = translate.against_moses(rows, "smt best, beam 100")
    assert [finding.value for finding in findings] == [2, 2, 2, 2, 3, 1]
    plot.draw(rows, tmp_path / "speed.png")
    assert (tmp_path / "speed.png").read_bytes().startswith(b"\x89PNG")


def test_the_serial_share_is_that_of_amdahls_law():
    # Of 10 s of work 2 are serial, which takes 6 s. With 2 s repeated by a worker it takes 7.
    found = workers.scaling("it", {"cpu": 10, "wall": 10}, {"cpu": 12, "wall": 7}, 1.85)
    assert [each.value for each in found] == pytest.approx([10 / 7, 1 / 6, 32 / 7, 0.4, 16 / 7])
