"""Alignment error rate by model and corpus size.

Each aligner is trained on the last pairs of the Hansards and on the text of the 447 HLT-NAACL 2003
test pairs, whose links it never sees. The text is lower-cased and cut into the test pairs' tokens.
All settings were chosen on the 37 trial pairs.
"""

from experiments._alignment import with_gold_pairs
from experiments.framework import Claim, Plot, Series, Table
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
DECODINGS = ["forward", "reverse", "intersection", "grow-diag-final-and", "posterior"]


def run(lab):
    hansards = lab.hansards()
    gold_text = [list(lab.lines(f"naacl2003/test.{side}")) for side in "fe"]
    gold = read_gold(lab.path("naacl2003/test.wa.nonullalign"))

    def measure(system, size):
        """AER by each decoding."""
        french, english = (
            with_gold_pairs(side.select(slice(-size, None)), lines, side is hansards[0])
            for side, lines in zip(hansards, gold_text, strict=True)
        )
        settings = SYSTEMS[system]

        def build():
            aligner = Aligner.train(french, english, **settings)
            tested = slice(-len(gold), None)
            found = aligner.align(french.select(tested), english.select(tested))
            return {how: gold.score(found.links(how)).aer for how in DECODINGS}

        links = [gold.sure.keys(), gold.possible.keys()]
        return lab.cached(f"AER of {system}", [french, english, settings, links], build)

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
    theirs = ", ".join(str(och_ney["models"][name][1]) for name in ("Model 1", "Model 2", "HMM"))
    yield Claim(
        "In one direction, Model 2 beats Model 1, and the HMM beats both.",
        paper=f"{theirs} with {och_ney['pairs'][1]:,} pairs",
        ours=f"{model1:.1f}, {model2:.1f}, {hmm:.1f} with {size:,} pairs",
        differences="Och and Ney have their own training text and 53 more gold pairs.",
        held=model1 > model2 > hmm,
    )
    apart, together = aer["HMM"]["posterior"], aer["HMM, agreement"]["posterior"]
    yield Claim(
        "Training the two HMMs by agreement lowers AER.",
        paper=f"{liang['independent']['HMM'][0]} to {liang['joint']['HMM'][0]} "
        f"with {liang['pairs'][0]:,} pairs",
        ours=f"{apart:.1f} to {together:.1f} with {size:,} pairs",
        differences="Liang et al. measure on 137 pairs, and tune a threshold for each model.",
        held=together < apart,
    )
    peers = lab.published("peers.alignment")
    nearest = max(each for each in default if each <= peers["pairs"])
    ours = default[nearest]["posterior"]
    yield Claim(
        "The default aligner has a lower AER than fast_align and eflomal.",
        paper=", ".join(f"{row['system']} {row['intersection']}" for row in peers["rows"])
        + f" with {peers['pairs']:,} pairs",
        ours=f"{ours:.1f} with {nearest:,} pairs",
        differences="The peers' figures are for the intersection, their better symmetrization.",
        held=all(ours < row["intersection"] for row in peers["rows"]),
    )
