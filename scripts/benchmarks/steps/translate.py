"""Translating the test set on one thread, after loading.

smt is timed from raw text to cased text, by `translate_lines`. The row "with confidence" also
rates each word, as `search` and the command do. Moses2 is timed from tokens to tokens, with its
tables filtered to the development and test sets and its weights from four rounds of k-best MIRA.
Speed counts smt's French tokens for both. BLEU is sacreBLEU's, lower-cased.
"""

from collections.abc import Iterator
from pathlib import Path

from smt import Translator, tokenize, workers
from smt.evaluate import score
from smt.text.lines import read_lines, write_lines

from .. import moses2, plot
from ..bench import Bench
from ..measure import Figures, call, timed
from ..report import Finding, Result, Rows, faster

# Its verb needs the stemmer and the index of spellings, which are loaded on first use.
RARE = "Nous zorglubassions le taux d'intérêt, sans doute, dès demain matin ?"


def measure(bench: Bench) -> Result:
    folder, references = bench.folder("translate"), bench.held_out("test.en")
    tokens = write_input(bench, folder, bench.held_out("test.fr"))
    bench.notes.append(f"{len(references):,} lines, {tokens:,} tokens.")

    def scored(cost: Figures, english: list[str]) -> Figures:
        bleu = score(english, references, metrics=["bleu"], lowercase=True)["bleu"].value
        return cost | {"speed": tokens / cost["cpu"], "BLEU": bleu}

    default = {name: Translator(bench.model, preset=name).beam for name in ("best", "paper")}
    systems = [("best", beam) for beam in sorted({*bench.beams, default["best"]})]
    rows = {}
    for preset, beam in [*systems, ("paper", default["paper"])]:
        cost = call(translate, folder, bench.model, preset, beam)
        rows[f"smt {preset}, beam {beam}"] = scored(cost, list(read_lines(folder / "output")))
    cost = call(translate, folder, bench.model, "best", None, 1, True)
    rated = scored(cost, list(read_lines(folder / "output")))
    rows[f"smt with confidence, beam {default['best']}"] = rated
    findings = [
        Finding("Peak MB of best", rows[f"smt best, beam {default['best']}"]["peak"], at_most=1000),
        Finding("Wall s to open the model", call(opened, folder, bench.model)["wall"], at_most=1),
    ]
    if bench.has("Moses2", moses2.PROGRAMS):
        for limit, cost, english in moses2.translate(bench):
            rows[f"Moses2, pop limit {limit}"] = scored(cost, english)
        findings += against_moses(rows, f"smt best, beam {default['best']}")
        pairs = f"the last {bench.pairs:,}" if bench.pairs else "all the"
        bench.notes.append(f"Moses was trained on {pairs} pairs.")
    plot.draw(rows, bench.out / "speed.png")
    return Result(rows, findings)


def against_moses(rows: Rows, default: str) -> list[Finding]:
    """The default beam against pop limit 400. Then the fastest beam that is no worse than Moses2,
    at its best pop limit and at 100."""
    best = max((name for name in rows if "Moses2" in name), key=lambda name: rows[name]["BLEU"])
    beams = [name for name in rows if name.startswith("smt best")]

    def matching(peer: str) -> str:
        good = [name for name in beams if rows[name]["BLEU"] >= rows[peer]["BLEU"]]
        return min(good or [default], key=lambda name: rows[name]["cpu"])

    narrow, findings = "Moses2, pop limit 100", []
    for ours, peer, speed, more in (
        (default, "Moses2, pop limit 400", 2.5, 2),
        (matching(best), best, 5, 0),
        (matching(narrow), narrow, None, 0),
    ):
        gain = rows[ours]["BLEU"] - rows[peer]["BLEU"]
        findings += [*faster(rows, ours, peer, speed), Finding("BLEU gained there", gain, more)]
    return findings


def write_input(bench: Bench, folder: Path, lines: list[str]) -> int:
    """Write what `translate` reads, and count its tokens."""
    write_lines(folder / "few", [RARE, *bench.held_out("dev.fr")[:20]])
    write_lines(folder / "input", lines)
    model = Path(bench.model).name if bench.model else "bundled"
    bench.notes.append(f"smt translates with the model `{model}`.")
    return sum(len(tokenize(line, "fr")) for line in lines)


def opened(model: str | None) -> Figures:
    with timed() as cost:
        Translator(model)
    return cost


def translate(
    model: str | None, preset: str, beam: int | None, jobs: int = 1, rates: bool = False
) -> Figures:
    translator = Translator(model, preset=preset, beam=beam)

    def english(file: str) -> Iterator[str]:
        if rates:
            return (found[0].text for found in translator.search(read_lines(file)))
        return translator.translate_lines(read_lines(file))

    with workers(jobs):
        list(english("few"))  # loads the kernels
        with timed() as cost:
            write_lines("output", english("input"))
    return cost
