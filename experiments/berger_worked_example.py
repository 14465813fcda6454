"""The worked example: five translations of "in".

One context, five outcomes, and up to two constraints. Each constraint is a feature that covers two
outcomes. The paper gives the first two models, and leaves the third as too hard to do by hand.
"""

import math
from fractions import Fraction

import numpy as np

from experiments._claims import EXACT, SOLVERS
from experiments.framework import Claim, Table
from smt.maxent import Events, Model, fit

ORDER = 1
COUNTS = [2, 1, 3, 2, 2]  # any sample that meets the constraints gives the same models


def solve(outcomes, constraints, method):
    """p(y) under the constraints. Constraint i is predicate i, which is always true."""
    n = len(constraints)
    events = Events.from_matrix(np.tile(np.arange(n), (5, 1)), np.arange(5), n, 5, COUNTS)
    pairs = [(i, outcomes.index(y)) for i, each in enumerate(constraints) for y in each["outcomes"]]
    model = Model.from_pairs([i for i, _ in pairs], [y for _, y in pairs], n, 5)
    model = fit(
        events, model, method=method, sigma2=math.inf, tied=model.predicates, tolerance=1e-16
    )
    return np.exp(model.log_probabilities(events)[0])


def run(lab):
    paper = lab.published("berger.worked_example")
    outcomes, constraints = paper["outcomes"], paper["constraints"]
    names = ["none", *(f"{' + '.join(c['outcomes'])} = {c['total']}" for c in constraints)]
    # The exponential form forces p(dans) p(pendant) = p(en) p(à), so a² − 1.8a + 0.3 = 0.
    a = (9 - math.sqrt(51)) / 10
    answers = [[float(Fraction(p)) for p in row] for row in paper["fractions"]]
    answers.append([a, 0.3 - a, 0.5 - a, (0.2 + a) / 2, (0.2 + a) / 2])
    rows, error = [], 0.0
    for n, (name, answer) in enumerate(zip(names, answers, strict=True)):
        for method, solver in SOLVERS.items():
            p = solve(outcomes, constraints[:n], method)
            rows.append([name, solver, *p, -(p * np.log2(p)).sum()])
            error = max(error, np.abs(p - answer).max())
    columns = ["Constraint added", "Solver", *outcomes, "Entropy, bits"]
    yield Table(
        "models", "The model of highest entropy as constraints are added.", columns, rows, 6
    )
    yield Claim(
        "The most likely exponential model is the most uniform one that meets the constraints.",
        paper="; ".join(", ".join(row) for row in paper["fractions"]),
        ours=f"those and the closed form of the third model, to within {error:.0e}",
        differences="None: the example needs no corpus.",
        held=bool(error < 5e-7),
        interval=EXACT,
    )
