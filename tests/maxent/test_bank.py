from collections import Counter

import numpy as np
import pytest
from hypothesis import given, strategies as st

from scripts.bundling.shrinking import best_features, only
from smt.base import parallel
from smt.base.arrays import at_most
from smt.base.errors import ModelError
from smt.maxent import Model
from smt.maxent.bank import ABSENT, MAX_OUTCOMES, Bank, Likelihood
from smt.maxent.bank_training import Outcomes, each_word, events_of, one_word
from smt.store import Part

OTHER = -1


def word_with(weights, gains):
    """Outcomes 7, 8 and OTHER with no bias, and `weights` by (key, outcome index), in order."""
    keys = np.array([ABSENT, *sorted({key for key, _ in weights})], np.int32)
    predicates = [0, 0, 0, *(keys.tolist().index(key) for key, _ in weights)]
    outcomes = [0, 1, 2, *(y for _, y in weights)]
    model = Model.from_pairs(predicates, outcomes, len(keys), 3, [0, 0, 0, *weights.values()])
    return one_word(Outcomes.of(np.array([7, 7, 7, 8, 8]), OTHER), keys, model, np.array(gains))


@pytest.fixture
def bank():
    first = word_with({(5, 0): np.log(2), (5, 1): np.log(3), (9, 0): np.log(4)}, [1.0, 8.0, 2.0])
    return Bank.join([(1, first), (3, word_with({(5, 2): np.log(8)}, [4.0]))], 5)


def p(bank, word, outcome, *context):
    keys = np.array([[*context, ABSENT]], np.int32)
    return np.exp(Likelihood.of(bank, word, np.array([outcome]), keys).with_context)


def test_probabilities_by_hand(bank):
    assert [word for word in range(-1, 7) if bank.has(word)] == [1, 3]
    assert p(bank, 1, 7, 4, 6, 10) == pytest.approx(1 / 3)
    assert p(bank, 1, 8, 5) == pytest.approx(3 / 6)
    assert p(bank, 1, 7, 9, 5) == pytest.approx(8 / 12)
    assert p(bank, 3, 1234, 5, 9) == pytest.approx(8 / 10)


def test_pruning_keeps_the_highest_gains_and_no_empty_row(bank):
    small = only(bank, best_features(bank, 2))
    assert small.key.tolist() == [5, 5]
    assert p(small, 1, 8, 5, 9) == pytest.approx(3 / 5)
    assert p(small, 3, OTHER, 5) == pytest.approx(8 / 10)
    bare = Bank.from_part(Part(only(bank, best_features(bank, 0)).to_arrays()), 5)
    assert p(bare, 1, 8, 5, 9) == pytest.approx(1 / 3)


def test_likelihoods_add_up():
    total = Likelihood.total([Likelihood(1, -np.log(8), -np.log(4)), Likelihood(1, -np.log(2), 0)])
    assert total.perplexities == pytest.approx((4, 2))
    assert total.bits_gained == pytest.approx(1)
    assert Likelihood.total([]).perplexities == (1, 1)


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("feature_outcome", 3, 3),
        ("first_outcome", 4, 5),
        ("first_outcome", slice(2, 4), 0),  # a word with features and no outcomes
        ("first_row", 2, 9),
        ("first_feature", 1, -1),
        ("weight", 0, np.nan),
        ("weight", 0, 3e38),
        ("bias", 0, -3e38),
    ],
)
def test_a_damaged_bank_is_refused(bank, name, place, value):
    arrays = bank.to_arrays()
    arrays[name][place] = value
    with pytest.raises(ModelError, match="damaged"):
        Bank.from_part(Part(arrays), 5)


@pytest.mark.parametrize("name", Bank._fields)
def test_a_short_array_is_refused(bank, name):
    with pytest.raises(ModelError, match="damaged"):
        Bank.from_part(Part({**bank.to_arrays(), name: getattr(bank, name)[:-1]}), 5)


def test_outcomes_are_the_commonest_and_other():
    outcomes = Outcomes.of(np.array([9, 4, 9, 5, 9, 4, 0, 0]), other=0)
    assert outcomes.numbers.tolist() == [9, 4, 0]
    assert outcomes.labels.tolist() == [0, 1, 0, 2, 0, 1, 2, 2]
    assert np.exp(outcomes.base) == pytest.approx(np.array([3.5, 2.5, 3.5]) / 9.5)
    assert len(Outcomes.of(np.arange(200) // 2, OTHER).numbers) == MAX_OUTCOMES


@given(st.integers(0, 99), st.integers(1, 600), st.sampled_from([6, 900, 2**31]), st.integers(1, 3))
def test_events_hold_the_keys_that_are_common_enough(seed, n, span, min_count):
    contexts = np.random.default_rng(seed).integers(-1, span, (n, 4)).astype(np.int32)
    events, keys = events_of(contexts, Outcomes.of(np.zeros(n, int), OTHER), min_count)
    counts = Counter(contexts[contexts != ABSENT].tolist())
    assert keys[1:].tolist() == sorted(key for key in counts if counts[key] >= min_count)
    for x, row in enumerate(contexts.tolist()):
        found = keys[events.predicates[events.offsets[x] : events.offsets[x + 1]]].tolist()
        assert found == [ABSENT, *(key for key in row if counts[key] >= min_count)]


@pytest.mark.parametrize("jobs", [1, 3])
def test_each_word_gets_its_own_tokens(jobs):
    words = (np.random.default_rng(0).zipf(1.3, 90_000) % 500 - 1).astype(np.int32)
    with parallel.workers(jobs):
        found = each_word(
            lambda word, tokens: None if word == 2 else tokens.tolist(), words, 50, ""
        )
    expected = {w: np.flatnonzero(words == w).tolist() for w in range(500) if w != 2}
    assert list(found.items()) == [(w, each) for w, each in expected.items() if len(each) >= 50]


def test_a_sample_spans_the_corpus():
    assert at_most(4, np.arange(100)).tolist() == [0, 25, 50, 75]
