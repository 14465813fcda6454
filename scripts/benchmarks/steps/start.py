"""One sentence with the bundled model, as a whole command.

The first run has an empty cache of compiled kernels. The warm run is the median of the next five.
"""

import shutil

from smt import SmtError
from smt.text.lines import write_lines

from ..bench import Bench
from ..measure import SMT, run
from ..report import Finding, Result

SENTENCE = "Le gouvernement a déposé un projet de loi sur les taux d'intérêt."


def measure(bench: Bench) -> Result:
    folder = bench.folder("start")
    write_lines(folder / "input", [SENTENCE])
    shutil.rmtree(folder / "cache", ignore_errors=True)
    command = f'NUMBA_CACHE_DIR="$PWD/cache" {SMT} translate < input'
    cold = run(command, folder)
    if not any(path.is_file() for path in (folder / "cache").rglob("*")):
        raise SmtError("the first run cached no kernels in NUMBA_CACHE_DIR, so it was not cold")
    warm = sorted((run(command, folder) for _ in range(5)), key=lambda cost: cost["wall"])[2]
    findings = [
        Finding("Wall s, first run", cold["wall"], at_most=45),
        Finding("Wall s, warm", warm["wall"], at_most=1.5),
        Finding("Peak MB, warm", warm["peak"], at_most=400),
    ]
    return Result({"first run": cold, "warm": warm}, findings)
