"""Find the weights of given features."""

import math
from collections import deque
from collections.abc import Callable
from itertools import islice

from smt.base.arrays import Array
from smt.base.errors import SmtError, check_choice
from smt.maxent.adagrad import adagrad
from smt.maxent.events import Events
from smt.maxent.iis import iis
from smt.maxent.lbfgs import lbfgs
from smt.maxent.model import Model
from smt.maxent.objective import Objective

METHODS = ("lbfgs", "iis")  # those that reach the optimum
_ITERATIONS = {"lbfgs": 200, "iis": 1000, "adagrad": 3}


def fit(
    events: Events,
    model: Model,
    *,
    method: str = "lbfgs",
    sigma2: float | Array = 1.0,
    mean: Array | None = None,
    iterations: int | None = None,
    tolerance: float = 1e-6,
    rate: float = 0.2,
    seed: int = 0,
    tied: Array | None = None,
    watch: Callable[[Model, float], object] | None = None,
) -> Model:
    """Maximize N L(λ) − Σ_i (λ_i − μ_i)² / 2σ_i², starting from the model's weights.

    `sigma2` is one variance or one for each feature, and `math.inf` means no prior. `mean` is μ,
    0 by default. The search ends after `iterations`, or once the objective per event rises by less
    than `tolerance` an iteration. `rate` and `seed` are AdaGrad's.

    `tied` numbers the model's (predicate, outcome) pairs: those with the same number are a single
    feature, which can so cover several outcomes. `watch` is given the model and its objective per
    event after each iteration.
    """
    check_choice("method", method, _ITERATIONS)
    objective = Objective(events, model, sigma2, mean, tied)
    if method != "adagrad":
        steps = iis(objective) if method == "iis" else lbfgs(objective)
    elif tied is None and 0 < rate < math.inf:
        steps = adagrad(objective, float(rate), seed)
    else:
        raise ValueError("adagrad needs a rate above 0, and cannot fit tied features")
    total = events.total or 1.0
    weights, value = next(steps)
    recent = deque([value], maxlen=2)  # one short step is no sign of the end
    for weights, value in islice(steps, _ITERATIONS[method] if iterations is None else iterations):
        if not math.isfinite(value):
            raise SmtError(f"{method} reached a likelihood of {value}; try a smaller sigma2")
        if watch is not None:
            watch(objective.model_at(weights), value / total)
        if len(recent) == 2 and abs(value - recent[0]) < 2 * tolerance * total:
            break
        recent.append(value)
    return objective.model_at(weights)
