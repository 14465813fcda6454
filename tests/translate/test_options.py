"""A search of one's own: the options, and the model's scores for derivations made of them."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given, settings, strategies as st

from smt import ReferenceDecoder, SmtError, Translator
from tests.search.steps import all_steps, rescore

WORDS = "le la ne pas voit refuse maison bleue rouge taux d' intérêt de à en Paris , ( ) 1789 zut"
sentences = st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join)


@pytest.fixture(scope="module", params=["paper", "best"])
def translator(request, toy_model):
    return Translator(toy_model, preset=request.param, beam=2000, window=3)


def find(options, french, english=None):
    sides = ((" ".join(each.french), " ".join(each.english), each) for each in options)
    return next(each for f, e, each in sides if f == french and english in (None, e))


@given(sentence=sentences)
def test_the_search_s_own_derivation_has_its_score_and_its_translation(translator, sentence):
    options, [[best]] = translator.options(sentence), translator.search([sentence])
    found = options.translation(options.decoded)
    assert options.score(options.decoded) == pytest.approx(best.score, abs=1e-4)
    assert found.score == pytest.approx(best.score, abs=1e-4)
    assert options.features(options.decoded) == found.features
    assert found.features == pytest.approx(best.features, abs=1e-4)
    assert (found.text, found.english, found.links) == (best.text, best.english, best.links)


@given(sentence=sentences, seed=st.integers(0, 99))
def test_any_derivation_scores_as_the_formulas_say(translator, sentence, seed):
    options, chance, derivation = translator.options(sentence), random.Random(seed), ()
    while more := options.extensions(derivation):
        derivation, coverage, score, _ = chance.choice(more)
        assert coverage == {j for each in derivation for j in each.positions}
        assert options.score(derivation) == pytest.approx(score)
    if derivation and len(coverage) == len(options.french):
        decoder, (source,) = (
            translator.pipeline.decoder,
            translator.pipeline.analyze([(1, sentence)]),
        )
        steps = [step for step, _, _ in all_steps(decoder, source.settled(decoder))]
        expected = rescore(decoder, source, [steps[each.number] for each in derivation])
        weights = translator.weights
        assert score == pytest.approx(sum(weights[k] * expected[k] for k in weights), abs=5e-3)


@settings(max_examples=15)
@given(sentence=sentences)
def test_the_reference_decoder_finds_the_compiled_search_s_score(translator, sentence):
    options = translator.options(sentence)
    found = ReferenceDecoder(beam=200).decode(options)
    assert found.score == pytest.approx(options.score(options.decoded), abs=1e-3)


def test_a_beginning_scores_as_its_hypothesis_in_the_search_graph(translator):
    sentence = "Le chat ne voit pas la maison bleue."
    options, graph = translator.options(sentence), translator.search_graph(sentence)
    assert options.french == graph.french
    scores = [options.score(options.decoded[: n + 1]) for n in range(len(options.decoded))]
    assert scores == pytest.approx([each.score for each in graph.path()], abs=1e-3)
    assert options.score([]) == 0


def test_exactly_the_extensions_are_valid(translator):
    options = translator.options("Le chat ne voit pas (la maison bleue).")
    for n in range(len(options.decoded) + 1):
        start = options.decoded[:n]
        valid = {each.derivation[-1] for each in options.extensions(start)}
        for option in set(options) - valid:
            with pytest.raises(SmtError, match=f"option {n} of the derivation"):
                options.score([*start, option])


def test_options_are_readable(plain_model):
    options = Translator(plain_model).options("Marie voit la maison bleue le 14 juillet 1789.")
    blue = find(options, "maison bleue", "blue house")
    assert (blue.positions, blue.links) == ((3, 4), ((3, 1), (4, 0)))
    date = next(each for each in options if "1789" in " ".join(each.french))
    assert "july" in date.english and {i for _, i in date.links} == {*range(len(date.english))}


def test_each_fault_is_named(plain_model):
    translator = Translator(plain_model, window=2)
    options = translator.options("Marie (voit la maison bleue)")
    marie, bracket, voit, blue = (find(options, f) for f in ("marie", "(", "voit", "bleue"))
    for derivation, message in [
        ([marie, marie], "translates 'marie' at 0 a second time"),
        ([bracket], "beyond the wall at 1, while 'marie' at 0"),
        ([marie, bracket, blue], "beyond the window of 2, while 'voit' at 2"),
        (["marie"], "list of these options"),
        (marie, "list of these options"),
        ([marie._replace(positions=(0, 99))], "list of these options"),
        (translator.options("le chat")[:1], "list of these options"),
    ]:
        with pytest.raises(SmtError, match=message):
            options.score(derivation)
    with pytest.raises(SmtError, match=r"not whole; add options for 'la' at 3, 'maison' at 4"):
        options.translation([marie, bracket, voit])
    with pytest.raises(SmtError, match="one sentence, not 2"):
        translator.options("Marie voit le chat. Le chat voit Marie.")
    with pytest.raises(SmtError, match="widen"):
        ReferenceDecoder(beam=0).decode(options)


def test_a_derivation_may_not_lose_a_negation():
    options = Translator(beam=200).options("Il ne voit pas.")
    whole = [each for each in options if each.positions[0] == 0 and "pas" in each.french]
    refused = set(whole) - {each.derivation[0] for each in options.extensions([])}
    assert refused and refused != set(whole)
    for option in refused:
        assert {"not", "n't"}.isdisjoint(option.english)
        with pytest.raises(SmtError, match="loses a negation"):
            options.score([option])


def test_scorers_count_and_the_translation_can_be_explained(toy_model):
    class Long:
        name = "long"

        def score_option(self, french, english):
            return len("".join(english))

    translator, sentence = Translator(toy_model, scorers=[Long()]), "Marie refuse la maison."
    options, [[best]] = translator.options(sentence), translator.search([sentence])
    found = options.translation(options.decoded)
    assert found.score == pytest.approx(best.score, abs=1e-4) and found.features["long"] > 15
    assert translator.explain(found).phrases == translator.explain(best).phrases != []


def test_options_outlive_other_searches_and_serve_any_thread(translator):
    options = translator.options("Le chat voit la maison bleue.")
    before = options.extensions(options.decoded[:1])
    translator.translate("Marie aime le taux d'intérêt de Paris.")
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(options.extensions, [options.decoded[:1]] * 4)) == [before] * 4
