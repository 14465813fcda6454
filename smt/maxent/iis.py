"""Improved iterative scaling (Berger et al. 1996, Algorithm 1), with a Gaussian prior.

With f#(x,y) = Σ_i f_i(x,y), each pass solves for every δ_i under the same model, then adds them:

    Σ_m A_im exp(m δ_i) + (λ_i + δ_i − μ_i) / σ_i² = N p~(f_i)
    A_im = N Σ_{x,y: f#(x,y) = m} p~(x) p(y|x) f_i(x,y)
"""

import math
from collections.abc import Iterator

import numpy as np

from smt.base.arrays import Doubles
from smt.base.errors import SmtError
from smt.base.kernel import kernel
from smt.maxent.events import Events
from smt.maxent.model import Model, features_of, score_event
from smt.maxent.objective import Objective
from smt.maxent.probabilities import predict_event

_LARGEST_TABLE = 1 << 28  # cells of A


def iis(objective: Objective) -> Iterator[tuple[Doubles, float]]:
    """Yield λ and O(λ) at the start and after each pass."""
    events, weights = objective.events, objective.start
    counter = objective.model_at(np.ones(len(weights)))  # its score is f#
    most = int(np.diff(events.offsets).max(initial=0))
    if counter.n_features * (most + 1) > _LARGEST_TABLE:
        size = f"{counter.n_features:,} features with up to {most:,} in an event"
        raise SmtError(f"{size} need too much memory for iterative scaling; use lbfgs")
    while True:
        model = objective.model_at(weights)
        log_likelihood, observed, a = _expectations(model, counter, events, most)
        yield weights, log_likelihood - objective.penalty(weights)
        targets = objective.by_feature(observed) - objective.precision * (weights - objective.mean)
        weights = weights + _solve(objective.by_feature(a), objective.precision, targets)


@kernel
def _expectations(
    model: Model, counter: Model, events: Events, most: int
) -> tuple[float, Doubles, Doubles]:
    """N L, N p~(f_i) and A_im."""
    observed, a = np.zeros(len(model.weights)), np.zeros((len(model.weights), most + 1))
    p, f_sharp = np.zeros(model.n_outcomes), np.zeros(model.n_outcomes)
    log_likelihood = 0.0
    for x in range(len(events.labels)):
        count = events.counts[x]
        log_likelihood += count * predict_event(model, events, x, p)
        score_event(counter, events, x, f_sharp)
        for k in range(events.offsets[x], events.offsets[x + 1]):
            first, size = features_of(model, events.predicates[k])
            for i in range(first, first + size):
                y = model.outcomes[i]
                a[i, int(f_sharp[y])] += count * p[y]
                observed[i] += count * (y == events.labels[x])
    return log_likelihood, observed, a


@kernel
def _solve(a: Doubles, precision: Doubles, targets: Doubles) -> Doubles:
    """Newton's method from δ = 0 on h(δ) = Σ_m A_im exp(mδ) + δ/σ² − target."""
    deltas = np.zeros(len(targets))
    for i in range(len(targets)):
        for _ in range(100):
            h, slope = precision[i] * deltas[i] - targets[i], precision[i]
            base, power, degree = math.exp(deltas[i]), 1.0, 1
            for m in range(1, a.shape[1]):
                power *= base
                if a[i, m] > 0:
                    h += a[i, m] * power
                    slope += m * a[i, m] * power
                    degree = m
            # A feature that was never observed has its root at −∞, unless there is a prior.
            if abs(h) < 1e-12 or slope == 0:
                break
            # h is convex, so a step to the right overshoots: keep exp(mδ) in bounds.
            step = min(-h / slope, 2.0 / degree)
            deltas[i] += step
            if abs(step) < 1e-7:  # the error is now about its square
                break
    return deltas
