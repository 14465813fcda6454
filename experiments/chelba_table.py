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
    DOMAINS,
    TARGETS,
    UNADAPTED,
    UNIGRAM,
    Comparison,
    background,
    differences,
    fitted,
    text,
    tuned,
    words,
)
from experiments._claims import interval, judged, percent_fewer
from experiments.framework import Claim, Table
from smt.casing import UnigramCapitalizer

ORDER = 10


def run(lab):
    sizes = [
        [name, *(words(lab, d, split) for split in ("train", "dev", "test"))]
        for d, name in DOMAINS.items()
    ]
    theirs = lab.published("chelba.data")
    for key, name in ("wsj", "Wall Street Journal"), ("cnn", "CNN and NPR"), ("abc", "ABC"):
        sizes.append([f"Paper: {name}", *map(theirs[key].get, ("train", "dev", "test"))])
    yield Table("data", "The texts, in words.", ["Domain", "Train", "Development", "Test"], sizes)
    compared = Comparison(lab, systems(lab))
    yield compared.errors("paper", "tag_error")
    yield from compared.notes
    yield beside_the_paper(lab, compared.scores)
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


def beside_the_paper(lab, scores):
    published = lab.published("chelba.results")
    error = published["adapted_error"]

    def implied(key):
        return "{:.1f} to {:.1f}, implied".format(*(error / (1 - x / 100) for x in published[key]))

    def ours(systems):
        return [scores[s][t].tag_error.percent for s, t in zip(systems, TARGETS, strict=True)]

    memm, adapted = (*UNADAPTED, "paper"), [("adapted", target, "paper") for target in TARGETS]
    rows = [
        ["1-gram", implied("adapted_over_unigram"), *ours([UNIGRAM, UNIGRAM])],
        ["Unadapted MEMM", implied("adapted_over_unadapted"), *ours([memm, memm])],
        ["Adapted MEMM", str(error), *ours(adapted)],
    ]
    caption = (
        "Tag error in percent on the targets, beside the paper's. Its last figure is from its "
        "abstract; the other two follow from that and the relative gains that it reports."
    )
    columns = ["System", "Paper: broadcast news", *(DOMAINS[target] for target in TARGETS)]
    return Table("published", caption, columns, rows)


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
        return Claim(
            statement,
            paper=f"{low}% fewer" if low == high else f"{low} to {high}% fewer",
            ours="; ".join(
                f"{name}: {abs(cut.value):.0f}% {'fewer' if cut.value >= 0 else 'more'}"
                for name, cut in cuts.items()
            ),
            differences=differences(lab),
            **judged(cuts, low, "{:.1f}%"),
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
