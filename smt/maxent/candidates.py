"""Three ways to find the best of the features that a model does not have yet."""

import math
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Ints, Longs
from smt.base.kernel import inline, kernel
from smt.maxent.events import Events
from smt.maxent.gain import Table, add_feature, exact_gains, gain_of
from smt.maxent.model import Model
from smt.maxent.objective import precision_of

# Within a batch the order hardly matters, so a leader that kept this share of its gain is taken.
_NEAR_ENOUGH = 0.8


class Choice(NamedTuple):
    """Features in the order chosen, with α, the gain, and the rise in N L as each was added."""

    predicates: Ints
    outcomes: Ints
    alphas: Doubles
    gains: Doubles
    rises: Doubles


class _Queue(NamedTuple):
    """The candidates, each one's gain and α when last scored, and a heap of them by that gain."""

    predicates: Ints
    outcomes: Ints
    gains: Doubles
    alphas: Doubles
    heap: Longs


class Lazy:
    """Gains seldom grow as the model grows, so an old gain serves as a bound (Zhou et al. 2003).

    Only the leader is scored again. It is chosen if it still leads.
    """

    def __init__(
        self, events: Events, table: Table, candidates: Model, sigma2: float, method: str
    ) -> None:
        self.table, self.precision = table, float(precision_of(sigma2))
        predicates, outcomes = candidates.predicates, candidates.outcomes
        gains, alphas = table.gains(predicates, outcomes, self.precision)
        self.queue = _Queue(predicates, outcomes, gains, alphas, np.argsort(-gains, kind="stable"))

    def choose(self, model: Model, most: int, min_gain: float) -> Choice:
        chosen, *figures = _choose_lazily(self.queue, self.table, self.precision, most, min_gain)
        return Choice(self.queue.predicates[chosen], self.queue.outcomes[chosen], *figures)


class Approximate:
    """Score every candidate by its approximate gain at every step, as the paper does."""

    def __init__(
        self, events: Events, table: Table, candidates: Model, sigma2: float, method: str
    ) -> None:
        self.events, self.table, self.candidates, self.sigma2 = events, table, candidates, sigma2
        self.method = method

    def choose(self, model: Model, most: int, min_gain: float) -> Choice:
        gains, alphas = self.score(model)
        best = np.argsort(-gains, kind="stable")[:1]
        best = best[gains[best] > min_gain]
        features = self.candidates.predicates[best], self.candidates.outcomes[best], alphas[best]
        self.candidates = self.candidates.keep(~np.isin(np.arange(len(gains)), best))
        return Choice(*features, gains[best], add_features(self.table, *features))

    def score(self, model: Model) -> tuple[Doubles, Doubles]:
        precision = float(precision_of(self.sigma2))
        return self.table.gains(self.candidates.predicates, self.candidates.outcomes, precision)


class Exact(Approximate):
    """Fit a whole model for every candidate at every step: the paper's basic algorithm."""

    def score(self, model: Model) -> tuple[Doubles, Doubles]:
        gains = exact_gains(self.events, model, self.candidates, self.sigma2, self.method)
        return gains * self.events.total, super().score(model)[1]


@kernel
def add_features(table: Table, predicates: Ints, outcomes: Ints, alphas: Doubles) -> Doubles:
    """Add features in turn, and return the rise in N L from each."""
    rises = np.zeros(len(alphas))
    for i in range(len(alphas)):
        rises[i] = add_feature(table, predicates[i], outcomes[i], alphas[i])
    return rises


@inline
def _sink_leader(heap: Longs, gains: Doubles) -> None:
    sinking, place, child = heap[0], 0, 1
    while child < len(heap):
        if child + 1 < len(heap) and gains[heap[child + 1]] > gains[heap[child]]:
            child += 1
        if not gains[heap[child]] > gains[sinking]:
            break
        heap[place] = heap[child]
        place, child = child, 2 * child + 1
    heap[place] = sinking


@kernel
def _choose_lazily(
    queue: _Queue, table: Table, precision: float, most: int, min_gain: float
) -> tuple[Longs, Doubles, Doubles, Doubles]:
    chosen, n = np.empty(most, np.int64), 0
    alphas, gains, rises = np.zeros(most), np.zeros(most), np.zeros(most)
    while n < most and queue.gains[queue.heap[0]] > min_gain:
        c = queue.heap[0]
        predicate, outcome = queue.predicates[c], queue.outcomes[c]
        gain, alpha = gain_of(table, predicate, outcome, precision, queue.alphas[c])
        near_enough = most > 1 and gain >= _NEAR_ENOUGH * queue.gains[c]
        queue.gains[c], queue.alphas[c] = gain, alpha
        if not near_enough:
            _sink_leader(queue.heap, queue.gains)
        if queue.heap[0] == c and gain > min_gain:
            chosen[n], alphas[n], gains[n] = c, alpha, gain
            rises[n] = add_feature(table, predicate, outcome, alpha)
            n += 1
            queue.gains[c] = -math.inf
            _sink_leader(queue.heap, queue.gains)
    return chosen[:n], alphas[:n], gains[:n], rises[:n]
