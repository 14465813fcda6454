"""Query a language model from compiled code: state in, state out.

A state is an int32 array of STATE_SIZE. `state[k]` is the node of the last k words, or 0 if those
can no longer matter, and `state[0]` repeats the longest, which alone identifies the state. All
zeros is the empty context.
"""

from typing import Annotated, Any

import numpy as np

from smt.base.arrays import Doubles, Ints, Ints2, Longs
from smt.base.kernel import choose, inline, kernel, prefetch
from smt.base.records import Rows, Single
from smt.lm.trie import MAX_ORDER, UNIT, Tables
from smt.text.corpus import END, START

STATE_SIZE = MAX_ORDER
History = Annotated[Ints, ("i4", STATE_SIZE)]  # a state, as a field of a record


class Query:
    state: History
    word: int
    # The answer.
    out: History
    log_p: Single
    # The longest n-gram so far, and the search for the next one among `size` siblings.
    n: int
    node: int
    rank: int
    at: int
    size: int


@inline
def advance(tables: Tables, state: Ints, word: int, out: Ints) -> float:
    """Return ln p(word | state), and write the next state to `out`, a different array."""
    # Each look-up below waits for the one before, so ask for the memory of all of them now.
    for k in range(1, STATE_SIZE):
        if state[k] == 0:
            break
        prefetch(tables.keys, tables.children[state[k]])
        prefetch(tables.backoff_codes, state[k])
    rank = np.int64(tables.unigram[word])
    node = rank + 1
    n = 1  # the length of the longest n-gram found, which is `node`
    while n < STATE_SIZE:
        out[n] = node
        if state[n] == 0:
            break
        first = np.int64(tables.children[state[n]])
        rank = _search(tables, first, tables.children[state[n] + 1] - first, rank)
        if rank < 0:
            break
        node = first + rank
        prefetch(tables.costs, node)
        prefetch(tables.children, node)
        n += 1
    return _finish(tables, state, n, node, out)


@inline
def advance_each(tables: Tables, queries: Rows[Query], lists: Ints2, count: int) -> None:
    """`advance` for the queries `lists[0, :count]`, in step, so that they wait for memory together.

    `lists` has two more rows to work in. The loops narrow them down without branching.
    """
    asked, going, searching = lists[0], lists[1], lists[2]
    for a in range(count):
        query, going[a] = queries[asked[a]], asked[a]
        query.rank = tables.unigram[query.word]
        query.n, query.node = 1, query.rank + 1
        for k in range(1, len(tables.starts) - 2):
            prefetch(tables.children, query.state[k])
    n_going = count
    for n in range(1, STATE_SIZE):
        left = 0
        for a in range(n_going):
            query, going[left], searching[left] = queries[going[a]], going[a], going[a]
            context, query.out[n] = query.state[n], query.node
            query.at = tables.children[context]
            query.size = min(tables.children[context + 1] - query.at, query.rank + 1)
            for k in range(4):
                prefetch(tables.keys, query.at + (np.int64(query.size) * k >> 2))
            prefetch(tables.backoff_codes, context)
            left += (context != 0) & (query.size > 0)
        n_going = left
        while left:
            n_searching, left = left, 0
            for a in range(n_searching):
                query, searching[left] = queries[searching[a]], searching[a]
                middle = query.at + (query.size >> 1)
                is_after = tables.keys[np.uint32(middle)] >> 8 <= query.rank
                query.at = choose(is_after, middle, query.at)
                query.size -= query.size >> 1
                prefetch(tables.keys, query.at + (query.size >> 2))  # for the step after next
                prefetch(tables.keys, query.at + query.size - (query.size >> 2))
                left += query.size > 1
        for a in range(n_going):
            query = queries[going[a]]
            if tables.keys[query.at] >> 8 == query.rank:
                query.n, query.node = n + 1, query.at
                query.rank = query.at - tables.children[query.state[n]]
                prefetch(tables.costs, query.at)
                prefetch(tables.children, query.at)
                going[left], left = going[a], left + 1
        n_going = left
    for a in range(count):
        query = queries[asked[a]]
        query.log_p = _finish(tables, query.state, query.n, query.node, query.out)


@inline
def _finish(tables: Tables, state: Ints, n: int, node: Any, out: Ints) -> float:
    """Back off to `node`, the longest n-gram found."""
    log_p = -UNIT * (np.int64(tables.costs[node]) << 8 | np.int64(tables.keys[node]) & 255)
    for k in range(n, STATE_SIZE):
        if state[k] == 0:
            break
        log_p += _backoff(tables, state[k])

    # Forget words that cannot change any later score, so that more hypotheses recombine.
    n = min(n, len(tables.starts) - 3)
    while n > 0 and _is_dead_end(tables, out[n]):
        n -= 1
    out[0] = out[n] if n > 0 else 0
    for k in range(1, STATE_SIZE):
        out[k] = out[k] if k <= n else 0
    return float(log_p)


@inline
def _search(tables: Tables, first: np.int64, size: np.int64, key: np.int64) -> np.int64:
    """The rank of the key among `size` siblings, or -1."""
    size = min(size, key + 1)  # keys are distinct, so none stands beyond its own value
    if size == 0:
        return np.int64(-1)
    found = first
    while size > 1:
        half = size >> 1
        found += half if tables.keys[np.uint64(found + half)] >> 8 <= key else 0
        size -= half
    return found - first if tables.keys[found] >> 8 == key else np.int64(-1)


@inline
def _backoff(tables: Tables, node: int) -> float:
    return float(tables.backoffs[tables.backoff_codes[node]])


@inline
def _is_dead_end(tables: Tables, node: int) -> bool:
    return bool(tables.children[node] == tables.children[node + 1] and _backoff(tables, node) == 0)


def start_state(tables: Tables) -> Ints:
    """The state at the start of a sentence, found without waiting for a kernel to load."""
    state = np.zeros(STATE_SIZE, np.int32)
    if len(tables.starts) > 3:
        state[:2] = tables.unigram[START] + 1
    return state


@kernel
def score_sentences(
    tables: Tables, start: Ints, ids: Ints, offsets: Longs, states: Ints, log_p: Doubles
) -> None:
    """Fill `log_p` for each word and each END, in order. `states` is room for two states."""
    for s in range(len(offsets) - 1):
        state = start
        for i in range(offsets[s], offsets[s + 1] + 1):
            word = ids[i] if i < offsets[s + 1] else END
            log_p[i + s] = advance(tables, state, word, states[i % 2])
            state = states[i % 2]
