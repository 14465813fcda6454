"""Count the n-grams of a text in linear time, one order after another.

Given the occurrences of all n-grams in sorted order, step one word to the left of each and drop
that position into the bucket of the n-gram that starts there. Each bucket fills in the order of
the suffixes, so the occurrences of the (n+1)-grams come out sorted with no comparison made.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Ints, Longs, offsets_from
from smt.base.kernel import kernel
from smt.text.corpus import END, START

_NONE = -1


class Counts(NamedTuple):
    """The n-grams of one order, spelled and sorted as in a `Level`."""

    prefix: Ints
    suffix: Ints
    occurrences: Ints


def count_ngrams(ids: Ints, offsets: Longs, words: int, order: int) -> list[Counts]:
    """The counts of orders 1 to `order`, with START and END around each sentence."""
    marks = np.tile(np.array([START, END], np.int32), len(offsets) - 1)
    text = np.insert(ids, np.repeat(offsets, 2)[1:-1], marks)
    empty = np.zeros(words, np.int32)
    counts = [Counts(empty, empty, np.bincount(text, minlength=words).astype(np.int32))]
    positions = _sorted_positions(text)
    ngram_at = np.where(text == END, np.int32(_NONE), text)
    for _ in range(1, order):
        buckets = offsets_from(counts[-1].occurrences)
        extended = np.full((len(positions), 2), _NONE, np.int32)
        _step_left(positions, ngram_at, buckets, buckets.copy(), extended)
        ngram_at.fill(_NONE)
        table = np.zeros((3, len(positions)), np.int32)
        distinct, occurrences = _group(extended, buckets, positions, ngram_at, table)
        counts.append(Counts(*(row[:distinct].copy() for row in table)))
        positions = positions[:occurrences]
    return counts


def _sorted_positions(text: Ints) -> Ints:
    keys = text.astype(np.int64) << 32 | np.arange(len(text))  # much quicker than argsort
    keys.sort()
    return keys.astype(np.int32)


@kernel
def _step_left(
    positions: Ints, ngram_at: Ints, buckets: Longs, free: Longs, extended: Ints
) -> None:
    """Fill each prefix's bucket with rows of (position, suffix). Nothing is left of a START."""
    suffix = 0
    for i in range(len(positions)):
        while i == buckets[suffix + 1]:
            suffix += 1
        position = positions[i] - 1
        prefix = ngram_at[position]
        if prefix != _NONE:
            extended[free[prefix], 0] = position
            extended[free[prefix], 1] = suffix
            free[prefix] += 1


@kernel
def _group(
    extended: Ints, buckets: Longs, positions: Ints, ngram_at: Ints, table: Ints
) -> tuple[int, int]:
    """Make each run of one prefix and suffix an n-gram: a column (prefix, suffix, count)."""
    ngram, occurrences = -1, 0
    for prefix in range(len(buckets) - 1):
        previous = _NONE
        for i in range(buckets[prefix], buckets[prefix + 1]):
            position, suffix = extended[i, 0], extended[i, 1]
            if suffix == _NONE:  # the prefix ends a sentence
                break
            ngram += suffix != previous
            previous = suffix
            table[0, ngram], table[1, ngram] = prefix, suffix
            table[2, ngram] += 1
            ngram_at[position] = ngram
            positions[occurrences] = position
            occurrences += 1
    return ngram + 1, occurrences
