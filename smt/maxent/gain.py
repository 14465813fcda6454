"""What a candidate feature would add to the objective (Berger et al. 1996, section 4).

The approximate gain freezes the old weights and fits only the new one, α. With q_x the present
probability of the feature's outcome, and sums over the events where its predicate is true:

    Z_x = 1 − q_x + q_x e^α,   u_x = q_x e^α / Z_x
    G   = α N p~(f) − Σ ln Z_x − α² / 2σ²
    G'  = N p~(f) − Σ u_x − α / σ²
    G'' = −Σ u_x (1 − u_x) − 1 / σ²
"""

import math
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Floats, Ints, Longs, row_of_each
from smt.base.errors import check_choice
from smt.base.grouping import group
from smt.base.kernel import inline, kernel
from smt.base.lanes import DOUBLES, load, total
from smt.maxent.events import Events
from smt.maxent.fitting import METHODS, fit
from smt.maxent.model import Model
from smt.maxent.objective import Objective, precision_of
from smt.maxent.probabilities import factors_of, predict_by_factors

# Without a prior, a predicate that was seen with one outcome only has its best α at infinity.
LARGEST_WEIGHT = 20.0


class Table(NamedTuple):
    """p(y|x) for every event, the events of each predicate, and room for one predicate's q_x.

    p(y|x) is `p[y, x] / z[x]`, so that a feature reads and changes only its own outcome's row.
    """

    p: Doubles
    z: Doubles
    labels: Ints
    counts: Floats
    offsets: Longs
    rows: Ints
    q: Doubles
    q_counts: Doubles

    @staticmethod
    def of(events: Events) -> "Table":
        order, offsets = group(events.predicates, events.n_predicates)
        rows = row_of_each(events.offsets).take(order)
        p, z = np.empty((events.n_outcomes, events.n_events)), np.empty(events.n_events)
        q, q_counts = np.empty((2, np.diff(offsets).max(initial=0) + DOUBLES))
        return Table(p, z, events.labels, events.counts, offsets, rows, q, q_counts)

    def fill(self, model: Model, events: Events) -> float:
        """Take the probabilities of this model, and return its summed log-likelihood."""
        model.check(events)
        self.z.fill(1.0)
        return _fill(self.p, model, events)


def approximate_gains(
    events: Events, model: Model, candidates: Model, sigma2: float = 1.0
) -> tuple[Doubles, Doubles]:
    """The approximate gain of each of the candidates' features in nats per event, and its α."""
    candidates.check(events)
    table = Table.of(events)
    table.fill(model, events)
    precision = float(precision_of(sigma2))
    gains, alphas = gains_of(table, candidates.predicates, candidates.outcomes, precision)
    gains /= events.total or 1.0
    return gains, alphas


def exact_gains(
    events: Events, model: Model, candidates: Model, sigma2: float = 1.0, method: str = "lbfgs"
) -> Doubles:
    """The gain of each candidate in nats per event when all weights are fitted again."""
    check_choice("method", method, METHODS)

    def value(model: Model) -> float:
        return Objective(events, model, sigma2).at(model.weights).value / (events.total or 1.0)

    _, alphas = approximate_gains(events, model, candidates, sigma2)
    features = zip(candidates.predicates, candidates.outcomes, alphas, strict=True)
    larger = (model.extended(*(np.array([each]) for each in feature)) for feature in features)
    values = [
        value(fit(events, each, method=method, sigma2=sigma2, tolerance=1e-9)) for each in larger
    ]
    gains: Doubles = np.array(values) - value(model)
    return gains


@inline
def _events_of(table: Table, predicate: int) -> tuple[int, int]:
    if predicate >= len(table.offsets) - 1:
        return 0, 0
    return table.offsets[predicate], table.offsets[predicate + 1]


@inline
def newton_step(slope: float, curvature: float) -> float:
    """(1/r) ln(1 − G' / (r G'')): Newton's step in the variable e^(rα), which never overshoots.

    r is the sign of G'. The paper's appendix prints the opposite sign, with which the logarithm's
    argument can be negative.
    """
    r = 1.0 if slope > 0 else -1.0
    return r * math.log1p(-slope / (r * curvature))


@inline
def gain_of(
    table: Table, predicate: int, outcome: int, precision: float, alpha: float
) -> tuple[float, float]:
    """G at its peak, and the α that reaches it, sought from the given α."""
    q, counts, p = table.q, table.q_counts, table.p[outcome]
    start, stop = _events_of(table, predicate)
    size, observed = stop - start, 0.0
    for k in range(np.uint64(size)):
        x = np.uint32(table.rows[np.uint64(start) + k])
        q[k], counts[k] = p[x] / table.z[x], table.counts[x]
        observed += counts[k] * (table.labels[x] == outcome)
    for k in range(np.uint64(size), np.uint64(size + DOUBLES)):
        q[k] = counts[k] = 0.0
    for _ in range(100):
        scale = math.exp(alpha)
        expected = variance = 0.0 * load(q, size)
        for k in range(0, size, DOUBLES):
            u = load(q, k) * scale / (1.0 - load(q, k) + load(q, k) * scale)
            expected = expected + load(counts, k) * u
            variance = variance + load(counts, k) * u * (1.0 - u)
        slope = observed - precision * alpha - total(expected)
        step = newton_step(slope, min(-precision - total(variance), -1e-300))
        alpha = min(max(alpha + step, -LARGEST_WEIGHT), LARGEST_WEIGHT)
        if abs(step) < 1e-3 or abs(alpha) == LARGEST_WEIGHT:  # the error is about step²
            break
    scale = math.exp(alpha)
    for k in range(size):
        q[k] = 1.0 - q[k] + q[k] * scale
    return alpha * observed - precision * alpha**2 / 2 - _sum_of_logs(q, counts, size), alpha


@inline
def _sum_of_logs(values: Doubles, counts: Doubles, size: int) -> float:
    summed, product = 0.0, 1.0
    for k in range(size):
        if counts[k] == 1.0 and 1e-200 < product < 1e200:
            product *= values[k]  # one logarithm serves many events
        else:
            summed += counts[k] * math.log(values[k]) + math.log(product)
            product = 1.0
    return summed + math.log(product)


@inline
def add_feature(table: Table, predicate: int, outcome: int, alpha: float) -> float:
    """Update the events that a new feature touches, and return the rise in N L."""
    p, z, scale, observed = table.p, table.z, math.exp(alpha), 0.0
    start, stop = _events_of(table, predicate)
    for k in range(stop - start):
        x = np.uint32(table.rows[start + k])
        old = z[x]
        z[x] += p[outcome, x] * (scale - 1.0)
        p[outcome, x] *= scale
        if not 1e-3 < z[x] < 1e3:  # normalize, before a difference loses too many digits
            summed = 0.0
            for y in range(len(p)):
                summed += p[y, x]
            for y in range(len(p)):
                p[y, x] /= summed
            z[x], old = 1.0, old / summed
        table.q[k], table.q_counts[k] = z[x] / old, table.counts[x]
        observed += table.counts[x] * (table.labels[x] == outcome)
    return alpha * observed - _sum_of_logs(table.q, table.q_counts, stop - start)


@kernel
def _fill(p: Doubles, model: Model, events: Events) -> float:
    factors, most = factors_of(model)
    log_likelihood, own = 0.0, np.empty(len(p))
    for x in range(p.shape[1]):
        log_likelihood += events.counts[x] * predict_by_factors(
            model, factors, most, events, x, own
        )
        for y in range(len(p)):
            p[y, x] = own[y]
    return log_likelihood


@kernel
def gains_of(
    table: Table, predicates: Ints, outcomes: Ints, precision: float
) -> tuple[Doubles, Doubles]:
    """G and α of each candidate."""
    gains, alphas = np.zeros(len(predicates)), np.zeros(len(predicates))
    for c in range(len(predicates)):
        gains[c], alphas[c] = gain_of(table, predicates[c], outcomes[c], precision, alphas[c])
    return gains, alphas
