"""The word translation probabilities t(f|e) and t(e|f), from expected counts.

A rare word would claim every unexplained word beside it. So a word's counts are smoothed toward
those of its stem, and a stem's toward the other language's stem of the same spelling:

    t(f|e)   = (1 − λ) (c(f,e) + κ p(f|f') t(f'|e')) / (c(e) + κ) + λ p(f|f') / stems
    t(f'|e') = (c(f',e') + κ' u(f'|e')) / (c(e') + κ')

where f' is the stem of f, and u is uniform but for a share that goes to f' = e'. NULL would
claim the rare words in its turn, so its relative frequencies p are sharpened to p² / (p + δ).
"""

import unicodedata
from typing import NamedTuple

import numpy as np

from smt.align.grid import Emissions, Grid
from smt.align.pairs import Pairs, index_cells
from smt.base.arrays import Array, Doubles, Floats, Ints
from smt.base.kernel import inline, kernel
from smt.text.corpus import Vocabulary

STEM_LETTERS = 5
WORD_PRIOR = 4.0  # κ
STEM_PRIOR = 3.0  # κ'
FEW_LINKS = 1000  # with fewer, as in a classroom example, κ shrinks so as not to drown them
COGNATE_SHARE = 0.2
NULL_PRIOR = 0.01  # added to the count of each word from NULL
UNIFORM_SHARE = 0.01  # λ
RARE_FROM_NULL = 3e-4  # δ
FLOOR = 1e-10  # keeps every pair possible, and float32 products in range


class Stems(NamedTuple):
    """Stem ids by word id. The languages share them, so cognates and numbers have equal ids."""

    french: Ints
    english: Ints
    size: int

    @classmethod
    def of(cls, french: Vocabulary, english: Vocabulary) -> "Stems":
        ids: dict[str, int] = {}
        f, e = (
            np.array([ids.setdefault(_stem(word), len(ids)) for word in side.words], np.int32)
            for side in (french, english)
        )
        return cls(f, e, len(ids))


def _stem(word: str) -> str:
    """The first letters without accents, or all the digits of a number."""
    if word[:1].isdigit():
        return "".join(filter(str.isdigit, word))
    letters = word[:STEM_LETTERS].lower()
    if letters.isascii():
        return letters
    return "".join(c for c in unicodedata.normalize("NFD", letters) if not unicodedata.combining(c))


class _Side(NamedTuple):
    """What the formulas need for the words of one language, by word id."""

    stem: Ints
    share: Floats  # p(word|stem)
    word_weight: Floats  # of c(f,e), when this word is e
    stem_weight: Floats  # of c(f',e') p(f|f')
    cognate: Floats  # of p(f|f') if f' = e'
    uniform: Floats  # of p(f|f')


class Lexicon:
    """Both directions' t. Without `smooth` it is the relative frequency of the counts."""

    def __init__(
        self, counts: Pairs, null_counts: tuple[Doubles, Doubles], stems: Stems, smooth: bool
    ) -> None:
        self.counts, self.stems, self.smooth = counts, stems, smooth
        self._stem_counts = counts.merged(*stems)
        self._null = [_null_probabilities(each, smooth) for each in null_counts]
        f_totals = np.bincount(counts.f, counts.values[:, 1], len(stems.french))
        e_totals = np.bincount(counts.e, counts.values[:, 0], len(stems.english))
        self._french = _side(stems.french, f_totals, stems.english, stems.size, smooth)
        self._english = _side(stems.english, e_totals, stems.french, stems.size, smooth)

    def look_up(self, grid: Grid) -> tuple[Pairs, Emissions, Emissions]:
        """A batch's word pairs, and the emissions of French given English and of the reverse."""
        cells, pairs = index_cells(grid, len(self._french.stem), len(self._english.stem))
        t = np.empty((2, len(pairs.e)), np.float32)
        _probabilities(pairs, self.counts, self._stem_counts, self._french, self._english, t)
        return pairs, Emissions(cells, t[0], self._null[0]), Emissions(cells, t[1], self._null[1])

    def translations(self, e: int | None) -> Floats:
        """t(f|e) for every f. None is NULL."""
        if e is None:
            return self._null[0]
        n = len(self._french.stem)
        pairs = Pairs(np.arange(n + 1), np.full(n, e, np.int32), np.zeros((n, 2), np.float32))
        t = np.empty((2, n), np.float32)
        _probabilities(pairs, self.counts, self._stem_counts, self._french, self._english, t)
        return np.asarray(t[0])


def _null_probabilities(counts: Doubles, smooth: bool) -> Floats:
    if not counts.any():
        counts = np.ones(len(counts))
    elif smooth:
        counts = counts**2 / (counts + RARE_FROM_NULL * counts.sum()) + NULL_PRIOR
    return np.asarray(np.maximum(counts / counts.sum(), FLOOR), np.float32)


def _side(stem: Ints, totals: Array, other_stem: Ints, n_stems: int, smooth: bool) -> _Side:
    in_other = np.bincount(other_stem, minlength=n_stems) > 0
    if smooth:
        share = (totals + 0.5) / np.bincount(stem, totals + 0.5)[stem]
        kappa = WORD_PRIOR * min((totals.sum() + 1) / FEW_LINKS, 1)
        word_weight = (1 - UNIFORM_SHARE) / (totals + kappa)
        stem_weight = kappa * word_weight / (np.bincount(stem, totals)[stem] + STEM_PRIOR)
        cognate = STEM_PRIOR * stem_weight * COGNATE_SHARE * in_other[stem]
        uniform = (STEM_PRIOR * stem_weight - cognate + UNIFORM_SHARE) / in_other.sum()
    else:
        share, stem_weight, cognate = np.ones(len(stem)), np.zeros(len(stem)), np.zeros(len(stem))
        word_weight = 1 / np.maximum(totals, FLOOR)
        uniform = (totals == 0) / len(other_stem)
    columns = (share, word_weight, stem_weight, cognate, uniform)
    return _Side(stem, *(column.astype(np.float32) for column in columns))


@kernel
def _probabilities(
    pairs: Pairs, words: Pairs, stems: Pairs, french: _Side, english: _Side, t: Floats
) -> None:
    word_row = np.zeros((len(english.stem), 2), np.float32)
    stem_row = np.zeros((len(stems.offsets), 2), np.float32)
    for f in range(len(french.stem)):
        if pairs.offsets[f] == pairs.offsets[f + 1]:
            continue
        _spread(words, f, np.float32(1), word_row)
        _spread(stems, french.stem[f], np.float32(1), stem_row)
        for k in range(pairs.offsets[f], pairs.offsets[f + 1]):
            e = np.uint32(pairs.e[k])
            stem = np.uint32(english.stem[e])
            alike = stem == french.stem[f]
            t[0, k] = _mix(word_row[e, 0], stem_row[stem, 0], alike, french.share[f], english, e)
            t[1, k] = _mix(word_row[e, 1], stem_row[stem, 1], alike, english.share[e], french, f)
        _spread(words, f, np.float32(0), word_row)
        _spread(stems, french.stem[f], np.float32(0), stem_row)


@inline
def _spread(table: Pairs, f: int, factor: np.float32, row: Floats) -> None:
    for k in range(np.uint64(table.offsets[f]), np.uint64(table.offsets[f + 1])):
        row[np.uint32(table.e[k]), 0] = factor * table.values[k, 0]
        row[np.uint32(table.e[k]), 1] = factor * table.values[k, 1]


@inline
def _mix(
    count: float, stem_count: float, alike: bool, share: float, given: _Side, e: int | np.uint32
) -> np.float32:
    by_stem = stem_count * given.stem_weight[e] + given.uniform[e]
    if alike:
        by_stem += given.cognate[e]
    return np.float32(max(count * given.word_weight[e] + share * by_stem, np.float32(FLOOR)))
