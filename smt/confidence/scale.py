"""A MaxEnt model of p(right | x), where x is some real numbers, each with a name.

    ln p(right|x) / p(wrong|x) = λ_0 + Σ_m λ_m,b   where b is the bin that holds x_m

The engine's predicates are true or false, hence the bins. A measure that is not given adds what it
added on average in training, so switching a part off leaves the probabilities sensible.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Ints
from smt.base.kernel import kernel
from smt.maxent.events import Events
from smt.maxent.model import Model
from smt.store import Arrays, Part, from_strings

Measures = Mapping[str, Array]
BINS = 33
_MIDDLE = BINS // 2
_WRONG, _RIGHT = range(2)


class Scale(NamedTuple):
    names: list[str]
    edges: Doubles  # by measure: bin b holds the values that exceed b of its edges
    weights: Doubles  # by measure and bin, less their mean in training
    bias: float

    @classmethod
    def free(cls, measures: Measures, right: Doubles, sigma2: float) -> "Scale":
        """Equally full bins, each with its own weight. `right` is each event's share of right."""
        x = _stacked(measures)
        edges = np.quantile(x, np.arange(1, BINS) / BINS, axis=1, method="lower").T.copy()
        bins, size = _bins(edges, x), len(x) * BINS
        predicates = bins.T + np.arange(0, size, BINS, dtype=np.int32)
        weights = _fit(predicates, right, np.full(size, _RIGHT), None, sigma2)
        return cls._of(measures, edges, bins, weights[:-1].reshape(-1, BINS), weights[-1])

    @classmethod
    def linear(cls, measures: Measures, right: Doubles, sigma2: float) -> "Scale":
        """One weight a measure, for when events are few. Bins are a quarter of a deviation wide.

        A value fires a predicate for each bin on its way from the middle one, and they are tied:
        those above the middle count for right, and those below for wrong.
        """
        x, steps = _stacked(measures), np.arange(BINS) - _MIDDLE
        deviation = x.std(axis=1) + 1e-6  # a constant falls in the middle bin, and gets no weight
        edges = x.mean(axis=1)[:, None] + np.outer(deviation, steps[1:] - 0.5) / 4
        bins = _bins(edges, x)
        level, size = bins.T[:, :, None] - _MIDDLE, len(x) * BINS
        fires = ((level >= steps) & (steps > 0)) | ((level <= steps) & (steps < 0))
        predicates = np.where(fires.reshape(-1, size), np.arange(size, dtype=np.int32), -1)
        outcomes, tied = np.tile(steps > 0, len(x)), np.arange(size + 1) // BINS
        weights = _fit(predicates, right, outcomes, tied, sigma2)
        return cls._of(measures, edges, bins, np.outer(weights[:-1:BINS], steps), weights[-1])

    @classmethod
    def _of(
        cls, measures: Measures, edges: Doubles, bins: Ints, weights: Doubles, bias: float
    ) -> "Scale":
        mean = np.take_along_axis(weights, bins, 1).mean(axis=1)
        return cls(list(measures), edges, weights - mean[:, None], float(bias + mean.sum()))

    def probabilities(self, measures: Measures) -> Doubles:
        rows = [m for m, name in enumerate(self.names) if name in measures]
        x = np.array([measures[self.names[m]] for m in rows], np.float64)
        x = x.reshape(len(rows), len(next(iter(measures.values()))))
        return _probabilities(self.weights[rows], self.bias, _bins(self.edges[rows], x))

    def to_arrays(self) -> Arrays:
        arrays = {"edges": self.edges, "weights": self.weights, "bias": np.array([self.bias])}
        return {"names": from_strings(self.names), **arrays}

    @classmethod
    def from_part(cls, part: Part) -> "Scale":
        names = part.strings("names")
        edges = part.array("edges", np.float64, len(names), BINS - 1)
        weights = part.array("weights", np.float64, len(names), BINS, low=-1000, below=1000)
        return cls(names, edges, weights, float(part.array("bias", np.float64, 1)[0]))


def _stacked(measures: Measures) -> Doubles:
    return np.array(list(measures.values()), np.float64)


def _fit(
    predicates: Array, right: Doubles, outcomes: Array, tied: Array | None, sigma2: float
) -> Doubles:
    """The weight of each predicate with its outcome, and then λ_0."""
    from smt.maxent.fitting import fit

    size, counts = len(outcomes) + 1, np.concatenate([1 - right, right])
    label, event = np.divmod(np.flatnonzero(counts), len(right))
    rows = np.pad(predicates, ((0, 0), (0, 1)), constant_values=size - 1)[event]
    events = Events.from_matrix(rows, label, size, 2, counts[counts != 0])
    model = Model.from_pairs(np.arange(size), np.append(outcomes, _RIGHT), size, 2)
    variances = np.append(np.full(size - 1, sigma2), 1.0)
    return fit(events, model, sigma2=variances, tied=tied, tolerance=1e-7).weights


@kernel
def _bins(edges: Doubles, x: Doubles) -> Ints:
    bins = np.zeros(x.shape, np.int32)
    for m in range(len(x)):
        for b in range(BINS - 1):
            for n in range(x.shape[1]):
                bins[m, n] += x[m, n] > edges[m, b]
    return bins


@kernel
def _probabilities(weights: Doubles, bias: float, bins: Ints) -> Doubles:
    p = np.empty(bins.shape[1])
    for n in range(len(p)):
        log_odds = bias
        for m in range(len(bins)):
            log_odds += weights[m, bins[m, n]]
        p[n] = 1 / (1 + np.exp(-log_odds))
    return p
