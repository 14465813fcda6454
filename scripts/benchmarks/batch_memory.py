"""Peak memory of `smt translate` by the input's length: python scripts/benchmarks/batch_memory.py

Each size runs in a process of its own. Every line has a number of its own, so that anything kept
for each word or sentence would show. Other options, such as --model, go to `smt translate`.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SENTENCES = ("{} livres", "Paris {}", "Bureau {}")


def measure(lines, folder, options):
    """CPU seconds, wall seconds and peak megabytes."""
    french, english = folder / "in.fr", folder / "out.en"
    with french.open("w") as out:
        out.writelines(f"{SENTENCES[n % len(SENTENCES)].format(n)}\n" for n in range(lines))
    start = time.perf_counter()
    command = [sys.executable, "-m", "smt", "translate", french, "-o", english, *options]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - start
    if status:
        sys.exit(f"the translation failed with status {os.waitstatus_to_exitcode(status)}")
    with english.open("rb") as translated:
        if sum(1 for _ in translated) != lines:
            sys.exit("lines were lost")
    unit = 1 if sys.platform == "darwin" else 1024
    return usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * unit / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--lines", type=int, nargs="+", default=[10_000, 100_000])
    arguments, options = parser.parse_known_args()
    options = ["--beam", "1", *options]
    with tempfile.TemporaryDirectory() as folder:
        measure(3, Path(folder), options)  # compiling has a peak of its own
        first = None
        for lines in arguments.lines:
            cpu, wall, peak = measure(lines, Path(folder), options)
            first = first or peak
            figures = f"{cpu:7.1f} CPU s {wall:7.1f} wall s {peak:7.1f} MB {peak / first:5.2f}×"
            print(f"{lines:9,} lines {figures}", flush=True)


if __name__ == "__main__":
    main()
