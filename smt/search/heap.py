"""A max-heap in two preallocated arrays. The caller keeps its size."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Longs
from smt.base.kernel import inline


class Heap(NamedTuple):
    priority: Doubles
    item: Longs

    @classmethod
    def new(cls, capacity: int) -> "Heap":
        return cls(np.empty(capacity), np.empty(capacity, np.int64))


@inline
def push(heap: Heap, size: int, priority: float, item: int) -> int:
    """Return the new size. A full heap drops the item."""
    if size == len(heap.item):
        return size
    at = size
    while at > 0 and heap.priority[(at - 1) >> 1] < priority:
        parent = (at - 1) >> 1
        heap.priority[at], heap.item[at] = heap.priority[parent], heap.item[parent]
        at = parent
    heap.priority[at], heap.item[at] = priority, item
    return size + 1


@inline
def pop(heap: Heap, size: int) -> int:
    """Remove the item at index 0, and return the new size."""
    size -= 1
    priority, item = heap.priority[size], heap.item[size]
    at = 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += heap.priority[child + 1] > heap.priority[child]
        if heap.priority[child] <= priority:
            break
        heap.priority[at], heap.item[at] = heap.priority[child], heap.item[child]
        at = child
    heap.priority[at], heap.item[at] = priority, item
    return size
