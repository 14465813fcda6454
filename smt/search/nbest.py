"""The n best distinct word strings in a finished search.

A* runs backwards from the end through the recombined hypotheses. A partial path's *regret* is what
it has lost against the best path, and is exact, since each hypothesis knows its best past. Of two
partial paths at one hypothesis with the same words, only the first can lead to anything new.
"""

import numpy as np

from smt.base.arrays import Array, Ints, Longs
from smt.base.kernel import inline, kernel
from smt.base.lookup import mix
from smt.search.heap import Heap, pop, push
from smt.search.records import NOTHING


def best_paths(hypotheses: Array, options: Array, goal: int, n: int) -> list[list[int]]:
    """Each path is its hypotheses from first to last. The first path is the search's best."""
    best, previous = [goal], hypotheses["previous"]
    while earlier := previous.item(best[-1]):
        best.append(earlier)
    if n == 1:
        return [best[::-1]]
    room = 64 * n * len(best)
    while True:
        steps, ends = np.empty((room, 2), np.int32), np.empty(n, np.int32)
        words, seen = np.empty(room, np.int64), np.zeros(1 << room.bit_length(), np.int64)
        found = _enumerate(hypotheses, options, goal, Heap.new(room), steps, words, seen, ends)
        if found != NOTHING:
            flat, offsets = _follow(steps, ends[:found])
            return [path.tolist() for path in np.split(flat, offsets)]
        room *= 4


@kernel
def _enumerate(
    hypotheses: Array,
    options: Array,
    goal: int,
    heap: Heap,
    steps: Ints,
    words: Longs,
    seen: Longs,
    ends: Ints,
) -> int:
    """Fill `ends` with first steps and count them, or return NOTHING if `steps` is too small.

    A step is a hypothesis and the step after it. `words` hashes the words from a step to the end.
    """
    n_steps = size = found = 0
    node, after, suffix, regret = np.int64(goal), np.int64(NOTHING), np.int64(0), 0.0
    while found < len(ends):
        if node == 0:
            ends[found] = after
            found += 1
        else:
            rival = node
            while rival != NOTHING:
                if n_steps == len(steps):
                    return NOTHING
                steps[n_steps, 0], steps[n_steps, 1], words[n_steps] = rival, after, suffix
                loss = hypotheses[node].score - hypotheses[rival].score
                # A tie goes to the winner, so that the first path is the search's own.
                size = push(heap, size, -regret - loss - 1e-9 * (rival != node), n_steps)
                n_steps += 1
                rival = hypotheses[rival].rival
        while True:
            if size == 0:
                return found
            after, regret = heap.item[0], -heap.priority[0]
            size = pop(heap, size)
            step = hypotheses[steps[after, 0]]
            option, node, suffix = options[step.option], np.int64(step.previous), words[after]
            for i in range(option.length - 1, -1, -1):
                suffix = mix(mix(suffix, option.english[i]), option.spelling)  # type: ignore[assignment]
            if _is_new(seen, mix(suffix, node) | 1):
                break
    return found


@inline
def _is_new(seen: Longs, key: int) -> bool:
    slot = (key >> 1) & (len(seen) - 1)
    while seen[slot] and seen[slot] != key:
        slot = (slot + 1) & (len(seen) - 1)
    is_new = seen[slot] == 0
    seen[slot] = key
    return bool(is_new)


def _follow(steps: Ints, ends: Ints) -> tuple[Ints, Longs]:
    """All the paths' hypotheses in a row, and where each path after the first begins."""
    columns, at = [], ends
    while (at != NOTHING).any():
        columns.append(np.where(at != NOTHING, steps[at, 0], NOTHING))
        at = np.where(at != NOTHING, steps[at, 1], NOTHING)
    table = np.stack(columns, axis=1)
    return table[table != NOTHING], np.cumsum((table != NOTHING).sum(axis=1))[:-1]
