"""A cheap guess at the inverse Hessian, from three things that hold in any such model.

1. Curvatures differ as feature counts do, by orders of magnitude: divide by them.
2. A feature overlaps the bias of its outcome. So when its weight rises, the bias falls by the
   share of the bias's curvature that is the feature's.
3. Raising all the outcomes of a predicate together changes no probability. In that direction only
   the prior curves, and Newton's step is known.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Ints, Longs
from smt.base.kernel import inline, kernel
from smt.maxent.objective import Objective

# Without a prior, a weight on its way to infinity has no curvature, and would take the whole step.
_FLATTEST = 1e-3
_NO_BIAS = -1


class Preconditioner(NamedTuple):
    bias: Ints  # for each feature, the one with its outcome that fires in every event
    shares: Doubles
    scales: Doubles
    precision: Doubles
    full_rows: Longs  # the first features of the predicates that have every outcome
    n_outcomes: int

    @classmethod
    def of(cls, objective: Objective) -> "Preconditioner":
        model, events, size = objective.model, objective.events, len(objective.start)
        bias, full_rows = np.full(size, _NO_BIAS, np.int32), np.zeros(0, np.int64)
        if objective.tied is None:
            full_rows = model.offsets[:-1][np.diff(model.offsets) == model.n_outcomes]
            counts = events.predicate_counts()[: model.n_predicates]
            if counts.size and counts.max() >= 0.999 * events.total:
                own = np.arange(*model.offsets[counts.argmax() :][:2])
                by_outcome = np.full(model.n_outcomes, _NO_BIAS, np.int32)
                by_outcome[model.outcomes[own]] = own
                bias = by_outcome[model.outcomes]
                bias[own] = _NO_BIAS
        shares, scales = np.zeros((2, size))
        return cls(bias, shares, scales, objective.precision, full_rows, model.n_outcomes)


@kernel
def set_curvature(guess: Preconditioner, curvature: Doubles) -> None:
    for i in range(len(curvature)):
        b = guess.bias[i]
        if b != _NO_BIAS:
            guess.shares[i] = curvature[i] / max(curvature[b] + guess.precision[b], _FLATTEST)
        own = curvature[i] * max(1.0 - guess.shares[i], 0.01)
        guess.scales[i] = 1.0 / max(own + guess.precision[i], _FLATTEST)


@inline
def _row_sums(guess: Preconditioner, first: int, values: Doubles) -> tuple[float, float, float]:
    """Σ 1/σ², Σ v and Σ v/σ² over a predicate's features."""
    precision = plain = weighted = 0.0
    for i in range(np.uint64(first), np.uint64(first + guess.n_outcomes)):
        precision += guess.precision[i]
        plain += values[i]
        weighted += guess.precision[i] * values[i]
    return precision, plain, weighted


@kernel
def precondition(guess: Preconditioner, d: Doubles) -> None:
    """Turn a gradient into a step. The way out mirrors the way in, so the map is symmetric."""
    shifts = np.zeros(len(guess.full_rows))
    for row, first in enumerate(guess.full_rows):
        precision, slope, _ = _row_sums(guess, first, d)
        if precision > 1e-6:  # else the slope is all rounding
            shifts[row] = slope / precision
            for i in range(np.uint64(first), np.uint64(first + guess.n_outcomes)):
                d[i] -= guess.precision[i] * shifts[row]
    for i in range(len(d)):
        if guess.bias[i] != _NO_BIAS:
            d[i] -= guess.shares[i] * d[guess.bias[i]]
    for i in range(len(d)):
        d[i] *= guess.scales[i]
    for i in range(len(d)):
        if guess.bias[i] != _NO_BIAS:
            d[guess.bias[i]] -= guess.shares[i] * d[i]
    for row, first in enumerate(guess.full_rows):
        precision, _, drift = _row_sums(guess, first, d)
        if precision > 1e-6:
            for i in range(np.uint64(first), np.uint64(first + guess.n_outcomes)):
                d[i] += shifts[row] - drift / precision
