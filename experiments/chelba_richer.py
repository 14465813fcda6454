"""Capitalization with richer features, and more baselines.

Two baselines that the paper lacks are added for each target: a MEMM of its text only, and one of
both texts pooled, with the background's σ². The richer features are the `best` preset's. All but
the Reuters model with the paper's features are fitted by L-BFGS. Each ± is half a 95% confidence
interval that takes sentences as independent.
"""

from experiments._casing import (
    DOMAINS,
    MEASURES,
    PRESETS,
    TARGETS,
    UNADAPTED,
    UNIGRAM,
    Comparison,
    background,
    curves,
    fitted,
    text,
    tuned,
)
from experiments.framework import Extension, Table, Text
from smt.casing import UnigramCapitalizer

ORDER = 28


def run(lab):
    yield Extension("Capitalization with richer features, and more baselines")
    yield Text(
        "The richer features come with one rule that is not learned: hesitations such as `uh` and "
        "`um`, and web and e-mail addresses, take no capital except at the start of a sentence. "
        "This favours them on the earnings calls, the only text here with hesitations. The paper's "
        "features and the 1-gram have no such rule."
    )
    compared = Comparison(lab, systems(lab))
    yield from (compared.errors(measure, measure) for measure in MEASURES)
    yield from compared.notes
    scores = compared.scores
    rows = []
    for preset in PRESETS:
        for target in TARGETS:
            ours = scores["adapted", target, preset][target].word_error
            rivals = UNADAPTED, ("target only", target), ("pooled", target)
            gains = [scores[*rival, preset][target].word_error - ours for rival in rivals]
            figures = [figure for gain in gains for figure in (gain.percent, gain.margin)]
            rows.append([f"{DOMAINS[target]}, {PRESETS[preset]}", *figures])
    yield Table(
        "gains",
        "Points of word case error that the adapted model saves, paired by sentence.",
        ["Target", "Over unadapted", "±", "Over target only", "±", "Over pooled", "±"],
        rows,
    )
    yield Text("The richer features' error by the variance of the adaptation prior follows.")
    yield from curves(lab, "best", "lbfgs")


def systems(lab):
    news = text(lab, "reuters", "train")
    yield UNIGRAM, UnigramCapitalizer.train(news), []
    for preset in PRESETS:
        general = background(lab, preset)
        yield (*UNADAPTED, preset), general, tuned(lab, "reuters", preset)[1]
        for target in TARGETS:
            yield ("adapted", target, preset), *tuned(lab, target, preset, general)
            yield ("target only", target, preset), *tuned(lab, target, preset)
            pooled = fitted(lab, news + text(lab, target, "train"), preset, general.sigma2, "lbfgs")
            yield ("pooled", target, preset), pooled, []
