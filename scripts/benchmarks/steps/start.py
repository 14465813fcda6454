"""One sentence with the bundled model, as a whole command.

The first run has empty caches. The warm run is the median of the next five. The targets are
for `--released` 1.1.0.
"""

import shlex
import shutil
from pathlib import Path

from smt import SmtError
from smt.text.lines import write_lines

from ..bench import Bench
from ..measure import SMT, Figures, run
from ..report import Finding, Result

SENTENCE = "Le gouvernement a déposé un projet de loi sur les taux d'intérêt."


def measure(bench: Bench) -> Result:
    folder = bench.folder("start")
    write_lines(folder / "input", [SENTENCE])
    rows = _first_and_warm(folder, "")
    findings = [Finding("Peak MB, warm", rows["warm"]["peak"], at_most=300)]
    if bench.released:
        released = _first_and_warm(folder, f"PYTHONPATH={shlex.quote(str(bench.released))}")
        for name, cost in released.items():
            rows[f"other release, {name}"], ratio = cost, rows[name]["wall"] / cost["wall"]
            title = f"Wall time over the other release's, {name}"
            findings.append(Finding(title, ratio, at_most=0.5))
    return Result(rows, findings)


def _first_and_warm(folder: Path, variables: str) -> dict[str, Figures]:
    shutil.rmtree(folder / "cache", ignore_errors=True)
    caches = 'NUMBA_CACHE_DIR="$PWD/cache" SMT_CACHE="$PWD/cache/parts"'
    # An installed package has its bytecode, so let a checkout write its own.
    command = f"PYTHONDONTWRITEBYTECODE= {variables} {caches} {SMT} translate < input"
    first = run(command, folder)
    if not any((folder / "cache").rglob("*.nbc")):
        raise SmtError("the first run cached no kernels in NUMBA_CACHE_DIR, so it was not cold")
    warm = sorted((run(command, folder) for _ in range(5)), key=lambda cost: cost["wall"])[2]
    return {"first run": first, "warm": warm}
