"""Error by the variance of the adaptation prior.

σ² says how far the weights may move from the background model's. Near 0 the adapted model is the
background model; a large σ² lets the small target text overrule it. σ² is for the summed
log-likelihood. The errors are on the development texts, where σ² is chosen.
"""

from experiments._casing import DIFFERENCES, DOMAINS, PRESETS, TARGETS, text, trained
from experiments.framework import Claim, Plot, Series, Table

ORDER = 20


def run(lab):
    variances = lab.size([1e-5, 1e-3, 0.01, 0.1, 1, 10], [1e-5, 0.01, 1], [1e-5, 1])
    rows, spreads = [], {}
    for target in TARGETS:
        train, dev = text(lab, target, "train"), text(lab, target, "dev")
        curves, levels = [], {}
        for preset, name in PRESETS.items():
            background = trained(lab, "reuters", preset)
            unadapted = background.evaluate(dev).tag_error.percent
            errors = [error(lab, background, train, dev, sigma2) for sigma2 in variances]
            curves.append(Series(name, variances, errors))
            levels[f"unadapted, {name}"] = unadapted
            rows.append([f"{DOMAINS[target]}, {name}", unadapted, *errors])
            if preset == "paper":
                spreads[DOMAINS[target]] = min(errors), max(errors)
        caption = f"{DOMAINS[target]}: development error of the adapted model."
        yield Plot(target, caption, "σ²", "Tag error, %", curves, log_x=True, levels=levels)
    columns = ["Target", "Unadapted", *(f"σ² = {sigma2:g}" for sigma2 in variances)]
    yield Table("errors", "Tag error in percent on the development texts.", columns, rows)

    gain = lab.published("chelba.results")["adapted_over_unadapted"][0]
    yield Claim(
        "With the paper's features, the choice of σ² decides whether adaptation pays.",
        paper=f"σ² was the sensitive setting, in a gain of {gain}% or more",
        ours="; ".join(f"{name}: {a:.2f} to {b:.2f}%" for name, (a, b) in spreads.items()),
        differences=DIFFERENCES,
        held=all(low <= high * (1 - gain / 100) for low, high in spreads.values()),
    )


def error(lab, background, train, dev, sigma2):
    return lab.cached(
        f"adaptation at variance {sigma2:g}",
        [background, train, dev, sigma2],
        lambda: (
            background.adapted(train, sigma2=sigma2, seed=lab.seed).evaluate(dev).tag_error.percent
        ),
    )
