"""The capitalizer's speed: one fit on Reuters, adapting, and recasing, beside CRFsuite.

    python scripts/benchmarks/casing.py --data DIR [--lines N] [--no-peer] [--hansards]

The CRF (python-crfsuite, c2 = 0.3, 100 iterations) has the paper's word and affix features, on the
same tokens and tags. Each step is a process of its own, timed from the lines in memory to the
result, with the kernels compiled. Needs Unix.
"""

import argparse
import importlib.util
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from itertools import islice
from multiprocessing import get_context
from pathlib import Path

import numpy as np

from smt import parallel
from smt.casing import TAGS, Capitalizer
from smt.casing.text import Text
from smt.text.corpus import Corpus
from smt.text.lines import read_lines


@contextmanager
def timed(step):
    """Yield a list that holds the step's CPU seconds afterwards."""
    seconds, cpu, wall = [], time.process_time(), time.perf_counter()
    with parallel.workers(1):
        yield seconds
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    print(f"{step:<30}{cpu:7.1f} CPU s{wall:7.1f} wall s{megabytes:7.0f} MB peak", flush=True)
    seconds.append(cpu)


def lines(data, name, limit=None):
    plain = data / name
    return list(islice(read_lines(plain if plain.exists() else f"{plain}.xz"), limit))


def warm_up():
    sample = ["We met Mr. Smith in Ottawa.", "He works for NATO."]
    Capitalizer.train(sample).apply(sample)


def fit(data, limit, folder):
    warm_up()
    train = lines(data, "casing/reuters.train.txt", limit)
    with timed("smt: one fit on Reuters") as seconds:
        model = Capitalizer.train(train, sigma2=0.3)
    model.save(folder / "model")
    error = model.evaluate(lines(data, "casing/reuters.test.txt")).tag_error.percent
    return seconds[0], error


def adapt(data, folder):
    warm_up()
    background = Capitalizer.load(folder / "model")
    for target in "earnings", "sotu":
        train, dev = (lines(data, f"casing/{target}.{split}.txt") for split in ("train", "dev"))
        with timed(f"smt: adapt to {target}, tuned"):
            background.adapted(train, dev)


def apply(data, folder):
    warm_up()
    model = Capitalizer.load(folder / "model")
    text = [line.lower() for line in lines(data, "casing/reuters.train.txt", 20_000)]
    model.apply(text[:1])
    for step, batches in ("at once", [text]), ("line by line", [[line] for line in text[:1000]]):
        with timed(f"smt: recase {step}") as seconds:
            words = sum(line.count(" ") + 1 for batch in batches for line in model.apply(batch))
        print(f"  {words / seconds[0]:,.0f} words a second", flush=True)


def fit_hansards(data):
    corpus = Corpus.from_lines(lines(data, "hansards/train.en"), "en")
    with timed("smt: Hansards, tuned"):
        Capitalizer.train(corpus)


def crf_features(words):
    padded = ["<s>", *words, "</s>"]
    return [
        [f"w={word}", f"l={padded[i]}", f"r={padded[i + 2]}"]
        + [f"p{k}={word[:k]}" for k in (1, 2, 3)]
        + [f"s{k}={word[-k:]}" for k in (1, 2, 3)]
        for i, word in enumerate(words)
    ]


def fit_crf(data, limit, folder):
    import pycrfsuite

    train = Text.from_lines(lines(data, "casing/reuters.train.txt", limit))
    trainer = pycrfsuite.Trainer(params={"c2": 0.3, "max_iterations": 100}, verbose=False)
    tags = np.split(np.array(TAGS)[train.tags], train.words.offsets[1:-1])
    for words, row in zip(train.words.sentences(), tags, strict=True):
        trainer.append(crf_features(words), row.tolist())
    with timed("CRFsuite: training alone") as seconds:
        trainer.train(str(folder / "crf"))
    tagger, test = pycrfsuite.Tagger(), Text.from_lines(lines(data, "casing/reuters.test.txt"))
    tagger.open(str(folder / "crf"))
    found = [TAGS.index(t) for s in test.words.sentences() for t in tagger.tag(crf_features(s))]
    return seconds[0], 100 * np.mean(found != test.tags)


def apart(function, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of corpora")
    parser.add_argument("--lines", type=int, help="train on only this many lines of Reuters")
    parser.add_argument("--no-peer", action="store_true", help="leave out CRFsuite")
    parser.add_argument("--hansards", action="store_true", help="also train on the Hansards")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        data, folder = options.data, Path(name)
        ours, error = apart(fit, data, options.lines, folder)
        print(f"  tag error {error:.2f}%", flush=True)
        apart(adapt, data, folder)
        apart(apply, data, folder)
        if options.hansards:
            apart(fit_hansards, data)
        if options.no_peer or not importlib.util.find_spec("pycrfsuite"):
            print("CRFsuite was not run; it needs the python-crfsuite package")
        else:
            theirs, error = apart(fit_crf, data, options.lines, folder)
            print(f"  tag error {error:.2f}%\nsmt takes {ours / theirs:.2f} of its CPU time")


if __name__ == "__main__":
    main()
