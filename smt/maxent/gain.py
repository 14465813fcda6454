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

from smt.base.arrays import Doubles, Floats, Ints, Longs
from smt.base.errors import check_choice
from smt.base.kernel import inline, kernel
from smt.base.softmax import normalize
from smt.maxent.events import Events
from smt.maxent.fitting import METHODS, fit
from smt.maxent.model import Model
from smt.maxent.objective import Objective, precision_of
from smt.maxent.probabilities import factors_of, predict_by_factors

# Without a prior, a predicate that was seen with one outcome only has its best α at infinity.
LARGEST_WEIGHT = 20.0


class Table(NamedTuple):
    """p(y|x) for every event, the events of each predicate, and room for one predicate's q_x."""

    p: Doubles
    labels: Ints
    counts: Floats
    offsets: Longs
    rows: Ints
    q: Doubles
    q_counts: Doubles

    @staticmethod
    def of(events: Events) -> "Table":
        offsets, rows = events.by_predicate()
        p = np.empty((events.n_events, events.n_outcomes))
        q, q_counts = np.empty((2, np.diff(offsets).max(initial=0)))
        return Table(p, events.labels, events.counts, offsets, rows, q, q_counts)

    def fill(self, model: Model, events: Events) -> float:
        """Take the probabilities of this model, and return its summed log-likelihood."""
        model.check(events)
        return _fill(self.p, model, events)

    def gains(self, predicates: Ints, outcomes: Ints, precision: float) -> tuple[Doubles, Doubles]:
        """G and α of each candidate."""
        return _gains(self, predicates, outcomes, precision)


def approximate_gains(
    events: Events, model: Model, candidates: Model, sigma2: float = 1.0
) -> tuple[Doubles, Doubles]:
    """The approximate gain of each of the candidates' features in nats per event, and its α."""
    candidates.check(events)
    table = Table.of(events)
    table.fill(model, events)
    precision = float(precision_of(sigma2))
    gains, alphas = table.gains(candidates.predicates, candidates.outcomes, precision)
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


@kernel
def gain_of(
    table: Table, predicate: int, outcome: int, precision: float, alpha: float
) -> tuple[float, float]:
    """G at its peak, and the α that reaches it, sought from the given α."""
    q, counts = table.q, table.q_counts
    start, stop = _events_of(table, predicate)
    observed = 0.0
    for k in range(stop - start):
        x = table.rows[start + k]
        q[k], counts[k] = table.p[x, outcome], table.counts[x]
        observed += counts[k] * (table.labels[x] == outcome)
    for _ in range(100):
        slope, curvature, scale = observed - precision * alpha, -precision, math.exp(alpha)
        for k in range(stop - start):
            u = q[k] * scale / (1.0 - q[k] + q[k] * scale)
            slope -= counts[k] * u
            curvature -= counts[k] * u * (1.0 - u)
        step = newton_step(slope, min(curvature, -1e-300))
        alpha = min(max(alpha + step, -LARGEST_WEIGHT), LARGEST_WEIGHT)
        if abs(step) < 1e-3 or abs(alpha) == LARGEST_WEIGHT:  # the error is about step²
            break
    gain, scale, product = alpha * observed - precision * alpha**2 / 2, math.exp(alpha), 1.0
    for k in range(stop - start):
        z = 1.0 - q[k] + q[k] * scale
        if counts[k] == 1.0 and 1e-200 < product < 1e200:
            product *= z  # one logarithm serves many events
        else:
            gain -= counts[k] * math.log(z) + math.log(product)
            product = 1.0
    return gain - math.log(product), alpha


@kernel
def add_feature(table: Table, predicate: int, outcome: int, alpha: float) -> float:
    """Update the events that a new feature touches, and return the rise in N L."""
    p, scale, rise = table.p, math.exp(alpha), 0.0
    start, stop = _events_of(table, predicate)
    for k in range(start, stop):
        x = table.rows[k]
        p[x, outcome] *= scale
        z = normalize(p[x], 0, p.shape[1])
        rise += table.counts[x] * (alpha * (table.labels[x] == outcome) - math.log(z))
    return rise


@kernel
def _fill(p: Doubles, model: Model, events: Events) -> float:
    factors, most = factors_of(model)
    log_likelihood = 0.0
    for x in range(len(p)):
        log_likelihood += events.counts[x] * predict_by_factors(
            model, factors, most, events, x, p[x]
        )
    return log_likelihood


@kernel
def _gains(
    table: Table, predicates: Ints, outcomes: Ints, precision: float
) -> tuple[Doubles, Doubles]:
    gains, alphas = np.zeros(len(predicates)), np.zeros(len(predicates))
    for c in range(len(predicates)):
        gains[c], alphas[c] = gain_of(table, predicates[c], outcomes[c], precision, alphas[c])
    return gains, alphas
