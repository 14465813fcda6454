"""Weights and the window as settings, and features in plain Python."""

import json
import pickle
import shutil
from itertools import pairwise
from threading import Lock
from time import sleep

import pytest

from smt import SmtError, SmtWarning, Translator, tune_model, workers
from smt.batch import Settings, translate_files, translate_to_folder
from tests.toy import toy_pairs

LINE = "Le chat refuse la maison bleue."
LINES = [LINE, "", "Zorglub refuse 12 345,50 $ à Paris.", "Marie ne voit pas le taux d'intérêt."]


class InSearch:
    name = "rejects"

    def score_option(self, french, english):
        return english.count("rejects")


class AfterSearch:
    name = "rejects"

    def score_translation(self, translation):
        return translation.text.lower().count("rejects")


class InBatches:
    name = "rejects"

    def score_translations(self, translations):
        assert len({tuple(each.french) for each in translations}) == 1
        return (each.text.lower().count("rejects") for each in translations)


def scorer(name="mine", **methods):
    return type("Scorer", (), {"name": name, **{k: staticmethod(m) for k, m in methods.items()}})()


def best(translator, line=LINE):
    return next(translator.search([line]))[0]


def test_one_weight_is_overridden_and_the_others_stay(toy_model):
    plain, changed = Translator(toy_model), Translator(toy_model, weights={"words": 30})
    assert changed.weights == plain.weights | {"words": 30}
    assert len(best(changed).english) > len(best(plain).english)


def test_a_changed_attribute_holds_from_the_next_call(toy_model):
    translator = Translator(toy_model)
    before, under_way = best(translator), translator.search([LINE])
    translator.weights["words"] = 30
    assert best(translator) == best(Translator(toy_model, weights={"words": 30})) != before
    assert next(under_way) == [before]
    assert best(pickle.loads(pickle.dumps(translator))) == best(translator)
    translator.weights = {}
    assert best(translator) == before
    assert translator.explain(before).phrases
    translator.beam = 1
    assert len(next(translator.search([LINE], 5))) == 1
    translator.weights["wrods"] = 1
    with pytest.raises(SmtError, match=r"unknown weight 'wrods'; choose from .*words"):
        translator.translate(LINE)
    translator.preset = "paper"
    with pytest.raises(SmtError, match="preset cannot be changed"):
        translator.translate(LINE)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weights": {"fertility": 1}}, "unknown weight 'fertility'; choose from jumps"),
        ({"weights": {"rifts": 1}, "without": ["segmenter"]}, "unknown weight 'rifts'"),
        ({"weights": {"lm": float("nan")}}, "must be a number"),
        ({"weights": {"lm": "1"}}, "must be a number"),
        ({"window": 17}, "from 0 to 16"),
        ({"rerank": 0}, "from 1 to"),
        ({"scorers": [InSearch]}, "not its class"),
        ({"scorers": [object()]}, "needs a `name`"),
        ({"scorers": [scorer("a b", score_option=max)]}, "needs a `name`"),
        ({"scorers": [scorer("lm", score_option=max)]}, "already a feature named 'lm'"),
        ({"scorers": [InSearch(), AfterSearch()]}, "already a feature"),
        ({"scorers": [scorer("learned", score_option=max)], "tm": "new.tmx"}, "a memory has"),
        ({"scorers": [scorer(score=len)]}, "needs one of the methods"),
        ({"scorers": [scorer(score_option=lambda f, e: None)]}, r"'mine' gave None for \(\('le"),
        ({"scorers": [scorer(score_translation=lambda t: -float("inf"))]}, "a finite number"),
        ({"scorers": [scorer(score_translations=lambda ts: [1])]}, "one for each"),
    ],
)
def test_a_wrong_setting_is_refused(toy_model, settings, message):
    with pytest.raises(SmtError, match=message):
        Translator(toy_model, **settings).translate(LINE)


@pytest.mark.parametrize("window", [0, 3, 16])
def test_the_window_bounds_how_far_the_search_reaches(toy_model, window):
    translator = Translator(toy_model, window=window, weights={"jumps": -20})  # it loves to jump
    assert "not" in translator.translate(LINES[-1])
    graph = translator.search_graph(" ".join(["maison"] * 20))
    assert max(len(h.coverage.lstrip("1").rstrip("0")) for h in graph.hypotheses) == window


def test_the_command_takes_weights_and_a_window(smt, toy_model):
    flags = "--weight", "words=30", "--weight", "lm=.1", "--window", 0
    like = Translator(toy_model, weights={"words": 30, "lm": 0.1}, window=0)
    assert smt("translate", "-m", toy_model, *flags, stdin=LINE).out == f"{like.translate(LINE)}\n"
    for wrong, message in [("words", "NAME=VALUE"), ("lm=0,5", "NAME=VALUE"), ("x=1", "jumps, ")]:
        outcome = smt("translate", "-m", toy_model, "--weight", wrong, stdin=LINE)
        assert outcome.code and message in outcome.err and not outcome.out


@pytest.mark.parametrize("kind", [InSearch, AfterSearch, InBatches])
def test_a_scorer_decides_and_shows_everywhere(plain_model, kind):
    plain = Translator(plain_model)
    for weight, word in (9, "rejects"), (-9, "refuses"):
        translator = Translator(plain_model, scorers=[kind()], weights={"rejects": weight})
        lists = list(translator.search(LINES, 4))
        assert word in lists[0][0].english and lists[0][0] == best(translator)
        for t in (each for found in lists for each in found):
            assert t.features["rejects"] == t.text.lower().count("rejects")
            total = sum(translator.weights[name] * h for name, h in t.features.items())
            assert t.score == pytest.approx(total)
        assert all(a.score > b.score - 1e-4 for found in lists for a, b in pairwise(found))
        forced = translator.force(LINE, "The cat rejects the blue house.")
        assert forced.score == pytest.approx(plain.force(LINE, forced.text).score + weight)
        assert f"rejects {weight:+.2f}" in " ".join(str(translator.explain(forced)).split())


def test_the_margin_of_a_rival_counts_a_scorer(toy_model):
    translator = Translator(toy_model, scorers=[InSearch()], weights={"rejects": 9})
    (phrase,) = [p for p in translator.explain(best(translator)).phrases if "rejects" in p.english]
    rival = next(each for each in phrase.rivals if "refuses" in each.english)
    assert rival.features["rejects"] == 9
    assert rival.margin == pytest.approx(sum(rival.features.values()), abs=0.01)


def test_both_methods_add_up_and_weight_zero_changes_nothing(toy_model):
    both = scorer(score_option=lambda f, e: len(e), score_translation=lambda t: 100)
    found, plain = (
        best(Translator(toy_model, scorers=[both], weights={"mine": 0})),
        best(Translator(toy_model)),
    )
    assert found.features == plain.features | {"mine": 100 + plain.features["words"]}
    assert (found.text, found.score) == (plain.text, pytest.approx(plain.score))


def test_a_scorer_sees_lower_case_tokens_and_no_stand_ins(toy_model):
    seen = []
    watch = scorer(score_option=lambda *pair: seen.append(pair) or 0)
    Translator(toy_model, scorers=[watch]).translate("Zorglub voit 987654 livres à www.Exemple.fr")
    assert {(("zorglub",), ("zorglub",)), (("voit",), ("sees",))} <= set(seen)
    assert any(f == ("987654",) and e[0].replace(",", "") == "987654" for f, e in seen)
    assert any(e == ("www.exemple.fr",) for _, e in seen)


def test_scorers_are_called_one_at_a_time_and_workers_change_nothing(toy_model):
    busy = Lock()

    def length(translation):
        assert busy.acquire(blocking=False)
        sleep(0.001)
        busy.release()
        return len(translation.text)

    scorers, lines = [scorer(score_translation=length)], ["le chat", "la maison", "le taux"] * 3
    translator = Translator(toy_model, scorers=scorers, beam=1000, rerank=3)  # three lines a task
    with workers(2):
        assert list(translator.search(lines)) == [[best(translator, line)] for line in lines]


def test_files_show_a_scorer_and_are_never_skipped(toy_model, tmp_path):
    (file := tmp_path / "a.fr").write_text(LINE, "utf-8")
    settings = Settings(model=toy_model, scorers=[InSearch()], nbest=2)
    translate_files(file, tmp_path / "list", settings)
    assert " rejects= 1 " in (tmp_path / "list").read_text("utf-8")
    assert [translate_to_folder([file], tmp_path / "en", settings).skipped for _ in "12"] == [0, 0]


@pytest.mark.parametrize("kind", [InSearch, InBatches])
def test_a_scorer_is_tuned_and_its_weight_stored_apart(toy_model, tmp_path, kind):
    plain, model = Translator(toy_model), tmp_path / "model"
    liked, other = ("rejects", "refuses")[:: 1 if "rejects" in plain.translate(LINE) else -1]
    pairs = [(f, e) for f, e in zip(*toy_pairs(30, 3), strict=True) if liked in e or other in e]
    french, english = [f for f, _ in pairs], [e.replace(liked, other) for _, e in pairs]
    tuned = tune_model(toy_model, french, english, output=model, scorers=[kind()], rounds=3)
    assert tuned.weights["rejects"] * (1 if other == "rejects" else -1) > 0

    translator = Translator(model, scorers=[kind()])
    assert translator.weights == tuned.weights
    assert other in best(translator).english and best(translator).confidence is not None
    more = Translator(model, scorers=[scorer(score_option=lambda f, e: 0), kind()])
    assert more.weights == tuned.weights | {"mine": 1}
    with pytest.warns(SmtWarning, match="tuned only as 'best with rejects'"):
        assert Translator(model).weights == plain.weights


def test_a_stored_weight_of_no_feature_gives_a_warning(toy_model, tmp_path):
    manifest = shutil.copytree(toy_model, tmp_path / "m") / "model.json"
    edited = json.loads(manifest.read_bytes()) | {"weights": {"best": {"wrods": 1.0}}}
    manifest.write_text(json.dumps(edited), "utf-8")
    with pytest.warns(SmtWarning, match="'wrods'"):
        Translator(manifest.parent)


class InSentence:
    names = "tokens", "questioned", "length"

    def __init__(self):
        self.seen = set()

    def score_in_sentence(self, sentence, positions, english):
        self.seen.add(tuple(sentence[j] for j in positions))
        return {"tokens": sum(positions), "questioned": "rejects" in english and "?" in sentence}

    def score_translation(self, translation):
        return {"length": len(translation.text)}


def test_a_scorer_sees_the_sentence_and_gives_several_features(plain_model):
    weights = {"tokens": 0.5, "questioned": 30, "length": 0, "rejects": -9}
    translator = Translator(plain_model, scorers=[InSentence(), InSearch()], weights=weights)
    for mark, word in ("?", "rejects"), (".", "refuses"):
        t = best(translator, f"Le chat refuse la maison {mark}")
        assert word in t.english
        own = [t.features[name] for name in InSentence.names]
        assert own == [sum(range(6)), mark == "?", len(t.text)]
        total = sum(translator.weights[name] * h for name, h in t.features.items())
        assert t.score == pytest.approx(total, abs=1e-3)


def test_positions_are_those_of_the_tokens_as_they_came(toy_model):
    pairs, in_sentence = set(), InSentence()
    in_options = scorer(score_option=lambda french, english: pairs.add(french) or 0)
    line = "Le chat ne voit pas 2 000 livres."
    Translator(toy_model, scorers=[in_sentence, in_options]).translate(line)
    assert in_sentence.seen == pairs and ("voit",) in pairs


@pytest.mark.parametrize("value", [1.0, {"other": 1}, {"tokens": None}])
def test_several_features_come_as_a_dictionary_of_numbers(plain_model, value):
    wrong = InSentence()
    wrong.score_in_sentence = lambda *_: value
    with pytest.raises(SmtError, match="the scorer 'tokens', 'questioned', 'length' gave"):
        Translator(plain_model, scorers=[wrong]).translate(LINE)
