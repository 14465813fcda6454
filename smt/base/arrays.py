"""Names for the array types, and the ragged layout that every table uses.

Row r of a ragged table is `values[offsets[r]:offsets[r + 1]]`.
"""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Bools = NDArray[np.bool_]
Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Floats = NDArray[np.float32]
Doubles = NDArray[np.float64]
# Where a kernel's tables must be made from their annotations, these give the dimensions.
Bytes2 = Annotated[Bytes, 2]
Ints2 = Annotated[Ints, 2]
Floats2 = Annotated[Floats, 2]


def offsets_from(lengths: Array | list[int]) -> Longs:
    """The offsets of rows of these lengths."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def row_of_each(offsets: Array) -> Ints:
    """The row that owns each value."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def take_rows(offsets: Array, rows: Array) -> tuple[Longs, Longs]:
    """Select rows: the indices of their values, in order, and their new offsets."""
    starts = offsets[:-1][rows]
    lengths = offsets[1:][rows] - starts
    taken = offsets_from(lengths)
    indices = np.repeat(starts - taken[:-1], lengths)
    indices += np.arange(len(indices))
    return indices, taken


def coarsen(values: Array, step: float) -> Floats:
    """Round to multiples of `step`, a power of two, so that a packed model is small."""
    return (np.round(values / step) * step + 0.0).astype(np.float32)


def rank_in_runs(keys: Array) -> Longs:
    """Each element's place, from 0, in its run of equal keys."""
    index = np.arange(len(keys))
    starts_run = np.concatenate([[True], keys[1:] != keys[:-1]])[: len(keys)]
    rank: Longs = index - np.maximum.accumulate(index * starts_run)
    return rank


def places_in(keys: Array, wanted: Array) -> Longs:
    """Where each wanted value stands among the distinct keys, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    order = np.argsort(keys)
    places = order.take(np.searchsorted(keys[order], wanted), mode="clip")
    return np.where(keys[places] == wanted, places, -1)


def padded(by_word: Array, size: int) -> Array:
    """A table for a larger vocabulary. The new words get row 0, that of the unknown word."""
    return np.concatenate([by_word, np.repeat(by_word[:1], size - len(by_word), axis=0)])


def at_most(limit: int, items: Array) -> Array:
    """The items, or `limit` of them evenly spaced."""
    return items if len(items) <= limit else items[np.arange(limit) * len(items) // limit]
