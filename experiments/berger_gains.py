"""Exact against approximate gain.

The exact gain of a feature needs a whole model to be fitted again. The approximate gain fits only
the new weight, and lazy selection does not even compute that for most candidates. All three grow
the model of "in" here from the same candidates: the commonest pairs of context and translation.
Every fit is by iterative scaling.
"""

import math

import numpy as np
from scipy.stats import spearmanr

from experiments._claims import EXACT
from experiments.framework import Claim, Plot, Series, Table, Text
from smt.channel import WordProblem
from smt.maxent import Model, approximate_gains, exact_gains, select

ORDER = 81
SIGMA2 = 0.5
GAINS = ("exact", "approximate", "lazy")
BIT = math.log(2)


def commonest_pairs(problem, most):
    count = 1
    while True:
        pairs = Model.seen(problem.training, count)
        pairs = pairs.keep(pairs.predicates > 0)
        if pairs.n_features <= most:
            return pairs
        count += 1


def run(lab):
    problem = WordProblem.of(lab.aligned(), "in", lab.size(3000, 1000, 300))
    events, candidates = problem.training, commonest_pairs(problem, lab.size(100, 40, 15))
    settings = {"start": problem.template_1, "candidates": candidates, "sigma2": SIGMA2}
    steps = lab.size(10, 6, 3)
    settings |= {"max_features": steps, "tolerance": 1e-9}
    grown = {gain: select(events, gain=gain, method="iis", **settings) for gain in GAINS}

    def cells(selection, s):
        predicate, outcome = selection.predicates[s], selection.outcomes[s]
        feature = f"{problem.outcomes[outcome]} / {problem.predicates[predicate]}"
        return feature, selection.training[s + 1] / BIT

    shown = range(min(len(each.gains) for each in grown.values()))
    rows = [[s + 1, *(cell for each in grown.values() for cell in cells(each, s))] for s in shown]
    columns = ["Step", *(name for gain in GAINS for name in (gain.capitalize(), f"L, {gain}"))]
    caption = (
        f"Features chosen from {candidates.n_features} candidates on {events.n_events:,} events, "
        "and the training log-likelihood L in bits per event."
    )
    yield Table("features", caption, columns, rows, digits=4)

    model = grown["approximate"].model
    rest = candidates.keep(~model.has(candidates))
    approximate = approximate_gains(events, model, rest, SIGMA2)[0] / BIT
    exact = exact_gains(events, model, rest, SIGMA2, "iis") / BIT
    apart = np.abs(exact - exact_gains(events, model, rest, SIGMA2) / BIT).max(initial=0)
    quick = select(events, gain="approximate", **settings).model
    yield Text(
        f"With L-BFGS in place of iterative scaling, approximate gain chooses "
        f"{model.has(quick).sum() - problem.template_1.n_features} of the same {steps} features, "
        f"and no exact gain below differs by more than {apart:.0e} bits."
    )
    ends = [0.0, exact.max(initial=0)]
    series = [
        Series("Candidates", exact, approximate, "points"),
        Series("Equal", ends, ends, "dashed"),
    ]
    axes = "Exact gain, bits per event", "Approximate gain, bits per event"
    yield Plot(
        "gains", "Both gains of the candidates that are left after those steps.", *axes, series
    )

    above = int((approximate > exact + 1e-9).sum())
    yield Claim(
        "The approximate gain never exceeds the exact gain, and can stand in for it.",
        paper="argued, with no figure",
        ours=(
            f"{above} of {len(exact)} exceed it; the median ratio is "
            f"{np.median(approximate / exact):.2f} and the rank correlation "
            f"{spearmanr(approximate, exact).statistic:.2f}"
        ),
        differences="Our gains include the Gaussian prior's term, which keeps weights finite.",
        interval=EXACT,
        held=above == 0
        and bool(grown["exact"].training[-1] - grown["approximate"].training[-1] < 0.01 * BIT),
    )
