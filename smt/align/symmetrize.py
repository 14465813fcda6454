"""From what the two directions believe to one set of links (Och & Ney 2003; Liang et al. 2006)."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from smt.align.grid import Grid
from smt.align.links import POSITIONS, Links
from smt.base import spill
from smt.base.arrays import Array, Bools, Floats, Ints, Longs, offsets_from, row_of_each
from smt.base.errors import SmtError, check_choice
from smt.base.kernel import inline, kernel

Symmetrization = Literal[
    "posterior",
    "intersection",
    "grow-diag",
    "grow-diag-final-and",
    "grow-diag-final",
    "union",
    "forward",
    "reverse",
]
THRESHOLD = 0.25
LEAST_THRESHOLD = 0.01  # links less likely than this are not kept


@dataclass(frozen=True, eq=False)
class Alignments:
    """Both directions' view of a corpus, as marks on every link that either finds plausible."""

    candidates: Links
    forward: Bools  # is it in the Viterbi alignment of French given English?
    reverse: Bools  # and of English given French?
    posterior: Floats  # the product of the two directions' posteriors

    def __len__(self) -> int:
        return len(self.candidates)

    def links(self, how: Symmetrization = "posterior", threshold: float = THRESHOLD) -> Links:
        """Choose links. `threshold` is the least posterior, if that is how they are chosen."""
        check_symmetrization(how, threshold)
        if how == "posterior":
            chosen = self.posterior >= threshold
        elif how in ("forward", "reverse"):
            chosen = self.forward if how == "forward" else self.reverse
        elif how == "union":
            chosen = self.forward | self.reverse
        else:
            chosen = self.forward & self.reverse
            if how != "intersection":
                # The free words that the final step asks of a link. None has 3, so that skips it.
                needed = {"grow-diag-final": 1, "grow-diag-final-and": 2}.get(how, 3)
                links = self.candidates
                _grow(links.j, links.i, links.offsets, self.forward, self.reverse, needed, chosen)
        return self.candidates.where(chosen)

    @classmethod
    def join(cls, runs: Iterable["Alignments"], pairs: Longs, size: int) -> "Alignments":
        """Put runs end to end as these `pairs` among `size`. The other pairs get no links."""

        def columns(run: Alignments) -> tuple[Array, ...]:
            links = run.candidates
            return np.diff(links.offsets), links.j, links.i, run.forward, run.reverse, run.posterior

        found, j, i, *marks = spill.joined(map(columns, runs), "i8", "i2", "i2", "?", "?", "f4")
        lengths = np.zeros(size, np.int64)
        lengths[pairs] = found
        return cls(Links(j, i, offsets_from(lengths)), *marks)


def check_symmetrization(how: str, threshold: float) -> None:
    check_choice("symmetrization", how, get_args(Symmetrization))
    if not LEAST_THRESHOLD <= threshold <= 1:
        raise SmtError(f"the threshold must be from {LEAST_THRESHOLD} to 1, not {threshold}")


def collect(grid: Grid, a: Ints | None, b: Ints | None, posterior: Floats) -> Alignments:
    """Gather a batch's two Viterbi alignments, by token, and its posteriors, by cell."""
    marks = (posterior >= LEAST_THRESHOLD).view(np.uint8)
    for bit, direction, viterbi in ((2, grid, a), (4, grid.reverse(), b)):
        if viterbi is not None:
            marks[direction.cells_of(viterbi)] |= bit
    cells = np.flatnonzero(marks != 0)
    offsets = np.searchsorted(cells, grid.cell_offsets)
    pair = row_of_each(offsets)
    j, i = np.divmod(cells - grid.cell_offsets[pair], np.diff(grid.e_offsets)[pair])
    candidates = Links(j.astype(np.int16), i.astype(np.int16), offsets)
    return Alignments(candidates, marks[cells] & 2 > 0, marks[cells] & 4 > 0, posterior[cells])


@kernel
def _grow(
    j: Array, i: Array, offsets: Longs, forward: Bools, reverse: Bools, needed: int, chosen: Bools
) -> None:
    """Grow the chosen links into their neighbours, then add links with `needed` free words."""
    # The last pair in which each position was linked.
    french, english = np.full(POSITIONS, -1), np.full(POSITIONS, -1)
    for s in range(len(offsets) - 1):
        start, stop = offsets[s], offsets[s + 1]
        for k in range(start, stop):
            if chosen[k]:
                french[j[k]] = english[i[k]] = s
        growing = True
        while growing:
            growing = False
            for diagonal in range(2):  # a link beside another is a safer guess
                for k in range(start, stop):
                    free = french[j[k]] != s or english[i[k]] != s
                    if not (free and (forward[k] or reverse[k])):
                        continue
                    if _touches(j, i, chosen, start, stop, k, 1 + diagonal):
                        french[j[k]] = english[i[k]] = s
                        chosen[k] = growing = True
        for direction in (forward, reverse):
            for k in range(start, stop):
                if direction[k] and int(french[j[k]] != s) + int(english[i[k]] != s) >= needed:
                    french[j[k]] = english[i[k]] = s
                    chosen[k] = True


@inline
def _touches(j: Array, i: Array, chosen: Bools, start: int, stop: int, k: int, steps: int) -> bool:
    """Is a chosen link next to link k, within so many steps along the grid?"""
    for way in (-1, 1):
        other = k + way
        while start <= other < stop and abs(j[other] - j[k]) <= 1:
            across = abs(i[other] - i[k])
            if chosen[other] and across <= 1 and across + abs(j[other] - j[k]) <= steps:
                return True
            other += way
    return False
