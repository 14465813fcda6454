"""Capitalization, before and after adaptation.

The paper's table: the 1-gram baseline, the MEMM of the background text, and that MEMM adapted to
each target, all tested on every domain. Two rows that it lacks are added for each target: a MEMM
of the target's text only, and one of both texts pooled.

σ² is tuned on the development text of the domain last trained on; a pooled model takes the
background's. Models of the Reuters text are fitted to a weighted sample of its events, as
`docs/capitalizer.md` describes.

Each ± is half a 95% confidence interval that takes sentences as independent. Names recur within a
document, so new documents will vary more than that.
"""

from experiments._casing import DIFFERENCES, DOMAINS, PRESETS, TARGETS, adapted, text, trained
from experiments.framework import Claim, Table
from smt.casing import Capitalizer, UnigramCapitalizer

ORDER = 10
UNIGRAM, UNADAPTED = ("1-gram", "reuters", None), ("unadapted", "reuters")
MEASURES = {
    "tag_error": "Tag error in percent, the paper's measure: all tokens, punctuation included.",
    "word_error": "Word case error in percent: whitespace-separated words that have a letter.",
}


def run(lab):
    tests = {domain: text(lab, domain, "test") for domain in DOMAINS}
    scores, variances = {}, {}
    for system, model in systems(lab):
        scores[system] = {domain: model.evaluate(lines) for domain, lines in tests.items()}
        variances[system] = getattr(model, "sigma2", None)

    sizes = [
        [name, *(len(" ".join(text(lab, d, split)).split()) for split in ("train", "dev", "test"))]
        for d, name in DOMAINS.items()
    ]
    yield Table("data", "The texts, in words.", ["Domain", "Train", "Development", "Test"], sizes)

    columns = [column for name in DOMAINS.values() for column in (name, "±")]
    for measure, caption in MEASURES.items():
        rows = []
        for system, by_domain in scores.items():
            rates = [getattr(score, measure) for score in by_domain.values()]
            figures = [figure for rate in rates for figure in (rate.percent, rate.margin)]
            rows.append([label(*system), variances[system], *figures])
        yield Table(measure, caption, ["System", "σ²", *columns], rows)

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
    for preset in PRESETS:
        yield from claims(lab, scores, preset)


def systems(lab):
    """Yield each (kind, domain, preset) with its model."""
    news = text(lab, "reuters", "train")
    yield UNIGRAM, UnigramCapitalizer.train(news)
    for preset in PRESETS:
        background = trained(lab, "reuters", preset)
        yield (*UNADAPTED, preset), background
        for target in TARGETS:
            both = news + text(lab, target, "train")
            yield ("adapted", target, preset), adapted(lab, target, preset)
            yield ("target only", target, preset), trained(lab, target, preset)
            yield ("pooled", target, preset), pooled(lab, both, preset, background.sigma2)


def pooled(lab, lines, preset, sigma2):
    return lab.cached(
        f"pooled capitalizer, {preset}",
        [lines, preset, sigma2],
        lambda: Capitalizer.train(lines, preset=preset, sigma2=sigma2, seed=lab.seed),
        Capitalizer,
    )


def label(kind, domain, preset):
    if preset is None:
        return kind
    target = "" if domain == "reuters" else f" ({DOMAINS[domain].lower()})"
    return f"MEMM, {PRESETS[preset]}, {kind}{target}"


def claims(lab, scores, preset):
    published = lab.published("chelba.results")

    def error(system, domain):
        return scores[system][domain].tag_error.percent

    def claim(statement, key, pairs):
        """`pairs` gives the worse and the better system for each test domain."""
        low, high = published[key]
        cuts = {
            DOMAINS[domain]: 100 * (1 - error(better, domain) / max(error(worse, domain), 1e-9))
            for domain, (worse, better) in pairs.items()
        }
        about = low == high  # a round figure, which ours must reach to the nearest 5
        return Claim(
            f"With the {PRESETS[preset]}, {statement}.",
            paper=f"about {low}% fewer, taken to the nearest 5"
            if about
            else f"{low} to {high}% fewer",
            ours="; ".join(
                f"{name}: {abs(cut):.0f}% {'fewer' if cut >= 0 else 'more'}"
                for name, cut in cuts.items()
            ),
            differences=DIFFERENCES,
            held=min(cuts.values()) >= (low - 2.5 if about else low),
        )

    memm = (*UNADAPTED, preset)
    yield claim(
        "the MEMM makes far fewer tag errors than the 1-gram in its own domain",
        "memm_over_unigram_in_domain",
        {"reuters": (UNIGRAM, memm)},
    )
    yield claim(
        "the unadapted MEMM makes far fewer tag errors than the 1-gram in other domains",
        "memm_over_unigram_out_of_domain",
        dict.fromkeys(TARGETS, (UNIGRAM, memm)),
    )
    yield claim(
        "adaptation removes a further share of the MEMM's tag errors",
        "adapted_over_unadapted",
        {target: (memm, ("adapted", target, preset)) for target in TARGETS},
    )
    yield claim(
        "the adapted MEMM makes at most half the 1-gram's tag errors",
        "adapted_over_unigram",
        {target: (UNIGRAM, ("adapted", target, preset)) for target in TARGETS},
    )
