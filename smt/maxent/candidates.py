"""Choose among the features that a model does not have yet.

The paper scores every candidate at every step. But gains seldom grow as the model grows, so an old
gain can serve as a bound (Zhou et al. 2003): only the leader is scored again, and it is chosen if
it still leads.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Ints, Longs
from smt.base.kernel import inline, kernel
from smt.maxent.gain import Table, add_feature, gain_of, gains_of
from smt.maxent.model import Model

# Within a batch the order hardly matters, so a leader that kept this share of its gain is taken.
_NEAR_ENOUGH = 0.8


class Choice(NamedTuple):
    """Features in the order chosen, with α, the gain, and the rise in N L as each was added."""

    predicates: Ints
    outcomes: Ints
    alphas: Doubles
    gains: Doubles
    rises: Doubles


class Queue(NamedTuple):
    """The candidates, each one's gain and α when last scored, and a heap of them by that gain."""

    predicates: Ints
    outcomes: Ints
    gains: Doubles
    alphas: Doubles
    heap: Longs

    @staticmethod
    def of(table: Table, candidates: Model, precision: float) -> "Queue":
        features = candidates.predicates, candidates.outcomes
        gains, alphas = gains_of(table, *features, precision)
        return Queue(*features, gains, alphas, np.argsort(-gains, kind="stable"))

    def best(self, table: Table, min_gain: float) -> Choice:
        """Add to the table the candidate of highest gain, if that is enough."""
        best = np.argsort(-self.gains, kind="stable")[:1]
        best = best[self.gains[best] > min_gain]
        features = self.predicates[best], self.outcomes[best], self.alphas[best]
        return Choice(*features, self.gains[best], add_features(table, *features))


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
def choose_lazily(
    queue: Queue, table: Table, precision: float, most: int, min_gain: float
) -> tuple[Longs, Doubles, Doubles, Doubles]:
    """Add up to `most` candidates to the table. Return their numbers, α, gains and rises."""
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
