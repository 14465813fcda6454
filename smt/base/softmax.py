"""p(y) = exp(s_y) / Z, where Z = Σ_y exp(s_y), for the scores s in `scores[start:stop]`.

There must be one score at least. The largest is taken out of each first, so that none overflows.
Indices are unsigned because numba wraps negative ones, which keeps loops from vectorizing.
"""

import math

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.base.kernel import inline


@inline
def log_sum_exp(scores: Array, start: int, stop: int) -> float:
    """ln Z, so that ln p(y) = s_y − ln Z."""
    top, z = largest(scores, start, stop), 0.0
    for y in range(np.uint64(start), np.uint64(stop)):
        z += math.exp(scores[y] - top)
    return top + math.log(z)


@inline
def softmax(scores: Doubles, start: int, stop: int, floor: float) -> float:
    """Turn the scores into p, and return ln Z. One with s_y − max s ≤ `floor` counts for 0."""
    top = largest(scores, start, stop)
    for y in range(np.uint64(start), np.uint64(stop)):
        scores[y] = 0.0 if scores[y] - top <= floor else math.exp(scores[y] - top)
    return top + math.log(normalize(scores, start, stop))


@inline
def normalize(p: Doubles, start: int, stop: int) -> float:
    """Divide by the sum, and return it."""
    z = 0.0
    for y in range(np.uint64(start), np.uint64(stop)):
        z += p[y]
    scale = 1.0 / z
    for y in range(np.uint64(start), np.uint64(stop)):
        p[y] *= scale
    return z


@inline
def largest(scores: Array, start: int, stop: int) -> float:
    top: float = scores[start]
    for y in range(np.uint64(start + 1), np.uint64(stop)):
        top = max(top, scores[y])
    return top
