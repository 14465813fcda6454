"""Translating with Moses2, from the tables of Moses's training.

The tables are filtered to the development and test sets, and the weights come from four rounds of
k-best MIRA. None of that is timed, and neither is Moses's tokenizing or detokenizing.
"""

import gzip
import io
import json
from collections.abc import Iterable, Iterator
from functools import partial
from heapq import nlargest
from itertools import groupby
from pathlib import Path

from smt import SmtError
from smt.text.lines import read_lines, write_lines

from . import moses
from .bench import Bench, alone_in, digest
from .measure import Figures, in_all, run

PROGRAMS = (*moses.PROGRAMS, "detokenizer.perl", "CreateProbingPT", "extractor", "kbmira", "moses2")
POP_LIMITS = (30, 100, 400, 1000)
MOST_TRANSLATIONS = 100  # of one phrase, as in Moses's binarize4moses2.perl
BAR = b" ||| "
SETTINGS = """\
[input-factors]
0
[mapping]
0 T 0
[distortion-limit]
6
[search-algorithm]
1
[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
ProbingPT name=TranslationModel0 num-features=4 path=phrases input-factor=0 output-factor=0
LexicalReordering name=LexicalReordering0 num-features=6 property-index=0 \
type=wbe-msd-bidirectional-fe-allff input-factor=0 output-factor=0
Distortion
KENLM name=LM0 factor=0 path=../lm.bin order=5
[weight]
UnknownWordPenalty0= 1"""
# Moses's defaults, in the order of its n-best lists.
UNTUNED = {
    "WordPenalty0": [-1.0],
    "PhrasePenalty0": [0.2],
    "TranslationModel0": [0.2] * 4,
    "LexicalReordering0": [0.3] * 6,
    "Distortion0": [0.3],
    "LM0": [0.5],
}
DECODE = "moses2 -f moses.ini -threads 1 -cube-pruning-pop-limit"
BINARIZE = (
    "rm -rf phrases; CreateProbingPT --num-scores 4 --num-lex-scores 6 --log-prob"
    " --input-pt table --output-dir phrases; rm table"
)
ROUNDS = 4
TUNE = (
    f"{DECODE} 200 -n-best-list nbest 100 distinct < dev.fr > dev.out;"
    " extractor --nbest nbest --reference dev.en --scfile scores{round} --ffile features{round};"
    " kbmira --dense-init start {lists} --random-seed 1 -o tuned"
)


def translate(bench: Bench) -> Iterator[tuple[int, Figures, list[str]]]:
    """Yield each pop limit, its cost after loading, and its translation of the test set."""
    trained, costs = moses.train(bench)
    folder, texts = trained / "moses2", ("dev.fr", "dev.en", "test.fr")
    folder.mkdir(exist_ok=True)
    with alone_in(folder):
        for name in texts:
            write_lines(folder / "raw", bench.held_out(name))
            run(moses.tokenize(name[-2:], "raw", name), folder)
        key = digest(json.dumps(costs), *(folder / name for name in texts), BINARIZE)
        bench.kept("moses", folder / "binarizing.json", key, partial(_binarize, folder))
        key = digest(key, SETTINGS, json.dumps([UNTUNED, ROUNDS]), TUNE)
        bench.kept("moses", folder / "tuning.json", key, partial(_tune, folder))
        for limit in POP_LIMITS:
            file, work = folder / f"pop limit {limit}.json", partial(_decode, folder, limit)
            cost = bench.kept("moses2", file, digest(key, DECODE), work)
            yield limit, cost, list(read_lines(folder / f"{limit}.en"))


def joined(
    phrases: Iterable[bytes], orders: Iterable[bytes], wanted: set[bytes]
) -> Iterator[bytes]:
    """The wanted phrases' likeliest lines, each with its line of the reordering table."""
    pairs = zip(phrases, orders, strict=True)
    for french, group in groupby(pairs, lambda pair: pair[0][: pair[0].index(BAR)]):
        if french in wanted:
            rows = [(phrase.split(BAR), order.split(BAR)) for phrase, order in group]
            best = nlargest(MOST_TRANSLATIONS, rows, lambda row: float(row[0][2].split()[2]))
            for phrase, order in best:
                if phrase[:2] != order[:2]:
                    raise SmtError(f"Moses's two tables are out of step at {french!r}")
                yield BAR.join(phrase).rstrip() + b" {{LexRO %s}}\n" % order[2].strip()


def _binarize(folder: Path) -> Figures:
    text = (folder / "dev.fr").read_bytes() + (folder / "test.fr").read_bytes()
    wanted = {
        b" ".join(words[start : start + length])
        for words in map(bytes.split, text.splitlines())
        for start in range(len(words))
        for length in range(1, 6)
    }
    model = folder.parent / "model"
    with (
        gzip.open(model / "phrase-table.gz") as phrases,
        gzip.open(model / "reordering-table.wbe-msd-bidirectional-fe.gz") as orders,
        (folder / "table").open("wb") as table,
    ):
        table.writelines(joined(io.BufferedReader(phrases), io.BufferedReader(orders), wanted))
    return run(BINARIZE, folder)


def _tune(folder: Path) -> Figures:
    """Each round learns from its own n-best lists and all the earlier ones."""
    weights, costs = UNTUNED, []
    for number in range(ROUNDS):
        _configure(folder, weights)
        write_lines(folder / "start", (f"{name}= {w}" for name in weights for w in weights[name]))
        lists = " ".join(f"--scfile scores{k} --ffile features{k}" for k in range(number + 1))
        costs.append(run(TUNE.format(round=number, lists=lists), folder))
        values = (float(line.split()[1]) for line in read_lines(folder / "tuned"))
        weights = {name: [next(values) for _ in UNTUNED[name]] for name in UNTUNED}
    _configure(folder, weights)
    return in_all(costs)


def _configure(folder: Path, weights: dict[str, list[float]]) -> None:
    lines = (f"{name}= {' '.join(map(str, values))}" for name, values in weights.items())
    write_lines(folder / "moses.ini", [SETTINGS, *lines])


def _decode(folder: Path, limit: int) -> Figures:
    run(f"{DECODE} {limit}", folder)  # brings the files into memory
    loading = run(f"{DECODE} {limit}", folder)
    cost = run(f"{DECODE} {limit} < test.fr > test.out", folder)
    run(f"detokenizer.perl -q -l en < test.out > {limit}.en", folder)
    return cost | {time: cost[time] - loading[time] for time in ("cpu", "wall")}
