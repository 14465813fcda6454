"""Error by the variance of the adaptation prior.

σ² says how far the weights may move from the background model's. Near 0 the adapted model is the
background model; a large σ² lets the small target text overrule it. σ² is for the summed
log-likelihood. The errors are on the development texts, where σ² is chosen. The models have the
paper's features, and are fitted by iterative scaling.
"""

import numpy as np

from experiments._casing import DIFFERENCES, DOMAINS, TARGETS, background, fitted, text
from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim, Extension, Plot, Series, Table

ORDER = 20


def run(lab):
    variances = lab.size([1e-3, 0.01, 0.1, 1, 10], [1e-3, 0.1, 10], [1e-3, 1])
    errors = yield from curves(lab, "paper", "iis", variances)
    ranges = {
        name: interval(lab, lambda *sums: percent_fewer(max(sums), min(sums)), *by_variance)
        for name, by_variance in errors.items()
    }
    gain = lab.published("chelba.results")["adapted_over_unadapted"][0]
    yield Claim(
        "Adaptation is sensitive to σ².",
        paper="stated, with no figure that we reproduce",
        ours="the best σ² above makes fewer errors than the worst. "
        + "; ".join(f"{name}: {each.value:.0f}%" for name, each in ranges.items()),
        differences=f"The bar is our reading: as much as the paper's {gain}% gain from adapting at "
        f"all. {DIFFERENCES}",
        **judged(ranges, gain, "{:.0f}%"),
    )
    yield Extension("The variance of the prior, with richer features")
    yield from curves(lab, "best", "lbfgs", variances)


def curves(lab, preset, method, variances):
    """Yield a plot and a table, and return each target's errors, by variance and by line."""
    model, rows, found = background(lab, preset), [], {}
    for target in TARGETS:
        train, dev = text(lab, target, "train"), text(lab, target, "dev")
        before, name = model.evaluate(dev).tag_error, DOMAINS[target]
        models = (fitted(lab, train, preset, sigma2, method, model) for sigma2 in variances)
        found[name] = [each.evaluate(dev).tag_error.errors for each in models]
        rows.append([name, before.percent, *(100 * np.sum(found[name], 1) / before.chances.sum())])
    caption = "Tag error in percent on the development texts."
    series = [Series(name, variances, adapted) for name, _, *adapted in rows]
    levels = {f"{name}, unadapted": before for name, before, *_ in rows}
    yield Plot(preset, caption, "σ²", "Tag error, %", series, log_x=True, levels=levels)
    columns = ["Target", "Unadapted", *(f"σ² = {sigma2:g}" for sigma2 in variances)]
    yield Table(preset, caption, columns, rows)
    return found
