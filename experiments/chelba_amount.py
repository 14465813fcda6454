"""Error by the amount of adaptation text.

The Reuters model with the richer features is adapted to the first words of each target's training
text, beside a model of those words only. A user with so little text has no development set, so
none is given: σ² is tuned on the text's last tenth, or left at 0.3 where that is too short.
Each ± is half a 95% confidence interval that takes sentences as independent.
"""

from bisect import bisect_left
from itertools import accumulate

import numpy as np

from experiments._casing import DOMAINS, TARGETS, background, differences, text
from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim, Extension, Plot, Series, Table
from smt.casing import Capitalizer, ErrorRate

ORDER = 30


def run(lab):
    yield Extension("Error by the amount of adaptation text")
    news = background(lab, "best")
    amounts = lab.size([1_000, 2_000, 5_000, 10_000, 20_000], [1_000, 2_000], [200])
    rows, leads = [], {}
    for target in TARGETS:
        train, test = text(lab, target, "train"), text(lab, target, "test")
        unadapted = news.evaluate(test).word_error
        totals = list(accumulate(len(line.split()) for line in train))
        cuts = [bisect_left(totals, words) + 1 for words in amounts if words < 0.8 * totals[-1]]
        points = []
        for cut in [*cuts, len(train)]:
            ours, only = (
                ErrorRate(e, unadapted.chances) for e in errors(lab, news, train[:cut], test)
            )
            points.append([totals[cut - 1], ours.percent, ours.margin, only.percent, only.margin])
            rival = min(unadapted, only, key=lambda rate: rate.percent)
            name = f"{DOMAINS[target]} with {totals[cut - 1]:,} words"
            leads[name] = interval(lab, percent_fewer, rival.errors, ours.errors)
        rows.append([DOMAINS[target], 0, unadapted.percent, unadapted.margin, None, None])
        rows += [[DOMAINS[target], *point] for point in points]
        words, adapted, _, alone, _ = zip(*points, strict=True)
        yield Plot(
            target,
            f"{DOMAINS[target]}: test error by the amount of the target's text.",
            "Words of the target's text",
            "Word case error, %",
            [Series("adapted", words, adapted), Series("target only", words, alone)],
            log_x=True,
            levels={"unadapted": unadapted.percent},
        )
    columns = ["Target", "Words", "Adapted", "±", "Target only", "±"]
    yield Table("errors", "Word case error in percent on the test texts.", columns, rows)

    wins = sum(lead.value > 0 for lead in leads.values())
    weakest = min(leads, key=lambda name: (leads[name].high >= 0, leads[name].low))
    yield Claim(
        "At every amount, adapting beats either text alone.",
        paper="",
        target="fewer errors than the better of the two",
        ours=f"adapting is best at {wins} of {len(leads)} amounts",
        differences=f"The interval is of the errors saved in the weakest case. {differences(lab)}",
        **judged({weakest: leads[weakest]}, 0, "{:.0f}%"),
    )


def errors(lab, news, train, test):
    """Each line's errors after adapting, and then after training on the lines only."""

    def measure():
        models = news.adapted(train, seed=lab.seed), Capitalizer.train(train, seed=lab.seed)
        return np.array([model.evaluate(test).word_error.errors for model in models])

    return lab.cached(f"adaptation to {len(train)} lines", [news, train, test], measure)
