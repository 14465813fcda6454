"""The compiled search against the plain one, with the scores that both know."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import Extension, Option, ReferenceDecoder, Translator
from smt.lm import LanguageModel
from smt.search.future_cost import FutureCosts, combine_spans, future_cost
from smt.search.records import Coverage
from tests.search.formulas import FORMULAS, Path
from tests.search.steps import all_steps

WORDS = "le la ne pas voit refuse maison bleue rouge taux d' intérêt de à en Paris ,"
_BOTH = "Words", "Grammar"  # the second looks beyond an option only in a question
OF_OPTIONS = {"paper": ["WordTranslation", *_BOTH], "best": ["PhrasePairs", *_BOTH]}


def option(positions, english, score):
    return Option(0, tuple(positions), (), tuple(english), (), score)


@dataclass
class Textbook:
    """Options that are scored by their `estimate`, a 5-gram model and the distance jumped."""

    french: Any
    options: list
    log_p: Any = None
    jump: float = 0
    window: int = 4

    def __iter__(self):
        return iter(self.options)

    def extensions(self, derivation):
        score, covered, end, english = self.after(derivation)
        gap = min(set(range(len(self.french))) - covered)
        for each in self.options:
            is_near = each.positions[0] == gap or each.positions[-1] < gap + self.window
            if is_near and covered.isdisjoint(each.positions):
                longer = (*derivation, each)
                new, coverage, *state = self.step(score, covered, end, english, each)
                yield Extension(longer, coverage, new, tuple(state))

    def after(self, derivation):
        state = 0, frozenset(), 0, ("<s>",)
        for each in derivation:
            state = self.step(*state, each)
        return state

    def step(self, score, covered, end, history, option):
        covered = covered.union(option.positions)
        score += option.estimate - self.jump * abs(option.positions[0] - end)
        for word in option.english + ("</s>",) * (len(covered) == len(self.french)):
            score, history = score + self.log_p(history, word), (*history, word)[-4:]
        return score, covered, option.positions[-1] + 1, history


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
            values = zip(tables.features, FORMULAS[scorer](models, path, column), strict=True)
            score += sum(weights.get(name, 0) * value for name, value in values)
        options.append(option(step.french, step.english, score))

    @cache
    def log_p(history, word):
        # The model reads whole sentences, so a history that is cut short follows an unknown word.
        ids = [0, *history] if history[:1] != ("<s>",) else list(history[1:])
        ids += [] if word == "</s>" else [word]
        return weights["lm"] * models[LanguageModel].log_probabilities(ids)[-1 - (word != "</s>")]

    plain = Textbook(source.words, options, log_p, weights.get("jumps", 0))
    expected = ReferenceDecoder(beam=300).decode(plain)
    assert source.decode(decoder)[0].score == pytest.approx(expected.score, abs=2e-3)


@given(seed=st.integers(0, 999), gap=st.integers(0, 5), ahead=st.integers(0, 31))
def test_both_have_the_same_future_costs(seed, gap, ahead):
    J, chance, costs, options = 12, np.random.default_rng(seed), FutureCosts.new(12), []
    for start, length in np.ndindex(J, 4):
        if length == 1 or (0 < length <= J - start and chance.random() < 0.5):
            costs.span[start, length] = score = -length * chance.uniform(1, 3)
            options.append(option(range(start, start + length), (), score))
    combine_spans(costs)
    covered = frozenset([*range(gap), *(gap + 1 + k for k in range(5) if ahead >> k & 1)])
    expected = ReferenceDecoder().future_costs(Textbook(range(J), options))(covered)
    found = future_cost(costs, Coverage(gap, ahead << 1, len(covered), 0, False))
    assert found == pytest.approx(expected)


def test_the_future_cost_lets_a_narrow_beam_start_with_the_hard_word():
    options = [option([0], ["hard"], -9), option([1], ["easy"], -1)]
    found = ReferenceDecoder(beam=1).decode(Textbook("ab", options, lambda *_: -1, jump=0.5))
    assert (found.derivation, found.score) == (tuple(options), -13)
