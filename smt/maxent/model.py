"""The conditional exponential model of Berger et al. (1996):

    p(y|x) = exp(Σ_i λ_i f_i(x,y)) / Z(x)

Feature f_i pairs a predicate with an outcome. It is 1 when the predicate is true of x and y is
that outcome.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bools, Doubles, Ints, Longs, offsets_from, row_of_each
from smt.base.kernel import inline, kernel
from smt.base.parallel import spans
from smt.base.softmax import log_sum_exp
from smt.maxent.events import Events, checked_ids, count_pairs
from smt.store import Arrays, Part

_COUNTED_AT_ONCE = 1 << 24  # (predicate, outcome) cells


class Model(NamedTuple):
    """Predicate p owns features `offsets[p]:offsets[p + 1]`, whose `outcomes` ascend."""

    offsets: Longs
    outcomes: Ints
    weights: Doubles
    n_outcomes: int

    @staticmethod
    def from_pairs(
        predicates: Array,
        outcomes: Array,
        n_predicates: int,
        n_outcomes: int,
        weights: Array | None = None,
    ) -> "Model":
        """A model of these features, given in any order. Weights default to 0."""
        predicates = checked_ids(predicates, n_predicates, "predicates")
        outcomes = checked_ids(outcomes, n_outcomes, "outcomes")
        weights = np.zeros(len(outcomes)) if weights is None else np.asarray(weights, np.float64)
        if not predicates.shape == outcomes.shape == weights.shape:
            sizes = f"{len(predicates)}, {len(outcomes)} and {len(weights)}"
            raise ValueError(f"need as many predicates, outcomes and weights, got {sizes}")
        keys = predicates * np.int64(n_outcomes) + outcomes
        order = np.argsort(keys, kind="stable")
        if not np.diff(keys[order]).all():
            raise ValueError("a (predicate, outcome) pair is listed twice; list each once")
        offsets = offsets_from(np.bincount(predicates, minlength=n_predicates))
        return Model(offsets, outcomes[order], weights[order], int(n_outcomes))

    @staticmethod
    def seen(events: Events, min_count: float = 1) -> "Model":
        """The uniform model over the pairs that were seen at least `min_count` times."""
        n_outcomes = events.n_outcomes
        keys = [np.zeros(0, np.int64)]
        for first, last in spans(events.n_predicates, _COUNTED_AT_ONCE // n_outcomes + 1):
            counts = count_pairs(events, first, last)
            keys.append(np.flatnonzero((counts >= min_count) & (counts > 0)) + first * n_outcomes)
        predicates, outcomes = np.divmod(np.concatenate(keys), n_outcomes)
        return Model.from_pairs(predicates, outcomes, events.n_predicates, n_outcomes)

    @staticmethod
    def dense(events: Events, min_count: float = 1) -> "Model":
        """The uniform model over all outcomes of each predicate seen at least `min_count` times."""
        kept = events.predicate_counts() >= min_count
        outcomes = np.tile(np.arange(events.n_outcomes, dtype=np.int32), kept.sum())
        offsets = offsets_from(kept * events.n_outcomes)
        return Model(offsets, outcomes, np.zeros(len(outcomes)), events.n_outcomes)

    @property
    def n_predicates(self) -> int:
        return len(self.offsets) - 1

    @property
    def n_features(self) -> int:
        return len(self.outcomes)

    @property
    def predicates(self) -> Ints:
        """The predicate of each feature."""
        return row_of_each(self.offsets)

    def has(self, other: "Model") -> Bools:
        """Which of the other model's features this one has too."""
        width = np.int64(self.n_outcomes)
        ours, theirs = (each.predicates * width + each.outcomes for each in (self, other))
        found: Bools = np.append(ours, -1)[np.searchsorted(ours, theirs)] == theirs
        return found

    def extended(self, predicates: Array, outcomes: Array, weights: Array) -> "Model":
        """This model and more features."""
        return Model.from_pairs(
            np.concatenate([self.predicates, predicates]),
            np.concatenate([self.outcomes, outcomes]),
            max(self.n_predicates, int(np.max(predicates, initial=-1)) + 1),
            self.n_outcomes,
            np.concatenate([self.weights, weights]),
        )

    def union(self, other: "Model") -> "Model":
        """The same distribution, with the other model's new features at weight 0."""
        new = other.keep(~self.has(other))
        both = self.extended(new.predicates, new.outcomes, np.zeros(new.n_features))
        missing = max(other.n_predicates - both.n_predicates, 0)
        return both._replace(offsets=np.pad(both.offsets, (0, missing), "edge"))

    def keep(self, mask: Bools) -> "Model":
        """Only the features under the mask."""
        offsets = offsets_from(mask)[self.offsets]
        return Model(offsets, self.outcomes[mask], self.weights[mask], self.n_outcomes)

    def log_probabilities(self, events: Events) -> Doubles:
        """ln p(y|x), shape (n_events, n_outcomes). Predicates that it does not know are ignored."""
        self.check(events)
        return _log_probabilities(self, events, 0, events.n_events)

    def log_likelihood(self, events: Events) -> float:
        """L = Σ p~(x,y) ln p(y|x), in nats per event."""
        self.check(events)
        total = 0.0
        for start, stop in spans(events.n_events, 1 << 15):
            table = _log_probabilities(self, events, start, stop)
            observed = table[np.arange(stop - start), events.labels[start:stop]]
            total += float((observed * events.counts[start:stop]).sum())
        return total / (events.total or 1.0)

    def check(self, events: Events) -> None:
        """Refuse what would send a kernel out of bounds."""
        if events.n_outcomes != self.n_outcomes:
            raise ValueError(f"need events of {self.n_outcomes} outcomes, got {events.n_outcomes}")
        if self.weights.shape != self.outcomes.shape:
            raise ValueError(f"need {self.n_features} weights, got shape {self.weights.shape}")

    def to_arrays(self) -> Arrays:
        return {
            "n_outcomes": np.array([self.n_outcomes], np.int32),
            "lengths": np.diff(self.offsets).astype(np.int32),
            "outcomes": self.outcomes,
            "weights": self.weights,
        }

    @staticmethod
    def from_part(part: Part) -> "Model":
        n_outcomes = int(part.array("n_outcomes", np.int32, 1, low=1, below=1 << 24)[0])
        offsets = offsets_from(part.array("lengths", np.int32, below=n_outcomes + 1))
        size = int(offsets[-1])
        outcomes = part.array("outcomes", np.int32, size, below=n_outcomes)
        weights = np.require(part.array("weights", np.float64, size), np.float64, ["C", "W"])
        part.require(np.abs(weights).max(initial=0) < 1e30, "a weight is too large")
        ascending = (np.diff(outcomes) > 0) | (np.diff(row_of_each(offsets)) > 0)
        part.require(ascending.all(), "outcomes are out of order")
        return Model(offsets, np.require(outcomes, np.int32, ["C", "W"]), weights, n_outcomes)


@inline
def features_of(model: Model, predicate: int) -> tuple[np.uint64, np.uint64]:
    """The first feature of a predicate, and how many it has: none, if the model does not know it.

    They are unsigned because numba wraps negative indices, which keeps loops from vectorizing.
    """
    if not 0 <= predicate < len(model.offsets) - 1:
        return np.uint64(0), np.uint64(0)
    first = model.offsets[predicate]
    return np.uint64(first), np.uint64(model.offsets[predicate + 1] - first)


@inline
def add_scores(model: Model, predicate: int, scores: Doubles) -> None:
    """Add to `scores[y]` the weight of the feature (predicate, y), for every y that has one."""
    first, size = features_of(model, predicate)
    if size == np.uint64(model.n_outcomes):
        for y in range(size):
            scores[y] += model.weights[first + y]
    else:
        for i in range(first, first + size):
            scores[np.uint32(model.outcomes[i])] += model.weights[i]


@inline
def score_event(model: Model, events: Events, x: int, scores: Doubles) -> None:
    """Set `scores[y]` to Σ_i λ_i f_i(x,y)."""
    for y in range(len(scores)):
        scores[y] = 0.0
    for k in range(events.offsets[x], events.offsets[x + 1]):
        add_scores(model, events.predicates[k], scores)


@kernel
def _log_probabilities(model: Model, events: Events, start: int, stop: int) -> Doubles:
    table = np.empty((stop - start, model.n_outcomes))
    for x in range(start, stop):
        score_event(model, events, x, table[x - start])
        log_z = log_sum_exp(table[x - start], 0, model.n_outcomes)
        for y in range(model.n_outcomes):
            table[x - start, y] -= log_z
    return table
