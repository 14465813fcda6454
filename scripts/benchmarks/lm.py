"""A 5-gram model of the English Hansards, from tokens to a queryable file, beside KenLM.

    python scripts/benchmarks/lm.py --data DIR [--kenlm FOLDER] [--lines N] [--arpa]

KenLM's lmplz, build_binary and query are looked for in FOLDER, or else on the PATH. Both sides
read the same tokens. Each step is a process of its own, so start-up counts. Needs Unix.
"""

import argparse
import contextlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from smt.lm import LanguageModel
from smt.text.corpus import Corpus
from smt.text.lines import read_lines, write_lines

PRELUDE = """
from smt.lm import LanguageModel
from smt.text.corpus import Corpus
from smt.text.lines import read_lines
"""
TOKENIZE = """
from itertools import islice
from smt.text.lines import write_lines
corpus = Corpus.from_lines(islice(read_lines({source!r}), {lines}), "en").lower()
write_lines({target!r}, map(" ".join, corpus.sentences()))
"""
TRAIN = "LanguageModel.train(Corpus.from_lines(read_lines('train'), None), 5).save('lm')"
WRITE = "LanguageModel.load('lm').write_arpa('smt.arpa')"
READ = "LanguageModel.read_arpa('kenlm.arpa').save('imported')"


class Cost(NamedTuple):
    cpu: float
    wall: float
    megabytes: float


def measure(*command: str) -> Cost:
    start = time.perf_counter()
    with Path("log").open("w") as log:
        process = subprocess.Popen(command, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed:\n{Path('log').read_text()}")
    peak = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak)


def python(code: str) -> Cost:
    return measure(sys.executable, "-c", PRELUDE + code)


def show(step: str, cost: Cost) -> float:
    print(f"{step:<28}{cost.cpu:7.1f} CPU s{cost.wall:7.1f} wall s{cost.megabytes:7.0f} MB peak")
    return cost.cpu


def our_perplexity(folder: str) -> float:
    test = Corpus.from_lines(read_lines("test"), None)
    return LanguageModel.load(folder).perplexity(test).perplexity


def kenlm_perplexity(query: str, model: str) -> float:
    with Path("test").open() as text:
        done = subprocess.run([query, model], stdin=text, capture_output=True, check=True)
    return float(re.findall(rb"including OOVs:\s*(\S+)", done.stdout)[0])


def compare(data: Path, kenlm: list[str | None], lines: int | None, arpa: bool) -> None:
    for source, target, count in ("train.en.xz", "train", lines), ("test.en", "test", None):
        python(TOKENIZE.format(source=str(data / "hansards" / source), target=target, lines=count))
    write_lines("few", islice(read_lines("train"), 1000))
    python(TRAIN.replace("'train'", "'few'"))  # compile the kernels
    ours, our_size = show("smt: train and save", python(TRAIN)), Path("lm/lm.npz").stat().st_size
    if arpa:
        show("smt: write ARPA", python(WRITE))
    lmplz, build_binary, query = kenlm
    if lmplz and build_binary and query:
        options = ["-o", "5", "-S", "2G", "-T", ".", "--text", "train", "--arpa", "kenlm.arpa"]
        theirs = show("KenLM: lmplz", measure(lmplz, *options))
        theirs += show("KenLM: build_binary", measure(build_binary, "kenlm.arpa", "kenlm.bin"))
        if arpa:
            show("smt: read KenLM's ARPA", python(READ))
            print(f"perplexity of KenLM's file in smt {our_perplexity('imported'):.4f}")
            print(f"perplexity of smt's file in KenLM {kenlm_perplexity(query, 'smt.arpa'):.4f}")
        size, perplexity = Path("kenlm.bin").stat().st_size, kenlm_perplexity(query, "kenlm.bin")
        print(f"KenLM: {size / 1e6:.0f} MB, perplexity {perplexity:.4f}")
        print(f"smt is {theirs / ours:.2f} times as fast, in {our_size / size:.2f} of the bytes")
    else:
        print("KenLM was not found; give --kenlm")
    ngrams = sum(LanguageModel.load("lm").ngram_counts)
    print(
        f"smt: {our_size / 1e6:.0f} MB, perplexity {our_perplexity('lm'):.4f}, {ngrams:,} n-grams"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--kenlm", type=os.path.abspath, help="the folder of KenLM's programs")
    parser.add_argument("--lines", type=int, help="train on only this many lines")
    parser.add_argument("--arpa", action="store_true", help="also exchange ARPA files")
    options = parser.parse_args()
    kenlm = [shutil.which(name, path=options.kenlm) for name in ("lmplz", "build_binary", "query")]
    data = options.data.resolve()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        compare(data, kenlm, options.lines, options.arpa)


if __name__ == "__main__":
    main()
