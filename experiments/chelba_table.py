"""Capitalization, before and after adaptation.

The paper's table: the 1-gram baseline, the MEMM of the background text, and that MEMM adapted to
each target, all tested on every domain. The MEMMs have the paper's features and are fitted by
iterative scaling. Below each is the same model by L-BFGS, which also runs the search for σ².

σ² is the smallest whose error, on the development text of the domain last trained on, is within one
standard error of the least; in adapting, that of the paired difference. Models of the Reuters text
are fitted to a weighted sample of its events, as `docs/capitalizer.md` describes.

Each ± is half a 95% confidence interval that takes sentences as independent. Names recur within a
document, so new documents will vary more than that.
"""

from experiments._casing import (
    DIFFERENCES,
    DOMAINS,
    PRESETS,
    TARGETS,
    background,
    fitted,
    text,
    tuned,
)
from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim, Extension, Table, Text
from smt.casing import UnigramCapitalizer

ORDER = 10
UNIGRAM, UNADAPTED = ("1-gram", "reuters", None), ("unadapted", "reuters")
MEASURES = {
    "tag_error": "Tag error in percent, the paper's measure: all tokens, punctuation included.",
    "word_error": "Word case error in percent: whitespace-separated words that have a letter.",
}


def run(lab):
    tests = {domain: text(lab, domain, "test") for domain in DOMAINS}
    scores, variances, warnings = {}, {}, {}
    for system, model, warnings[system] in systems(lab):
        scores[system] = {domain: model.evaluate(lines) for domain, lines in tests.items()}
        variances[system] = getattr(model, "sigma2", None)

    def errors(name, measure, chosen):
        rows = []
        for system in chosen:
            rates = [getattr(score, measure) for score in scores[system].values()]
            figures = [figure for rate in rates for figure in (rate.percent, rate.margin)]
            rows.append([label(*system), variances[system], *figures])
        columns = [column for each in DOMAINS.values() for column in (each, "±")]
        return Table(name, MEASURES[measure], ["System", "σ²", *columns], rows)

    def notes(chosen):
        return [Text(f"Warning for {label(*s)}: {each}.") for s in chosen for each in warnings[s]]

    sizes = [
        [name, *(len(" ".join(text(lab, d, split)).split()) for split in ("train", "dev", "test"))]
        for d, name in DOMAINS.items()
    ]
    yield Table("data", "The texts, in words.", ["Domain", "Train", "Development", "Test"], sizes)
    papers = [s for s in scores if s[2] != "best" and s[0] not in ("target only", "pooled")]
    yield errors("paper", "tag_error", papers)
    yield from notes(papers)
    yield from claims(lab, scores)

    yield Extension("Capitalization with richer features, and more baselines")
    yield Text(
        "Two baselines that the paper lacks are added for each target: a MEMM of its text only, "
        "and one of both texts pooled, with the background's σ². These, and the models with "
        "the richer features, which are the `best` preset's, are fitted by L-BFGS."
    )
    yield Text(
        "The richer features come with one rule that is not learned: hesitations such as `uh` and "
        "`um`, and web and e-mail addresses, take no capital except at the start of a sentence. "
        "This favours them on the earnings calls, the only text here with hesitations. The paper's "
        "features and the 1-gram have no such rule."
    )
    shown = [system for system in scores if "L-BFGS" not in system[0]]
    yield from (errors(measure, measure, shown) for measure in MEASURES)
    yield from notes(system for system in scores if system not in papers)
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


def systems(lab):
    """Yield each (kind, domain, preset) with its model and the warnings of its tuning."""
    news = text(lab, "reuters", "train")
    yield UNIGRAM, UnigramCapitalizer.train(news), []
    for preset in PRESETS:
        general = background(lab, preset)
        quick, warnings = tuned(lab, "reuters", preset)
        yield (*UNADAPTED, preset), general, warnings
        if preset == "paper":
            yield ("unadapted, by L-BFGS", "reuters", preset), quick, []
        for target in TARGETS:
            lines = text(lab, target, "train")
            quick, warnings = tuned(lab, target, preset, general)
            if preset == "paper":
                adapted = fitted(lab, lines, preset, quick.sigma2, "iis", general)
                yield ("adapted", target, preset), adapted, warnings
                yield ("adapted, by L-BFGS", target, preset), quick, []
            else:
                yield ("adapted", target, preset), quick, warnings
            yield ("target only", target, preset), *tuned(lab, target, preset)
            pooled = fitted(lab, news + lines, preset, general.sigma2, "lbfgs")
            yield ("pooled", target, preset), pooled, []


def label(kind, domain, preset):
    if preset is None:
        return kind
    target = "" if domain == "reuters" else f" ({DOMAINS[domain].lower()})"
    return f"MEMM, {PRESETS[preset]}, {kind}{target}"


def claims(lab, scores):
    published = lab.published("chelba.results")

    def claim(statement, key, pairs):
        """`pairs` gives the worse and the better system for each test domain."""
        low, high = published[key]
        cuts = {
            DOMAINS[domain]: interval(
                lab, percent_fewer, *(scores[system][domain].tag_error.errors for system in pair)
            )
            for domain, pair in pairs.items()
        }
        about = low == high  # a round figure, which ours must reach to the nearest 5
        return Claim(
            statement,
            paper=f"about {low}% fewer" if about else f"{low} to {high}% fewer",
            ours="; ".join(
                f"{name}: {abs(cut.value):.0f}% {'fewer' if cut.value >= 0 else 'more'}"
                for name, cut in cuts.items()
            ),
            differences=DIFFERENCES,
            **judged(cuts, low - 2.5 if about else low, "{:.1f}%"),
        )

    memm = (*UNADAPTED, "paper")
    yield claim(
        "The MEMM makes far fewer tag errors than the 1-gram in its own domain.",
        "memm_over_unigram_in_domain",
        {"reuters": (UNIGRAM, memm)},
    )
    yield claim(
        "The unadapted MEMM makes far fewer tag errors than the 1-gram in other domains.",
        "memm_over_unigram_out_of_domain",
        dict.fromkeys(TARGETS, (UNIGRAM, memm)),
    )
    yield claim(
        "Adaptation removes a further share of the MEMM's tag errors.",
        "adapted_over_unadapted",
        {target: (memm, ("adapted", target, "paper")) for target in TARGETS},
    )
    yield claim(
        "The adapted MEMM makes at most half the 1-gram's tag errors.",
        "adapted_over_unigram",
        {target: (UNIGRAM, ("adapted", target, "paper")) for target in TARGETS},
    )
