"""Training data as flat arrays: each event is a context x, given by its predicates, and a label."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Floats, Ints, Longs, take_rows
from smt.base.kernel import kernel


class Events(NamedTuple):
    """Event x has `predicates[offsets[x]:offsets[x + 1]]`, and was seen `counts[x]` times.

    Build them with `of` or `from_matrix`, which check what the kernels take on trust. There is no
    implicit bias: a predicate that is true of every event plays that part.
    """

    offsets: Longs
    predicates: Ints
    labels: Ints
    counts: Floats
    n_predicates: int
    n_outcomes: int

    @staticmethod
    def of(
        offsets: Array,
        predicates: Array,
        labels: Array,
        n_predicates: int,
        n_outcomes: int,
        counts: Array | None = None,
    ) -> "Events":
        """Events from ragged rows. No predicate may be listed twice in a row."""
        offsets = np.require(offsets, np.int64, ["C", "W"])
        counts = np.ones_like(labels, np.float32) if counts is None else counts
        counts = np.require(counts, np.float32, ["C", "W"])
        if not len(offsets) - 1 == len(labels) == len(counts):
            sizes = f"{len(offsets)}, {len(labels)} and {len(counts)}"
            raise ValueError(f"need n + 1 offsets, n labels and n counts, got {sizes}")
        if offsets[0] != 0 or offsets[-1] != len(predicates) or (offsets[1:] < offsets[:-1]).any():
            raise ValueError(f"offsets must rise from 0 to {len(predicates)}, got {offsets}")
        if not (np.isfinite(counts) & (counts >= 0)).all():
            raise ValueError("counts must be finite and not negative")
        if n_outcomes < 1:
            raise ValueError(f"need at least one outcome, got {n_outcomes}")
        predicates = checked_ids(predicates, n_predicates, "predicates")
        labels = checked_ids(labels, n_outcomes, "labels")
        return Events(offsets, predicates, labels, counts, int(n_predicates), int(n_outcomes))

    @staticmethod
    def from_matrix(
        matrix: Array,
        labels: Array,
        n_predicates: int,
        n_outcomes: int,
        counts: Array | None = None,
    ) -> "Events":
        """Events from one row of predicates each. Negative entries and repeats are left out."""
        matrix = np.asarray(matrix)
        if matrix.ndim != 2:
            raise ValueError(f"need one row for each event, got shape {matrix.shape}")
        if matrix.size and (largest := matrix.max()) >= n_predicates:
            raise ValueError(f"predicates must lie in range({n_predicates}), got {largest}")
        offsets, predicates = _distinct(np.require(matrix, np.int32, ["C", "W"]), int(n_predicates))
        return Events.of(offsets, predicates, labels, n_predicates, n_outcomes, counts)

    @property
    def n_events(self) -> int:
        return len(self.labels)

    @property
    def total(self) -> float:
        """N, the sum of the counts."""
        return float(self.counts.sum(dtype=np.float64))

    def take(self, rows: Array) -> "Events":
        """The events at these indices, or under this mask."""
        indices, offsets = take_rows(self.offsets, rows)
        return self._replace(
            offsets=offsets,
            predicates=self.predicates[indices],
            labels=self.labels[rows],
            counts=self.counts[rows],
        )

    def predicate_counts(self) -> Doubles:
        """How often each predicate was true."""
        return _count_predicates(self)


def checked_ids(ids: Array, limit: int, name: str) -> Ints:
    ids = np.asarray(ids)
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "biu"):
        raise ValueError(f"{name} must be a list of integers, got {ids.dtype} of shape {ids.shape}")
    if ids.size and not 0 <= ids.min() <= ids.max() < limit:
        raise ValueError(f"{name} must lie in range({limit}), got {ids.min()} to {ids.max()}")
    return np.require(ids, np.int32, ["C", "W"])


@kernel
def _distinct(matrix: Ints, n_predicates: int) -> tuple[Longs, Ints]:
    offsets, predicates = np.empty(len(matrix) + 1, np.int64), np.empty(matrix.size, np.int32)
    last_event = np.full(n_predicates, -1, np.int32)
    offsets[0] = size = 0
    for x in range(len(matrix)):
        for column in range(matrix.shape[1]):
            predicate = matrix[x, column]
            if predicate >= 0 and last_event[predicate] != x:
                last_event[predicate] = x
                predicates[size] = predicate
                size += 1
        offsets[x + 1] = size
    return offsets, predicates[:size]


@kernel
def _count_predicates(events: Events) -> Doubles:
    counts = np.zeros(events.n_predicates)
    for x in range(len(events.labels)):
        for k in range(events.offsets[x], events.offsets[x + 1]):
            counts[events.predicates[k]] += events.counts[x]
    return counts


@kernel
def count_pairs(events: Events, first: int, last: int) -> Doubles:
    """How often each of the predicates `first:last` had each label, as one flat table."""
    counts = np.zeros((last - first) * events.n_outcomes)
    for x in range(len(events.labels)):
        for k in range(events.offsets[x], events.offsets[x + 1]):
            if first <= events.predicates[k] < last:
                row = (events.predicates[k] - first) * events.n_outcomes
                counts[row + events.labels[x]] += events.counts[x]
    return counts
