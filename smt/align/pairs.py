"""Sparse tables over (French word, English word), built and read with no hashing.

Everything here walks the French words in order, with one dense scratch row over the English words.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.align.grid import Grid
from smt.base.arrays import Array, Floats, Ints, Longs, offsets_from, row_of_each
from smt.base.grouping import group
from smt.base.kernel import kernel
from smt.store import Arrays, Part

_TINY = np.float32(1e-15)  # keeps products clear of denormal numbers, which are slow


class Pairs(NamedTuple):
    """French word f is paired with the English words `e[offsets[f]:offsets[f + 1]]`, unsorted."""

    offsets: Longs
    e: Ints
    values: Floats  # (pairs, 2): one for French given English, one for English given French

    @classmethod
    def empty(cls, n_french: int) -> "Pairs":
        return cls(np.zeros(n_french + 1, np.int64), np.zeros(0, np.int32), np.zeros((0, 2), "f4"))

    @property
    def f(self) -> Ints:
        return row_of_each(self.offsets)

    def above(self, least: float) -> "Pairs":
        """The pairs with either value above `least`."""
        kept = np.flatnonzero(np.maximum(self.values[:, 0], self.values[:, 1]) > least)
        return Pairs(np.searchsorted(kept, self.offsets), self.e[kept], self.values.take(kept, 0))

    def with_rows(self, n_french: int) -> "Pairs":
        """The same table in a larger French vocabulary."""
        added = n_french + 1 - len(self.offsets)
        return self._replace(offsets=np.pad(self.offsets, (0, added), "edge"))

    def merged(self, french_key: Ints, english_key: Ints, size: int) -> "Pairs":
        """The sums over the words that share a key. Keys lie below `size`."""
        f, e = np.repeat(french_key, np.diff(self.offsets)), english_key[self.e]
        return _sum(f, e, self.values, size, size)

    def to_arrays(self) -> Arrays:
        return self._asdict()

    @classmethod
    def from_part(cls, part: Part, n_french: int, n_english: int) -> "Pairs":
        e = part.array("e", np.int32, below=n_english)
        values = part.array("values", np.float32, len(e), 2)
        part.require((values >= 0).all(), "a count is negative")
        return cls(part.offsets("offsets", n_french, len(e)), e, values)


def add_pairs(tables: Sequence[Pairs], n_english: int) -> Pairs:
    """The sum of tables, added in order."""
    f, e, values = map(np.concatenate, zip(*((t.f, t.e, t.values) for t in tables), strict=True))
    return _sum(f, e, values, len(tables[0].offsets) - 1, n_english)


def _sum(f: Ints, e: Ints, values: Floats, n_french: int, n_english: int) -> Pairs:
    order, rows = group(f, n_french)
    total = Pairs(np.zeros_like(rows), np.empty_like(e), np.zeros(values.shape, np.float32))
    size = _sum_rows(order, rows, e, values, np.full(n_english, -1, np.int64), total)
    return Pairs(total.offsets, total.e[:size], total.values[:size])


@kernel
def _sum_rows(order: Ints, rows: Longs, e: Ints, values: Floats, slot: Longs, total: Pairs) -> int:
    size = 0
    for f in range(len(rows) - 1):
        for k in order[rows[f] : rows[f + 1]]:
            if slot[e[k]] < total.offsets[f]:
                slot[e[k]], total.e[size] = size, e[k]
                size += 1
            total.values[slot[e[k]], 0] += values[k, 0]
            total.values[slot[e[k]], 1] += values[k, 1]
        total.offsets[f + 1] = size
    return size


def index_cells(grid: Grid, n_french: int, n_english: int) -> tuple[Ints, Pairs]:
    """The distinct word pairs of a batch, with values of 0, and the pair of each cell."""
    sentence = row_of_each(grid.f_offsets)
    lengths = np.diff(grid.e_offsets)[sentence]
    order, rows = group(grid.f, n_french)
    tokens = np.stack([offsets_from(lengths)[:-1], grid.e_offsets[sentence], lengths], axis=1)
    cells = np.empty(grid.cell_offsets[-1], np.int32)
    offsets, e = np.zeros_like(rows), np.empty(len(cells) + 1, np.int32)
    slot = np.full(n_english, -1, np.int32)
    size = _index(tokens.take(order, 0), rows, grid.e, slot, cells, offsets, e)
    return cells, Pairs(offsets, e[:size], np.zeros((size, 2), np.float32))


@kernel
def _index(
    tokens: Array, rows: Longs, english: Ints, slot: Ints, cells: Ints, offsets: Longs, e: Ints
) -> int:
    size = 0
    for f in range(len(rows) - 1):
        first = size
        for token in range(rows[f], rows[f + 1]):
            cell, start, I = tokens[token, 0], tokens[token, 1], tokens[token, 2]
            for i in range(I):
                # No branch: whether a pair is new cannot be predicted.
                word = np.uint32(english[np.uint64(start + i)])
                is_new = slot[word] < first
                pair = slot[word] + is_new * (size - slot[word])
                slot[word] = cells[np.uint64(cell + i)] = pair
                e[np.uint64(size)] = word
                size += is_new
        offsets[f + 1] = size
    return size


@kernel
def add_by_pair(
    cells: Ints, forward: Floats, reverse: Floats, doubt: np.float32, sums: Floats
) -> None:
    """Add each cell's posteriors p and q to its pair, as p (doubt + (1 − doubt) q) and the like."""
    for cell in range(len(cells)):
        p, q = forward[cell] + _TINY, reverse[cell] + _TINY
        agreed = (np.float32(1) - doubt) * p * q
        sums[np.uint32(cells[cell]), 0] += agreed + doubt * p
        sums[np.uint32(cells[cell]), 1] += agreed + doubt * q
