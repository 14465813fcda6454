"""The n best distinct word strings in a finished search.

A* runs backwards from the end through the recombined hypotheses (Ueffing et al. 2002). A partial
path's *regret* is what it has lost against the best path, and is exact, since each hypothesis knows
its best past. Of two paths at one hypothesis with the same words, only the first is followed.
"""

import numpy as np

from smt.base.arrays import Array, Ints, Longs
from smt.base.kernel import kernel
from smt.base.lookup import FREE, mix, probe
from smt.base.records import Rows
from smt.search.heap import Heap, pop, push
from smt.search.records import NOTHING, Hypothesis, Option


def best_paths(hypotheses: Array, options: Array, goal: int, n: int) -> list[list[int]]:
    """Each path is its hypotheses from first to last. The first path is the search's best."""
    best, previous = [goal], hypotheses["previous"]
    while earlier := previous.item(best[-1]):
        best.append(earlier)
    if n == 1:
        return [best[::-1]]
    room = 8 * n * len(best)
    while True:
        steps, ends = np.empty((room, 2), np.int32), np.empty(n, np.int32)
        seen = np.full(1 << room.bit_length(), FREE, np.int32)
        work = Heap.new(room), steps, np.empty(room, np.int64), seen
        if (found := _enumerate(hypotheses, options, goal, *work, ends)) != NOTHING:
            flat, offsets = _follow(steps, ends[:found])
            return [path.tolist() for path in np.split(flat, offsets)]
        room *= 2
        del work, steps, seen


@kernel
def _enumerate(
    hypotheses: Rows[Hypothesis],
    options: Rows[Option],
    goal: int,
    heap: Heap,
    steps: Ints,
    words: Longs,
    seen: Ints,
    ends: Ints,
) -> int:
    """Fill `ends` with first steps and count them, or return NOTHING if `steps` is too small.

    A step is a hypothesis and the step after it. `words` hashes the words from a step to the end,
    and once the step is taken, also the hypothesis that it leads back to.
    """
    n_steps = size = found = 0
    node, after, suffix, regret = goal, int(np.int64(NOTHING)), int(np.int64(0)), 0.0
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
                rival = hypotheses[rival].recombined
        while True:
            if size == 0:
                return found
            after, regret = heap.item[0], -heap.priority[0]
            size = pop(heap, size)
            step = hypotheses[steps[after, 0]]
            option, node, suffix = options[step.option], step.previous, words[after]
            for i in range(option.length - 1, -1, -1):
                suffix = mix(mix(suffix, option.english[i]), option.fixed)
            words[after] = mix(suffix, node)
            slot = probe(seen, words, words[after])
            if seen[slot] == FREE:
                seen[slot] = after
                break
    return found


def _follow(steps: Ints, ends: Ints) -> tuple[Ints, Longs]:
    """All the paths' hypotheses in a row, and where each path after the first begins."""
    columns, at = [], ends
    while (at != NOTHING).any():
        columns.append(np.where(at != NOTHING, steps[at, 0], NOTHING))
        at = np.where(at != NOTHING, steps[at, 1], NOTHING)
    table = np.stack(columns, axis=1)
    return table[table != NOTHING], np.cumsum((table != NOTHING).sum(axis=1))[:-1]
