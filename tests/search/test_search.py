"""The search against whole-sentence rescoring, and against trying every derivation."""

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import Translator
from smt.scorers import SCORERS
from tests.search.formulas import FORMULAS
from tests.search.steps import all_steps, check_against_formulas, rescore
from tests.toy import toy_pairs

SENTENCES = [
    *toy_pairs(6, seed=9)[0],
    "Le chat ne voit pas le taux d'intérêt de Zorglub dans la rue, mais Marie refuse 12,50 $.",
    "Bleue la à maison ne pas, le de bureau de poste.",
    "Xyzzy",
    "Marie ne voit jamais rien, mais le chat ne voit guère le jardin.",
    "Pourquoi le chat ne les verra-t-il pas ?",
]
WORDS = "le la ne pas voit refuse maison bleue rouge taux d' intérêt de à en Paris Quux , 2"
WORDS = [*WORDS.split(), "verra-t-il", "?"]


@pytest.fixture(scope="module", params=["paper", "best"])
def translator(request, toy_model):
    return Translator(toy_model, preset=request.param)


@pytest.fixture(scope="module")
def both(translator, plain_model):
    """With analysis and without, since each has options that the other lacks."""
    return translator, Translator(plain_model, preset=translator.preset)


def random_weights(translator, seed):
    chance = np.random.default_rng(seed)
    return {name: w * chance.uniform(0.3, 1.5) + 0.05 for name, w in translator.weights.items()}


def decoder_of(translator, weights, beam):
    return translator.pipeline.system.decoder(translator.pipeline.models, weights, beam)


def check_against_rescoring(translator, line, weights):
    (source,) = translator.pipeline.analyze([(1, line)])
    check_against_formulas(decoder_of(translator, weights, 50), source, weights)


def test_every_scorer_with_features_has_a_formula():
    assert {each.name for each in SCORERS if each.tables.features} == FORMULAS.keys()


@pytest.mark.parametrize("line", SENTENCES)
def test_every_feature_equals_an_independent_rescoring(both, line):
    for translator in both:
        check_against_rescoring(translator, line, random_weights(translator, 0))


@given(words=st.lists(st.sampled_from(WORDS), min_size=1, max_size=14), seed=st.integers(0, 99))
def test_rescoring_holds_for_any_words_and_weights(translator, words, seed):
    check_against_rescoring(translator, " ".join(words), random_weights(translator, seed))


def test_the_rescoring_exercises_every_feature(both):
    found = [t for each in both for nbest in each.search(SENTENCES, 50) for t in nbest]
    unused = {name for name in both[0].weights if not any(t.features.get(name) for t in found)}
    assert unused <= {"french_other", "seen_once", "seen_twice", "seen_few"}


def derivations(steps, J, covered=frozenset()):
    if len(covered) == J:
        yield []
    for step in steps:
        if covered.isdisjoint(step.french):
            yield from ([step, *rest] for rest in derivations(steps, J, covered | set(step.french)))


@pytest.mark.parametrize(
    "line", ["la maison bleue", "ne voit pas", "taux d'intérêt", "à Paris Quux", "refuse en France"]
)
def test_a_wide_beam_finds_the_best_strings_of_all(translator, line):
    weights = random_weights(translator, 1)
    decoder = decoder_of(translator, weights, 5000)
    (source,) = translator.pipeline.analyze([(1, line)])
    source = source.settled(decoder)
    printed = {id(step): (step, words) for step, words, _ in all_steps(decoder, source)}
    steps = [step for step, _ in printed.values()]
    best = {}
    for derivation in derivations(steps, len(source.words)):
        negations = (s for s in derivation if "pas" in (source.words[j] for j in s.french))
        keeps_negation = all("not" in printed[id(step)][1] for step in negations)
        if 2 * sum(not step.english for step in derivation) <= len(source.words) and keeps_negation:
            h = rescore(decoder, source, derivation)
            score = sum(weights[name] * h[name] for name in weights)
            words = tuple(word for step in derivation for word in printed[id(step)][1])
            best[words] = max(score, best.get(words, -np.inf))
    expected = sorted(best.values(), reverse=True)[:10]
    found = source.decode(decoder, 10)
    assert [each.score for each in found] == pytest.approx(expected, abs=2e-3)
    assert [best[tuple(each.english)] for each in found] == pytest.approx(expected, abs=2e-3)


def test_context_with_weight_zero_changes_no_score(toy_model):
    plain = Translator(toy_model, preset="paper", without=["context"])
    for source in plain.pipeline.analyze(enumerate(SENTENCES[:3])):
        (without,) = source.decode(decoder_of(plain, plain.weights, 3000))
        (silent,) = source.decode(decoder_of(plain, {**plain.weights, "context": 0.0}, 3000))
        assert silent.english == without.english
        assert silent.score == pytest.approx(without.score)


def test_nbest_lists_are_distinct_sorted_and_start_with_the_best(translator):
    for nbest, best in zip(
        translator.search(SENTENCES, 30), translator.translate_lines(SENTENCES), strict=True
    ):
        texts, scores = [t.text for t in nbest], [t.score for t in nbest]
        assert texts[0] == best
        assert len(set(texts)) == len(texts) <= 30
        assert np.all(np.diff(scores) < 1e-4)


@given(lines=st.lists(st.sampled_from([*SENTENCES, "", '" non " dit Marie.']), max_size=6))
def test_a_translation_does_not_depend_on_the_lines_around_it(translator, lines):
    assert list(translator.search(lines)) == [next(translator.search([line])) for line in lines]


def test_segments_are_translated_in_order(toy_model):
    line = " ".join(toy_pairs(8, seed=4)[0])
    ((found,),) = Translator(toy_model, preset="paper", max_segment=4).search([line])
    assert np.diff([0, *found.segments]).max() <= 4
    assert found.segments[-1] == len(found.french)
    in_english_order = [j for j, _ in sorted(found.links, key=lambda link: link[1])]
    assert np.all(np.diff(np.searchsorted(found.segments, in_english_order, "right")) >= 0)


@pytest.mark.parametrize("beam", [1, 2])
def test_the_narrowest_beam_still_finishes(toy_model, translator, beam):
    narrow = Translator(toy_model, preset=translator.preset, beam=beam)
    assert all(narrow.translate_lines([*SENTENCES, "ne ne ne ne", "de d' de"]))
