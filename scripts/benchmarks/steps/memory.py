"""Peak memory of `smt translate --beam 1 -j 1` with the bundled model, by the input's length.

Every line has a number of its own, so that anything kept for each word or sentence would show.
"""

from pathlib import Path

from smt import SmtError
from smt.text.lines import read_lines, write_lines

from ..bench import Bench
from ..measure import SMT, Figures, run
from ..report import Finding, Result

SENTENCES = ("{} livres", "Paris {}", "Bureau {}")


def measure(bench: Bench) -> Result:
    folder, many = bench.folder("memory"), bench.lines or 100_000
    _translate(folder, len(SENTENCES))  # compiling has a peak of its own
    short, long = _translate(folder, many // 10), _translate(folder, many)
    rows = {f"{many // 10:,} lines": short, f"{many:,} lines": long}
    return Result(rows, [Finding("Peak, long over short", long["peak"] / short["peak"])])


def _translate(folder: Path, lines: int) -> Figures:
    write_lines(folder / "input", (SENTENCES[n % len(SENTENCES)].format(n) for n in range(lines)))
    cost = run(f"{SMT} translate input --beam 1 -j 1 > output", folder)
    if (written := sum(1 for _ in read_lines(folder / "output"))) != lines:
        raise SmtError(f"{lines:,} lines went in, but {written:,} came out")
    return cost
