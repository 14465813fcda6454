"""Alignment error rate by model and corpus size.

Each aligner is trained on the last pairs of the Hansards and on the text of the HLT-NAACL 2003 gold
pairs, lower-cased and cut into the gold pairs' tokens. AER is measured on the 447 test pairs. The
default settings, and each other model's threshold, were chosen on the 37 trial pairs.
"""

from functools import cache

from experiments._alignment import with_gold_pairs
from experiments._claims import interval, judged
from experiments.framework import Claim, Plot, Series, Table, Text
from smt.align import Aligner, read_gold

ORDER = 10

TEXTBOOK = {"agree": False, "smooth": False, "iterations": 5}
SYSTEMS = {
    "Model 1": {"method": "model1", **TEXTBOOK},
    "Model 2": {"method": "model2", **TEXTBOOK},
    "HMM": {"method": "hmm", **TEXTBOOK},
    "HMM, agreement": {"method": "hmm", **TEXTBOOK, "agree": True},
    "Default HMM": {},
    "Default HMM, then Model 3": {"method": "model3"},
    "Default HMM, then Model 4": {"method": "model4"},
}
PARTS = ("dev", "test")
THRESHOLDS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7)
DECODINGS = ["forward", "reverse", "intersection", "grow-diag-final-and", "posterior"]


def counts_by_pair(gold, links):
    """|A ∩ S| + |A ∩ P|, and |A| + |S|."""
    sets = [[set(each[s]) for each in (links, gold.sure, gold.possible)] for s in range(len(gold))]
    return [len(A & S) + len(A & P) for A, S, P in sets], [len(A) + len(S) for A, S, _ in sets]


def lead(lab, better, worse, how):
    """The points of AER by which one system leads another."""
    columns = *better["counts"][how], *worse["counts"][how]
    return interval(lab, lambda a, n, b, m: 100 * (a / n - b / m), *columns)


def run(lab):
    hansards = lab.hansards()
    trial, test = (read_gold(lab.path(f"naacl2003/{part}.wa.nonullalign")) for part in PARTS)
    gold_text = [[x for part in PARTS for x in lab.lines(f"naacl2003/{part}.{s}")] for s in "fe"]

    @cache
    def text(size):
        return [
            with_gold_pairs(side.select(slice(-size, None)), lines, side is hansards[0])
            for side, lines in zip(hansards, gold_text, strict=True)
        ]

    def measure(system, size):
        """AER by each decoding, with its counts by pair and the threshold that was chosen."""
        (french, english), settings = text(size), SYSTEMS[system]

        def build():
            aligner = Aligner.train(french, english, **settings)
            tried, found = (
                aligner.align(french.select(pairs), english.select(pairs))
                for pairs in (slice(-len(test) - len(trial), -len(test)), slice(-len(test), None))
            )
            links, best = {how: found.links(how) for how in DECODINGS}, None
            if settings:  # the default threshold suits the default model
                best = min(THRESHOLDS, key=lambda t: trial.score(tried.links("posterior", t)).aer)
                links["posterior"] = found.links("posterior", best)
            aer = {how: test.score(each).aer for how, each in links.items()}
            counts = {how: counts_by_pair(test, each) for how, each in links.items()}
            return {**aer, "counts": counts, "threshold": best}

        return lab.cached(f"AER of {system}", [french, english, settings, trial, test], build)

    sizes = lab.size(full=[500, 8_000, 32_000], quick=[500, 2_000], tiny=[100])
    larger = lab.size(full=[100_000, len(hansards[0])], quick=[30_000], tiny=[])
    aer = {system: {size: measure(system, size) for size in sizes} for system in SYSTEMS}
    aer["Default HMM"] |= {size: measure("Default HMM", size) for size in larger}

    yield Table(
        "by_size",
        "AER in percent with posterior decoding, by the number of training pairs. The first four "
        "rows are the papers' models: five passes each, unsmoothed.",
        ["Model", *(f"{size:,}" for size in sizes + larger)],
        [
            [system, *(found.get(size, {}).get("posterior") for size in sizes + larger)]
            for system, found in aer.items()
        ],
        digits=1,
    )
    if at_edge := [
        f"{system} with {size:,} pairs ({each['threshold']})"
        for system, found in aer.items()
        for size, each in found.items()
        if each["threshold"] in (THRESHOLDS[0], THRESHOLDS[-1])
    ]:
        yield Text(f"Warning: the threshold is at an end of those tried for {'; '.join(at_edge)}.")
    curves = [
        Series(system, list(found), [each["posterior"] for each in found.values()])
        for system, found in aer.items()
    ]
    caption = "AER with posterior decoding."
    yield Plot("by_size", caption, "Training pairs", "AER, %", curves, log_x=True)
    last = {system: found[sizes[-1]] for system, found in aer.items()}
    yield Table(
        "by_decoding",
        f"AER in percent by the choice of links, with {sizes[-1]:,} training pairs.",
        ["Model", *DECODINGS],
        [[system, *(found[how] for how in DECODINGS)] for system, found in last.items()],
        digits=1,
    )
    yield from claims(lab, last, sizes[-1], aer["Default HMM"])


def claims(lab, aer, size, default):
    och_ney, liang = lab.published("och_ney.aer"), lab.published("liang.aer")
    model1, model2, hmm = (aer[name]["forward"] for name in ("Model 1", "Model 2", "HMM"))
    leads = {
        f"{better} leads {worse} by": lead(lab, aer[better], aer[worse], "forward")
        for better, worse in (("Model 2", "Model 1"), ("HMM", "Model 2"))
    }
    theirs = ", ".join(str(och_ney["models"][name][1]) for name in ("Model 1", "Model 2", "HMM"))
    yield Claim(
        "In one direction, Model 2 beats Model 1, and the HMM beats both.",
        paper=f"{theirs} with {och_ney['pairs'][1]:,} pairs",
        ours=f"{model1:.1f}, {model2:.1f}, {hmm:.1f} with {size:,} pairs",
        differences="Och and Ney have their own training text and 53 more gold pairs.",
        **judged(leads, 0, "{:.1f}"),
    )
    apart, together = aer["HMM"]["posterior"], aer["HMM, agreement"]["posterior"]
    yield Claim(
        "Training the two HMMs by agreement lowers AER.",
        paper=f"{liang['independent']['HMM'][0]} to {liang['joint']['HMM'][0]} "
        f"with {liang['pairs'][0]:,} pairs",
        ours=f"{apart:.1f} to {together:.1f} with {size:,} pairs",
        differences="Liang et al. measure on 137 pairs, with their own training text.",
        **judged(
            {"the fall": lead(lab, aer["HMM, agreement"], aer["HMM"], "posterior")}, 0, "{:.1f}"
        ),
    )
    peers = lab.published("peers.alignment")
    nearest = max(each for each in default if each <= peers["pairs"])
    ours, bar = default[nearest]["posterior"], min(row["intersection"] for row in peers["rows"])
    counts = default[nearest]["counts"]["posterior"]
    margin = interval(lab, lambda right, n: bar - 100 * (1 - right / n), *counts)
    yield Claim(
        "The default aligner has a lower AER than fast_align and eflomal.",
        paper="",
        target="our own runs: "
        + ", ".join(f"{row['system']} {row['intersection']}" for row in peers["rows"])
        + f" with {peers['pairs']:,} pairs",
        ours=f"{ours:.1f} with {nearest:,} pairs",
        differences="The peers' figures are for the intersection, their better symmetrization.",
        **judged({"our lead": margin}, 0, "{:.1f}"),
    )
