"""The time for a token as sentences grow: the same 3,000 test words, cut to each length."""

from ..bench import Bench
from ..measure import call
from ..report import Finding, Result
from .translate import translate, write_input

SHORT, LONG = 25, 1000


def measure(bench: Bench) -> Result:
    folder, words = bench.folder("length"), " ".join(bench.held_out("test.fr")).split()[:3000]
    rows, findings = {}, []
    for preset in "best", "paper":
        cpu = {}
        for length in SHORT, LONG:
            lines = [" ".join(words[at : at + length]) for at in range(0, len(words), length)]
            tokens = write_input(bench, folder, lines)
            cost = call(translate, folder, bench.model, preset, None)
            rows[f"{preset}, {length:,} words"] = cost | {"speed": tokens / cost["cpu"]}
            cpu[length] = cost["cpu"]
        findings.append(Finding(f"Time of {preset}, long over short", cpu[LONG] / cpu[SHORT]))
    return Result(rows, findings)
