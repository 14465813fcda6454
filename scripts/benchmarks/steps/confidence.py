"""What confidence adds to translating the test set on one thread, with the bundled model.

The two translators take turns on short blocks, so that other load on the machine falls on both.
"""

import time

from smt import Translator, workers

from ..bench import Bench
from ..report import Finding, Result


def measure(bench: Bench) -> Result:
    seconds = cpu_seconds(bench.held_out("test.fr"))
    slower = 100 * (seconds["with"] / seconds["without"] - 1)
    rows = {name: {"cpu": cpu} for name, cpu in seconds.items()}
    return Result(rows, [Finding("Percent slower", slower, at_most=5)])


def cpu_seconds(lines: list[str]) -> dict[str, float]:
    turns = [("with", Translator()), ("without", Translator(without=["confidence"]))]
    seconds = {"with": 0.0, "without": 0.0}
    with workers(1):
        for _, translator in turns:
            list(translator.search(lines[:100]))  # loads the kernels
        for at in range(0, len(lines), 240):
            for name, translator in turns:
                start = time.process_time()
                list(translator.search(lines[at : at + 240]))
                seconds[name] += time.process_time() - start
            turns.reverse()
    return seconds
