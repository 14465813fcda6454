"""Word classes that maximize the mutual information of adjacent classes (Brown et al. 1992).

That is the same as maximizing the likelihood of a class bigram model,

    Σ_c,c' N(c,c') ln N(c,c') − 2 Σ_c N(c) ln N(c),

which the exchange algorithm (Kneser & Ney 1993; Martin et al. 1998) does by moving one word at a
time to its best class.
"""

from typing import NamedTuple

import numpy as np

from smt.base import spill
from smt.base.arrays import Doubles, Ints, Longs, offsets_from
from smt.base.errors import SmtError
from smt.base.kernel import inline, kernel
from smt.text.corpus import FIRST_WORD, START, UNKNOWN, Corpus
from smt.word_classes import MAX_CLASSES

BOUNDARY_CLASS = 0
_TABULATED = 1 << 16


class _Neighbours(NamedTuple):
    """For each word, the distinct words on one side of it, and how often each stands there."""

    offsets: Longs
    words: Ints
    counts: Longs


def cluster(corpus: Corpus, n_classes: int = 50, passes: int = 8) -> Ints:
    """Return a class in `range(n_classes)` for each word id. Nothing is left to chance.

    START and END alone have class 0. UNKNOWN, and any other word that the corpus lacks, joins the
    class with the most words seen once.
    """
    if not 2 <= n_classes <= MAX_CLASSES:
        raise SmtError(f"the number of classes must be from 2 to {MAX_CLASSES}, not {n_classes}")
    counts = corpus.counts()
    order = FIRST_WORD + np.argsort(-counts[FIRST_WORD:], kind="stable")
    order = order[counts[order] > 0]
    if counts[UNKNOWN]:
        order = np.append(order, UNKNOWN)
    # The commonest words start in classes of their own, and all the others in the last.
    classes = np.full(len(counts), BOUNDARY_CLASS, np.int32)
    classes[order] = np.minimum(np.arange(1, len(order) + 1), n_classes - 1)

    left, right, frequency = _bigrams(corpus)
    after = _neighbours(left, right, frequency, len(counts))
    before = _neighbours(right, left, frequency, len(counts))
    N = np.zeros((n_classes, n_classes), np.int64)
    np.add.at(N, (classes[left], classes[right]), frequency)
    transposed, sizes = N.T.copy(), N.sum(axis=1)
    n = np.arange(_TABULATED, dtype=np.float64)
    n_ln_n = n * np.log(np.maximum(n, 1))
    for _ in range(passes):
        if not _exchange(order, before, after, classes, N, transposed, sizes, n_ln_n):
            break

    rarest = order[counts[order] == counts[order].min(initial=len(corpus.ids))]
    unseen = counts == 0
    unseen[START:FIRST_WORD] = False
    classes[unseen] = 1 + np.bincount(classes[rarest], minlength=2)[1:].argmax()
    return classes


def _bigrams(corpus: Corpus) -> tuple[Longs, Longs, Longs]:
    """The distinct bigrams and their counts, with START at both ends of every sentence."""
    text = np.insert(corpus.ids, np.unique(corpus.offsets), START)
    left, right = text[:-1], text[1:]
    keys = spill.by_piece(lambda at: left[at].astype(np.int64) << 32 | right[at], len(left), "i8")
    keys.sort()
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
    return keys[firsts] >> 32, keys[firsts] & 0xFFFFFFFF, np.diff(firsts, append=len(keys))


def _neighbours(word: Longs, neighbour: Longs, counts: Longs, size: int) -> _Neighbours:
    order = np.argsort(word, kind="stable")
    offsets = offsets_from(np.bincount(word, minlength=size))
    return _Neighbours(offsets, neighbour[order].astype(np.int32), counts[order])


@inline
def _h(n: int, n_ln_n: Doubles) -> float:
    return float(n_ln_n[np.uint64(n)] if n < _TABULATED else n * np.log(n))


@inline
def _by_class(side: _Neighbours, word: int, classes: Ints, counts: Longs) -> int:
    """Count the word's neighbours by class, and return how often it is its own neighbour."""
    repeats = 0
    for c in range(len(counts)):
        counts[c] = 0
    for k in range(side.offsets[word], side.offsets[word + 1]):
        if side.words[k] == word:
            repeats = side.counts[k]
        else:
            counts[classes[side.words[k]]] += side.counts[k]
    return repeats


@inline
def _shift(N: Longs, c: int, into: Longs, out_of: Longs, repeats: int, sign: int) -> None:
    """Add a word's bigrams to class c, or take them away."""
    for other in range(len(N)):
        if into[other]:
            N[other, c] += sign * into[other]
        N[c, other] += sign * out_of[other]
    N[c, c] += sign * repeats


@inline
def _add_gains(N: Longs, counts: Longs, n_ln_n: Doubles, gains: Doubles) -> None:
    for other in range(len(N)):
        if counts[other]:
            for c in range(len(N)):
                gains[c] += _h(N[other, c] + counts[other], n_ln_n) - _h(N[other, c], n_ln_n)


@kernel
def _exchange(
    order: Longs,
    before: _Neighbours,
    after: _Neighbours,
    classes: Ints,
    N: Longs,
    transposed: Longs,
    sizes: Longs,
    n_ln_n: Doubles,
) -> int:
    """Give each word in turn its best class, and return how many moved."""
    into, out_of, gains = np.zeros(len(N), np.int64), np.zeros(len(N), np.int64), np.zeros(len(N))
    moves = 0
    for word in order:
        _by_class(before, word, classes, into)
        count = repeats = _by_class(after, word, classes, out_of)
        for c in range(len(N)):
            count += out_of[c]
        old = best = classes[word]
        _shift(N, old, into, out_of, repeats, -1)
        _shift(transposed, old, out_of, into, repeats, -1)
        sizes[old] -= count
        for c in range(len(N)):
            gains[c] = 2 * (_h(sizes[c], n_ln_n) - _h(sizes[c] + count, n_ln_n))
            if into[c] or out_of[c] or repeats:
                # N(c,c) takes both sides at once, but `_add_gains` counts them one by one.
                n = N[c, c]
                gains[c] += _h(n + into[c] + out_of[c] + repeats, n_ln_n) + _h(n, n_ln_n)
                gains[c] -= _h(n + into[c], n_ln_n) + _h(n + out_of[c], n_ln_n)
        _add_gains(N, into, n_ln_n, gains)
        _add_gains(transposed, out_of, n_ln_n, gains)
        for c in range(BOUNDARY_CLASS + 1, len(N)):
            if gains[c] > gains[best] + 1e-6:  # more than rounding
                best = c
        _shift(N, best, into, out_of, repeats, 1)
        _shift(transposed, best, out_of, into, repeats, 1)
        sizes[best] += count
        classes[word] = best
        moves += best != old
    return moves
