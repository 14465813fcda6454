import numpy as np
import pytest
from hypothesis import given, strategies as st
from scipy.special import log_softmax

from smt.base.errors import ModelError
from smt.maxent import Events, Model, model as model_module
from smt.store import Part


def rows(events):
    return [row.tolist() for row in np.split(events.predicates, events.offsets[1:-1])]


def test_events_drop_repeats_and_absent_predicates():
    events = Events.from_matrix([[7, 2, 7], [-1, -1, -1], [2, 5, -1]], [0, 1, 1], 9, 2, [1, 1, 2])
    assert rows(events) == [[7, 2], [], [2, 5]]
    assert rows(events.take(np.array([2, 0]))) == [[2, 5], [7, 2]]
    assert events.take(events.labels == 1).total == 3


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Events.of([0, 1], [3], [0], 3, 2), "predicates must lie"),
        (lambda: Events.of([0, 1], [0], [-1], 3, 2), "labels must lie"),
        (lambda: Events.of([0, 1], [0], [0.5], 3, 2), "integers"),
        (lambda: Events.of([0, 2], [0], [0], 3, 2), "offsets must rise"),
        (lambda: Events.of([0, 1], [0], [0, 1], 3, 2), "n labels"),
        (lambda: Events.of([0, 1], [0], [0], 3, 2, [-1]), "counts"),
        (lambda: Events.from_matrix([[3]], [0], 3, 2), "predicates must lie"),
        (lambda: Events.from_matrix([[1 << 32]], [0], 3, 2), "predicates must lie"),
        (lambda: Model.from_pairs([1, 1], [0, 0], 2, 2), "twice"),
        (
            lambda: Model.from_pairs([0], [0], 1, 3).log_likelihood(Events.of([0], [], [], 1, 2)),
            "3 outcomes",
        ),
    ],
)
def test_what_would_mislead_a_kernel_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


@given(st.integers(0, 10_000), st.sampled_from([1, 1000]))
def test_probabilities_equal_the_formula(sample, truth_table, seed, scale):
    events, random = sample(seed, n=20), np.random.default_rng(seed)
    weights = scale * random.normal(size=(6, 3)) * (random.random((6, 3)) < 0.7)
    predicates, outcomes = random.permutation(np.argwhere(weights)).T
    model = Model.from_pairs(predicates, outcomes, 6, 3, weights[predicates, outcomes])
    expected = log_softmax(truth_table(events)[:, :6] @ weights, axis=1)
    assert model.log_probabilities(events) == pytest.approx(expected, abs=1e-9)


def test_count_cut_offs(sample, truth_table, monkeypatch):
    monkeypatch.setattr(model_module, "_COUNTED_AT_ONCE", 7)
    events = sample(0, n=40, counts=True)
    counts = (truth_table(events).T * events.counts) @ np.eye(3)[events.labels]
    seen = Model.seen(events, 8)
    assert np.c_[seen.predicates, seen.outcomes].tolist() == np.argwhere(counts >= 8).tolist()
    frequent = np.flatnonzero(counts.sum(axis=1) >= 25)
    assert Model.dense(events, 25).predicates.tolist() == np.repeat(frequent, 3).tolist()


def test_union_keeps_old_weights_and_starts_new_ones_at_zero():
    old = Model.from_pairs([1, 0], [1, 0], 2, 2, [5.0, 3.0])
    both = old.union(Model.from_pairs([1, 1, 2], [0, 1, 1], 4, 2, [9.0, 9.0, 9.0]))
    assert both.offsets.tolist() == [0, 1, 3, 4, 4]
    assert (both.outcomes.tolist(), both.weights.tolist()) == ([0, 0, 1, 1], [3, 0, 5, 0])


def test_arrays_round_trip_and_are_checked():
    model = Model.from_pairs([0, 0, 2], [0, 1, 0], 4, 2, [0.3, -1.0, 2.0])
    for ours, read in zip(model, Model.from_part(Part(model.to_arrays())), strict=True):
        assert np.array_equal(ours, read)
    for name, bad in [
        ("outcomes", [1, 0, 0]),
        ("outcomes", [0, 2, 0]),
        ("lengths", [2, 0, 2, 0]),
        ("lengths", [2, -1, 2, 0]),
        ("weights", [0, 0, 1e308]),
        ("n_outcomes", [0]),
    ]:
        arrays = model.to_arrays()
        arrays[name] = np.array(bad, arrays[name].dtype)
        with pytest.raises(ModelError, match="damaged"):
            Model.from_part(Part(arrays))
