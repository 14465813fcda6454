"""The look-ups that kernels share: binary search, hashing and bit sets."""

from typing import Any

import numpy as np

from smt.base.arrays import Array, Ints, Longs
from smt.base.kernel import inline

FREE = -1  # a slot of a hash table that holds nothing
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / φ


@inline
def find(values: Array, start: int, stop: int, wanted: int) -> int:
    """The index of `wanted` in the sorted `values[start:stop]`, or -1."""
    low, count = np.int64(start), np.int64(stop - start)
    if count <= 0:
        return -1
    while count > 1:  # no branch on the comparison, which no processor could predict
        half = count >> 1
        low += half * (values[low + half] <= wanted)
        count -= half
    return low if values[low] == wanted else -1  # type: ignore[return-value]


@inline
def find_each(values: Array, start: int, stop: int, wanted: Array, n: int, found: Longs) -> None:
    """`find` for each of `wanted[:n]`. The searches go in step, and so wait for memory together."""
    count = stop - start
    for k in range(n):
        found[k] = start if count > 0 else -1
    if count > 0:
        while count > 1:
            half = count >> 1
            for k in range(n):
                found[k] += half * (values[np.uint64(found[k] + half)] <= wanted[k])
            count -= half
        for k in range(n):
            found[k] = found[k] if values[found[k]] == wanted[k] else -1


@inline
def mix(key: Any, value: Any) -> int:
    """Extend a 64-bit hash by one integer."""
    # Unsigned, because the compiler may assume that signed arithmetic never overflows.
    mixed = (np.uint64(key) + np.uint64(value) + np.uint64(1)) * _GOLDEN
    return np.int64(mixed ^ (mixed >> np.uint64(29)))  # type: ignore[return-value]


@inline
def first_slot(slots: Ints, key: int) -> int:
    return int(np.int64(np.uint64(key) * _GOLDEN >> np.uint64(32)) & (len(slots) - 1))


@inline
def probe(slots: Ints, keys: Array, key: int) -> int:
    """The slot of a hash table that holds `key`, or else the FREE one where it would go.

    A slot holds an index into `keys`. Their number is a power of two, and one must be free.
    """
    slot = first_slot(slots, key)
    while slots[slot] != FREE and keys[slots[slot]] != key:
        slot = (slot + 1) & (len(slots) - 1)
    return int(slot)


@inline
def lowest_bit(bits: int) -> int:
    """The position of the lowest bit set. There must be one."""
    position = 0
    while not (bits >> position) & 1:
        position += 1
    return position


@inline
def bit_length(bits: int) -> int:
    length = 0
    while bits >> length:
        length += 1
    return length
