import json
import re
import shutil

import numpy as np
import pytest

from smt import SmtError, Translator, learn_confidence, tune_model, workers
from smt.batch import Settings, translate_files, translate_to_folder
from tests.toy import contents, toy_pairs

SURE, UNSURE = "Le chat voit la maison.", "Le chat zorgle la blurpe."
LINES = [SURE, "", UNSURE, "<b>Marie</b> aime 12,50 € 🙂", "🙂", *toy_pairs(8, seed=5)[0]]


def development(n):
    """In every third pair some French is unknown, and so cannot be translated rightly."""
    french, english = toy_pairs(n, seed=3)
    french[::3] = [re.sub("voit|aime|cherche|maison|voiture", "xyzzy", f) for f in french[::3]]
    return french, english


@pytest.fixture(scope="module")
def model(toy_model, tmp_path_factory):
    folder = tmp_path_factory.mktemp("confident") / "model"
    learn_confidence(toy_model, *development(300), output=folder)
    learn_confidence(folder, *development(100), preset="paper")
    return folder


def best(translator, lines):
    return [found[0] for found in translator.search(lines)]


def test_learning_adds_a_part_and_changes_no_translation(toy_model, model):
    before, after = contents(toy_model), contents(model)
    changed = {name for name in after if after[name] != before.get(name)}
    assert changed == {"confidence.npz", "model.json"}
    plain = best(Translator(toy_model), LINES)
    assert {(t.confidence, t.word_confidence) for t in plain} == {(None, None)}
    assert plain[2].warnings and best(Translator(model, without="confidence"), LINES) == plain
    assert [t.text for t in best(Translator(model), LINES)] == [t.text for t in plain]


@pytest.mark.parametrize(
    "settings",
    [{}, {"preset": "paper"}, {"beam": 1}, {"without": ["context", "capitalizer"]}],
    ids=str,
)
def test_every_entry_has_confidence_and_guesses_have_less(model, settings):
    lists = list(Translator(model, **settings).search(LINES, nbest=3))
    for t in (t for found in lists for t in found):
        assert len(t.word_confidence) == len(t.english)
        assert all(0 <= p <= 1 for p in [t.confidence, *t.word_confidence])
    sure, empty, unsure = (found[0] for found in lists[:3])
    assert (empty.confidence, empty.word_confidence) == (1, [])
    assert unsure.confidence < sure.confidence
    assert unsure.word_confidence[unsure.english.index("zorgle")] < min(sure.word_confidence)


def test_confidence_is_the_chrf_to_expect(model):
    from sacrebleu import sentence_chrf

    french, english = development(450)
    found = best(Translator(model), french[300:])
    chrf = [sentence_chrf(t.text, [e]).score for t, e in zip(found, english[300:], strict=True)]
    assert np.mean([t.confidence for t in found]) == pytest.approx(np.mean(chrf) / 100, abs=0.03)


def test_each_model_sets_its_own_threshold(model, tmp_path):
    """Wrong references for one phrase make its sentences the worst, with no warning."""
    french, english = toy_pairs(400, seed=3)
    is_bad = np.array(["bureau de poste" in line for line in french])
    english = ["Nothing alike" if bad else e for bad, e in zip(is_bad, english, strict=True)]
    learn_confidence(model, french[:300], english[:300], output=tmp_path / "new")
    flags = np.array([t.to_check for t in best(Translator(tmp_path / "new"), french[300:])])
    assert flags.mean() <= 0.25 and flags[is_bad[300:]].mean() >= 0.5


def test_numbers_by_rule_are_sure_and_unknown_words_are_doubtful_in_the_bundled_model():
    [t] = best(Translator(), ["Il voit un zorgle à 1 234,50 €."])
    p = dict(zip(t.english, t.word_confidence, strict=True))
    assert p["€1,234.50"] >= 0.9 and p["zorgle"] < 0.3 and t.to_check


def test_neither_the_batch_nor_the_workers_matter(model):
    translator = Translator(model)
    with workers(2):
        together = best(translator, LINES * 6)
    assert together == [best(translator, [line])[0] for line in LINES] * 6


def test_a_tiny_development_set_is_harmless(toy_model, model, tmp_path):
    learn_confidence(toy_model, [SURE], ["Nothing alike"], output=tmp_path / "new")
    assert all(0.3 < t.confidence < 0.7 for t in best(Translator(tmp_path / "new"), [SURE, UNSURE]))
    tune_model(model, *development(5), output=tmp_path / "tuned", rounds=1)
    assert contents(tmp_path / "tuned")["confidence.npz"] == contents(model)["confidence.npz"]


def test_tuning_learns_it_and_so_does_the_flag(smt, toy_model, tmp_path):
    for name, lines in zip(("fr", "en"), development(12), strict=True):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    text = "--fr", tmp_path / "fr", "--en", tmp_path / "en"
    for flags in ["--confidence-only"], ["--rounds", "1"]:
        folder = shutil.copytree(toy_model, tmp_path / flags[0][2:])
        assert smt("tune", folder, *text, *flags).code == 0
        record = json.loads(smt("translate", "-m", folder, "--format", "jsonl", stdin=SURE).out)
        assert 0 < record["confidence"] < 1 and len(record["word_confidence"]) == 6
        assert bool(json.loads(contents(folder)["model.json"])["weights"]) == (len(flags) == 2)


def rows(page):
    return re.findall(r"<tr.*<td lang.*", page.read_text("utf-8"))


def test_the_review_has_the_least_sure_first_and_keeps_text_as_text(smt, model, tmp_path):
    page, lines = tmp_path / "review.html", [SURE, "", UNSURE, "<script>Marie</script> voit"]
    outcome = smt("translate", "-m", model, "--review", page, stdin="\n".join(lines))
    assert outcome.out == smt("translate", "-m", model, stdin="\n".join(lines)).out
    flagged = [row for row in rows(page) if 'class="check"' in row]
    assert f"To check: {len(flagged)} sentence" in outcome.err and "Line 1" not in "".join(flagged)
    assert "<script" not in page.read_text("utf-8")
    figures = [re.search("<b>(.*?)</b>", row)[1] for row in rows(page)]
    assert len(figures) == 3 and figures == sorted(figures)
    [unsure] = (row for row in rows(page) if "Line 3" in row)
    assert 'class="check"' in unsure and "&quot;zorgle&quot; is unknown" in unsure


def test_the_review_of_a_folder_has_every_file_that_was_translated(toy_model, tmp_path):
    (folder := tmp_path / "in").mkdir()
    (folder / "a.csv").write_text(f"n,avis\n1,{SURE}\n2,{UNSURE} {SURE}\n", "utf-8")
    (folder / "b.csv").write_text(f"n,avis\n1,{SURE}\n2,{'a ' * 6000}\n", "utf-8")
    page = tmp_path / "review.html"
    settings = Settings(model=toy_model, column="avis", document=True, review=page)
    for _ in range(2):  # what the first run finished is in the second's review too
        with pytest.warns(match="b.csv"):
            translate_to_folder(folder, tmp_path / "out", settings)
        assert [re.search(r"\w.csv, line \d", row)[0] for row in rows(page)] == [
            f"a.csv, line {n}" for n in (3, 2, 3)
        ]


def test_the_review_replaces_no_input_or_output(toy_model, tmp_path):
    (source := tmp_path / "a.html").write_text(SURE)
    out = tmp_path / "out.html"
    for review, fault in (source, "also an input"), (out, "also the output"), ("a.fr", "ends in"):
        with pytest.raises(SmtError, match=fault):
            translate_files(source, out, Settings(model=toy_model, format="text", review=review))
    assert [*tmp_path.iterdir()] == [source]


def test_doubtful_words_are_marked_in_the_text_as_it_is_spaced():
    from smt import Translation
    from smt.explain.review import Review

    english, p = ["A", "(", "a<b", ")", "a", "."], [0.9, 0.1, 0.1, 0.1, 0.2, 0.9]
    review = Review()
    review.add(
        "", "x", Translation("A (a<b) a.", 0, {}, ["x"], english, [], [], [], [], [], 0.9, p)
    )
    marked = 'A (<mark title="0.10">a&lt;b</mark>) <mark title="0.20">a</mark>.'
    assert f"<td>{marked}</td>" in "".join(review.page())
    review.rows.close()
