"""The kernels behind feature templates: a template's key at a token, and that key's predicate."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Ints, Longs
from smt.base.kernel import inline, kernel
from smt.base.lookup import FREE, mix, probe
from smt.text.corpus import END, START, UNKNOWN

ABSENT = FREE


class Encoded(NamedTuple):
    """A text in one model's ids. Attribute a of token i is `codes[base[a] + ids[row[a], i]]`."""

    offsets: Longs
    ids: Ints
    row: Longs
    base: Longs
    codes: Ints


class Terms(NamedTuple):
    """Template t has the terms `starts[t]:starts[t + 1]`. Their values are its key's digits."""

    starts: Longs
    attribute: Longs
    offset: Longs
    radix: Longs


@inline
def _sentence(offsets: Longs, i: int, guess: int) -> int:
    """The sentence that holds token i."""
    if offsets[guess] <= i < offsets[guess + 1]:
        return guess
    low, high = 0, len(offsets) - 1
    while high - low > 1:
        middle = (low + high) >> 1
        if offsets[middle] <= i:
            low = middle
        else:
            high = middle
    return low


@inline
def _key(text: Encoded, s: int, i: int, terms: Terms, t: int) -> int:
    key = 0
    for term in range(terms.starts[t], terms.starts[t + 1]):
        a, j = terms.attribute[term], i + terms.offset[term]
        if j < text.offsets[s]:
            value = START
        elif j >= text.offsets[s + 1]:
            value = END
        else:
            value = text.codes[text.base[a] + text.ids[text.row[a], j]]
            if value == UNKNOWN:
                return ABSENT
        key = key * terms.radix[term] + value
    return key


@kernel
def keys_at(text: Encoded, positions: Longs, terms: Terms, t: int) -> Longs:
    """The key of template t at each position, or ABSENT."""
    keys, s = np.empty(len(positions), np.int64), int(np.int64(0))
    for n in range(len(positions)):
        s = _sentence(text.offsets, positions[n], s)
        keys[n] = _key(text, s, positions[n], terms, t)
    return keys


@inline
def hash_predicates(starts: Longs, keys: Longs, slots: Ints, hashes: Longs) -> None:
    """Each predicate's template and key as one 64-bit hash, by which it is put in `slots`."""
    for t in range(len(starts) - 1):
        for p in range(starts[t], starts[t + 1]):
            hashes[p] = mix(mix(0, t), keys[p])
            slots[probe(slots, hashes, hashes[p])] = p


@kernel
def match(
    text: Encoded, positions: Longs, terms: Terms, slots: Ints, hashes: Longs, found: Ints
) -> None:
    """Set `found[n, t]` to the predicate of template t at `positions[n]`, or ABSENT."""
    s = int(np.int64(0))
    for n in range(len(positions)):
        s = _sentence(text.offsets, positions[n], s)
        for t in range(found.shape[1]):
            key = _key(text, s, positions[n], terms, t)  # no predicate has the key ABSENT
            found[n, t] = slots[probe(slots, hashes, mix(mix(0, t), key))]
