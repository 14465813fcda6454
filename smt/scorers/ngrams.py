"""Cached n-gram look-ups for the scorers, since a search repeats a few thousand of them."""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Ints
from smt.base.kernel import inline
from smt.base.lookup import mix
from smt.base.records import Long, Rows, Single, zeros
from smt.lm.query import STATE_SIZE, advance
from smt.lm.trie import Tables
from smt.search.records import NOTHING
from smt.text.corpus import END

History = Annotated[Ints, ("i4", STATE_SIZE)]  # item 0 alone identifies it


class Entry:
    key: Long
    log_p: Single
    history: History


class Cache(NamedTuple):
    entries: Rows[Entry]
    history: Ints  # scratch space for `read_alone`
    empty: Ints

    @classmethod
    def new(cls) -> "Cache":
        return cls(zeros(Entry, 1 << 15), *np.zeros((2, STATE_SIZE), np.int32))


@inline
def read(
    model: Tables, cache: Cache, old: Ints, new: Ints, first: int, words: Ints, ends: bool
) -> float:
    """ln p of `first` unless it is NOTHING, of the words, and of the end if the sentence `ends`."""
    log_p, n = 0.0, len(words)
    for s in range(STATE_SIZE):
        new[s] = old[s]
    for k in range(-1 if first != NOTHING else 0, n + ends):
        word = first if k < 0 else words[k] if k < n else END
        key = (np.int64(new[0]) << 32 | word) + 1
        entry = cache.entries[mix(0, key) & (len(cache.entries) - 1)]
        if entry.key != key:
            entry.key, entry.log_p = int(key), advance(model, new, word, entry.history)
        log_p += entry.log_p
        for s in range(STATE_SIZE):
            new[s] = entry.history[s]
    return log_p


@inline
def read_alone(model: Tables, cache: Cache, words: Ints) -> float:
    """ln p of the words with no history."""
    return read(model, cache, cache.empty, cache.history, NOTHING, words, False)
