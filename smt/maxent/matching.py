"""The kernels behind feature templates: a template's key at a token, and that key's predicate."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Ints, Longs
from smt.base.kernel import inline, kernel, prefetch
from smt.base.lookup import FREE, first_slot, mix, probe
from smt.text.corpus import END, START, UNKNOWN

ABSENT = FREE
_BLOCK = 256  # positions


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
    """The sentence that holds token i. `np.searchsorted` in a kernel would slow the start-up."""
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
def _locate(offsets: Longs, positions: Longs, bounds: Longs) -> None:
    """Set `bounds[:, n]` to the first and last token of the sentence that holds `positions[n]`."""
    s = int(np.int64(0))
    for n in range(len(positions)):
        s = _sentence(offsets, positions[n], s)
        bounds[0, n], bounds[1, n] = offsets[s], offsets[s + 1] - 1


@inline
def _keys(
    text: Encoded, positions: Longs, bounds: Longs, terms: Terms, t: int, keys: Longs
) -> None:
    """A term at a time over all the positions, so that the loop has no branch to mispredict."""
    for n in range(len(positions)):
        keys[n] = 0
    for term in range(terms.starts[t], terms.starts[t + 1]):
        a, offset, radix = terms.attribute[term], terms.offset[term], terms.radix[term]
        ids, base = text.ids[text.row[a]], text.base[a]
        for n in range(len(positions)):
            j = positions[n] + offset
            inside = min(max(j, bounds[0, n]), bounds[1, n])
            value = text.codes[np.uint64(base + ids[np.uint64(inside)])]
            value = START if j < inside else END if j > inside else value
            keys[n] = ABSENT if (value == UNKNOWN) | (keys[n] < 0) else keys[n] * radix + value


@kernel
def keys_at(text: Encoded, positions: Longs, terms: Terms, t: int) -> Longs:
    """The key of template t at each position, or ABSENT."""
    keys, bounds = np.empty(len(positions), np.int64), np.empty((2, len(positions)), np.int64)
    _locate(text.offsets, positions, bounds)
    _keys(text, positions, bounds, terms, t, keys)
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
    keys, bounds = np.empty(_BLOCK, np.int64), np.empty((2, _BLOCK), np.int64)
    for first in range(0, len(positions), _BLOCK):
        block = positions[first : first + _BLOCK]
        _locate(text.offsets, block, bounds)
        for t in range(found.shape[1]):
            _keys(text, block, bounds, terms, t, keys)  # no predicate has the key ABSENT
            for n in range(len(block)):
                keys[n] = mix(mix(0, t), keys[n])
                prefetch(slots, first_slot(slots, keys[n]))
            for n in range(len(block)):
                prefetch(hashes, slots[first_slot(slots, keys[n])])
            for n in range(len(block)):
                found[first + n, t] = slots[probe(slots, hashes, keys[n])]
