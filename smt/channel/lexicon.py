"""Word translation probabilities in both directions, from counts of links.

With absolute discounting, so that one chance link does not make a rare word certain:

    t(f|e) = [c(f,e) − D(f,e) + Σ_f' D(f',e) · p(f)] / c(e),   D(f,e) = D · min(c(f,e), 1)

An expected count below 1 so loses D in proportion. t(e|f) is the mirror image.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Floats, Floats2, Ints, Longs, offsets_from, row_of_each
from smt.base.kernel import inline
from smt.base.lookup import find
from smt.store import Arrays, Part
from smt.text.corpus import START

NULL_WORD = START  # on either side: START is never a word of a sentence, so its id is free
DISCOUNT = 0.5
LEAST_COUNT = 2**-5  # EM drops a pair that it expects less often


class Lexicon(NamedTuple):
    """French word f has the entries `offsets[f]:offsets[f + 1]`, sorted by English word."""

    offsets: Longs
    english: Ints
    counts: Floats  # c(f,e): whole numbers, unless they are EM's
    french_totals: Floats2  # for each word: its links, its reserved mass Σ D, its share p
    english_totals: Floats2

    @classmethod
    def of(cls, f: Array, e: Array, count: Array, n_french: int, n_english: int) -> "Lexicon":
        """From the counts of distinct pairs, sorted by f and then e."""
        offsets = offsets_from(np.bincount(f, minlength=n_french))
        totals = _totals(f, count, n_french), _totals(e, count, n_english)
        return cls(offsets, e.astype(np.int32), count.astype(np.float32), *totals)

    def translations(self, e: int) -> Doubles:
        """t(f|e) for every French word."""
        entries = np.flatnonzero(self.english == e)
        links, reserved, _ = self.english_totals[e]
        mass = reserved * self.french_totals[:, 2].astype(np.float64)
        seen = self.counts[entries] - DISCOUNT * np.minimum(self.counts[entries], 1)
        mass[np.searchsorted(self.offsets, entries, "right") - 1] += seen
        t: Doubles = mass / links
        return t

    def to_arrays(self) -> Arrays:
        lengths = np.diff(self.offsets).astype(np.int32)
        whole = self.counts.astype(np.int32)
        counts: Arrays = (
            {"expected": self.counts} if (whole != self.counts).any() else {"count": whole}
        )
        return {"lengths": lengths, "english": self.english, **counts}

    @classmethod
    def from_part(cls, part: Part, n_french: int, n_english: int) -> "Lexicon":
        e = part.array("english", np.int32, below=n_english)
        name, dtype = ("expected", "f4") if "expected" in part else ("count", "i4")
        count = part.array(name, dtype, len(e), below=2**31)
        part.require((count >= LEAST_COUNT).all(), f"{name} is out of range")
        offsets = offsets_from(part.array("lengths", np.int32, n_french, below=n_english + 1))
        part.require(offsets[-1] == len(e), "the lexicon's rows do not add up")
        return cls.of(row_of_each(offsets), e, count, n_french, n_english)


def _totals(words: Array, count: Array, size: int) -> Floats:
    links = np.bincount(words, count, size)
    reserved = DISCOUNT * np.bincount(words, np.minimum(count, 1), size)
    share = (links + 1) / (links.sum() + size)
    unseen = links == 0  # such a word backs off entirely
    return np.stack([links + unseen, reserved + unseen, share], axis=1).astype(np.float32)


@inline
def translation_probabilities(lexicon: Lexicon, f: int, e: int) -> tuple[float, float]:
    """t(f|e) and t(e|f)."""
    entry = find(lexicon.english, lexicon.offsets[f], lexicon.offsets[f + 1], e)
    count = lexicon.counts[entry] if entry >= 0 else 0.0
    seen = count - DISCOUNT * min(count, 1.0)
    french, english = lexicon.french_totals, lexicon.english_totals
    return (
        (seen + english[e, 1] * french[f, 2]) / english[e, 0],
        (seen + french[f, 1] * english[e, 2]) / french[f, 0],
    )
