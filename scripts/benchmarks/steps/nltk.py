"""NLTK's translation and MaxEnt classes beside smt's, on the same short Hansard pairs.

Only the call is timed, smt's after a first one that loads its kernels. A quick call is repeated.
The aligners train and then link, NLTK in one direction and smt in both. NLTK's decoder has the
model's phrases but no language model.
"""

import math
import pickle
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import process_time
from types import SimpleNamespace
from typing import Any

from smt import Translator, tokenize
from smt.align import Aligner, Gold, corpus_from_links
from smt.evaluate import score
from smt.maxent import Classifier
from smt.nltk import to_aligned_sents, to_phrase_table
from smt.phrases.extract import extract_phrases
from smt.text import Corpus

from ..bench import LANGUAGES, Bench
from ..measure import Figures, call
from ..report import Result

Contests = Iterator[tuple[str, Callable[[], object], Callable[[], object]]]  # NLTK's, then ours
Pairs = list[tuple[list[str], list[str]]]

READ = 50_000  # pairs, among which the short ones are found
PAIRS, LONGEST = 3000, 15
FEW_PAIRS, FEW_LONGEST = 200, 6  # for NLTK's Models 3 and 4, which peg every link in turn
SENTENCES, DECODED = 100, 5
PREPOSITIONS = ("in", "on", "at", "for", "with")
PASSES = 10
LEAST_TIME = 0.3  # CPU seconds


def measure(bench: Bench) -> Result:
    if not bench.has("NLTK", module="nltk"):
        return Result({}, [])
    folder = bench.folder("nltk")
    sides = ([tokenize(x.lower(), l) for x in bench.training(l, READ)] for l in LANGUAGES)
    pairs = list({tuple(f): (f, e) for f, e in zip(*sides, strict=True)}.values())
    test = zip(*(bench.held_out(f"test.{l}") for l in LANGUAGES), strict=True)
    short = [(f, e) for f, e in test if len(tokenize(f, "fr")) <= LONGEST][:SENTENCES]
    (folder / "text").write_bytes(pickle.dumps((pairs, short)))
    times = call(run_all, folder, bench.model)
    rows = {}
    for name in (key.removeprefix("smt ") for key in times if key.startswith("smt ")):
        theirs, ours = times[f"NLTK {name}"], times[f"smt {name}"]
        rows[name] = {"NLTK, CPU s": theirs, "smt, CPU s": ours, "Ratio": theirs / ours}
    bench.notes.append(
        f"Pairs have at most {LONGEST} tokens a side, or {FEW_LONGEST} for Models 3 and 4."
    )
    return Result(rows, [])


def run_all(model: str | None) -> Figures:
    pairs, test = pickle.loads(Path("text").read_bytes())
    times = {}
    for contests in _alignment(pairs), _translation(test, model), _maxent(pairs):
        for name, theirs, ours in contests:
            ours()
            times |= {f"NLTK {name}": _time(theirs), f"smt {name}": _time(ours)}
    return times


def _time(work: Callable[[], object]) -> float:
    """The mean of as many calls as fill LEAST_TIME, since the CPU clock is coarse."""
    start, calls = process_time(), 0
    while (spent := process_time() - start) < LEAST_TIME:
        work()
        calls += 1
    return spent / calls


def _short(pairs: Pairs, most: int, longest: int) -> tuple[Corpus, Corpus]:
    kept = [pair for pair in pairs if all(3 <= len(side) <= longest for side in pair)][:most]
    french, english = map(Corpus.from_tokens, zip(*kept, strict=True))
    return french, english


def _alignment(pairs: Pairs) -> Contests:
    from nltk import translate
    from nltk.translate.phrase_based import phrase_extraction

    def align(text: tuple[Corpus, Corpus], method: Any, iterations: int) -> object:
        return Aligner.train(*text, method, iterations=iterations).links(*text)

    text, few = _short(pairs, PAIRS, LONGEST), _short(pairs, FEW_PAIRS, FEW_LONGEST)
    classes = [dict.fromkeys(side.vocabulary.words, 0) for side in few[::-1]]
    for n, sides, iterations in (1, text, 5), (2, text, 5), (3, few, 1), (4, few, 1):
        peer = partial(getattr(translate, f"IBMModel{n}"), to_aligned_sents(*sides), iterations)
        yield (
            f"IBMModel{n}, {len(sides[0]):,} pairs, iterations={iterations}",
            partial(peer, *classes) if n == 4 else peer,
            partial(align, sides, f"model{n}", iterations),
        )

    both, size = Aligner.train(*text).align(*text), f"{len(text[0]):,} pairs"
    forward, reverse = (to_aligned_sents(*text, both.links(way)) for way in ("forward", "reverse"))
    directions = [
        (len(a.words), len(a.mots), str(a.alignment), str(b.alignment))
        for a, b in zip(forward, reverse, strict=True)
    ]
    yield (
        f"grow_diag_final_and, {size}",
        lambda: [translate.grow_diag_final_and(*each) for each in directions],
        lambda: both.links("grow-diag-final-and"),
    )
    links, gold = both.links("forward"), Gold.from_pairs(both.links("reverse"))
    yield (
        f"alignment_error_rate, {size}",
        lambda: [
            translate.alignment_error_rate(b.alignment, a.alignment)
            for a, b in zip(forward, reverse, strict=True)
            if b.alignment
        ],
        lambda: gold.score(links),
    )
    aligned = corpus_from_links(*text, links)
    yield (
        f"phrase_extraction, {size}",
        lambda: [
            phrase_extraction(" ".join(s.words), " ".join(s.mots), list(s.alignment), 7)
            for s in forward
        ],
        lambda: extract_phrases(aligned),
    )


def _translation(test: list[tuple[str, str]], model: str | None) -> Contests:
    from nltk.translate import StackDecoder
    from nltk.translate.bleu_score import corpus_bleu
    from nltk.translate.chrf_score import corpus_chrf

    french, references = map(list, zip(*test, strict=True))
    translator, size = Translator(model), f"{len(test)} sentences"
    tokens = [tokenize(line, "fr") for line in french]
    table = to_phrase_table(tokens, model)
    for word in {word for words in tokens for word in words if (word,) not in table}:
        table.add((word,), (word,), 0.0)  # NLTK gives up on a sentence with an unknown word
    flat = SimpleNamespace(probability=lambda _: 0.0, probability_change=lambda *_: 0.0)
    decoder = StackDecoder(table, flat)
    yield (
        f"StackDecoder, {DECODED} sentences",
        lambda: list(map(decoder.translate, tokens[:DECODED])),
        lambda: list(translator.translate_lines(french[:DECODED])),
    )
    english = list(translator.translate_lines(french))
    found, truths = ([tokenize(line, "en") for line in side] for side in (english, references))
    yield (
        f"corpus_bleu, {size}",
        lambda: corpus_bleu([[each] for each in truths], found),
        lambda: score(english, references, metrics=["bleu"]),
    )
    yield (
        f"corpus_chrf, {size}",
        lambda: corpus_chrf(references, english),
        lambda: score(english, references, metrics=["chrf"]),
    )


def _maxent(pairs: Pairs) -> Contests:
    """Which preposition stands between two words?"""
    from nltk.classify import MaxentClassifier

    events = [
        ({"previous": previous, "next": following}, word)
        for _, e in pairs[:PAIRS]
        for previous, word, following in zip(e, e[1:], e[2:], strict=False)
        if word in PREPOSITIONS
    ]
    contexts, labels = zip(*events, strict=True)
    ours = Classifier("iis", math.inf, seen_only=True, iterations=PASSES)
    yield (
        f"MaxentClassifier, {len(events):,} events, {PASSES} passes of IIS",
        lambda: MaxentClassifier.train(events, "iis", trace=0, max_iter=PASSES + 1),  # from 1
        lambda: ours.fit(contexts, labels),
    )
