import json
import re
from html.parser import HTMLParser
from itertools import combinations, product
from statistics import mean, stdev

import numpy as np
import pytest
import sacrebleu

from smt import SmtError
from smt.evaluate import compare, draw_comparison, score
from smt.evaluate.runs import randomization_test, with_runs_resampled
from smt.languages.english.parts_of_speech import parts_of_speech

REFERENCE = ["the cat sat on the mat", "we do not agree with the minister", "it opens at 9 today"]
GOOD = ["the cat sat on a mat", "we do not agree with the minister", "it opens at 9"]
FAIR = ["the cat sat on the mat", "we do not agree with a minister", "it is open at 9 today"]
POOR = ["a cat is on the mat", "we are not of agreement", "it opens at 9 today"]


def rate(total):
    return total[0] / total[1]


@pytest.mark.parametrize(("n_ours", "n_theirs", "n"), [(1, 1, 8), (2, 2, 4), (1, 3, 4)])
def test_randomization_agrees_with_every_way_of_dealing_the_outputs(n_ours, n_theirs, n):
    pool = np.random.default_rng(n).integers([0, 8], [6, 12], (n_ours + n_theirs, n, 2)) * 1.0
    pool[:n_ours, :, 0] += 1

    def gap(hands):
        own = sum(pool[run, s] for s, hand in enumerate(hands) for run in hand)
        return abs(rate(own) - rate(pool.sum(axis=(0, 1)) - own))

    observed = gap([range(n_ours)] * n)
    deals = product(combinations(range(len(pool)), n_ours), repeat=n)
    exact = mean(float(gap(hands) >= observed - 1e-12) for hands in deals)
    found = randomization_test(pool[:n_ours], pool[n_ours:], rate, samples=4000)
    assert 0.01 < exact < 0.9
    assert found == pytest.approx(exact, abs=3 * (exact * (1 - exact) / 4000) ** 0.5)


def test_resampled_runs_vary_as_their_mean_does():
    runs = [30.0, 31.0, 35.0]
    means = with_runs_resampled(np.repeat([runs], 20_000, axis=0).T, np.random.default_rng(0))
    assert means.std() == pytest.approx(stdev(runs) / 3**0.5, rel=0.02)


def test_the_mean_and_both_deviations():
    found = compare({"a": [GOOD, FAIR, POOR]}, REFERENCE, metrics=["chrf"]).scores["chrf"]["a"]

    def chrf(run, drawn=range(3)):
        return sacrebleu.corpus_chrf([run[s] for s in drawn], [[REFERENCE[s] for s in drawn]]).score

    runs = [chrf(run) for run in (GOOD, FAIR, POOR)]
    assert [*found.runs, found.value, found.s_opt] == pytest.approx(
        [*runs, mean(runs), stdev(runs)]
    )
    every_draw = list(product(range(3), repeat=3))
    s_sel = mean(np.std([chrf(run, drawn) for drawn in every_draw]) for run in (GOOD, FAIR, POOR))
    assert found.s_sel == pytest.approx(s_sel, rel=0.06)


def test_with_one_run_each_it_is_the_paired_test():
    new = compare({"old": POOR, "new": GOOD}, REFERENCE, metrics=["bleu"]).scores["bleu"]["new"]
    paired = score(GOOD, REFERENCE, POOR, metrics=["bleu"])["bleu"].difference
    assert vars(new.difference) == pytest.approx(vars(paired)) and new.s_opt is None


def test_copies_of_a_run_add_no_evidence_and_a_stray_run_removes_it():
    old, new = POOR * 10, GOOD * 10
    systems = {"old": old, "one": new, "copies": [new] * 3, "stray": [new, old], "same": old}
    found = compare(systems, REFERENCE * 10, metrics=["bleu"]).scores["bleu"]
    assert vars(found["copies"].difference) == pytest.approx(vars(found["one"].difference))
    assert found["one"].difference.p_value < 0.05 < found["stray"].difference.p_value
    assert (found["same"].p_randomization, found["same"].difference.p_value) == (1, 1)


def test_bad_arguments_are_refused():
    with pytest.raises(TypeError, match="by name"):
        compare([GOOD, POOR], REFERENCE)
    with pytest.raises(SmtError, match="at least one system"):
        compare({}, REFERENCE)
    with pytest.raises(SmtError, match="line for line"):
        compare({"a": [GOOD, POOR[:2]]}, REFERENCE)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.rows, self.is_in_cell = set(), [], False
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "tr":
            self.rows.append([])
        elif tag in ("td", "th"):
            self.rows[-1].append("")
            self.is_in_cell = True

    def handle_endtag(self, tag):
        self.is_in_cell &= tag not in ("td", "th")

    def handle_data(self, data):
        if self.is_in_cell:
            self.rows[-1][-1] += data


def test_the_page_by_hand():
    found = compare({"old": POOR, "new": [GOOD, GOOD]}, REFERENCE, metrics=["bleu"])
    rows = Page(draw_comparison(found)).rows
    # The reference has "the" three times, `old` once and `new` twice. Each also has one "a".
    assert ["2 to 4", "3", "50.0", "80.0 (+30.0)"] in rows
    assert ["determiner", "3", "40.0", "66.7 (+26.7)"] in rows
    old, new = (sacrebleu.corpus_bleu(run, [REFERENCE]).score for run in (POOR, GOOD))
    assert ["0 to 9", "3", f"{old:.1f}", f"{new:.1f} ({new - old:+.1f})"] in rows
    assert [row[0] for row in rows if "Reference" in row] == ["2", "1", "3"]

    rows = Page(draw_comparison(found, ["The cat."], lambda words: map(len, words))).rows
    assert ["1", "4", "66.7", "85.7 (+19.0)"] in rows  # "the" and "cat"
    assert ["8", "1", "0.0", "100.0 (+100.0)"] in rows  # "minister"


@pytest.mark.parametrize(("lowercase", "marked"), [(True, "cat dog"), (False, "the cat The dog")])
def test_the_words_that_differ_are_marked(lowercase, marked):
    found = compare(
        {"a": ["the cat sat"], "b": ["The dog sat"]}, ["The dog sat"], lowercase=lowercase
    )
    assert re.findall("<b>(.*?)</b>", draw_comparison(found)) == marked.split()


def test_parts_of_speech():
    assert parts_of_speech(["The", "government", "quickly", "said", "run", "9", "Ottawa", "."]) == [
        *["determiner", "noun", "adverb", "verb", "noun or verb", "number", "name or other"],
        "punctuation",
    ]


def test_names_and_sentences_stay_text():
    name = r"<img src=x> \input{50%}"
    found = compare({"a": POOR, name: ["<script> x", *GOOD[1:]]}, REFERENCE, metrics=["bleu"])
    assert Page(draw_comparison(found) + found._repr_html_()).tags.isdisjoint({"img", "script"})
    assert r"$<$img src=x$>$ \textbackslash{}input\{50\%\}" in found.latex()
    assert r"& $s_\mathrm{sel}$ &" in found.latex()


@pytest.fixture
def run(smt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {"ref": REFERENCE, "good": GOOD, "fair": FAIR, "po,or": POOR, "short": POOR[:1]}
    for name, lines in texts.items():
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    return lambda *more: smt("compare", "--ref", "ref", "--system", "old=po,or", *more)


def test_the_command_gives_the_librarys_table(run, tmp_path):
    found = compare({"old": POOR, "new": [GOOD, FAIR]}, REFERENCE)
    assert run("--system", "new=good,fair", "--html", "page").out == f"{found}\n"
    assert (tmp_path / "page").read_text("utf-8").strip() == draw_comparison(found).strip()
    assert run("--system", "new=good,fair", "--latex").out == found.latex()
    figures = json.loads(run("--system", "new=good,fair", "--json").out)
    assert figures["chrf"]["new"]["runs"] == found.scores["chrf"]["new"].runs


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--system good", "NAME=FILE"),
        ("--system new=good,", "NAME=FILE"),
        ("--system old=good", "two systems"),
        ("--system new=good,lost", "lost: no such file"),
        ("--system new=good,short", "short has 1"),
        ("--html ref", "also an input"),
        ("--json --latex", "choose one"),
    ],
)
def test_the_command_refuses_bad_input(run, arguments, message):
    outcome = run(*arguments.split())
    assert (outcome.code, outcome.out) == (1, "") and message in outcome.err


def test_the_training_text_may_be_lists_of_tokens():
    found = compare({"old": POOR, "new": GOOD}, REFERENCE, metrics=["bleu"])
    assert draw_comparison(found, [["The", "cat", "."]]) == draw_comparison(found, ["The cat."])


@pytest.mark.parametrize(
    ("system", "name", "runs"),
    [
        ("beam=5=good,fair", "beam=5", 2),
        ("new=seed=1,a", "new", 1),
        ("new=~/good, ~/fair", "new", 2),
        ("new=" + ",".join(["./" * 50 + "good"] * 50), "new", 50),
    ],
    ids=["name", "path", "home", "long"],
)
def test_a_system_is_read_so_that_its_files_exist(run, tmp_path, monkeypatch, system, name, runs):
    for variable in "HOME", "USERPROFILE":
        monkeypatch.setenv(variable, str(tmp_path))
    (tmp_path / "seed=1,a").write_text("\n".join(GOOD), "utf-8")
    figures = json.loads(run("--system", system, "--metric", "bleu", "--json").out)
    assert len(figures["bleu"][name]["runs"]) == runs


def test_latex_spells_out_greek_letters():
    text = compare({"βλΩ": GOOD}, REFERENCE, metrics=["bleu"]).latex()
    assert r"$\beta$$\lambda$$\Omega$" in text
