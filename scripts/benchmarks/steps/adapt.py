"""`smt adapt` on pairs of earth sciences, with two workers: holding out, tuning and all."""

from smt.text.lines import read_lines, write_lines

from ..bench import LANGUAGES, Bench
from ..measure import SMT, run
from ..report import Finding, Result


def measure(bench: Bench) -> Result:
    folder, pairs = bench.folder("adapt"), bench.pairs or 2_000
    for language in LANGUAGES:
        lines = list(read_lines(bench.file(f"domains/matos-earth.train.{language}")))
        write_lines(folder / f"few.{language}", lines[:500])
        write_lines(folder / f"field.{language}", lines[:pairs])
    run(f"{SMT} adapt --fr few.fr --en few.en -o model --rounds 1 --force", folder)  # compiles
    cost = run(f"{SMT} adapt --fr field.fr --en field.en -o model -j 2 --force", folder)
    limits = ("Wall s", "wall", 120), ("Peak MB", "peak", 2000)
    findings = [Finding(name, cost[key], at_most=limit) for name, key, limit in limits]
    return Result({f"{pairs:,} pairs": cost}, findings)
