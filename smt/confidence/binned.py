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
from smt.store import Arrays, Part, from_strings

Measures = Mapping[str, Array]
BINS = 33


class BinnedModel(NamedTuple):
    names: list[str]
    edges: Doubles  # by measure: bin b holds the values that exceed b of its edges
    weights: Doubles  # by measure and bin, less their mean in training
    bias: float

    def probabilities(self, measures: Measures) -> Doubles:
        rows = [m for m, name in enumerate(self.names) if name in measures]
        x = np.array([measures[self.names[m]] for m in rows], np.float64)
        x = x.reshape(len(rows), len(next(iter(measures.values()))))
        return _probabilities(self.weights[rows], self.bias, bins_of(self.edges[rows], x))

    def to_arrays(self) -> Arrays:
        arrays = {"edges": self.edges, "weights": self.weights, "bias": np.array([self.bias])}
        return {"names": from_strings(self.names), **arrays}

    @classmethod
    def from_part(cls, part: Part) -> "BinnedModel":
        names = part.strings("names")
        edges = part.array("edges", np.float64, len(names), BINS - 1)
        weights = part.array("weights", np.float64, len(names), BINS, low=-1000, below=1000)
        return cls(names, edges, weights, float(part.array("bias", np.float64, 1)[0]))


@kernel
def bins_of(edges: Doubles, x: Doubles) -> Ints:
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
