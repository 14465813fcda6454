"""A 5-gram model of the English side, from tokens to a file to query, as whole processes.

Both sides read the same tokens. Perplexity is on the test set, with unknown words.
"""

import re
from functools import partial
from pathlib import Path

from smt.lm import LanguageModel
from smt.text import Corpus
from smt.text.lines import read_lines, write_lines

from .. import moses
from ..bench import Bench, digest
from ..measure import Figures, call, run
from ..report import Finding, Result, faster


def measure(bench: Bench) -> Result:
    folder = bench.folder("lm")
    training = bench.training("en", bench.pairs)
    texts = {"train": training, "few": training[:1000], "test": bench.held_out("test.en")}
    for name, lines in texts.items():
        write_lines(
            folder / name, map(" ".join, Corpus.from_lines(lines, "en").lower().sentences())
        )
    call(train, folder, "few")  # compiles the kernels
    ours = call(train, folder, "train")
    model = LanguageModel.load(folder / "model")
    ours["MB on disk"] = sum(file.stat().st_size for file in (folder / "model").iterdir()) / 1e6
    ours["Perplexity"] = model.perplexity(_tokens(folder / "test")).perplexity
    bench.notes.append(f"{len(training):,} lines, {sum(model.ngram_counts):,} n-grams.")
    if not bench.has("KenLM", ["lmplz", "build_binary", "query"]):
        return Result({"smt": ours}, [])
    key = digest(folder / "train", folder / "test", moses.kenlm("train"))
    theirs = bench.kept("kenlm", folder / "kenlm.json", key, partial(_kenlm, folder))
    rows, size = {"smt": ours, "KenLM": theirs}, ours["MB on disk"] / theirs["MB on disk"]
    bytes_ = Finding("Bytes, smt over KenLM", size, at_most=0.5)
    return Result(rows, [*faster(rows, "smt", "KenLM", 1), bytes_])


def train(text: str) -> Figures:
    LanguageModel.train(_tokens(Path(text)), 5).save("model")
    return {}


def _tokens(file: Path) -> Corpus:
    return Corpus.from_lines(read_lines(file), None)


def _kenlm(folder: Path) -> Figures:
    cost = run(moses.kenlm("train"), folder)
    cost["MB on disk"] = (folder / "lm.bin").stat().st_size / 1e6
    run("query -v summary lm.bin < test > summary; rm lm.bin", folder)
    perplexity = re.findall(r"including OOVs:\s*(\S+)", (folder / "summary").read_text())[0]
    return cost | {"Perplexity": float(perplexity)}
