"""Two workers against one: `smt train` on a slice, and translating the test set after loading.

These ratios are of wall time, so they need two idle cores.
"""

from ..bench import Bench
from ..measure import SMT, call, run
from ..report import Finding, Result
from .train import warm_up
from .translate import translate, write_input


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
    for jobs in 1, 2:
        rows[f"translating, -j {jobs}"] = call(translate, folder, bench.model, "best", None, jobs)
    findings = []
    for work, target in ("training", 1.7), ("translating", 1.8):
        one, two = (rows[f"{work}, -j {jobs}"]["wall"] for jobs in (1, 2))
        findings.append(Finding(f"Speed of {work}, two workers over one", one / two, target))
    return Result(rows, findings)
