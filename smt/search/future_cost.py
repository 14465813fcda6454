"""Future cost (Koehn 2004): the best estimate for the French that a hypothesis has left."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles
from smt.base.kernel import inline
from smt.search.records import MAX_SPAN, Coverage


class FutureCosts(NamedTuple):
    span: Doubles  # [start, length]: for exactly these words
    rest: Doubles  # [start]: for all the words from there on

    @classmethod
    def new(cls, J: int) -> "FutureCosts":
        return cls(np.full((J + 1, MAX_SPAN + 1), -np.inf), np.zeros(J + 1))


@inline
def combine_spans(costs: FutureCosts) -> None:
    """Given each span's best single option, let it be cut in two wherever that is better."""
    span, rest = costs
    J = len(rest) - 1
    for start in range(J - 1, -1, -1):
        rest[start] = -np.inf
        for length in range(1, min(MAX_SPAN, J - start) + 1):
            for first in range(1, length):
                split = span[start, first] + span[start + first, length - first]
                span[start, length] = max(span[start, length], split)
            rest[start] = max(rest[start], span[start, length] + rest[start + length])


@inline
def future_cost(costs: FutureCosts, coverage: Coverage) -> float:
    cost, gap, ahead = 0.0, coverage.gap, coverage.ahead
    while ahead:
        length = 0
        while not (ahead >> length) & 1:
            length += 1
        cost += costs.span[gap, length]
        while (ahead >> length) & 1:
            length += 1
        gap, ahead = gap + length, ahead >> length
    return float(cost + costs.rest[gap])
