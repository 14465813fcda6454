"""Beam search over coverage stacks, with cube pruning. It knows options and scorers, and no model.

Stack n holds hypotheses that cover n French words. Those with the same coverage and end form a
*row*, best first, as the options with the same coverage form a group. A row and a group that fit
span a grid of candidates. All the grids' corners go on one heap, ranked by an estimate that
includes the future cost. `beam` times, the best candidate is taken and scored in full, and its
neighbours in the grid replace it.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Ints
from smt.base.kernel import inline
from smt.base.lookup import mix
from smt.scorers import Scorers, Scratch, allows, extend, place
from smt.search.chart import Chart, fill, future_cost
from smt.search.heap import Heap, pop, push
from smt.search.records import HYPOTHESIS, MAX_SPAN, NOTHING, Record, Sentence, cover


class Stacks(NamedTuple):
    hypotheses: Array  # the empty hypothesis, then each stack in turn
    rows: Ints  # the best hypothesis of each row
    first_row: Ints  # by stack
    slots: Ints  # a hash table of the stack being filled
    heap: Heap

    @classmethod
    def new(cls, J: int, beam: int) -> "Stacks":
        size = J * beam + 1
        return cls(
            np.empty(size, HYPOTHESIS),
            np.empty(size, np.int32),
            np.empty(J + 2, np.int32),
            np.empty(1 << (2 * beam).bit_length(), np.int32),
            Heap.new(64 * beam + 1024),
        )


@inline
def search(
    scorers: Scorers,
    scratch: Scratch,
    sentence: Sentence,
    options: Array,
    chart: Chart,
    stacks: Stacks,
    beam: int,
    keep: int,
    window: int,
) -> int:
    """Return the best complete hypothesis, given the empty one at index 0.

    An option starts at the first gap, or ends within `window` words of it, in the same segment.
    A group has at most `keep` options.
    """
    fill(chart, scorers, scratch, sentence, options, keep)
    hypotheses, heap = stacks.hypotheses, stacks.heap
    stacks.rows[0], stacks.first_row[0], stacks.first_row[1] = 0, 0, 1
    n = 1
    for covered in range(1, len(sentence.french) + 1):
        # Candidates wait above the heap's end until they are ranked.
        size, waiting = 0, _list_corners(sentence, options, chart, stacks, covered, window)
        _clear(stacks.slots)
        first = n
        while n - first < beam:
            for _ in range(waiting):
                candidate = heap.item[size]
                old, option = hypotheses[candidate >> 32], options[candidate & 0xFFFFFFFF]
                gap, ahead = cover(old, option)
                priority = old.score + option.estimate + future_cost(chart, gap, ahead)
                after = (gap, ahead, covered)
                priority += place(scorers, sentence, old, option, after, scratch.placed)
                size = push(heap, size, priority, candidate)
            if size == 0 or heap.priority[0] == -np.inf:
                break
            new = hypotheses[n]
            new.previous, new.option = heap.item[0] >> 32, heap.item[0] & 0xFFFFFFFF
            size = pop(heap, size)
            old, option = hypotheses[new.previous], options[new.option]
            waiting = _list_neighbours(heap, size, old, option, new)
            if allows(scorers, sentence, old, option):
                gap, ahead = cover(old, option)
                new.gap, new.ahead, new.end = gap, ahead, option.end
                place(scorers, sentence, old, option, (gap, ahead, covered), new.features)
                new.signature = extend(scorers, scratch, sentence, options, old, new)
                _recombine(stacks, n)
                n += 1
        if n - first == beam:
            _thin(stacks, first, n)
        _form_rows(stacks, covered, first, n)
    last = stacks.first_row[len(sentence.french)]
    return int(stacks.rows[last]) if last < stacks.first_row[len(sentence.french) + 1] else NOTHING


@inline
def _list_corners(
    sentence: Sentence,
    options: Array,
    chart: Chart,
    stacks: Stacks,
    covered: int,
    window: int,
) -> int:
    n = 0
    for size in range(1, min(covered, MAX_SPAN) + 1):
        for r in range(stacks.first_row[covered - size], stacks.first_row[covered - size + 1]):
            old = stacks.hypotheses[stacks.rows[r]]
            reach = min(old.gap + window, sentence.segment_end[old.gap])
            for start in range(old.gap, max(old.gap, reach - size) + 1):
                o = chart.groups[start, size]
                while o != NOTHING:
                    option = options[o]
                    is_free = not (old.ahead >> (start - old.gap)) & option.covers
                    if is_free and (start == old.gap or option.end <= reach):
                        n = _wait(stacks.heap, n, stacks.rows[r], o)
                    o = option.next_group
    return n


@inline
def _list_neighbours(heap: Heap, size: int, old: Record, option: Record, new: Record) -> int:
    """Step along the group, and from the group's best along the row: each cell is reached once."""
    n = size
    if option.worse != NOTHING:
        n = _wait(heap, n, new.previous, option.worse)
    if option.is_best and old.worse != NOTHING:
        n = _wait(heap, n, old.worse, new.option)
    return n - size


@inline
def _wait(heap: Heap, n: int, hypothesis: int, option: int) -> int:
    if n == len(heap.item):
        return n
    heap.item[n] = np.int64(hypothesis) << 32 | option
    return n + 1


@inline
def _recombine(stacks: Stacks, n: int) -> None:
    """Keep the better of two hypotheses with one signature, and the other for n-best lists."""
    hypotheses, slots = stacks.hypotheses, stacks.slots
    new = hypotheses[n]
    new.beaten, new.rival = False, NOTHING
    slot = new.signature & (len(slots) - 1)
    while slots[slot] != NOTHING and hypotheses[slots[slot]].signature != new.signature:
        slot = (slot + 1) & (len(slots) - 1)
    if slots[slot] == NOTHING:
        slots[slot] = n
    elif new.score > hypotheses[slots[slot]].score:
        hypotheses[slots[slot]].beaten = True
        new.rival, slots[slot] = slots[slot], n
    else:
        winner = hypotheses[slots[slot]]
        new.beaten, new.rival, winner.rival = True, winner.rival, n


@inline
def _thin(stacks: Stacks, first: int, stop: int) -> None:
    """Of a full stack's near twins only the best goes on, or their heirs would fill the next."""
    hypotheses, slots = stacks.hypotheses, stacks.slots
    _clear(slots)
    for n in range(first, stop):
        new = hypotheses[n]
        if new.beaten:
            continue
        slot = new.likeness & (len(slots) - 1)
        while slots[slot] != NOTHING and hypotheses[slots[slot]].likeness != new.likeness:
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == NOTHING:
            slots[slot] = n
        elif new.score > hypotheses[slots[slot]].score:
            hypotheses[slots[slot]].beaten, slots[slot] = True, n
        else:
            new.beaten = True


@inline
def _form_rows(stacks: Stacks, covered: int, first: int, stop: int) -> None:
    hypotheses, slots, rows = stacks.hypotheses, stacks.slots, stacks.rows
    _clear(slots)
    n_rows = stacks.first_row[covered]
    for n in range(stop - 1, first - 1, -1):  # roughly worst first, so most go in at the front
        new = hypotheses[n]
        if new.beaten:
            continue
        slot = mix(mix(new.gap, new.ahead), new.end) & (len(slots) - 1)
        while slots[slot] != NOTHING:
            best = hypotheses[rows[slots[slot]]]
            if best.gap == new.gap and best.ahead == new.ahead and best.end == new.end:
                break
            slot = (slot + 1) & (len(slots) - 1)
        if slots[slot] == NOTHING:
            slots[slot], rows[n_rows], new.worse = n_rows, n, NOTHING
            n_rows += 1
            continue
        better = hypotheses[rows[slots[slot]]]
        if new.score >= better.score:
            new.worse, rows[slots[slot]] = rows[slots[slot]], n
            continue
        while better.worse != NOTHING and hypotheses[better.worse].score > new.score:
            better = hypotheses[better.worse]
        new.worse, better.worse = better.worse, n
    stacks.first_row[covered + 1] = n_rows


@inline
def _clear(slots: Ints) -> None:
    for slot in range(len(slots)):
        slots[slot] = NOTHING
