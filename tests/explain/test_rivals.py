"""The phrases of an explanation, and their rivals' margins against whole-sentence rescoring."""

import json
import pickle
from dataclasses import asdict

import pytest
from hypothesis import given, settings, strategies as st

from smt import PhraseChoice, Rival, Translator
from smt.explain.wording import _phrases, decided
from smt.scorers import SCORERS
from tests.search.steps import all_steps, rescore
from tests.search.test_search import SENTENCES, WORDS
from tests.toy import toy_pairs

SPANS = "Marie ne voit pas <b>la maison</b> à 12,50 € de M. Zorg, mais « 3 000 » chats."


@pytest.fixture(scope="module", params=["paper", "best"])
def translator(request, toy_model):
    return Translator(toy_model, preset=request.param)


def check_margins(translator, line):
    decoder, (source,) = translator.pipeline.decoder, translator.pipeline.analyze([(1, line)])
    steps, checked = [step for step, _, _ in all_steps(decoder, source)], 0
    for derivation in decoder.decode(source, 2):
        path = [steps[o] for o in derivation.options]
        chosen = rescore(decoder, source, path)
        rescorer = decoder.rescorer(source, *decoder.options(source))
        for s, choice in enumerate(rescorer.choices(derivation.options)):
            for other, terms in choice.rivals[:4]:
                rival = steps[other.options[0]]
                assert rival.french == path[s].french == tuple(choice.french)
                h = rescore(decoder, source, [*path[:s], rival, *path[s + 1 :]])
                expected = {
                    name: w * (chosen[name] - h[name]) for name, w in translator.weights.items()
                }
                found = dict(zip(decoder.names, terms, strict=True))
                assert found == pytest.approx(dict.fromkeys(found, 0) | expected, abs=2e-3)
                checked += 1
    return checked


def test_a_margin_is_the_difference_of_two_whole_scores(translator):
    lines = [*SENTENCES[4:], SPANS, *toy_pairs(4, seed=1)[0]]
    assert sum(check_margins(translator, line) for line in lines) > 20


@settings(max_examples=15)
@given(words=st.lists(st.sampled_from(WORDS), min_size=1, max_size=6))
def test_margins_hold_for_any_words(translator, words):
    check_margins(translator, " ".join(words))


def test_the_second_best_loses_what_the_best_wins_by(translator, plain_model):
    translator = Translator(plain_model, preset=translator.preset)
    ((best, second),) = translator.search(["refuse"], 2)
    for found, other in (best, second), (second, best):
        (phrase,) = translator.explain(found).phrases
        assert phrase.rivals[0].english == other.text.lower().split()
        assert phrase.rivals[0].margin == pytest.approx(found.score - other.score, abs=2e-3)


@pytest.mark.parametrize("line", [*SENTENCES[5:], SPANS, "Le chat ne zorgue plus.", "", "<br>"])
def test_the_phrases_are_those_of_any_translation_found(translator, line):
    for found in next(translator.search([line], 3)):
        phrases = translator.explain(pickle.loads(pickle.dumps(found))).phrases
        places = [i for phrase in phrases for i in phrase.english_positions]
        assert places == [i for i, word in enumerate(found.english) if word[0] != "<"]
        for phrase in phrases:
            assert phrase.french == [found.french[j] for j in phrase.french_positions]
            linked = {j for j, i in found.links if i in phrase.english_positions}
            assert linked <= set(phrase.french_positions)
            margins = [rival.margin for rival in phrase.rivals]
            assert margins == sorted(margins)
            for rival in phrase.rivals:
                for terms in rival.features, rival.reasons:
                    assert sum(terms.values()) == pytest.approx(rival.margin, abs=3e-3)
        assert json.dumps(asdict(found)) and str(translator.explain(found))


def test_a_span_is_one_phrase_with_all_its_tokens(translator):
    ((found,),) = translator.search(["12,50 €"])
    (phrase,) = translator.explain(found).phrases
    assert (phrase.french, phrase.english) == (found.french, found.english)


def test_another_translator_explains_the_phrases_only_if_it_is_the_same(translator, toy_model):
    ((found,),) = translator.search(["Le chat voit la maison."])
    assert Translator(toy_model, preset=translator.preset).explain(found).phrases
    other = Translator(toy_model, preset=translator.preset, beam=3).explain(found)
    assert other.phrases == [] and "<- chat" in str(other)


def test_json_has_the_phrases(smt, plain_model):
    out = smt(
        "translate", "-m", plain_model, "--format", "jsonl", "--explain", stdin="refuse\n"
    ).out
    record = json.loads(out)
    (phrase,) = record["phrases"]
    assert (phrase["french"], phrase["english_positions"]) == (["refuse"], [0])
    assert not any(key.startswith("_") for key in record)
    assert tuple(phrase["rivals"][0]) == Rival._fields


def test_every_feature_has_plain_words():
    assert all(s.meanings.keys() == set(s.tables.features) for s in SCORERS)


def test_what_decided_is_the_strongest_of_each_side():
    rival = Rival(["x"], 1.0, {}, {"a": 2.0, "b": 1.5, "c": 0.5, "d": -3.0})
    assert decided(rival) == "a +2.00, b +1.50; despite d -3.00"
    assert decided(rival, room=25) == "a +2.00; despite d -3.00"
    assert decided(Rival(["x"], -1.0, {}, {"a": 2.0, "d": -3.0})) == "d -3.00; despite a +2.00"
    assert decided(Rival(["x"], 0.0, {}, {})) == "a tie"


def test_a_long_sentence_prints_a_line_for_each_phrase_within_the_width():
    rival = Rival(["other"], 1.0, {}, {"a" * 24: 3.0, "b" * 24: -1.0, "c" * 24: -1.0})
    short = PhraseChoice(["mot"], ["word"], [0], [0], [rival] * 5)
    lines = list(_phrases([short] * 25 + [short._replace(french=["long"] * 7)]))
    assert len(lines) == 25 + 2 + 2 and max(map(len, lines)) <= 110
