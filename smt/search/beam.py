"""Stack decoding (Koehn 2004) with cube pruning (Huang and Chiang 2007). It knows no model.

Stack n holds hypotheses that cover n French words. Those with the same coverage and end form a
*row*, best first, as the options with the same coverage form a group. A row and a group that fit
span a grid of candidates. All the grids' corners go on one heap, ranked by an estimate that
includes the future cost. `beam` times, the best candidate is taken, and its neighbours in the grid
replace it. Then all those taken are scored in full.
"""

from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Ints, Longs
from smt.base.kernel import inline, pointers_to
from smt.base.lookup import FREE, mix, probe
from smt.base.records import Rows
from smt.search.future_cost import FutureCosts, future_cost
from smt.search.groups import clear_features, rank_options, weigh
from smt.search.heap import Heap, pop, push
from smt.search.hooks import Scorers, allows, extend, foresee, place, pruning_key
from smt.search.records import MAX_SPAN, NOTHING, Hypothesis, Option, Sentence, cover


class Limits(NamedTuple):
    beam: int  # hypotheses in a stack: histogram pruning
    keep: int  # options in a group
    window: int  # an option starts at the first gap, or ends within so many words of it


class Stacks(NamedTuple):
    hypotheses: Rows[Hypothesis]  # the empty hypothesis, then each stack in turn
    rows: Ints  # the best hypothesis of each row
    first_row: Ints  # by stack
    slots: Ints  # a hash table of the stack being filled
    keys: Longs  # by hypothesis: its key in that table
    heap: Heap

    @classmethod
    def new(cls, J: int, beam: int, dtype: Any) -> "Stacks":
        size = J * beam + 1
        return cls(
            np.empty(size, dtype),
            np.empty(size, np.int32),
            np.empty(J + 2, np.int32),
            np.empty(1 << (2 * beam).bit_length(), np.int32),
            np.empty(size, np.int64),
            Heap.new(64 * beam + 1024),
        )


@inline
def search(
    given: Scorers,
    sentence: Sentence,
    options: Rows[Option],
    groups: Ints,
    costs: FutureCosts,
    stacks: Stacks,
    limits: Limits,
) -> int:
    """Return the best complete hypothesis or NOTHING, given the empty one at index 0."""
    scorers = Scorers(pointers_to(given.each), given.used, given.weights)
    rank_options(scorers, sentence, options, groups, costs, limits.keep)
    hypotheses, heap, J = stacks.hypotheses, stacks.heap, len(sentence.french)
    stacks.rows[0], stacks.first_row[0], stacks.first_row[1] = 0, 0, 1
    n = 1
    for covered in range(1, J + 1):
        # New candidates are listed past the heap's end, and then ranked and pushed.
        size, waiting = 0, _list_corners(sentence, options, groups, stacks, covered, limits.window)
        _clear(stacks.slots)
        first = n
        while n - first < limits.beam:
            new = hypotheses[n]
            for _ in range(waiting):
                candidate = heap.item[size]
                old, option = hypotheses[candidate >> 32], options[candidate & 0xFFFFFFFF]
                before, after = cover(old, option, covered, J)
                priority = old.score + option.estimate + future_cost(costs, after)
                priority += place(scorers, sentence, option, old, before, after, new.features)
                size = push(heap, size, priority, candidate)
            if size == 0 or heap.priority[0] == -np.inf:
                break
            new.previous, new.option = heap.item[0] >> 32, heap.item[0] & 0xFFFFFFFF
            size = pop(heap, size)
            old, option = hypotheses[new.previous], options[new.option]
            waiting = _list_neighbours(heap, size, old, option, new)
            before, after = cover(old, option, covered, J)
            if allows(scorers, sentence, option, old, before, after):
                new.gap, new.ahead, new.end = after.gap, after.ahead, after.end
                clear_features(new)
                place(scorers, sentence, option, old, before, after, new.features)
                foresee(scorers, sentence, option, old)
                n += 1
        for k in range(first, n):
            new = hypotheses[k]
            old, option = hypotheses[new.previous], options[new.option]
            _, after = cover(old, option, covered, J)
            state = extend(scorers, sentence, option, old, new, after, new.features)
            new.score = old.score + option.score + weigh(scorers.weights, new)
            _recombine(stacks, k, 0 if covered == J else mix(mix(state, new.gap), new.ahead))
        if n - first == limits.beam:
            _prune_similar(scorers, stacks, first, n)
        _form_rows(stacks, covered, first, n)
    last = stacks.first_row[J]
    return int(stacks.rows[last]) if last < stacks.first_row[J + 1] else NOTHING


@inline
def _list_corners(
    sentence: Sentence,
    options: Rows[Option],
    groups: Ints,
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
                o = groups[start, size]
                while o != NOTHING:
                    option = options[o]
                    is_free = not (old.ahead >> (start - old.gap)) & option.covers
                    if is_free and (start == old.gap or option.end <= reach):
                        n = _list_candidate(stacks.heap, n, stacks.rows[r], o)
                    o = option.next_group
    return n


@inline
def _list_neighbours(
    heap: Heap, size: int, old: Hypothesis, option: Option, new: Hypothesis
) -> int:
    """Step along the group, and from the group's best along the row: each cell is reached once."""
    n = size
    if option.worse != NOTHING:
        n = _list_candidate(heap, n, new.previous, option.worse)
    if option.is_best and old.worse != NOTHING:
        n = _list_candidate(heap, n, old.worse, new.option)
    return n - size


@inline
def _list_candidate(heap: Heap, n: int, hypothesis: int, option: int) -> int:
    if n == len(heap.item):
        return n
    heap.item[n] = np.int64(hypothesis) << 32 | option
    return n + 1


@inline
def _recombine(stacks: Stacks, n: int, state: int) -> None:
    """Recombination (Och et al. 2001). The loser stays on the winner's list, for n-best lists."""
    new = stacks.hypotheses[n]
    new.is_dropped, new.recombined = False, NOTHING
    winner, loser = _compete(stacks, n, state)
    if winner == n:
        new.recombined = loser
    else:
        new.recombined = stacks.hypotheses[winner].recombined
        stacks.hypotheses[winner].recombined = n


@inline
def _prune_similar(scorers: Scorers, stacks: Stacks, first: int, stop: int) -> None:
    """Keep one hypothesis for each `pruning_key`, or near copies would fill the next stack."""
    _clear(stacks.slots)
    for n in range(first, stop):
        new = stacks.hypotheses[n]
        if not new.is_dropped:
            _compete(stacks, n, mix(_row_key(new), pruning_key(scorers, new)))


@inline
def _compete(stacks: Stacks, n: int, key: int) -> tuple[int, int]:
    """Drop the worse of hypothesis n and any other with its key. Return the winner and loser."""
    stacks.keys[n], slot = key, probe(stacks.slots, stacks.keys, key)
    winner, loser = n, int(np.int64(stacks.slots[slot]))
    if loser == FREE:
        loser = NOTHING
    else:
        if stacks.hypotheses[n].score <= stacks.hypotheses[loser].score:
            winner, loser = loser, winner
        stacks.hypotheses[loser].is_dropped = True
    stacks.slots[slot] = winner
    return winner, loser


@inline
def _form_rows(stacks: Stacks, covered: int, first: int, stop: int) -> None:
    hypotheses, slots, rows = stacks.hypotheses, stacks.slots, stacks.rows
    _clear(slots)
    n_rows = stacks.first_row[covered]
    for n in range(stop - 1, first - 1, -1):  # roughly worst first, so most go in at the front
        new = hypotheses[n]
        if new.is_dropped:
            continue
        slot = probe(slots, stacks.keys, _row_key(new))  # here it holds rows, not hypotheses
        if slots[slot] == FREE:
            slots[slot], stacks.keys[n_rows] = n_rows, _row_key(new)
            rows[n_rows], new.worse = n, NOTHING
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
def _row_key(hypothesis: Hypothesis) -> int:
    return mix(mix(mix(0, hypothesis.gap), hypothesis.ahead), hypothesis.end)


@inline
def _clear(slots: Ints) -> None:
    for slot in range(len(slots)):
        slots[slot] = FREE
