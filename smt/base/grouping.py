"""Group records by key, so that a run of keys makes a shard."""

import numpy as np

from smt.base import spill
from smt.base.arrays import Ints, Longs
from smt.base.kernel import kernel


def group(keys: Ints, size: int) -> tuple[Ints, Longs]:
    """A counting sort: the indices of the keys in stable order, and the offsets of each key.

    Keys lie below `size`, and negative ones are left out.
    """
    offsets = np.zeros(size + 2, np.int64)
    _count(keys, offsets)
    order = spill.zeros(int(offsets[-1]), np.int32)
    _place(keys, offsets, order)
    return order, offsets[:-1]


@kernel
def _count(keys: Ints, offsets: Longs) -> None:
    for key in keys:
        if key >= 0:
            offsets[key + 2] += 1
    for k in range(2, len(offsets)):
        offsets[k] += offsets[k - 1]


@kernel
def _place(keys: Ints, offsets: Longs, order: Ints) -> None:
    for index, key in enumerate(keys):
        if key >= 0:
            order[offsets[key + 1]] = index
            offsets[key + 1] += 1
