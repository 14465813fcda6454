"""Count the links between words, which is all that a lexicon learns."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from smt.align.links import NULL, AlignedCorpus
from smt.base import parallel
from smt.base.arrays import Array, Longs, row_of_each
from smt.channel.lexicon import NULL_WORD, Lexicon

_Lister = Callable[[AlignedCorpus], tuple[Array, Array]]


def viterbi_lexicon(aligned: AlignedCorpus) -> Lexicon:
    """t(f|e) where every French word comes from one English word or from NULL."""
    return _count(_generated, aligned)


def linked_lexicon(aligned: AlignedCorpus) -> Lexicon:
    """From symmetrized links, an unlinked word of either side counting with NULL."""
    return _count(_linked, aligned)


def _count(list_pairs: _Lister, aligned: AlignedCorpus) -> Lexicon:
    sizes = len(aligned.french.vocabulary), len(aligned.english.vocabulary)
    total = csr_array(sizes, dtype=np.int64)
    for f, e, count in parallel.run(_count_shard, aligned.shards(), list_pairs, wave=2):
        total += csr_array((count, (f, e)), sizes)
    return Lexicon.of(row_of_each(total.indptr), total.indices, total.data, *sizes)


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
