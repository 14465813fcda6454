"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998; Heafield et al. 2013).

    p(w|h) = (a(hw) − D(a(hw))) / Σ_v a(hv) + α(h) p(w|h')
    α(h)   = Σ_v D(a(hv)) / Σ_v a(hv)

The adjusted count a is the number of distinct words seen before an n-gram, or its plain count if
it has the highest order or begins a sentence. The recursion ends in the uniform distribution.
"""

from collections.abc import Sequence

import numpy as np

from smt.base import parallel, spill
from smt.base.arrays import Array, Bools, Doubles, Floats, Ints
from smt.base.errors import warn
from smt.lm.counts import Counts
from smt.lm.ngrams import LOG_ZERO, Level, select, shards_by_prefix
from smt.text.corpus import START

_FALLBACK = np.array([0, 0.5, 1, 1.5])


def estimate(counts: list[Counts], thresholds: Sequence[int], quiet: bool = False) -> list[Level]:
    """Smooth the counts. An n-gram seen at most `thresholds[n - 1]` times gives its all to α."""
    levels: list[Level] = []
    kept, fallen_back = [], []
    p = np.full(1, 1 / (len(counts[0].occurrences) - 1))  # START is never predicted
    for n, (prefix, suffix, count) in enumerate(counts, 1):
        a = _adjusted(counts, n)
        if (D := discounts(a)) is None:
            D = _FALLBACK
            fallen_back.append(str(n))
        kept.append(_above(count, thresholds[n - 1] if n > 1 else -1))
        shards = (
            (prefix[at] - h.start, h.stop - h.start, a[at], kept[-1][at], p.take(suffix[at]))
            for h, at in shards_by_prefix(prefix, len(p))
        )
        smoothed = parallel.run(_smooth, shards, D, wave=2)
        p, log_p, log_alpha = spill.joined(smoothed, np.float64, np.float32, np.float32)
        if levels:
            levels[-1] = levels[-1]._replace(backoff=log_alpha)
        levels.append(Level(prefix, suffix, log_p, np.broadcast_to(np.float32(0), len(p))))
    levels[0].log_p[START] = LOG_ZERO
    if fallen_back and not quiet:
        warn(
            "the text is too small or repetitive to estimate Kneser-Ney discounts of order "
            f"{', '.join(fallen_back)}; using 0.5, 1 and 1.5"
        )
    return select(levels, kept) if any(thresholds) else levels


def _above(count: Ints, threshold: int) -> Bools:
    return spill.by_piece(lambda at: count[at] > threshold, len(count), np.bool_)


def _smooth(
    shard: tuple[Ints, int, Ints, Bools, Doubles], D: Doubles
) -> tuple[Doubles, Floats, Floats]:
    """p and ln p for the n-grams of a run of contexts, and ln α for those."""
    h, contexts, a, kept, p_below = shard
    given_up = np.where(kept, D[np.minimum(a, 3)], a)
    total, freed = np.bincount(h, a, contexts), np.bincount(h, given_up, contexts)
    alpha = np.divide(freed, total, out=np.ones(contexts), where=total > 0)
    p = (a - given_up) / total[h] + alpha[h] * p_below
    return p, np.log(p).astype(np.float32), np.log(alpha).astype(np.float32)


def _adjusted(counts: list[Counts], n: int) -> Array:
    a = plain = counts[n - 1].occurrences
    if n < len(counts):
        a = spill.tally(counts[n].suffix, len(plain), np.int32)
        for at in spill.pieces(len(a)):
            np.copyto(a[at], plain[at], where=a[at] == 0)  # only START has nothing before it
    return np.where(np.arange(len(a)) == START, 0, a) if n == 1 else a


def discounts(a: Array) -> Doubles | None:
    """D(0) to D(3 or more), if the numbers t_k of n-grams with a = k allow them.

    D(k) = k − (k + 1) Y t_(k+1) / t_k,   Y = t_1 / (t_1 + 2 t_2)
    """
    t = np.zeros(6, np.int64)
    for at in spill.pieces(len(a)):
        t += np.bincount(np.minimum(a[at], 5), minlength=6)
    if not t[1:4].all():
        return None
    k = np.arange(1, 4)
    D = k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k]
    return np.concatenate([[0], D]) if (D > 0).all() else None
