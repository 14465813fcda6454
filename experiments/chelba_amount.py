"""Error by the amount of adaptation text.

The Reuters model with the richer features is adapted to the first words of each target's training
text, beside a model of those words only. A user with so little text has no development set, so
none is given: σ² is tuned on the text's last tenth, or left at 0.3 where that is too short.
Each ± is half a 95% confidence interval that takes sentences as independent.
"""

from bisect import bisect_left
from itertools import accumulate

from experiments._casing import DIFFERENCES, DOMAINS, TARGETS, text, trained
from experiments.framework import Claim, Plot, Series, Table
from smt.casing import Capitalizer

ORDER = 30


def run(lab):
    background = trained(lab, "reuters", "best")
    amounts = lab.size([1_000, 2_000, 5_000, 10_000, 20_000], [1_000, 2_000], [200])
    rows, wins = [], []
    for target in TARGETS:
        train, test = text(lab, target, "train"), text(lab, target, "test")
        unadapted = background.evaluate(test).word_error
        totals = list(accumulate(len(line.split()) for line in train))
        cuts = [bisect_left(totals, words) + 1 for words in amounts if words < 0.8 * totals[-1]]
        points = [
            [totals[cut - 1], *errors(lab, background, train[:cut], test)]
            for cut in [*cuts, len(train)]
        ]
        rows.append([DOMAINS[target], 0, unadapted.percent, unadapted.margin, None, None])
        rows += [[DOMAINS[target], *point] for point in points]
        words, adapted, _, alone, _ = zip(*points, strict=True)
        wins += [a < min(b, unadapted.percent) for a, b in zip(adapted, alone, strict=True)]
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

    smallest = lab.published("chelba.data")["abc"]["train"]
    yield Claim(
        "Little data can help a lot: at every amount, adapting beats either text alone.",
        paper=f"adaptation helped with {smallest:,} words; no target-only model was tried",
        ours=f"adapting is best at {sum(wins)} of {len(wins)} amounts",
        differences=DIFFERENCES,
        held=all(wins),
    )


def errors(lab, background, train, test):
    """The error and its margin after adapting, and then after training on the lines only."""

    def measure():
        models = background.adapted(train, seed=lab.seed), Capitalizer.train(train, seed=lab.seed)
        rates = [model.evaluate(test).word_error for model in models]
        return [figure for rate in rates for figure in (rate.percent, rate.margin)]

    return lab.cached(f"adaptation to {len(train)} lines", [background, train, test], measure)
