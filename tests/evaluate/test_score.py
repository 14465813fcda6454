import json
import unicodedata

import numpy as np
import pytest
import sacrebleu

from smt.base.errors import SmtError, SmtWarning
from smt.evaluate import Difference, score
from smt.evaluate.bootstrap import confidence_interval, paired_test

REFERENCE = [
    "The café opens at nine today.",
    "We do not agree with the minister.",
    "",
    "Thank you.",
]
GOOD = ["The café opens at nine.", "we do not agree with the Minister.", "", "Thank you."]
POOR = ["Coffee is open at nine today.", "We are not of agreement.", "Well", ""]


def rate(total):
    return total[0] / total[1]


def coins(heads):
    return np.column_stack([heads, np.ones(len(heads))])


def test_the_interval_of_a_proportion_is_the_normal_one():
    interval = confidence_interval(coins(np.arange(1000) < 300), rate, samples=4000)
    margin = 1.96 * (0.3 * 0.7 / 1000) ** 0.5
    assert interval.value == 0.3
    assert (interval.low, interval.high) == pytest.approx((0.3 - margin, 0.3 + margin), abs=0.003)


def test_the_paired_test_agrees_with_the_sign_test():
    # 60 wins and 40 losses give z = 2.0, however many ties there are.
    s = np.arange(1000)
    ours, theirs = (s < 60) | (s >= 500), ((s >= 60) & (s < 100)) | (s >= 500)
    difference = paired_test(coins(ours), coins(theirs), rate, samples=4000)
    assert difference.value == pytest.approx(0.02)
    assert difference.p_value == pytest.approx(0.0455, abs=0.015)


@pytest.mark.parametrize("samples", [39, 199, 200, 230])
def test_p_is_small_just_when_the_interval_excludes_zero(samples):
    def kinked(total):  # as BLEU is by its brevity penalty, which skews the differences
        return total[0] + min(total[1], 0)

    verdicts = set()
    for seed in range(40):
        ours = np.random.default_rng(seed).normal([0.5, 0], [1, 2], (40, 2)).round()
        found = paired_test(ours, np.zeros((40, 2)), kinked, samples, seed)
        verdicts.add((found.p_value <= 0.05, found.low > 0 or found.high < 0))
    assert verdicts == {(True, True), (False, False)}


@pytest.mark.parametrize("references", [[REFERENCE], [REFERENCE, POOR]])
@pytest.mark.parametrize("lowercase", [False, True])
def test_scores_and_signatures_are_sacrebleus(references, lowercase):
    scores = score(GOOD, references, lowercase=lowercase)
    theirs = sacrebleu.BLEU(lowercase), sacrebleu.CHRF(lowercase=lowercase), sacrebleu.TER()
    for ours, metric in zip(scores.values(), theirs, strict=True):
        assert ours.value == pytest.approx(metric.corpus_score(GOOD, references).score)
        assert ours.signature == str(metric.get_signature())
        assert ours.low <= ours.value <= ours.high


def test_identical_systems_do_not_differ_and_a_perfect_one_scores_100():
    result = score(REFERENCE, REFERENCE, REFERENCE, metrics=["bleu"])["bleu"]
    assert (result.value, result.difference.value, result.difference.p_value) == (100, 0, 1)


def test_an_end_near_zero_shows_its_side():
    assert Difference(-0.1, -0.171, -0.0031, 0.04).shown() == ["-0.10", "-0.17", "-0.003"]


def test_a_worse_system_differs():
    for name, result in score(GOOD * 10, REFERENCE * 10, POOR * 10).items():
        assert result.difference.value == pytest.approx(result.value - result.baseline.value)
        assert (result.difference.value < 0) == (name == "ter")
        assert result.difference.p_value < 0.01


def test_bad_arguments_are_refused():
    with pytest.raises(SmtError, match="line for line"):
        score(GOOD[:1], REFERENCE)
    with pytest.raises(SmtError, match="no words"):
        score([], [])
    with pytest.raises(SmtError, match="bleu, chrf, ter"):
        score(GOOD, REFERENCE, metrics=["meteor"])
    with pytest.raises(TypeError, match="list of lines"):
        score("a", ["a"])


def test_a_habit_of_one_side_is_pointed_out():
    with pytest.warns(SmtWarning, match="curly quotes"):
        score(["it’s"] * 3, ["it's"] * 3, metrics=["bleu"])


@pytest.fixture
def files(tmp_path):
    for name, lines in {"ref": REFERENCE, "good": GOOD, "poor": POOR, "empty": []}.items():
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")
    return tmp_path


def test_the_command_reads_text_as_windows_saves_it(smt, files):
    saved = unicodedata.normalize("NFD", "\r\n".join(GOOD)).encode("utf-16")
    figures = json.loads(smt("score", "-", "--ref", files / "ref", "--json", stdin=saved).out)
    assert figures["bleu"] == pytest.approx(sacrebleu.corpus_bleu(GOOD, [REFERENCE]).score)
    assert "tok:13a" in figures["details"]["bleu"]["signature"]


def test_the_command_prints_a_paired_test(smt, files):
    out = smt("score", files / "good", "--ref", files / "ref", "--baseline", files / "poor").out
    assert [line.split()[0] for line in out.splitlines()[:4]] == [
        "BLEU",
        "baseline",
        "change",
        "chrF",
    ]
    assert out.count("p = ") == 3


@pytest.mark.parametrize(
    ("hypotheses", "reference", "message"),
    [("empty", "ref", "has 0 lines but"), ("empty", "empty", "no words"), ("x", "ref", "no such")],
)
def test_the_command_names_the_bad_file(smt, files, hypotheses, reference, message):
    outcome = smt("score", files / hypotheses, "--ref", files / reference)
    assert outcome.code == 1 and message in outcome.err and hypotheses in outcome.err


@pytest.mark.parametrize("longer", ["good", "ref", "poor"])
def test_spare_blank_lines_at_one_end_change_nothing(smt, files, longer):
    command = ["score", files / "good", "--ref", files / "ref", "--baseline", files / "poor"]
    expected = smt(*command, "--metric", "bleu").out
    (files / longer).write_bytes((files / longer).read_bytes() + b"\n\n \n")
    assert "BLEU" in expected and smt(*command, "--metric", "bleu").out == expected


def test_ter_alone_refuses_a_whole_document_on_a_line():
    text = ["short", "word " * 5001]
    with pytest.raises(SmtError, match="line 2 has 5,001 words, and TER takes at most 5,000"):
        score(text, text)
    assert score(text, text, metrics=["bleu"])["bleu"].value == pytest.approx(100)
