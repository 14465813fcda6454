"""Rating a slice of the training pairs with the bundled model, as a whole command."""

from smt.text.lines import read_lines

from ..bench import Bench
from ..measure import SMT, run
from ..report import Finding, Result


def measure(bench: Bench) -> Result:
    folder = bench.folder("rate")
    bench.write_training(folder, "few", 10)
    bench.write_training(folder, "slice", bench.slice)
    run(f"{SMT} rate --fr few.fr --en few.en", folder)  # compiles the kernels
    cost = run(f"{SMT} rate --fr slice.fr --en slice.en -o ratings", folder)
    speed = sum(1 for _ in read_lines(folder / "ratings")) / cost["cpu"]
    return Result({"smt": cost}, [Finding("Pairs a CPU s", speed, at_least=5_000)])
