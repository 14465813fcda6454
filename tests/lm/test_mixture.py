import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt.lm import LanguageModel
from smt.lm.mixture import mixture
from smt.text.corpus import Corpus

pytestmark = pytest.mark.filterwarnings("ignore::smt.base.errors.SmtWarning")
LINES = st.lists(st.lists(st.sampled_from("abcd"), min_size=1, max_size=7), min_size=1, max_size=9)


def members(first, second, order):
    both = Corpus.from_tokens(first + second)
    halves = slice(len(first)), slice(len(first), None)
    return both, [LanguageModel.train(both.select(half), order) for half in halves]


@given(LINES, LINES, st.integers(1, 5), st.sampled_from([0, 0.5, 1]))
def test_every_history_sums_to_one(total_probability, first, second, order, tau):
    both, models = members(first, second, order)
    mixed = mixture(models, [0.3, 0.7], tau)
    history = [*both[0], *both[len(first)]]
    for end in range(len(history) + 1):
        assert total_probability(mixed, history[:end]) == pytest.approx(1, abs=1e-3)


@given(LINES, LINES, st.integers(1, 5))
def test_seen_ngrams_get_the_weighted_mean(first, second, order):
    both, models = members([list("abcd"), *first], [list("dcba"), *second], order)
    mixed = mixture(models, [0.3, 0.7], tau=0)
    for s in range(len(both)):
        p, q, found = (np.exp(each.log_probabilities(both[s])) for each in (*models, mixed))
        assert found == pytest.approx(0.3 * p + 0.7 * q, rel=1e-3)


def test_the_model_that_knows_the_history_has_more_say():
    both, models = members([list("abc")] * 9 + [list("d")], [list("dd")] * 9 + [list("cba")], 3)
    linear, bayesian = (mixture(models, [0.1, 0.9], t).log_probabilities(both[0]) for t in (0, 1))
    assert bayesian[0] == pytest.approx(linear[0], abs=1e-3)
    assert bayesian[2] > linear[2]


def test_unlike_models_are_refused(text):
    with pytest.raises(ValueError, match="same order and vocabulary"):
        mixture([LanguageModel.train(text, 2), LanguageModel.train(text, 3)], [1, 1])
