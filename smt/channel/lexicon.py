"""Word translation probabilities in both directions, from counts of links.

With absolute discounting, so that one chance link does not make a rare word certain:

    t(f|e) = [c(f,e) − D(f,e) + Σ_f' D(f',e) · p(f)] / c(e),   D(f,e) = D · min(c(f,e), 1)

An expected count below 1 so loses D in proportion. t(e|f) is the mirror image.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from smt.align.links import NULL, AlignedCorpus
from smt.base import parallel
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
    def from_viterbi(cls, aligned: AlignedCorpus) -> "Lexicon":
        """t(f|e) where every French word comes from one English word or from NULL."""
        return cls._count(_generated, aligned)

    @classmethod
    def from_links(cls, aligned: AlignedCorpus) -> "Lexicon":
        """From symmetrized links, an unlinked word of either side counting with NULL."""
        return cls._count(_linked, aligned)

    @classmethod
    def _count(cls, list_pairs: "_Lister", aligned: AlignedCorpus) -> "Lexicon":
        from scipy.sparse import csr_array

        sizes = len(aligned.french.vocabulary), len(aligned.english.vocabulary)
        total = csr_array(sizes, dtype=np.int64)
        for f, e, count in parallel.run(_count_shard, aligned.shards(), list_pairs, wave=2):
            total += csr_array((count, (f, e)), sizes)
        return cls.of(row_of_each(total.indptr), total.indices, total.data, *sizes)

    @classmethod
    def of(cls, f: Array, e: Array, count: Array, n_french: int, n_english: int) -> "Lexicon":
        """From the counts of distinct pairs, sorted by f and then e."""
        offsets = offsets_from(np.bincount(f, minlength=n_french))
        totals = _totals(f, count, n_french), _totals(e, count, n_english)
        return cls(offsets, e.astype(np.int32), count.astype(np.float32), *totals)

    def pruned(self, least_share: float, rare: int = 1) -> "Lexicon":
        """Without the pairs of count `rare` or less that are below this share of their French."""
        f = row_of_each(self.offsets)
        keep = (self.counts > rare) | (self.counts >= least_share * self.french_totals[f, 0])
        sizes = len(self.french_totals), len(self.english_totals)
        return self.of(f[keep], self.english[keep], self.counts[keep], *sizes)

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


_Lister = Callable[[AlignedCorpus], tuple[Array, Array]]


def _count_shard(aligned: AlignedCorpus, list_pairs: _Lister) -> tuple[Longs, Longs, Longs]:
    french, english = list_pairs(aligned)
    pairs, count = np.unique(french.astype(np.int64) << 32 | english, return_counts=True)
    return pairs >> 32, pairs & 0xFFFFFFFF, count


def _generated(aligned: AlignedCorpus) -> tuple[Array, Array]:
    starts = aligned.english.offsets[row_of_each(aligned.french.offsets)]
    generators = aligned.english.ids.take(starts + aligned.a, mode="clip")
    generators[aligned.a == NULL] = NULL_WORD
    return aligned.french.ids, generators


def _linked(aligned: AlignedCorpus) -> tuple[Array, Array]:
    j, i = linked_tokens(aligned)
    lone_french, lone_english = np.delete(aligned.french.ids, j), np.delete(aligned.english.ids, i)
    french = [aligned.french.ids[j], lone_french, np.full_like(lone_english, NULL_WORD)]
    english = [aligned.english.ids[i], np.full_like(lone_french, NULL_WORD), lone_english]
    return np.concatenate(french), np.concatenate(english)


def linked_tokens(aligned: AlignedCorpus) -> tuple[Longs, Longs]:
    """The two ends of every link, as indices into the corpora's `ids`."""
    pair = row_of_each(aligned.links.offsets)
    french, english = aligned.french.offsets[pair], aligned.english.offsets[pair]
    return french + aligned.links.j, english + aligned.links.i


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
