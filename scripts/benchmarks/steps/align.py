"""Aligning in both directions, as whole commands on one thread.

The text is the last training pairs and the gold pairs. A peer's AER is that of the intersection of
its two directions, which is its lowest.
"""

from functools import partial
from pathlib import Path

from experiments._alignment import with_gold_pairs
from smt.align import Gold, Links, read_gold
from smt.text import Corpus
from smt.text.lines import read_lines, write_lines

from .. import moses
from ..bench import LANGUAGES, Bench, digest
from ..measure import SMT, Figures, run
from ..report import Finding, Result, faster

PEERS = {
    "eflomal": ("eflomal-align", "eflomal-align -s fr -t en -f forward -r reverse --overwrite"),
    "fast_align": ("fast_align", moses.fast_align("fr", "en")),
}


def measure(bench: Bench) -> Result:
    folder, gold = bench.folder("align"), read_gold(bench.file("naacl2003/test.wa.nonullalign"))
    for language in LANGUAGES:
        training = Corpus.from_lines(bench.training(language, bench.slice), language)
        gold_lines = read_lines(bench.file(f"naacl2003/test.{language[0]}"))
        text = with_gold_pairs(training, gold_lines, language == "fr")
        # Some peers split at a no-break space, and some refuse an empty side.
        lines = [" ".join(words).replace("\u00a0", "_") or "-" for words in text.sentences()]
        write_lines(folder / language, lines)
        write_lines(folder / f"few.{language}", lines[-10:])
    bench.notes.append(f"{len(training):,} training pairs and {len(gold):,} gold pairs.")

    align = f"{SMT} align --tokenized -j 1"
    run(f"{align} --fr few.fr --en few.en", folder)  # compiles the kernels
    rows = {"smt": _scored(f"{align} --fr fr --en en > links", folder, gold, "links")}
    for peer, (program, command) in PEERS.items():
        if bench.has(peer, [program]):
            key = digest(folder / "fr", folder / "en", command)
            work = partial(_scored, command, folder, gold, "forward", "reverse")
            rows[peer] = bench.kept(peer, folder / f"{peer}.json", key, work)
    ratios = faster(rows, "smt", "eflomal", 10) + faster(rows, "smt", "fast_align")
    return Result(rows, [*ratios, Finding("AER of smt", rows["smt"]["AER"], at_most=5.5)])


def _scored(command: str, folder: Path, gold: Gold, *outputs: str) -> Figures:
    """The command's cost, and the AER of the links that all its outputs have."""
    cost = run(command, folder)
    ends = [list(read_lines(folder / name))[-len(gold) :] for name in outputs]
    shared = (set.intersection(*map(_links, lines)) for lines in zip(*ends, strict=True))
    return cost | {"AER": gold.score(Links.from_pairs(map(sorted, shared))).aer}


def _links(line: str) -> set[tuple[int, int]]:
    return {(int(j), int(i)) for j, i in (link.split("-") for link in line.split())}
