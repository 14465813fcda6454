"""Query a language model from compiled code: state in, state out.

A state is an int32 array of STATE_SIZE. `state[k]` is the node of the last k words, or 0 if those
can no longer matter, and `state[0]` repeats the longest, which alone identifies the state. All
zeros is the empty context.
"""

import numpy as np

from smt.base.arrays import Doubles, Ints, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.lm.trie import MAX_ORDER, UNIT, Tables
from smt.text.corpus import END, START

STATE_SIZE = MAX_ORDER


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
