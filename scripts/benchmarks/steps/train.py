"""Training from raw text, before tuning, on one thread, with `--memory 2.5G`.

The parts that Moses also has are all of `smt train` but the steps marked *, so they include the
word classes, the start of the process and the writing of the whole model. The model is left in
`work/train/model`.
"""

import io
import re
import shutil
import sys
import time
from contextlib import redirect_stderr
from pathlib import Path

from smt import SmtError, cli

from .. import moses
from ..bench import Bench
from ..measure import SMT, Figures, call, in_all, run
from ..report import Finding, Result, faster

# As `smt train` names them. A step that is not listed counts against smt.
CONTEXT = {"Word models", "French context models"}
NOT_IN_MOSES = CONTEXT | {
    "Tags and analysis",
    "Inflection model",
    "Capitalizer",
    "Channel model",
    "Segmenter",
    "Reorderer",
    "Order of noun phrases",
    "Names",
    "Class language model",
    "Operation sequence model",
}
COMMAND = "train --fr train.fr --en train.en -o model -j 1 --memory 2.5G"
SHARED = "smt's parts that Moses has"


def measure(bench: Bench) -> Result:
    folder = bench.folder("train")
    warm_up(bench, folder)
    bench.write_training(folder, "train", bench.pairs)
    steps = call(by_step, folder)
    whole = {name: steps.pop(name) for name in ("cpu", "wall", "peak")}
    whole["MB on disk"] = sum(file.stat().st_size for file in (folder / "model").iterdir()) / 1e6
    if unseen := NOT_IN_MOSES - set(steps):
        bench.notes.append(f"smt train did not report these steps: {', '.join(sorted(unseen))}.")
    pairs = (folder / "train.fr").read_bytes().count(b"\n")
    bench.notes.append(f"{pairs:,} pairs.")

    apart = sum(cpu for step, cpu in steps.items() if step in NOT_IN_MOSES)
    context = sum(cpu for step, cpu in steps.items() if step in CONTEXT)
    rows = {
        "smt": whole,
        SHARED: {"cpu": whole["cpu"] - apart},
        "smt's context models": {"cpu": context},
        "smt's other parts": {"cpu": apart - context},
    }
    for step, cpu in steps.items():
        rows[f"smt: {step}{' *' * (step in NOT_IN_MOSES)}"] = {"cpu": cpu}
    if bench.has("Moses", moses.PROGRAMS):
        stages = moses.train(bench)[1]
        rows["Moses"] = in_all(stages.values())
        rows |= {f"Moses: {stage}": cost for stage, cost in stages.items()}
    findings = faster(rows, SHARED, "Moses", 6) + faster(rows, "smt", "Moses", 4.5)
    findings.append(Finding("Peak MB of smt", whole["peak"], at_most=2500))
    return Result(rows, [*findings, Finding("MB on disk", whole["MB on disk"], at_most=1000)])


def warm_up(bench: Bench, folder: Path) -> None:
    """Empty the folder, since `smt train` would resume a stopped run, and compile the kernels."""
    shutil.rmtree(folder)
    folder.mkdir()
    bench.write_training(folder, "few", min(bench.slice, 3000))
    run(f"{SMT} train --fr few.fr --en few.en -o few -j 1; rm -r few", folder)


def by_step() -> Figures:
    """Run `smt train`, and give each step the CPU time since the one before was reported."""
    with redirect_stderr(clock := StepClock()):
        try:
            cli.main(COMMAND.split())
        except SystemExit as stop:
            if stop.code:
                raise SmtError("smt train failed") from None
    return clock.steps


class StepClock(io.StringIO):
    """Stands in for stderr, where a step ends with a line such as "Segmenter: 1.5 s"."""

    def __init__(self) -> None:
        super().__init__()
        self.steps: Figures = {}

    def write(self, text: str) -> int:
        if ended := re.fullmatch(r"(.+): [\d.]+ s\n?", text):
            since = time.process_time() - sum(self.steps.values())
            self.steps[ended[1]] = self.steps.get(ended[1], 0) + since
        print(text, end="", file=sys.__stderr__, flush=True)
        return len(text)
