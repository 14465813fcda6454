"""The cost of a command or a function, each in a process of its own, on one thread."""

import json
import os
import shlex
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from smt import SmtError

Figures = dict[str, float]  # `cpu` and `wall` are in seconds, and `peak` is in megabytes
SMT = shlex.join([sys.executable, "-m", "smt"])
_HERE = Path(__file__).resolve().parent
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def run(command: str, folder: Path) -> Figures:
    """Run a shell command in the folder, with what it prints going to `log` there."""
    usage, log = folder / "usage", folder / "log"
    imports = os.pathsep.join(map(str, _HERE.parents[:2]))
    with log.open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-I", "-S", _HERE / "usage.py", usage, command],
            cwd=folder,
            env=os.environ | _ONE_THREAD | {"PYTHONPATH": imports},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=out,
        )
    if done.returncode:
        ending = log.read_text(errors="replace")[-2000:]
        raise SmtError(f"`{command}` failed in {folder}:\n{ending}")
    return dict(zip(("cpu", "wall", "peak"), map(float, usage.read_text().split()), strict=True))


def call(function: Callable[..., Figures], folder: Path, *arguments: str | float | None) -> Figures:
    """Call a function in the folder. Times that it returns replace those of the whole process."""
    program = (
        f"import json, smt; from {function.__module__} import {function.__name__} as function\n"
        f"with smt.workers(1): figures = function(*{arguments!r})\n"
        "with open('figures', 'w') as file: json.dump(figures, file)"
    )
    cost = run(shlex.join([sys.executable, "-P", "-c", program]), folder)
    returned: Figures = json.loads((folder / "figures").read_text())
    return cost | returned


@contextmanager
def timed() -> Iterator[Figures]:
    """Yield figures that afterwards hold the time of the enclosed work."""
    figures: Figures = {}
    cpu, wall = _cpu_time(), time.perf_counter()
    yield figures
    figures.update(cpu=_cpu_time() - cpu, wall=time.perf_counter() - wall)


def _cpu_time() -> float:
    """With that of the forked workers that have ended."""
    used = os.times()
    return time.process_time() + used.children_user + used.children_system


def in_all(costs: Iterable[Figures]) -> Figures:
    """The cost of several commands, run one after another."""
    cpu, wall, peak = zip(
        *((cost["cpu"], cost["wall"], cost["peak"]) for cost in costs), strict=True
    )
    return {"cpu": sum(cpu), "wall": sum(wall), "peak": max(peak)}
