"""Fit the MaxEnt models of confidence."""

import numpy as np

from smt.base.arrays import Array, Doubles, Ints
from smt.confidence.binned import BINS, BinnedModel, Measures, bins_of
from smt.maxent.events import Events
from smt.maxent.fitting import fit
from smt.maxent.model import Model

_MIDDLE = BINS // 2
_WRONG, _RIGHT = range(2)


def fit_free(measures: Measures, right: Doubles, sigma2: float) -> BinnedModel:
    """Equally full bins, each with its own weight. `right` is each event's share of right."""
    x = _stacked(measures)
    edges = np.quantile(x, np.arange(1, BINS) / BINS, axis=1, method="lower").T.copy()
    bins, size = bins_of(edges, x), len(x) * BINS
    predicates = bins.T + np.arange(0, size, BINS, dtype=np.int32)
    weights = _fit(predicates, right, np.full(size, _RIGHT), None, sigma2)
    return _centred(measures, edges, bins, weights[:-1].reshape(-1, BINS), weights[-1])


def fit_linear(measures: Measures, right: Doubles, sigma2: float) -> BinnedModel:
    """One weight a measure, for when events are few. Bins are a quarter of a deviation wide.

    A value fires a predicate for each bin on its way from the middle one, and they are tied:
    those above the middle count for right, and those below for wrong.
    """
    x, steps = _stacked(measures), np.arange(BINS) - _MIDDLE
    deviation = x.std(axis=1) + 1e-6  # a constant falls in the middle bin, and gets no weight
    edges = x.mean(axis=1)[:, None] + np.outer(deviation, steps[1:] - 0.5) / 4
    bins = bins_of(edges, x)
    level, size = bins.T[:, :, None] - _MIDDLE, len(x) * BINS
    fires = ((level >= steps) & (steps > 0)) | ((level <= steps) & (steps < 0))
    predicates = np.where(fires.reshape(-1, size), np.arange(size, dtype=np.int32), -1)
    outcomes, tied = np.tile(steps > 0, len(x)), np.arange(size + 1) // BINS
    weights = _fit(predicates, right, outcomes, tied, sigma2)
    return _centred(measures, edges, bins, np.outer(weights[:-1:BINS], steps), weights[-1])


def _centred(
    measures: Measures, edges: Doubles, bins: Ints, weights: Doubles, bias: float
) -> BinnedModel:
    mean = np.take_along_axis(weights, bins, 1).mean(axis=1)
    return BinnedModel(list(measures), edges, weights - mean[:, None], float(bias + mean.sum()))


def _stacked(measures: Measures) -> Doubles:
    return np.array(list(measures.values()), np.float64)


def _fit(
    predicates: Array, right: Doubles, outcomes: Array, tied: Array | None, sigma2: float
) -> Doubles:
    """The weight of each predicate with its outcome, and then λ_0."""
    size, counts = len(outcomes) + 1, np.concatenate([1 - right, right])
    label, event = np.divmod(np.flatnonzero(counts), len(right))
    rows = np.pad(predicates, ((0, 0), (0, 1)), constant_values=size - 1)[event]
    events = Events.from_matrix(rows, label, size, 2, counts[counts != 0])
    model = Model.from_pairs(np.arange(size), np.append(outcomes, _RIGHT), size, 2)
    variances = np.append(np.full(size - 1, sigma2), 1.0)
    return fit(events, model, sigma2=variances, tied=tied, tolerance=1e-7).weights
