"""The capitalizer: one fit to Reuters, adapting with σ² tuned, and recasing, on one thread.

The CRF (c2 = 0.3, 100 iterations) has the paper's word and affix features, on the same tokens and
tags. smt is timed from lines of text, and the CRF from its features.
"""

from functools import partial
from inspect import getsource
from itertools import islice

import numpy as np

from smt.casing import TAGS, Capitalizer
from smt.casing.text import CaseText
from smt.text.lines import read_lines, write_lines

from ..bench import Bench, digest
from ..measure import Figures, call, timed
from ..report import Result, faster

LINES = 30_000
ERROR = "Tag error %"


def measure(bench: Bench) -> Result:
    folder, test = bench.folder("casing"), bench.file("casing/reuters.test.txt")
    reuters = read_lines(bench.file("casing/reuters.train.txt"))
    write_lines(folder / "train", lines := list(islice(reuters, min(bench.slice, LINES))))
    bench.notes.append(f"{len(lines):,} lines of Reuters.")
    rows = {"smt": call(fit, folder, str(test))}
    if bench.has("CRFsuite", module="pycrfsuite"):
        key = digest(folder / "train", test, getsource(fit_crf), getsource(_features))
        work = partial(call, fit_crf, folder, str(test))
        rows["CRFsuite"] = bench.kept("crfsuite", folder / "crfsuite.json", key, work)
    for target in "earnings", "sotu":
        files = (bench.file(f"casing/{target}.{split}.txt") for split in ("train", "dev", "test"))
        rows[f"smt: adapting to {target}"] = call(adapt, folder, *map(str, files))
    rows["smt: recasing"] = call(recase, folder)
    return Result(rows, faster(rows, "smt", "CRFsuite"))


def fit(test: str) -> Figures:
    lines = list(read_lines("train"))
    Capitalizer.train(lines[:20])  # compiles the kernels
    with timed() as cost:
        model = Capitalizer.train(lines, sigma2=0.3)
    model.save("model")
    return cost | {ERROR: model.evaluate(list(read_lines(test))).tag_error.percent}


def adapt(*files: str) -> Figures:
    train, dev, test = (list(read_lines(file)) for file in files)
    background = Capitalizer.load("model")
    background.adapted(train[:20], dev[:20])
    with timed() as cost:
        model = background.adapted(train, dev)
    return cost | {ERROR: model.evaluate(test).tag_error.percent}


def recase() -> Figures:
    model, lines = Capitalizer.load("model"), [line.lower() for line in read_lines("train")]
    list(model.apply(lines[:20]))
    with timed() as cost:
        words = sum(len(line.split()) for line in model.apply(lines))
    return cost | {"Words a CPU s": words / cost["cpu"]}


def fit_crf(test_file: str) -> Figures:
    import pycrfsuite

    train, test = (CaseText.from_lines(list(read_lines(file))) for file in ("train", test_file))
    trainer = pycrfsuite.Trainer(params={"c2": 0.3, "max_iterations": 100}, verbose=False)
    tags = np.split(np.array(TAGS)[train.tags], train.words.offsets[1:-1])
    for words, row in zip(train.words.sentences(), tags, strict=True):
        trainer.append(_features(words), row.tolist())
    with timed() as cost:
        trainer.train("crf")
    tagger = pycrfsuite.Tagger()
    tagger.open("crf")
    found = [TAGS.index(tag) for s in test.words.sentences() for tag in tagger.tag(_features(s))]
    return cost | {ERROR: 100 * float(np.mean(found != test.tags))}


def _features(words: list[str]) -> list[list[str]]:
    padded = ["<s>", *words, "</s>"]
    return [
        [f"w={word}", f"l={padded[i]}", f"r={padded[i + 2]}"]
        + [f"p{k}={word[:k]}" for k in (1, 2, 3)]
        + [f"s{k}={word[-k:]}" for k in (1, 2, 3)]
        for i, word in enumerate(words)
    ]
