"""Time `smt align` beside eflomal and fast_align, as whole commands on one thread.

    python scripts/benchmarks/align.py --data DIR [--pairs 100000] [--no-peers]

The text is the last Hansards pairs and the 447 gold pairs. Peers not installed are left out.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from experiments._alignment import with_gold_pairs
from smt.align import Links, read_gold
from smt.text.corpus import Corpus
from smt.text.lines import read_lines, write_lines


def prepare(data, pairs, folder):
    for language in ("fr", "en"):
        lines = list(read_lines(next((data / "hansards").glob(f"train.{language}*"))))
        gold = read_lines(data / "naacl2003" / f"test.{language[0]}")
        text = with_gold_pairs(Corpus.from_lines(lines[-pairs:], language), gold, language == "fr")
        sentences = [" ".join(sentence).replace("\u00a0", "_") for sentence in text.sentences()]
        write_lines(folder / language, sentences)
        write_lines(folder / f"few.{language}", sentences[-10:])
    both = zip(read_lines(folder / "fr"), read_lines(folder / "en"), strict=True)
    write_lines(folder / "both", (f"{f or '-'} ||| {e or '-'}" for f, e in both))


def timed(command, folder, output):
    """CPU seconds, wall seconds and peak megabytes of a command and its children."""
    environment = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    start = time.perf_counter()
    with (folder / output).open("wb") as stream:
        process = subprocess.Popen(command, cwd=folder, env=environment, stdout=stream)
        _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"{command[0]} failed with status {process.returncode}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    return usage.ru_utime + usage.ru_stime, time.perf_counter() - start, megabytes


def aer(gold, *files):
    """Of the links that all these files have."""
    ends = [list(read_lines(file))[-len(gold) :] for file in files]
    shared = (
        set.intersection(*(set(line.split()) for line in row)) for row in zip(*ends, strict=True)
    )
    links = Links.from_pairs([tuple(map(int, link.split("-"))) for link in row] for row in shared)
    return gold.score(links).aer


def commands(peers):
    """Each aligner's commands, each with the file that takes its output, and its files of links."""
    smt = [sys.executable, "-m", "smt", "align", "--tokenized", "-j", "1"]
    yield "warm-up", [([*smt, "--fr", "few.fr", "--en", "few.en"], "log")], []
    yield "smt", [([*smt, "--fr", "fr", "--en", "en"], "links")], ["links"]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    both = ["forward", "reverse"]
    if peers and (eflomal := shutil.which("eflomal-align", path=path)):
        options = ["-s", "fr", "-t", "en", "-f", "forward", "-r", "reverse"]
        yield "eflomal", [([eflomal, *options], "log")], both
    if peers and (fast_align := shutil.which("fast_align", path=path)):
        one_way = [fast_align, "-i", "both", "-d", "-o", "-v"]
        yield "fast_align", [(one_way, "forward"), ([*one_way, "-r"], "reverse")], both


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--no-peers", action="store_true")
    arguments = parser.parse_args()
    gold = read_gold(arguments.data / "naacl2003" / "test.wa.nonullalign")
    with tempfile.TemporaryDirectory() as name:
        folder, seconds = Path(name), {}
        # In a process of its own, since a child starts out with its parent's peak memory.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(prepare, arguments.data, arguments.pairs, folder).result()
        print(f"{'Aligner':12}{'CPU s':>9}{'Wall s':>9}{'Peak MB':>9}{'AER':>7}{'CPU / ours':>12}")
        for aligner, steps, files in commands(not arguments.no_peers):
            cpu, wall, peak = zip(*(timed(step, folder, out) for step, out in steps), strict=True)
            if files:
                seconds[aligner] = sum(cpu)
                error = aer(gold, *(folder / file for file in files))
                print(
                    f"{aligner:12}{sum(cpu):9.1f}{sum(wall):9.1f}{max(peak):9.0f}{error:7.2f}"
                    f"{sum(cpu) / seconds['smt']:12.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
