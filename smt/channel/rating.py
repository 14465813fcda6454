"""How likely a pair is to be a translation, from word translation counts alone.

A French word f is q times likelier beside this English than beside any. As in IBM Model 1, with a
weight a(j,i) that favours the diagonal:

    q = [Σ_i a(j,i) (c'(f,e_i) + κ γ [f ≈ e_i]) / p(e_i) + r(f) + κ (1 − γ)] / (c(f) + κ)

c' is the count of links less what this pair could have given, so that no pair vouches for itself,
and r(f) counts the links of f that were unique or to NULL. f ≈ e if they share a stem, as names
and numbers do. English words are the mirror image. The rating is the mean over both sides of

    ln(λ + (1 − λ) min(q, Q))

A word that belongs to the other language has q = 0, so that a copy is no translation.
"""

from dataclasses import dataclass
from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from smt.align.lexicon import Stems
from smt.base import parallel
from smt.base.arrays import Bools, Doubles, Ints, Longs, row_of_each
from smt.base.kernel import inline, kernel
from smt.base.lookup import find_each
from smt.channel.lexicon import NULL_WORD, Lexicon
from smt.text.corpus import Corpus, Vocabulary

PRIOR = 2.0  # κ
COGNATE_SHARE = 0.2  # γ
UNEXPLAINED = 0.05  # λ
MOST_EVIDENCE = 20.0  # Q: a shared name does not make neighbouring sentences translations
LOWEST = log(UNEXPLAINED)  # the rating of a pair with an empty side
_NEUTRAL_WORDS = 4  # join the mean, since a word or two prove little
_FOREIGN = 30  # times as common in the other language
_REACH = 200  # words from the diagonal, which keeps the time for a long line linear
_BATCH = 20_000


class _Side(NamedTuple):
    """A text, and what the formula needs of each word of its own vocabulary."""

    ids: Ints
    offsets: Longs
    known: Ints  # the word's id in the lexicon
    stem: Ints
    total: Doubles  # c + κ
    rest: Doubles  # r + κ (1 − γ)
    p: Doubles
    is_native: Bools


@dataclass(frozen=True, eq=False)
class Rater:
    lexicon: Lexicon
    french: Vocabulary
    english: Vocabulary

    def rate(self, french: Corpus, english: Corpus) -> Doubles:
        """The rating of each pair of lower-cased text, in any vocabulary. 0 is no evidence."""
        if len(french) != len(english):
            raise ValueError(f"got {len(french)} French sentences but {len(english)} English")
        stems = Stems.of(french.vocabulary, english.vocabulary)
        sides = self._side(0, french, stems.french), self._side(1, english, stems.english)
        spans = parallel.spans(len(french), _BATCH)
        return np.concatenate([np.zeros(0), *parallel.run(_rate, spans, self.lexicon, *sides)])

    def _side(self, side: int, text: Corpus, stem: Ints) -> _Side:
        known, in_other = (text.vocabulary.ids_in(each) for each in (self.french, self.english))
        if side:
            known, in_other = in_other, known
        count, rest, p = self._totals[side].take(known, axis=1)
        is_native = self._totals[1 - side][2, in_other] <= _FOREIGN * p
        rest += PRIOR * (1 - COGNATE_SHARE)
        return _Side(text.ids, text.offsets, known, stem, count + PRIOR, rest, p, is_native)

    @cached_property
    def _totals(self) -> list[Doubles]:
        """For each language, c, r and p by word."""
        f, e, counts = row_of_each(self.lexicon.offsets), self.lexicon.english, self.lexicon.counts
        repeated = np.maximum(counts - 1, 0) * ((f != NULL_WORD) & (e != NULL_WORD))
        totals = []
        for words, size in ((f, len(self.french)), (e, len(self.english))):
            c = np.bincount(words, counts * (words != NULL_WORD), size)
            r = c - np.bincount(words, repeated, size)
            totals.append(np.stack([c, r, (c + 1) / (c.sum() + 1)]))
        return totals


@kernel
def _rate(span: tuple[int, int], lexicon: Lexicon, french: _Side, english: _Side) -> Doubles:
    ratings = np.full(span[1] - span[0], LOWEST)
    uses_f, uses_e = np.zeros(len(french.known), np.int32), np.zeros(len(english.known), np.int32)
    for s in range(*span):
        F = french.ids[french.offsets[s] : french.offsets[s + 1]]
        E = english.ids[english.offsets[s] : english.offsets[s + 1]]
        J, I = len(F), len(E)
        if J == 0 or I == 0:
            continue
        _count_uses(uses_f, F, 1)
        _count_uses(uses_e, E, 1)
        sums_f, sums_e = np.zeros((J, 2)), np.zeros((I, 2))  # of a · c' / p, and of a
        known, entries = english.known[E], np.empty(I, np.int64)
        for j, f in enumerate(F):
            first, last = lexicon.offsets[french.known[f]], lexicon.offsets[french.known[f] + 1]
            low, high = max(j * I // J - _REACH, 0), min((j + 1) * I // J + _REACH, I)
            find_each(lexicon.english, first, last, known[low:], high - low, entries[low:])
            for i in range(low, high):
                e, c = E[i], 0.0
                if french.is_native[f] and english.is_native[e]:
                    if entries[i] >= 0:
                        c = max(lexicon.counts[entries[i]] - max(uses_f[f], uses_e[e]), 0.0)
                    c += PRIOR * COGNATE_SHARE * (french.stem[f] == english.stem[e])
                a = 0.1 + max(1 - 2 * abs((j + 0.5) / J - (i + 0.5) / I), 0.0) ** 2
                sums_f[j, 0] += a * c / english.p[e]
                sums_e[i, 0] += a * c / french.p[f]
                sums_f[j, 1] += a
                sums_e[i, 1] += a
        total = _evidence(french, F, sums_f) + _evidence(english, E, sums_e)
        ratings[s - span[0]] = total / (J + I + _NEUTRAL_WORDS)
        _count_uses(uses_f, F, -1)
        _count_uses(uses_e, E, -1)
    return ratings


@inline
def _count_uses(uses: Ints, words: Ints, step: int) -> None:
    for k in range(len(words)):
        uses[words[k]] += step


@inline
def _evidence(side: _Side, words: Ints, sums: Doubles) -> float:
    total = 0.0
    for k in range(len(words)):
        word = words[k]
        q = side.is_native[word] * (sums[k, 0] / sums[k, 1] + side.rest[word]) / side.total[word]
        total += log(UNEXPLAINED + (1 - UNEXPLAINED) * min(q, MOST_EVIDENCE))
    return total
