"""Align a small text, with a large corpus's counts of links as a Dirichlet prior on t."""

from dataclasses import replace

import numpy as np

from smt.align.aligner import BATCH_CELLS, Aligner
from smt.align.em import Direction, Parameters, Pass, iterate
from smt.align.grid import batches
from smt.align.lengths import usable_pairs
from smt.align.lexicon import Stems
from smt.align.pairs import Pairs, add_pairs
from smt.base.arrays import Array, offsets_from
from smt.text.corpus import START, Corpus

_LINKS = 30.0  # the most that a word's prior counts for
_NULL_LINKS = 3000.0
_PASSES = [Pass("model1", True), *[Pass("hmm", True)] * 3]


def guided_aligner(
    french: Corpus, english: Corpus, f: Array, e: Array, count: Array, max_length: int
) -> Aligner:
    """An HMM aligner trained on the text. Words f and e were linked `count` times before.

    They are ids of the text's vocabularies, and START stands for NULL.
    """
    n_f, n_e = len(french.vocabulary), len(english.vocabulary)
    nulls = [
        np.bincount(words[lone], count[lone], size) * min(_NULL_LINKS / (count[lone].sum() + 1), 1)
        for words, lone, size in ((f, e == START, n_f), (e, f == START, n_e))
    ]
    linked = np.flatnonzero((f != START) & (e != START))
    linked = linked[np.argsort(f[linked], kind="stable")]
    f, e, count = f[linked], e[linked], count[linked]
    values = [count * np.minimum(_LINKS / np.bincount(given, count)[given], 1) for given in (e, f)]
    offsets = offsets_from(np.bincount(f, minlength=n_f))
    prior = Pairs(offsets, e.astype(np.int32), np.stack(values, axis=1).astype(np.float32))
    stems = Stems.of(french.vocabulary, english.vocabulary)

    def with_prior(counts: Pairs, *directions: Direction) -> Parameters:
        forward, reverse = (
            replace(each, null_counts=each.null_counts + null)
            for each, null in zip(directions, nulls, strict=True)
        )
        return Parameters.of(add_pairs([prior, counts], n_e), forward, reverse, stems, True)

    untrained = Direction.untrained(n_f, n_e), Direction.untrained(n_e, n_f)
    parameters = with_prior(Pairs.empty(n_f), *untrained)
    work = batches(french, english, usable_pairs(french, english, max_length), BATCH_CELLS)
    for step in _PASSES:
        found, _ = iterate(parameters, step, work, (french, english), None)
        parameters = with_prior(found.lexicon.counts, found.forward, found.reverse)
    return Aligner("hmm", french.vocabulary, english.vocabulary, parameters)
