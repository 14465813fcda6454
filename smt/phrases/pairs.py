"""The phrase pairs that no link leaves, with their counts and orientations."""

import numpy as np

from smt.base.arrays import Bytes, Ints, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.base.lookup import mix
from smt.phrases.table import DISCONTINUOUS, MAX_ENGLISH, MAX_FRENCH, MONOTONE, SWAP
from smt.phrases.tokens import BITS, FIRST, LAST, UNLINKED, WORD, LinkedTokens
from smt.text.corpus import END

# The columns of an instance, and of a counted pair.
NODE, _FRENCH, ENGLISH, LENGTH, COUNT, ORIENTATIONS = range(6)
_BEFORE, _AFTER = COUNT, ORIENTATIONS
_AHEAD = 8  # turns, for a loop to fetch what it will read at random
_LINK_BITS = 6  # of an instance's key, to tell a pair's different links apart


def count_pairs(
    tokens: LinkedTokens, positions: Ints, node_at: Longs, n_nodes: int, length: int
) -> Ints:
    """A row for each distinct pair, given where each French phrase (node) of this length starts."""
    hash_bits = 63 - n_nodes.bit_length()
    room = 2 * len(positions)
    while True:
        keys, instances = np.empty(room, np.int64), np.empty((room, _AFTER + 1), np.int32)
        n = _list_instances(tokens, positions, node_at, length, hash_bits, keys, instances)
        if n <= room:
            return _add_up(keys, instances, np.argsort(keys[:n]))
        room = n


@kernel
def _list_instances(
    tokens: LinkedTokens,
    positions: Ints,
    node_at: Longs,
    length: int,
    hash_bits: int,
    keys: Longs,
    instances: Ints,
) -> int:
    """Write an instance and a sort key for each extracted pair, if there is room. Count them."""
    french, english = tokens
    n = 0
    for k in range(len(positions)):
        start, near = positions[k], positions[min(k + _AHEAD, len(positions) - 1)]
        prefetch(french, 3 * positions[min(k + 2 * _AHEAD, len(positions) - 1)])
        prefetch(french, 3 * (near + length))
        for shift in (-8, 8, 24):  # its English lies about as far from the first word's link
            prefetch(english, 4 * min(french[near, FIRST], french[near + 1, FIRST]) + shift)
        low, high = UNLINKED, -1
        for j in range(start, start + length):
            low, high = min(low, french[j, FIRST]), max(high, french[j, LAST])
        if high < 0 or high - low >= MAX_ENGLISH:
            continue
        consistent, links = True, 0
        for i in range(low, high + 1):
            if english[i, LAST] >= 0:
                consistent &= english[i, FIRST] >= start and english[i, LAST] < start + length
                links = mix(mix(links, english[i, FIRST] - start), english[i, BITS] << 3 | i - low)
        if not consistent:
            continue
        before = _orientation(tokens, start, start + length - 1, low, -1)
        after = _orientation(tokens, start, start + length - 1, high, 1)
        # The English phrase may take in unlinked words at either end.
        for first in range(low, high - MAX_ENGLISH, -1):
            if first < low and english[first, LAST] >= 0:
                break
            words = 0
            for last in range(first, first + MAX_ENGLISH):
                if last > high and english[last, LAST] >= 0:
                    break
                words = mix(words, english[last, WORD])
                if last >= high and n < len(keys):
                    key = (words << _LINK_BITS) | (links & ((1 << _LINK_BITS) - 1))
                    keys[n] = (node_at[k] << hash_bits) | (key & ((1 << hash_bits) - 1))
                    row = instances[n]
                    row[NODE], row[_FRENCH], row[ENGLISH] = node_at[k], start, first
                    row[LENGTH], row[_BEFORE], row[_AFTER] = last - first + 1, before, after
                n += last >= high
    return n


@inline
def _orientation(tokens: LinkedTokens, first: int, last: int, i: int, step: int) -> int:
    """How the English next to position i lies against the French phrase `first..last`.

    The neighbour grows a word at a time until its French touches the phrase, as a neighbouring
    phrase would in the search.
    """
    french, english = tokens
    while french[first - 1, LAST] < 0:
        first -= 1
    while french[last + 1, LAST] < 0:
        last += 1
    low, high = UNLINKED, -1
    for _ in range(MAX_FRENCH):
        i += step
        low, high = min(low, english[i, FIRST]), max(high, english[i, LAST])
        if high == first - 1:
            return MONOTONE if step < 0 else SWAP
        if low == last + 1:
            return SWAP if step < 0 else MONOTONE
        if english[i, WORD] == END:
            break
    return DISCONTINUOUS


@kernel
def _add_up(keys: Longs, instances: Ints, order: Longs) -> Ints:
    """One row for each distinct pair, pointing at an instance that has its commonest links."""
    pairs = np.zeros((len(order), ORIENTATIONS + 6), np.int32)
    n, previous, run, longest_run = -1, -1, 0, 0
    for turn, k in enumerate(order):
        later = order[min(turn + 2 * _AHEAD, len(order) - 1)]
        prefetch(keys, later)
        prefetch(instances, instances.shape[1] * later)
        if keys[k] >> _LINK_BITS != previous >> _LINK_BITS:
            n, longest_run = n + 1, 0
        run = run + 1 if keys[k] == previous else 1
        previous = keys[k]
        if run > longest_run:
            longest_run = run
            for column in range(COUNT):
                pairs[n, column] = instances[k, column]
        pairs[n, COUNT] += 1
        pairs[n, ORIENTATIONS + instances[k, _BEFORE]] += 1
        pairs[n, ORIENTATIONS + 3 + instances[k, _AFTER]] += 1
    return pairs[: n + 1]


@kernel
def copy_english(english: Ints, pairs: Ints, total: int) -> tuple[Ints, Bytes]:
    """The pairs' English words in a row, and each word's links."""
    words, linked = np.empty(total, np.int32), np.zeros(total, np.uint8)
    n = 0
    for turn, pair in enumerate(pairs):
        prefetch(english, 4 * np.int64(pairs[min(turn + 2 * _AHEAD, len(pairs) - 1), ENGLISH]))
        for i in range(pair[ENGLISH], pair[ENGLISH] + pair[LENGTH]):
            words[n] = english[i, WORD]
            if english[i, LAST] >= 0:
                linked[n] = english[i, BITS] << (english[i, FIRST] - pair[_FRENCH])
            n += 1
    return words, linked
