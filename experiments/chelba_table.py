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
    TARGETS,
    UNADAPTED,
    UNIGRAM,
    Comparison,
    background,
    fitted,
    text,
    tuned,
)
from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim, Table
from smt.casing import UnigramCapitalizer

ORDER = 10


def run(lab):
    sizes = [
        [name, *(len(" ".join(text(lab, d, split)).split()) for split in ("train", "dev", "test"))]
        for d, name in DOMAINS.items()
    ]
    yield Table("data", "The texts, in words.", ["Domain", "Train", "Development", "Test"], sizes)
    compared = Comparison(lab, systems(lab))
    yield compared.errors("paper", "tag_error")
    yield from compared.notes
    yield from claims(lab, compared.scores)


def systems(lab):
    yield UNIGRAM, UnigramCapitalizer.train(text(lab, "reuters", "train")), []
    general = background(lab, "paper")
    quick, warnings = tuned(lab, "reuters", "paper")
    yield (*UNADAPTED, "paper"), general, warnings
    yield ("unadapted, by L-BFGS", "reuters", "paper"), quick, []
    for target in TARGETS:
        quick, warnings = tuned(lab, target, "paper", general)
        adapted = fitted(lab, text(lab, target, "train"), "paper", quick.sigma2, "iis", general)
        yield ("adapted", target, "paper"), adapted, warnings
        yield ("adapted, by L-BFGS", target, "paper"), quick, []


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
