"""Improved iterative scaling against L-BFGS.

Every solver climbs the same concave objective: the model of "in" with a feature for each pair of
context and translation that was seen twice, under a Gaussian prior. An iteration is one pass over
the events, or now and then two for L-BFGS.
"""

import math

import numpy as np

from experiments._claims import EXACT
from experiments.framework import Claim, Plot, Series, Table
from smt.channel import WordProblem
from smt.maxent import Model, fit

ORDER = 80
SIGMA2 = 0.5
SOLVERS = {"iis": "IIS", "lbfgs": "L-BFGS", "adagrad": "AdaGrad"}
MARGINS = (0.1, 0.01, 0.001)  # bits per event


def climb(problem, method, iterations, seed):
    """The objective after each iteration and the last withheld likelihood, in bits per event."""
    events, curve = problem.training, []

    def watch(model, value):
        if method == "adagrad":  # it reports only a running estimate
            value = (
                model.log_likelihood(events) - (model.weights**2).sum() / 2 / SIGMA2 / events.total
            )
        curve.append(value / math.log(2))

    settings = {"sigma2": SIGMA2, "iterations": iterations, "tolerance": 1e-10, "seed": seed}
    model = fit(events, Model.seen(events, 2), method=method, watch=watch, **settings)
    return np.array(curve), model.log_likelihood(problem.withheld) / math.log(2)


def run(lab):
    problem = WordProblem.of(lab.aligned(), "in", lab.size(20_000, 4000, 300))
    passes = {"iis": lab.size(1000, 500, 100), "lbfgs": 1000, "adagrad": 100}
    runs = {name: climb(problem, key, passes[key], lab.seed) for key, name in SOLVERS.items()}
    best = max(curve.max() for curve, _ in runs.values())
    rows, series = [], []
    for name, (curve, withheld) in runs.items():
        gap = best - curve
        needed = [int((gap < m).argmax()) + 1 if gap.min() < m else None for m in MARGINS]
        rows.append([name, *needed, len(curve), curve[-1], withheld])
        series.append(Series(name, np.flatnonzero(gap > 1e-6) + 1, gap[gap > 1e-6]))
    caption = (
        f"Iterations to come within so many bits per event of the optimum, on "
        f"{problem.training.n_events:,} events with σ² = {SIGMA2}. An empty cell: not in this run."
    )
    columns = ["Solver", *(f"Within {m}" for m in MARGINS), "Iterations", "Objective", "Withheld"]
    yield Table("iterations", caption, columns, rows, digits=4)
    axes = "Iterations", "Bits per event below the optimum"
    yield Plot("convergence", "The way to the optimum.", *axes, series, log_x=True, log_y=True)

    iis = runs["IIS"][0]
    falls = int((np.diff(iis) < -1e-12).sum())
    yield Claim(
        "Every pass of iterative scaling raises the objective.",
        paper="proved, with no figure",
        ours=f"{falls} falls in {len(iis):,} passes, ending {best - iis[-1]:.4f} bits short",
        differences="Our objective includes a Gaussian prior, which the paper's does not.",
        held=falls == 0,
        interval=EXACT,
    )
