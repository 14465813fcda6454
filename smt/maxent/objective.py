"""What every solver maximizes: the summed log-likelihood under a Gaussian prior.

O(λ)      = N L(λ) − Σ_i (λ_i − μ_i)² / 2σ_i²
∂O/∂λ_i   = N (p~(f_i) − p(f_i)) − (λ_i − μ_i) / σ_i²
"""

import math
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Ints, Longs
from smt.base.errors import SmtError
from smt.base.kernel import inline, kernel, prefetch
from smt.base.lanes import DOUBLES, aligned_zeros, load, store, total
from smt.base.parallel import run, spans
from smt.maxent.events import Events, checked_ids
from smt.maxent.model import Model, features_of
from smt.maxent.probabilities import LARGEST_EXPONENT, factors_of, predict_by_factors

_EVENTS_PER_TASK = 1 << 18
_WIDEST_ROW, _MOST_CELLS = 32, 5_000_000  # beyond them, `_Rows` would be mostly waste


class Point(NamedTuple):
    """The objective at one λ. `curvature` is −N ∂²L/∂λ_i², and empty unless asked for."""

    weights: Doubles
    value: float
    gradient: Doubles
    curvature: Doubles


class Objective:
    """O for some events and a model's features. Tied pairs are one feature with one λ."""

    def __init__(
        self,
        events: Events,
        model: Model,
        sigma2: float | Array,
        mean: Array | None = None,
        tied: Array | None = None,
    ) -> None:
        model.check(events)
        self.events, self.model = events, model
        self.tied: Ints | None = None
        leaders: slice | Array = slice(None)
        if tied is not None:
            tied = checked_ids(self._per_pair(tied, "tied"), 1 << 31, "tied")
            _, leaders, groups = np.unique(tied, return_index=True, return_inverse=True)
            self.tied = groups.astype(np.int32)
        self.start = self._finite(model.weights, "weights")[leaders]
        self.mean = self._finite(0.0 if mean is None else mean, "mean")[leaders]
        self.precision = self._finite(precision_of(sigma2), "sigma2")[leaders]
        self._longest = int(np.diff(events.offsets).max(initial=0))

    @cached_property
    def _rows(self) -> "_Rows | None":
        return _Rows.of(self.model, self.events)

    def model_at(self, weights: Doubles) -> Model:
        return self.model._replace(weights=weights if self.tied is None else weights[self.tied])

    def by_feature(self, values: Doubles) -> Doubles:
        """Add up the rows of tied pairs."""
        if self.tied is None or not values.size:
            return values
        sums = np.zeros((len(self.start), *values.shape[1:]))
        np.add.at(sums, self.tied, values)
        return sums

    def penalty(self, weights: Doubles) -> float:
        return float((self.precision * (weights - self.mean) ** 2).sum()) / 2

    def at(self, weights: Doubles, curvature: bool = False) -> Point:
        model = self.model_at(weights)
        # A task returns a whole gradient, so it should have more to do than to fill that.
        pieces = spans(self.events.n_events, max(_EVENTS_PER_TASK, model.n_features // 2))
        work: Callable[..., tuple[float, Doubles, Doubles]] = _differentiate
        table: Model | _Rows = model
        if self._rows and self._longest * np.abs(weights).max(initial=0) <= LARGEST_EXPONENT:
            work, table = _differentiate_rows, self._rows
            _set_factors(table, model.weights)
        results = run(work, pieces or [(0, 0)], table, self.events, curvature, wave=1)
        value, first, second = next(results)
        for more in results:
            value += more[0]
            first += more[1]
            second += more[2]
        first, second = self.by_feature(first), self.by_feature(second)
        value += _add_prior(weights, self.mean, self.precision, first)
        return Point(weights, value, first, second)

    def _per_pair(self, values: float | Array, name: str) -> Array:
        if np.shape(values) not in ((), self.model.outcomes.shape):
            wanted = f"one value or {self.model.n_features}"
            raise ValueError(f"{name} must have {wanted}, got shape {np.shape(values)}")
        return np.full(self.model.n_features, values)

    def _finite(self, values: float | Array, name: str) -> Doubles:
        if not np.isfinite(values).all():
            raise ValueError(f"{name} must be finite")
        return self._per_pair(values, name).astype(np.float64, copy=False)


def precision_of(sigma2: float | Array) -> Doubles:
    """1/σ², which is 0 for an infinite variance: no prior."""
    variances = np.asarray(sigma2, np.float64)
    if not (variances >= 1e-100).all():
        raise SmtError(f"sigma2 must be above 0 (inf for no prior), not {variances.min()}")
    return 1.0 / variances


@inline
def _credit(model: Model, events: Events, x: int, amounts: Doubles, sums: Doubles) -> None:
    """Add `amounts[y]` to the sum of every feature with f(x,y) = 1."""
    for k in range(events.offsets[x], events.offsets[x + 1]):
        first, size = features_of(model, events.predicates[k])
        if size == np.uint64(model.n_outcomes):
            for y in range(size):
                sums[first + y] += amounts[y]
        else:
            for i in range(first, first + size):
                sums[i] += amounts[np.uint32(model.outcomes[i])]


@kernel
def _differentiate(
    span: tuple[int, int], model: Model, events: Events, with_curvature: bool
) -> tuple[float, Doubles, Doubles]:
    gradient = np.zeros(len(model.weights))
    curvature = np.zeros(len(model.weights) if with_curvature else 0)
    p, amounts = np.zeros(model.n_outcomes), np.zeros(model.n_outcomes)
    factors, most = factors_of(model)
    log_likelihood = 0.0
    for x in range(span[0], span[1]):
        count = events.counts[x]
        log_likelihood += count * predict_by_factors(model, factors, most, events, x, p)
        for y in range(len(p)):
            amounts[y] = -count * p[y]
        amounts[events.labels[x]] += count
        _credit(model, events, x, amounts, gradient)
        if with_curvature:
            for y in range(len(p)):
                amounts[y] = count * p[y] * (1.0 - p[y])
            _credit(model, events, x, amounts, curvature)
    return log_likelihood, gradient, curvature


class _Rows(NamedTuple):
    """Each predicate's features spread over a row of all the outcomes, which needs no branches."""

    starts: Array  # by predicate; those without features share the first row
    cells: Longs  # by feature
    factors: Doubles  # e^λ, and 1 where there is no feature

    @staticmethod
    def of(model: Model, events: Events) -> "_Rows | None":
        width, lengths = -(-model.n_outcomes // DOUBLES) * DOUBLES, np.diff(model.offsets)
        size = width * (1 + int(np.count_nonzero(lengths)))
        if width > _WIDEST_ROW or size > _MOST_CELLS:
            return None
        starts = np.zeros(max(events.n_predicates, len(lengths)), np.uint32)
        starts[: len(lengths)][lengths > 0] = np.arange(width, size, width)
        factors = aligned_zeros(size, np.float64)
        factors.fill(1.0)
        return _Rows(starts, starts[: len(lengths)].repeat(lengths) + model.outcomes, factors)


def _differentiate_rows(
    span: tuple[int, int], rows: _Rows, events: Events, with_curvature: bool
) -> tuple[float, Doubles, Doubles]:
    gradient = aligned_zeros(len(rows.factors), np.float64)
    curvature = aligned_zeros(len(gradient), np.float64) if with_curvature else gradient[:0]
    value = _add_by_rows(span, rows, events, gradient, curvature)
    return value, gradient[rows.cells], curvature[rows.cells] if with_curvature else np.zeros(0)


@kernel
def _add_by_rows(
    span: tuple[int, int], rows: _Rows, events: Events, gradient: Doubles, curvature: Doubles
) -> float:
    p, is_outcome = np.zeros(_WIDEST_ROW), np.zeros(_WIDEST_ROW)
    is_label = np.zeros(2 * _WIDEST_ROW)  # read from _WIDEST_ROW − label, it has its 1 at the label
    is_outcome[: events.n_outcomes] = is_label[_WIDEST_ROW] = 1.0
    log_likelihood = 0.0
    for x in range(span[0], span[1]):
        count, label, z = events.counts[x], events.labels[x], 0.0
        own = range(np.uint64(events.offsets[x]), np.uint64(events.offsets[x + 1]))
        for y in range(0, events.n_outcomes, DOUBLES):
            product = load(is_outcome, y)
            for k in own:
                at = rows.starts[np.uint32(events.predicates[k])] + y
                product = product * load(rows.factors, at)
                prefetch(gradient, at)
            store(p, y, product)
            z += total(product)
        log_likelihood += count * math.log(p[label] / z)
        for y in range(0, events.n_outcomes, DOUBLES):
            q = load(p, y) * (1.0 / z)
            amounts = count * (load(is_label, _WIDEST_ROW - label + y) - q)
            for k in own:
                at = rows.starts[np.uint32(events.predicates[k])] + y
                store(gradient, at, load(gradient, at) + amounts)
                if len(curvature):
                    store(curvature, at, load(curvature, at) + count * q * (1.0 - q))
    return log_likelihood


@kernel
def _set_factors(rows: _Rows, weights: Doubles) -> None:
    for i in range(len(weights)):
        rows.factors[rows.cells[i]] = math.exp(weights[i])


@kernel
def _add_prior(weights: Doubles, mean: Doubles, precision: Doubles, gradient: Doubles) -> float:
    """Add the prior's gradient in place, and return its term of the objective."""
    value = 0.0
    for i in range(len(weights)):
        pull = precision[i] * (weights[i] - mean[i])
        gradient[i] -= pull
        value -= pull * (weights[i] - mean[i]) / 2
    return value
