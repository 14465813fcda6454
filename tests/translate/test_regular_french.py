"""The product on a model of regular French: users see their own words, and their steps are kept."""

import json
import pickle
from itertools import chain

import pytest

from smt import ModelError, SmtWarning, Translator, adapt, learn_confidence, rate, train, workers
from smt.french import Analyzer
from smt.store import ModelFolder
from tests.toy import toy_pairs

NEGATED = "Le chat ne voit pas la maison."
REGULAR = "Le chat ‹present-s› pas voir la maison ."


@pytest.fixture(scope="module", params=["paper", "best"])
def translator(request, toy_model):
    return Translator(toy_model, preset=request.param)


def best(translator, line):
    return next(translator.search([line]))[0]


def linked(t, french):
    return [t.english[i] for j, i in t.links if t.french[j] == french]


def test_links_and_marks_refer_to_the_french_as_it_came(translator):
    t = best(translator, NEGATED)
    assert t.text == "The cat does not see the house."
    assert t.french == ["Le", "chat", "ne", "voit", "pas", "la", "maison", "."]
    assert "see" in linked(t, "voit") and linked(t, "maison") == ["house"]
    marked = translator.translate("Le chat <b>voit</b> la <i>maison</i>.")
    assert marked == "The cat <b>sees</b> the <i>house</i>."


def test_an_nbest_list_is_full_though_inflection_makes_derivations_alike(translator):
    [longest] = translator.search(["Le chat voit Zorg."], 20)
    texts = [each.text for each in longest]
    assert len(set(texts)) == 20
    for n in range(1, 8):
        assert [each.text for each in next(translator.search(["Le chat voit Zorg."], n))] == texts[
            :n
        ]


def test_a_form_that_training_never_met_is_translated_by_its_lemma(translator):
    t = best(translator, "Le chat verra la maison.")
    assert t.text.startswith("The cat will see") and not t.unknown


@pytest.mark.parametrize("line", ["Le chat démantibulera la maison.", "Marie ne la ronge plus."])
def test_no_token_of_analysis_is_shown_as_the_users_word(translator, line):
    t = best(translator, line)
    assert t.unknown and set(t.unknown) <= set(t.french)
    graph = translator.search_graph(line)
    shown = " ".join([t.text, *t.warnings, *graph.french, graph.to_dot()])
    assert not any(token in shown for token in ("‹", "ne…plus", "-la"))


def test_a_glossary_holds_for_a_conjugated_verb(toy_model):
    translator = Translator(toy_model, glossary={"voit": "spots"})
    assert translator.translate("Le chat voit la maison.") == "The cat spots the house."


def test_a_scorer_sees_each_token_once_and_in_its_own_order(toy_model):
    class Spy:
        name = "spy"

        def score_option(self, french, english):
            seen.add(french)
            return 0

    seen = set()
    Translator(toy_model, scorers=[Spy()]).translate(NEGATED)
    assert ("voit", "pas") in seen
    tokens = ["le", "chat", "ne", "voit", "pas", "la", "maison", "."]
    assert all(list(each) == [token for token in tokens if token in each] for each in seen)


def test_what_synthesis_changed_is_explained_and_can_be_forced(toy_model):
    # This makes the search choose a form that does not agree with its subject.
    class Careless:
        name = "careless"

        def score_option(self, french, english):
            return -50 * ("sees" in english or "does" in english or "not" in english)

    line = "Le chat voit la maison."
    translator = Translator(toy_model, scorers=[Careless()])
    explanation = translator.explain(t := best(translator, line))
    assert t.text == "The cat sees the house."
    [change] = explanation.inflections
    assert change[:3] == (2, "see", "sees") and 0.5 < change.probability <= 1
    for shown in str(explanation), explanation._repr_html_():
        assert "Regular French: Le chat ‹present-s› voir la maison ." in shown
        assert f"see → sees, p = {change.probability:.3f}" in shown
    bare = Translator(toy_model, scorers=[Careless()], without=["synthesis"])
    assert bare.translate(line) == "The cat see the house."


def test_english_that_only_synthesis_can_give_is_forced(translator):
    line = "Le chat voyait la maison."
    for t in next(translator.search([line], 3)):
        assert translator.force(line, t.text).text == t.text
    assert translator.force(line, "The cat seeing the houses.") is None


def test_the_command_explains_analysis_and_switches_it_off(smt, toy_model):
    def record(*flags):
        command = "translate", "-m", toy_model, "--format", "jsonl", "--explain", *flags
        return json.loads(smt(*command, stdin=NEGATED).out)

    whole, without = record(), record("--without", "analysis")
    assert (whole["regular"], without["regular"]) == (REGULAR.split(), [])
    [see] = (word for word in whole["words"] if word["english"] == "see")
    assert see["french"] == ["voit"]


def test_the_detector_knows_the_forms_that_analysis_removes(translator):
    assert translator.detector.detect("voit cherche n'aime") == ("fr", 100)


def test_the_segmenter_and_the_reorderer_show_the_tokens(toy_model):
    analyzer, line = Analyzer(toy_model), "Marie ne le voit pas, mais aime le taux d'intérêt."
    tokens = [token for token, _ in next(analyzer.tag([line]))]
    for longest in 1, 2, 5:
        [segments] = analyzer.segment([line], longest)
        assert [*chain(*segments)] == tokens and max(map(len, segments)) <= longest
    [(words, phrases)] = analyzer.reorder([line])
    assert [phrase for phrase, _ in phrases] == ["taux d' intérêt"]
    assert words == [*tokens[:-4], "intérêt", "taux", "."]


def test_the_tagger_shows_lemmas(smt):
    rows = smt("tag", "apply", "--lemmas", stdin="Ils verront.\n").out.split("\n")
    assert rows[1] == "verront\tVERB\tvoir\tfuture\t3\tp\t" and rows[3:] == ["", ""]


def compounds(words):
    """A step of a user's own, for a made-up language that writes `maisonbleue` as one word."""
    apart = {"maisonbleue": ["maison", "bleue"]}
    return [w._replace(text=part) for w in words for part in apart.get(w.text, [w.text])]


def glued(n, seed=0):
    french, english = toy_pairs(n, seed)
    return [line.replace("on bleue", "onbleue") for line in french], english


TEXT = [[line.replace(".", " .") for line in side] for side in glued(300)]
OFF = ["analysis", "context", "segmenter", "capitalizer"]
SETTINGS = {"languages": "oc-en", "preset": "paper", "tokenized": True, "without": OFF}


@pytest.fixture(scope="module")
def own_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own") / "model"
    train(*TEXT, folder, dev=[side[:3] for side in TEXT], analysis=[compounds], **SETTINGS)
    return folder


def test_parts_are_reused_only_if_the_step_still_does_the_same(own_model, tmp_path):
    def changed(words):
        return words

    changed.__name__ = "compounds"
    with pytest.warns(SmtWarning, match="nothing is reused, since it differs in: own_analysis"):
        train(*TEXT, tmp_path / "m", analysis=[changed], reuse=[own_model], **SETTINGS)
    assert "maisonbleue" in ModelFolder(tmp_path / "m").part("french").strings("words")


def test_the_command_trains_without_a_step_or_a_part(smt, tmp_path):
    for name, lines in zip(("fr", "en"), toy_pairs(60), strict=True):
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    command = ["train", "--fr", tmp_path / "fr", "--en", tmp_path / "en", "-o", tmp_path / "m"]
    assert "choose from analysis" in smt(*command, "--without", "grammar").err
    off = ["negation", "synthesis", "context", "segmenter", "capitalizer", "reorderer"]
    assert smt(*command, "--preset", "paper", *(f"--without={name}" for name in off)).code == 0
    assert "inflector" not in ModelFolder(tmp_path / "m")
    out = smt("translate", "-m", tmp_path / "m", "--explain", stdin=NEGATED).out
    assert "Regular French: Le chat ne ‹present-s› voir pas la maison ." in out


def test_a_step_of_ones_own_keeps_the_links_in_any_process(own_model):
    translator = Translator(own_model, tokenized=True, analysis=[compounds])
    for each in translator, pickle.loads(pickle.dumps(translator)):
        t = best(each, "le chat voit la maisonbleue .")
        assert (t.text, t.unknown) == ("the cat sees the blue house .", [])
        assert linked(t, "maisonbleue") == ["blue", "house"]
    assert {"word_models", "segmenter", "inflector"}.isdisjoint(ModelFolder(own_model).names)


def test_each_use_of_the_model_takes_the_step_or_asks_for_it(own_model, tmp_path):
    text = glued(6, seed=1)
    uses = [
        lambda **own: Translator(own_model, **own),
        lambda **own: list(rate(*text, own_model, **own)),
        lambda **own: learn_confidence(own_model, *text, output=tmp_path / "rated", **own),
        lambda **own: adapt(*text, tmp_path / "adapted", model=own_model, **own),
    ]
    with workers(1):
        for use in uses:
            with pytest.raises(ModelError, match=r"analysis=\[compounds\]"):
                use(tokenized=True)
            use(tokenized=True, analysis=[compounds])
    assert "analysis" in ModelFolder(tmp_path / "adapted")


def test_a_step_that_the_model_lacks_is_refused(toy_model):
    with pytest.raises(ModelError, match="not trained with the step or template compounds"):
        Translator(toy_model, analysis=[compounds])
