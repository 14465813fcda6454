"""The texts and the capitalizers that the Chelba and Acero scripts share."""

import warnings

import numpy as np

from experiments.framework import Plot, Series, Table, Text
from smt import SmtWarning
from smt.casing import Capitalizer

DOMAINS = {"reuters": "Reuters", "earnings": "Earnings calls", "sotu": "Addresses"}
TARGETS = ("earnings", "sotu")
PRESETS = {"paper": "paper's features", "best": "richer features"}
UNIGRAM, UNADAPTED = ("1-gram", "reuters", None), ("unadapted", "reuters")
MEASURES = {
    "tag_error": "Tag error in percent, the paper's measure: all tokens, punctuation included.",
    "word_error": "Word case error in percent: whitespace-separated words that have a letter.",
}


def text(lab, domain, split):
    short = (4_000, 150) if (domain, split) == ("reuters", "train") else (300, 40)
    return lab.lines(f"casing/{domain}.{split}.txt", lab.size(None, *short))


def words(lab, domain, split):
    return sum(len(line.split()) for line in text(lab, domain, split))


def differences(lab):
    ours, theirs = words(lab, "reuters", "train"), lab.published("chelba.data")["wsj"]["train"]
    return (
        f"The paper's texts are not public. The background here is {ours:,} words of Reuters "
        f"newswire, for its {theirs:,} of the Wall Street Journal; the targets are earnings calls "
        "and State of the Union addresses instead of broadcast news."
    )


def tuned(lab, domain, preset, background=None):
    """A model of a domain's text, or `background` adapted to it, and the warnings of its tuning."""
    train, dev = text(lab, domain, "train"), text(lab, domain, "dev")

    def write(folder):
        with warnings.catch_warnings(record=True, action="always", category=SmtWarning) as caught:
            if background is None:
                Capitalizer.train(train, dev, preset=preset, seed=lab.seed).save(folder)
            else:
                background.adapted(train, dev, seed=lab.seed).save(folder)
        (folder / "warnings").write_text("\n".join(str(each.message) for each in caught), "utf-8")

    inputs = [background, train, dev, preset]
    folder = lab.cached_folder(f"capitalizer of {domain}, {preset}", inputs, write)
    return Capitalizer.load(folder), (folder / "warnings").read_text("utf-8").splitlines()


def fitted(lab, lines, preset, sigma2, method, background=None):
    """The same with a given σ²."""

    def build():
        settings = {"sigma2": sigma2, "method": method, "seed": lab.seed}
        if background is None:
            return Capitalizer.train(lines, preset=preset, **settings)
        return background.adapted(lines, **settings)

    name = f"capitalizer at variance {sigma2:g} by {method}, {preset}"
    return lab.cached(name, [background, lines, preset, sigma2, method], build, Capitalizer)


def background(lab, preset):
    """The Reuters model. L-BFGS finds σ², and then the paper's is fitted afresh by IIS."""
    model, _ = tuned(lab, "reuters", preset)
    if preset == "paper":
        return fitted(lab, text(lab, "reuters", "train"), preset, model.sigma2, "iis")
    return model


class Comparison:
    """Models tested on every domain. Each comes as ((kind, domain, preset), model, warnings)."""

    def __init__(self, lab, systems):
        tests = {domain: text(lab, domain, "test") for domain in DOMAINS}
        self.scores, self.variances, self.notes = {}, {}, []
        for system, model, warned in systems:
            self.scores[system] = {domain: model.evaluate(lines) for domain, lines in tests.items()}
            self.variances[system] = getattr(model, "sigma2", None)
            self.notes += [Text(f"Warning for {label(*system)}: {each}.") for each in warned]

    def errors(self, name, measure):
        rows = []
        for system, scores in self.scores.items():
            rates = [getattr(score, measure) for score in scores.values()]
            figures = [figure for rate in rates for figure in (rate.percent, rate.margin)]
            rows.append([label(*system), self.variances[system], *figures])
        columns = [column for each in DOMAINS.values() for column in (each, "±")]
        return Table(name, MEASURES[measure], ["System", "σ²", *columns], rows)


def label(kind, domain, preset):
    if preset is None:
        return kind
    target = "" if domain == "reuters" else f" ({DOMAINS[domain].lower()})"
    return f"MEMM, {PRESETS[preset]}, {kind}{target}"


def curves(lab, preset, method):
    """Yield a plot and a table, and return each target's errors, by variance and by line."""
    variances = lab.size([1e-3, 0.01, 0.1, 1, 10], [1e-3, 0.1, 10], [1e-3, 1])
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
