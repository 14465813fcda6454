"""p(y|x) for one event at a time: the inner step of every solver and of feature selection."""

import math

import numpy as np

from smt.base.arrays import Doubles
from smt.base.kernel import inline, kernel
from smt.base.softmax import normalize, softmax
from smt.maxent.events import Events
from smt.maxent.model import Model, features_of, score_event

LARGEST_EXPONENT = 340  # of a product of factors, so that the ratio of two is a number too


@inline
def predict_event(model: Model, events: Events, x: int, p: Doubles) -> float:
    """Set `p[y]` to p(y|x), and return ln p(y|x) for the event's own label."""
    score_event(model, events, x, p)
    observed: float = p[events.labels[x]]
    return observed - softmax(p, 0, len(p), -math.inf)


@kernel
def factors_of(model: Model) -> tuple[Doubles, float]:
    """e^λ, and how many such factors can be multiplied with no fear of overflow or underflow."""
    factors, greatest = np.empty(len(model.weights)), 1.0
    for i in range(len(factors)):
        factors[i] = math.exp(model.weights[i])
        greatest = max(greatest, abs(model.weights[i]))
    return factors, LARGEST_EXPONENT / greatest


@inline
def predict_by_factors(
    model: Model, factors: Doubles, most: float, events: Events, x: int, p: Doubles
) -> float:
    """`predict_event` as Π e^λ, which spares the exponentials while the weights stand still."""
    if events.offsets[x + 1] - events.offsets[x] > most:
        return predict_event(model, events, x, p)
    for y in range(len(p)):
        p[y] = 1.0
    for k in range(events.offsets[x], events.offsets[x + 1]):
        first, size = features_of(model, events.predicates[k])
        if size == np.uint64(model.n_outcomes):
            for j in range(size):
                p[j] *= factors[first + j]
        else:
            for i in range(first, first + size):
                p[np.uint32(model.outcomes[i])] *= factors[i]
    normalize(p, 0, len(p))
    return math.log(p[events.labels[x]])
