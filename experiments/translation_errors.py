"""Whose fault an error is: the search's, the model's, or the phrase table's.

Forced decoding finds the best derivation of the reference (Germann et al. 2001). If that outscores
the output, the search failed to find it. If it scores lower, no search would choose it, and the
model is at fault. If there is none, the options or the window cannot say it. Then the oracle stands
in: of the 100 best from ten times the beam, the translation with the highest sentence BLEU.

This is the bundled model's `best` preset, in lower case, on lines taken at even steps through each
test set. Each has one reference, so a good translation in other words counts as an error too.
"""

from collections import Counter

from sacrebleu.metrics import BLEU

from experiments._translation import COMPARED, bleu, compared
from experiments.framework import Table
from smt import BUNDLED, Translator

ORDER = 26

SETS = {"Hansards": "hansards/test", "newstest2014": "wmt/newstest2014"}
RIGHT, SEARCH, MODEL = "none", "search error", "model error"
LENGTHS = range(1, 11), range(11, 21), range(21, 31), range(31, 501)
NOISE = 1e-3  # of scores summed in single precision


def fault(output, better):
    if "".join(better.english).lower() == "".join(output.english).lower():
        return RIGHT
    return SEARCH if better.score > output.score + NOISE else MODEL


def analysed(french, references):
    narrow = Translator(without=["capitalizer", "confidence"])
    wide = Translator(without=["capitalizer", "confidence"], beam=10 * narrow.beam)
    metric = BLEU(lowercase=True, effective_order=True)
    outputs = [output for [output] in narrow.search(french)]
    lists = list(wide.search(french, 100))
    rows = []
    for line, reference, output, found in zip(french, references, outputs, lists, strict=True):
        oracle = max(
            [output, *found], key=lambda t: metric.sentence_score(t.text, [reference]).score
        )
        forced = narrow.force(line, reference)
        rows.append(
            {
                "length": len(output.french),
                "reachable": forced is not None,
                "fault": fault(output, forced or oracle),
                "outscored": found[0].score > output.score + NOISE,
                "texts": [output.text, found[0].text, oracle.text],
            }
        )
    return rows


def run(lab):
    n, sets, scores = lab.size(150, 40, 3), [], []
    for title, name in SETS.items():
        sides = (lab.lines(f"{name}.{side}") for side in ("fr", "en"))
        given = [lines[:: max(len(lines) // n, 1)][:n] for lines in sides]
        sets.append(rows := lab.cached("errors", [BUNDLED, given], lambda g=given: analysed(*g)))
        texts = list(zip(*(row["texts"] for row in rows), strict=True))
        for system, lines in zip(("Output", "Ten times the beam", "Oracle"), texts, strict=True):
            result = bleu(lines, given[1], None if system == "Output" else texts[0])
            scores.append([title, system, result.value, *compared(result)])

    counts = [Counter((row["reachable"], row["fault"]) for row in rows) for rows in sets]
    kinds = {
        (True, RIGHT): "The output is the reference",
        (True, SEARCH): "Search error: the reference scores higher",
        (True, MODEL): "Model error: the reference scores lower",
        (False, SEARCH): "Unreachable, and a search error: the oracle scores higher",
        (False, MODEL): "Unreachable, and a model error: the oracle scores lower",
        (False, RIGHT): "Unreachable, and the output is the oracle",
    }
    table = [[title, *(each[kind] for each in counts)] for kind, title in kinds.items()]
    table.append(["All", *map(len, sets)])
    outscored = (sum(row["outscored"] for row in rows) for rows in sets)
    table.append(["Of all, those where the wider beam finds any higher score", *outscored])
    yield Table("faults", "Sentences by their fault.", ["Outcome", *SETS], table, digits=0)

    columns = ["Test set", "Translations", "BLEU", *COMPARED]
    yield Table("bleu", "What a better search or ranking gains.", columns, scores, digits={"p": 3})

    table = []
    for span in LENGTHS:
        own = [row["reachable"] for rows in sets for row in rows if row["length"] in span]
        table.append([f"{span[0]} to {span[-1]}", len(own), sum(own)])
    columns = ["French tokens", "Sentences", "Reachable"]
    yield Table(
        "lengths", "References that can be reached, in both sets.", columns, table, digits=0
    )
