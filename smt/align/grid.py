"""A batch of sentence pairs as grids of cells, one cell for each French and English token.

Every model maps a value for each cell, t(f_j|e_i), to another, the posterior of that link. A model
is written for one direction, in which e generates f; the other is the same code on `reverse()`.
"""

from typing import NamedTuple

import numpy as np

from smt.align.links import NULL
from smt.base.arrays import Floats, Ints, Longs, offsets_from, row_of_each
from smt.base.kernel import inline, kernel
from smt.text.corpus import Corpus


class Grid(NamedTuple):
    f: Ints
    f_offsets: Longs
    e: Ints
    e_offsets: Longs
    cell_offsets: Longs  # a pair's cells run French position by French position
    is_reversed: bool  # then `f` is the English, but the cells keep their places

    @classmethod
    def of(cls, french: Corpus, english: Corpus) -> "Grid":
        cell_offsets = offsets_from(french.lengths * english.lengths)
        return cls(french.ids, french.offsets, english.ids, english.offsets, cell_offsets, False)

    def reverse(self) -> "Grid":
        return Grid(
            self.e, self.e_offsets, self.f, self.f_offsets, self.cell_offsets, not self.is_reversed
        )

    def cells_of(self, a: Ints) -> Longs:
        """The cells that an alignment links."""
        tokens = np.flatnonzero(a != NULL)
        pair = row_of_each(self.f_offsets)[tokens]
        j, i = tokens - self.f_offsets[pair], a[tokens]
        if self.is_reversed:
            within = i * np.diff(self.f_offsets)[pair] + j
        else:
            within = j * np.diff(self.e_offsets)[pair] + i
        return np.asarray(self.cell_offsets[pair] + within)

    @property
    def longest(self) -> tuple[int, int]:
        """The greatest J and I."""
        J, I = (np.diff(each).max(initial=0) for each in (self.f_offsets, self.e_offsets))
        return int(J), int(I)


class Emissions(NamedTuple):
    """t(f_j|e_i) is `t[cells[cell]]`, and t(f|NULL) is `null[f]`."""

    cells: Ints
    t: Floats
    null: Floats


class Expectation(NamedTuple):
    """What the E-step of one direction finds."""

    links: Floats  # p(a_j = i | F, E), by cell
    null: Floats  # p(a_j = NULL | F, E), by token of f
    log_likelihood: float


@kernel
def pair_of(grid: Grid, s: int) -> tuple[Ints, Ints]:
    """The words f and e of pair s."""
    f = grid.f[grid.f_offsets[s] : grid.f_offsets[s + 1]]
    return f, grid.e[grid.e_offsets[s] : grid.e_offsets[s + 1]]


@inline
def cell_of(grid: Grid, s: int, j: int) -> tuple[int, int]:
    """The cell of (j, 0) in pair s, and the step from each i to the next."""
    if grid.is_reversed:
        return grid.cell_offsets[s] + j, grid.f_offsets[s + 1] - grid.f_offsets[s]
    return grid.cell_offsets[s] + j * (grid.e_offsets[s + 1] - grid.e_offsets[s]), 1


@inline
def read_row(grid: Grid, emissions: Emissions, s: int, j: int, row: Floats) -> None:
    """Fill `row[i]` with t(f_j|e_i)."""
    first, step = cell_of(grid, s, j)
    for i in range(len(row)):
        # Unsigned, to spare the hottest loop its tests for negative indices.
        row[i] = emissions.t[np.uint32(emissions.cells[np.uint64(first + i * step)])]


def batches(french: Corpus, english: Corpus, pairs: Longs, cells: int) -> list[Longs]:
    """Cut these pairs, in order, into runs of about so many cells."""
    batch = np.cumsum((french.lengths * english.lengths)[pairs]) // cells
    return np.split(pairs, np.flatnonzero(np.diff(batch)) + 1) if len(pairs) else []
