"""Interpolated modified Kneser-Ney smoothing (Chen and Goodman 1998; Heafield et al. 2013).

    p(w|h) = (a(hw) − D(a(hw))) / Σ_v a(hv) + α(h) p(w|h')
    α(h)   = Σ_v D(a(hv)) / Σ_v a(hv)

The adjusted count a is the number of distinct words seen before an n-gram, or its plain count if
it has the highest order or begins a sentence. The recursion ends in the uniform distribution.
"""

from collections.abc import Sequence

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.base.errors import warn
from smt.lm.counts import Counts
from smt.lm.ngrams import LOG_ZERO, Level, select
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
        kept.append((count > thresholds[n - 1]) | (n == 1))
        given_up = np.where(kept[-1], D[np.minimum(a, 3)], a)
        total = np.bincount(prefix, a, len(p))
        freed = np.bincount(prefix, given_up, len(p))
        alpha = np.divide(freed, total, out=np.ones(len(p)), where=total > 0)
        p = (a - given_up) / total[prefix] + alpha[prefix] * p[suffix]
        if levels:
            levels[-1].backoff[:] = np.log(alpha)
        log_p = np.log(p).astype(np.float32)
        levels.append(Level(prefix, suffix, log_p, np.zeros(len(p), np.float32)))
    levels[0].log_p[START] = LOG_ZERO
    if fallen_back and not quiet:
        warn(
            "the text is too small or repetitive to estimate Kneser-Ney discounts of order "
            f"{', '.join(fallen_back)}; using 0.5, 1 and 1.5"
        )
    return select(levels, kept) if any(thresholds) else levels


def _adjusted(counts: list[Counts], n: int) -> Array:
    a = plain = counts[n - 1].occurrences
    if n < len(counts):
        predecessors = np.bincount(counts[n].suffix, minlength=len(plain)).astype(np.int32)
        a = np.where(predecessors > 0, predecessors, plain)  # only START has nothing before it
    return np.where(np.arange(len(a)) == START, 0, a) if n == 1 else a


def discounts(a: Array) -> Doubles | None:
    """D(0) to D(3 or more), if the numbers t_k of n-grams with a = k allow them.

    D(k) = k − (k + 1) Y t_(k+1) / t_k,   Y = t_1 / (t_1 + 2 t_2)
    """
    t = np.bincount(np.minimum(a, 5), minlength=6)
    if not t[1:4].all():
        return None
    k = np.arange(1, 4)
    D = k - (k + 1) * t[1] / (t[1] + 2 * t[2]) * t[k + 1] / t[k]
    return np.concatenate([[0], D]) if (D > 0).all() else None
