"""Two workers against one: `smt train` on a slice, and translating the test set after loading.

These ratios are of wall time, so they need two idle cores. The serial share is measured in two
ways. "Idle" is the share of the work during which the second core had nothing to do. "Karp-Flatt"
is the share that would explain the whole shortfall from twice the speed, so it also counts work
that both workers repeat, and their sharing of the memory. Amdahl's law gives a prediction for each.
"""

from operator import itemgetter

from smt import SmtError

from ..bench import Bench
from ..measure import SMT, Figures, call, run
from ..report import Finding, Result
from .train import warm_up
from .translate import translate, write_input

MANY = 16  # cores
TURNS = 5  # of translating, which is so short that one run is mostly noise


def measure(bench: Bench) -> Result:
    folder, rows = bench.folder("workers"), {}
    warm_up(bench, folder)
    bench.write_training(folder, "train", bench.slice)
    bench.notes.append(f"Training is on at most {bench.slice:,} pairs.")
    for jobs in 1, 2:
        command = f"{SMT} train --fr train.fr --en train.en -o model -j {jobs}"
        rows[f"training, -j {jobs}"] = run(command, folder)
        run("rm -r model", folder)
    write_input(bench, folder, bench.held_out("test.fr"))
    outputs, costs = set(), {1: [], 2: []}
    for jobs in (1, 2) * (1 if bench.lines else TURNS):
        costs[jobs].append(call(translate, folder, bench.model, "best", None, jobs))
        outputs.add((folder / "output").read_bytes())
    for jobs, each in costs.items():
        rows[f"translating, -j {jobs}"] = sorted(each, key=itemgetter("wall"))[len(each) // 2]
        walls = ", ".join(f"{cost['wall']:.2f}" for cost in each)
        bench.notes.append(f"Translating with -j {jobs} is the median of these wall s: {walls}.")
    if len(outputs) > 1:
        raise SmtError("two workers translate otherwise than one")
    findings = []
    for work, target in ("training", 1.75), ("translating", 1.85):
        findings += scaling(work, rows[f"{work}, -j 1"], rows[f"{work}, -j 2"], target)
    return Result(rows, findings)


def scaling(work: str, one: Figures, two: Figures, target: float) -> list[Finding]:
    speed = one["wall"] / two["wall"]
    findings = [Finding(f"Speed of {work}, two workers over one", speed, target)]
    # With a serial share s, two workers take s + (1 − s) / 2 of the time.
    for way, gain in ("idle", two["cpu"] / two["wall"]), ("Karp-Flatt", speed):
        s = min(max(2 / gain - 1, 0), 1)
        findings.append(Finding(f"Serial share of {work}, {way}", float(s)))
        findings.append(
            Finding(f"Speed that it predicts for {MANY} cores", 1 / (s + (1 - s) / MANY))
        )
    return findings
