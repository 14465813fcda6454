"""The compiled search against the plain one, with the scores that both know."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import Translator
from smt.lm import LanguageModel
from smt.search import reference
from smt.search.future_cost import FutureCosts, combine_spans, future_cost
from smt.search.records import Coverage
from smt.search.scorer import Path
from tests.search.steps import all_steps

WORDS = "le la ne pas voit refuse maison bleue rouge taux d' intérêt de à en Paris ,"
_BOTH = "Words", "Grammar"  # the second looks beyond an option only in a question
OF_OPTIONS = {"paper": ["WordTranslation", *_BOTH], "best": ["PhrasePairs", *_BOTH]}


@pytest.fixture(scope="module", params=["paper", "best"])
def system(request, toy_model):
    """A translator, and a decoder whose only scores in context are the language model and jumps."""
    translator = Translator(toy_model, preset=request.param)
    used = translator.pipeline.decoder.used
    names = {name for each in OF_OPTIONS[request.param] for name in used[each].tables.features}
    weights = {k: w for k, w in translator.weights.items() if k in names | {"lm", "jumps"}}
    return (
        translator,
        weights,
        translator.pipeline.system.decoder(translator.pipeline.models, weights, 3000, 4),
    )


@given(words=st.lists(st.sampled_from(WORDS.split()), min_size=1, max_size=8))
def test_with_wide_beams_both_find_the_same_best_score(system, words):
    translator, weights, decoder = system
    (source,) = translator.pipeline.analyze([(1, " ".join(words))])
    source = source.settled(decoder)
    models, options = translator.pipeline.models, []
    for step, _, _ in all_steps(decoder, source):
        path, score = Path.of(source.sentence.french, [step]), 0
        for scorer in OF_OPTIONS[translator.preset]:
            tables, column = decoder.used[scorer].tables, source.sentence.columns[scorer]
            values = zip(tables.features, tables.formula(models, path, column), strict=True)
            score += sum(weights.get(name, 0) * value for name, value in values)
        options.append(reference.Option(frozenset(step.french), step.english, score))

    @cache
    def log_p(history, word):
        # The model reads whole sentences, so a history that is cut short follows an unknown word.
        ids = [0, *history] if history[:1] != ("<s>",) else list(history[1:])
        ids += [] if word == "</s>" else [word]
        return weights["lm"] * models[LanguageModel].log_probabilities(ids)[-1 - (word != "</s>")]

    plain = reference.ReferenceDecoder(log_p, 5, weights.get("jumps", 0), beam=300, window=4)
    expected = plain.decode(len(source.words), options)
    assert source.decode(decoder)[0].score == pytest.approx(expected.score, abs=2e-3)


@given(seed=st.integers(0, 999), gap=st.integers(0, 5), ahead=st.integers(0, 31))
def test_both_have_the_same_future_costs(seed, gap, ahead):
    J, chance, costs, options = 12, np.random.default_rng(seed), FutureCosts.new(12), []
    for start, length in np.ndindex(J, 4):
        if length == 1 or (0 < length <= J - start and chance.random() < 0.5):
            costs.span[start, length] = score = -length * chance.uniform(1, 3)
            options.append(reference.Option(frozenset(range(start, start + length)), (), score))
    combine_spans(costs)
    covered = frozenset([*range(gap), *(gap + 1 + k for k in range(5) if ahead >> k & 1)])
    expected = reference.ReferenceDecoder(None, 1, 0).future_costs(J, options)(covered)
    found = future_cost(costs, Coverage(gap, ahead << 1, len(covered), 0, False))
    assert found == pytest.approx(expected)


def test_the_future_cost_lets_a_narrow_beam_start_with_the_hard_word():
    options = [
        reference.Option(frozenset([0]), ("hard",), -9),
        reference.Option(frozenset([1]), ("easy",), -1),
    ]
    found = reference.ReferenceDecoder(lambda *_: -1, order=2, jump=0.5, beam=1).decode(2, options)
    assert (found.english, found.score) == (("<s>", "hard", "easy", "</s>"), -13)
