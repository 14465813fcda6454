"""Collect the cepts that an aligned corpus uses most."""

import numpy as np

from smt.align.grid import Grid, pair_of
from smt.align.links import NULL, AlignedCorpus
from smt.base import parallel
from smt.base.arrays import Array, Doubles, Ints, Longs
from smt.base.kernel import inline, kernel
from smt.channel.cepts import (
    ENGLISH,
    GAPPED,
    MAX_ENGLISH,
    MAX_FRENCH,
    MAX_GAP,
    NONE,
    WIDTH,
    Cepts,
    hash_rows,
)

CANDIDATES = 24  # for each French pattern
_LEAST_SHARE = 0.002  # of the count of the pattern's first word
_PART_COUNT = 0.1  # a word of a longer cept is weak evidence that it can stand alone


def collect_cepts(aligned: AlignedCorpus, candidates: int = CANDIDATES) -> Cepts:
    shards = (aligned.select(slice(*span)) for span in parallel.spans(len(aligned), 50_000))
    counted = list(parallel.run(_count_shard, shards))
    rows, count = _merge(*(np.concatenate(each) for each in zip(*counted, strict=True)))
    is_plain = (rows[:, 1] == NONE) & (rows[:, ENGLISH + 1] == NONE)
    share = count / np.maximum(aligned.french.counts()[rows[:, 0]], 1)
    keep = (is_plain | (count >= 2)) & ((share >= _LEAST_SHARE) | (count >= 20))
    rows, count = rows[keep], count[keep]
    rows = rows[np.lexsort((-count, *rows[:, GAPPED::-1].T))]
    return Cepts.of(rows, len(aligned.french.vocabulary)).pruned(candidates)


def merge_cepts(older: Cepts, newer: Cepts) -> Cepts:
    """The cepts of both, each French pattern's newer ones first."""
    rows = np.concatenate([newer.rows, older.rows])
    rows = rows[np.sort(np.unique(hash_rows(rows), return_index=True)[1])]
    rows = rows[np.lexsort(rows[:, GAPPED::-1].T)]
    return Cepts.of(rows, len(newer.offsets) - 1).pruned(CANDIDATES)


def _count_shard(shard: AlignedCorpus) -> tuple[Ints, Doubles]:
    rows = np.full((3 * len(shard.a), WIDTH), NONE, np.int32)
    count = np.ones(len(rows))
    n = _list_cepts(Grid.of(shard.french, shard.english), shard.a, rows, count)
    return _merge(rows[:n], count[:n])


def _merge(rows: Array, count: Array) -> tuple[Ints, Doubles]:
    _, first, inverse = np.unique(hash_rows(rows), return_index=True, return_inverse=True)
    return rows[first], np.bincount(inverse, count).astype(np.float64)


@kernel
def _list_cepts(grid: Grid, a: Ints, rows: Ints, count: Doubles) -> int:
    """Write a row for each use of a cept, and return how many there are."""
    french, n = grid.f, 0
    tablet = np.empty(MAX_FRENCH + 1, np.int64)  # the French tokens of one English word
    for s in range(len(grid.f_offsets) - 1):
        first, stop = grid.f_offsets[s], grid.f_offsets[s + 1]
        _, e = pair_of(grid, s)
        for j in range(first, stop):
            if a[j] == NULL:
                rows[n, 0], rows[n, GAPPED] = french[j], 0
                n += 1
        infertile = 0
        for i in range(len(e)):
            fertility = 0
            for j in range(first, stop):
                if a[j] == i and fertility <= MAX_FRENCH:
                    tablet[fertility] = j
                    fertility += 1
            if fertility == 0:
                infertile += 1
                continue
            if fertility > 1:
                for k in range(fertility):
                    _write(rows[n], french, tablet[k : k + 1], e[i : i + 1])
                    count[n] = _PART_COUNT
                    n += 1
            if _is_compact(tablet[:fertility]):
                _write(rows[n], french, tablet[:fertility], e[i : i + 1])
                n += 1
                if infertile:
                    inserted = min(infertile, MAX_ENGLISH - 1)
                    _write(rows[n], french, tablet[:fertility], e[i - inserted : i + 1])
                    n += 1
            infertile = 0
    return n


@inline
def _is_compact(tablet: Longs) -> bool:
    """Adjacent words, except that a short gap may come before the last."""
    n = len(tablet)
    if n == 1 or n > MAX_FRENCH:
        return n == 1
    return bool(tablet[n - 2] - tablet[0] == n - 2 and tablet[-1] - tablet[-2] <= MAX_GAP + 1)


@inline
def _write(row: Ints, french: Ints, tablet: Longs, english: Ints) -> None:
    for k in range(len(tablet)):
        row[k] = french[tablet[k]]
    row[GAPPED] = tablet[-1] - tablet[0] >= len(tablet)
    for k in range(len(english)):
        row[ENGLISH + k] = english[k]
