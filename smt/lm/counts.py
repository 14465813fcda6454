"""Count the n-grams of a text in shards, one order after another.

The occurrences of the n-grams are kept in their sorted order, so those of a run of n-grams make a
shard. Sorting a shard by the n-gram that starts one word later gives its (n+1)-grams, in order too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from smt.base import parallel, spill
from smt.base.arrays import Array, Ints, Longs, row_of_each
from smt.base.grouping import group
from smt.text.corpus import END, START

_NONE = -1


class Counts(NamedTuple):
    """The n-grams of one order, spelled and sorted as in a `Level`."""

    prefix: Ints
    suffix: Ints
    occurrences: Ints


def count_ngrams(ids: Ints, offsets: Longs, words: int, order: int) -> list[Counts]:
    """The counts of orders 1 to `order`, with START and END around each sentence."""
    marked = ((_marked(ids[at], offsets[rows]),) for rows, at in spill.shards(offsets))
    (ngram_at,) = spill.joined(marked, np.int32)
    positions, starts = group(ngram_at, words)
    empty = np.zeros(words, np.int32)
    counts = [Counts(empty, empty, np.diff(starts).astype(np.int32))]
    ngram_at[positions[starts[START] : starts[START + 1]]] = _NONE  # it is the suffix of nothing
    for n in range(2, order + 1):
        longer_at = spill.zeros(len(ngram_at) if n < order else 0, np.int32)
        longer_at.fill(_NONE)
        found = _longer(counts[-1].occurrences, positions, ngram_at, longer_at)
        *columns, positions = spill.joined(found, *[np.int32] * 4)
        counts.append(Counts(*columns))
        ngram_at = longer_at
    return counts


def _marked(ids: Ints, starts: Longs) -> Ints:
    bounds = np.repeat(np.append(starts - starts[0], len(ids)), 2)[1:-1]
    return np.insert(ids, bounds, np.tile(np.array([START, END], np.int32), len(starts)))


def _longer(
    occurrences: Ints, positions: Ints, ngram_at: Ints, longer_at: Ints
) -> Iterator[tuple[Array, ...]]:
    """Yield each shard's `Counts` and their positions, and note the n-gram at each of those."""
    starts, done = spill.offsets_of(occurrences, np.int32), 0
    cuts = spill.shards(starts)
    # After the last END comes the first START.
    shards = (
        (starts[rows.start : rows.stop + 1], ngram_at.take(positions[at] + 1, mode="wrap"))
        for rows, at in cuts
    )
    for (rows, at), (found, order) in zip(cuts, parallel.run(_count, shards, wave=2), strict=True):
        places = positions[at].take(order if len(longer_at) else order[:0])
        if len(places):
            longer_at[places] = np.repeat(np.arange(len(found.prefix)) + done, found.occurrences)
        done += len(found.prefix)
        yield found.prefix + rows.start, found.suffix, found.occurrences, places


def _count(shard: tuple[Ints, Ints]) -> tuple[Counts, Ints]:
    """The distinct pairs of a prefix and a suffix, and the order that sorts their occurrences."""
    starts, suffixes = shard
    inside = np.flatnonzero(suffixes != _NONE).astype(np.int32)
    keys = (row_of_each(starts).astype(np.int64) << 32 | suffixes).take(inside)
    order = np.argsort(keys)
    keys = keys.take(order)
    firsts = np.flatnonzero(np.diff(keys, prepend=-1) > 0)
    columns = keys[firsts] >> 32, keys[firsts] & 0xFFFFFFFF, np.diff(firsts, append=len(keys))
    return Counts(*(column.astype(np.int32) for column in columns)), inside.take(order)
