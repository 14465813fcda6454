"""AdaGrad (Duchi et al. 2011): a step after each event, for when a few passes must do.

    λ_i ← λ_i + rate · g_i / √(Σ g_i² so far)

g is the event's share of the gradient. The prior's pull on a feature is shared among the events
in which its predicate is true, so the shares add up to the gradient of the same objective.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.maxent.events import Events
from smt.maxent.model import Model, features_of
from smt.maxent.objective import Objective
from smt.maxent.probabilities import predict_event

# Without a head start, the first step would have full length however small the gradient.
FIRST_SQUARES = 0.1


class _State(NamedTuple):
    """Each feature's μ, the share of 1/σ² for one event, and Σ g² so far."""

    mean: Doubles
    share: Doubles
    squares: Doubles


def adagrad(objective: Objective, rate: float, seed: int) -> Iterator[tuple[Doubles, float]]:
    """Yield λ at the start and after each pass, with O as estimated along that pass."""
    events, model = objective.events, objective.model_at(objective.start.copy())
    seen = np.zeros(max(model.n_predicates, events.n_predicates))
    seen[: events.n_predicates] = events.predicate_counts()
    seen = seen[model.predicates]
    yield objective.start, -math.inf
    # Only the prior bears on a feature that never fires.
    idle = (seen == 0) & (objective.precision > 0)
    model.weights[idle] = objective.mean[idle]
    share = objective.precision / np.where(seen > 0, seen, 1.0)
    state = _State(objective.mean, share, np.full(model.n_features, FIRST_SQUARES))
    random = np.random.default_rng(seed)
    while True:
        log_likelihood = _pass(model, state, events, random.permutation(events.n_events), rate)
        yield model.weights.copy(), log_likelihood - objective.penalty(model.weights)


@inline
def _step(
    model: Model, state: _State, i: int | np.uint64, error: float, count: float, rate: float
) -> None:
    pull = count * state.share[i]
    g = error - pull * (model.weights[i] - state.mean[i])
    squares = state.squares[i] + g * g
    state.squares[i] = squares
    # The second term keeps a strong prior from throwing the weight past μ.
    model.weights[i] += rate * g / (math.sqrt(squares) + rate * pull)


@inline
def coming(events: Events, order: Longs, turn: int, ahead: int) -> tuple[int, int]:
    """The range of the predicates of the event `ahead` turns on. It prefetches those after it."""
    at, last = turn + ahead, len(order) - 1
    x, near, far = order[min(at, last)], order[min(at + 2, last)], order[min(at + 4, last)]
    prefetch(events.offsets, far)
    prefetch(events.labels, far)
    prefetch(events.counts, far)
    prefetch(events.predicates, events.offsets[near])
    prefetch(events.predicates, events.offsets[near + 1] - 1)
    return events.offsets[x], events.offsets[x + 1]


@kernel
def _pass(model: Model, state: _State, events: Events, order: Longs, rate: float) -> float:
    errors, log_likelihood = np.zeros(model.n_outcomes), 0.0
    for turn, x in enumerate(order):
        start, stop = coming(events, order, turn, 2)
        for k in range(start, stop):
            prefetch(model.offsets, events.predicates[k])
        start, stop = coming(events, order, turn, 1)
        for k in range(start, stop):
            first, _ = features_of(model, events.predicates[k])
            prefetch(model.outcomes, first)
            prefetch(model.weights, first)
            prefetch(state.mean, first)
            prefetch(state.share, first)
            prefetch(state.squares, first)
        count = events.counts[x]
        log_likelihood += count * predict_event(model, events, x, errors)
        for y in range(len(errors)):
            errors[y] *= -count
        errors[events.labels[x]] += count
        for k in range(events.offsets[x], events.offsets[x + 1]):
            first, size = features_of(model, events.predicates[k])
            if size == np.uint64(model.n_outcomes):
                for j in range(size):
                    _step(model, state, first + j, errors[j], count, rate)
            else:
                for i in range(first, first + size):
                    _step(model, state, i, errors[np.uint32(model.outcomes[i])], count, rate)
    return log_likelihood
