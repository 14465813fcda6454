"""Where a French sentence may be cut, and where it is best cut (Berger et al. 1996, 5.2)."""

import numpy as np

from smt.align.links import NULL
from smt.base.arrays import Bools, Floats, Ints, Longs
from smt.base.errors import SmtError
from smt.base.kernel import kernel
from smt.french.context import sentence_offsets

MAX_SEGMENT = 10  # words


def find_rifts(a: Ints, offsets: Longs) -> Bools:
    """For each French token j of a corpus, whether a rift follows it:

        a_k ≤ a_j for all k < j,  and  a_k > a_j for all k > j

    Words that NULL generates take no part in the comparisons, and no rift follows one: each
    goes with the word after it.
    """
    return _rifts(a, sentence_offsets(offsets, len(a)))


@kernel
def _rifts(a: Ints, offsets: Longs) -> Bools:
    rifts = np.empty(len(a), np.bool_)
    for s in range(len(offsets) - 1):
        highest = 0
        for j in range(offsets[s], offsets[s + 1]):
            rifts[j] = a[j] >= highest
            highest = max(highest, a[j])
        lowest = 2**31 - 1  # np.iinfo would make numba import scipy.linalg
        for j in range(offsets[s + 1] - 1, offsets[s] - 1, -1):
            if a[j] != NULL:
                rifts[j] &= a[j] < lowest
                lowest = min(lowest, a[j])
    return rifts


def best_cuts(scores: Floats, max_length: int = MAX_SEGMENT) -> Ints:
    """The end of each segment in the likeliest segmentation of one sentence.

    `scores[j − 1]` is s_j = ln p(rift | x_j). The sentence's end is a cut for free:

        best[0] = 0,  best[j] = s_j + max of best[k] over j − max_length ≤ k < j,  s_J = 0

    While scores are below zero, a sentence is cut only as often as the limit requires, or where
    two sure cuts are safer than one doubtful one.
    """
    if max_length < 1:
        raise SmtError(f"a segment must be allowed 1 word or more, not {max_length}")
    return _best_cuts(np.ascontiguousarray(scores, np.float32), min(max_length, len(scores)))


@kernel
def _best_cuts(scores: Floats, max_length: int) -> Ints:
    J = len(scores)
    best = np.zeros(J + 1)
    previous = np.zeros(J + 1, np.int32)
    segments = np.zeros(J + 1, np.int32)
    for j in range(1, J + 1):
        start = max(j - max_length, 0)
        for k in range(start + 1, j):
            if best[k] > best[start]:
                start = k
        best[j] = best[start] + (scores[j - 1] if j < J else 0.0)
        previous[j], segments[j] = start, segments[start] + 1
    ends = np.zeros(segments[J], np.int32)
    j = J
    while j > 0:
        ends[segments[j] - 1] = j
        j = previous[j]
    return ends
