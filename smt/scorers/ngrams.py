"""Cached n-gram look-ups for the scorers, since a search repeats a few thousand of them.

Look-ups in a large model mostly wait for memory. So a scorer tells what it is about to read, and
the cache is filled for many such readings at once. That changes only the speed.
"""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Ints, Ints2
from smt.base.kernel import inline, prefetch, subroutine
from smt.base.lookup import mix
from smt.base.records import Long, Rows, Single, zeros
from smt.lm.query import STATE_SIZE, History, Query, advance_each
from smt.lm.trie import Tables
from smt.search.records import MAX_WORDS, NOTHING
from smt.text.corpus import END

_AT_ONCE = 128  # readings


class Entry:
    key: Long
    log_p: Single
    history: History


class Reading:
    """The words `done:length` remain. Its query holds the state before them."""

    words: Annotated[Ints, ("i4", 1 + MAX_WORDS)]
    done: int
    length: int
    slot: int  # of the entry for its next word


class Cache(NamedTuple):
    entries: Rows[Entry]
    readings: Rows[Reading]
    queries: Rows[Query]  # one for each reading
    lists: Ints2  # three for `advance_each`, and one of the readings that have words left
    size: Ints  # its one item counts the readings
    history: Ints  # scratch space for `read_alone`
    empty: Ints

    @classmethod
    def new(cls) -> "Cache":
        rows = zeros(Entry, 1 << 15), zeros(Reading, _AT_ONCE), zeros(Query, _AT_ONCE)
        lists, size = np.zeros((4, _AT_ONCE), np.int32), np.zeros(1, np.int32)
        return cls(*rows, lists, size, *np.zeros((2, STATE_SIZE), np.int32))


@inline
def read(
    model: Tables, cache: Cache, old: Ints, new: Ints, first: int, words: Ints, ends: bool
) -> float:
    """ln p of `first` unless it is NOTHING, of the words, and of the end if the sentence `ends`."""
    log_p, n = 0.0, len(words)
    _copy(old, new)
    for k in range(-1 if first != NOTHING else 0, n + ends):
        word = first if k < 0 else words[k] if k < n else END
        entry = cache.entries[_slot(cache, new, word)]
        while entry.key != _key(new, word):  # another reading may take the same slot
            _add(cache, new, word, words[:0])
            _fill(model, cache)
        log_p += entry.log_p
        _copy(entry.history, new)
    return log_p


@inline
def read_alone(model: Tables, cache: Cache, words: Ints) -> float:
    """ln p of the words with no history."""
    return read(model, cache, cache.empty, cache.history, NOTHING, words, False)


@inline
def will_read(model: Tables, cache: Cache, old: Ints, first: int, words: Ints) -> None:
    if first != NOTHING or len(words):
        _add(cache, old, first, words)
        if cache.size[0] == _AT_ONCE:
            _fill(model, cache)


@inline
def _add(cache: Cache, old: Ints, first: int, words: Ints) -> None:
    r = cache.size[0]
    reading, cache.size[0], cache.lists[3, r] = cache.readings[r], r + 1, r
    reading.words[0], reading.done = first, first == NOTHING
    reading.length = 1 + min(len(words), MAX_WORDS)
    for k in range(1, reading.length):
        reading.words[k] = words[k - 1]
    _aim(cache, reading, cache.queries[r], old)


@inline
def _aim(cache: Cache, reading: Reading, query: Query, state: Ints) -> None:
    _copy(state, query.state)
    query.word = reading.words[reading.done]
    reading.slot = _slot(cache, state, query.word)
    prefetch(cache.entries, reading.slot)
    prefetch(cache.entries, reading.slot + 1)  # where this one ends


@subroutine
def _fill(model: Tables, cache: Cache) -> None:
    """Look up the next word of every reading, and so on until none has any left."""
    entries, readings, queries = cache.entries, cache.readings, cache.queries
    asked, unfinished, n, cache.size[0] = cache.lists[0], cache.lists[3], int(cache.size[0]), 0
    while n:
        n_asked = left = 0
        for r in unfinished[:n]:
            entry, key = entries[readings[r].slot], _key(queries[r].state, queries[r].word)
            asked[n_asked] = r
            n_asked, entry.key = n_asked + (entry.key != key), key
        advance_each(model, queries, cache.lists, n_asked)
        for r in asked[:n_asked]:  # in the same order, so that a slot's last key gets its answer
            entry = entries[readings[r].slot]
            entry.log_p = queries[r].log_p
            _copy(queries[r].out, entry.history)
        for r in unfinished[:n]:
            reading = readings[r]
            reading.done += 1
            if reading.done < reading.length:
                _aim(cache, reading, queries[r], entries[reading.slot].history)
                unfinished[left], left = r, left + 1
        n = left


@inline
def _key(state: Ints, word: int) -> int:
    return int((np.int64(state[0]) << 32 | word) + 1)


@inline
def _slot(cache: Cache, state: Ints, word: int) -> int:
    return mix(0, _key(state, word)) & (len(cache.entries) - 1)


@inline
def _copy(state: Ints, to: Ints) -> None:
    for s in range(STATE_SIZE):
        to[s] = state[s]
