"""Phrase extraction (Koehn et al. 2003): from an aligned corpus to the phrase table.

A shard is the occurrences of a range of first French words. It sees every instance of its phrases,
so it finishes them alone and in bounded memory, and the shards are simply joined in order.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import parallel, progress
from smt.base.arrays import Array, Bytes, Ints, Longs, offsets_from, rank_in_runs
from smt.base.errors import warn
from smt.phrases.pairs import COUNT, ENGLISH, LENGTH, NODE, ORIENTATIONS, copy_english, count_pairs
from smt.phrases.table import (
    COUNT_OF_CODE,
    MAX_ENGLISH,
    MAX_FRENCH,
    MAX_TRANSLATIONS,
    ORIENTATION_STEP,
    PhraseTable,
    count_codes,
)
from smt.phrases.tokens import WORD, LinkedTokens
from smt.text.corpus import END

MAX_TABLE = 2**31 - 2  # English words
_SHARD = 500_000  # tokens
_ORIENTATION_PRIOR = np.array([0.7, 0.08, 0.22] * 2)  # worth one observation


class _Ngrams(NamedTuple):
    """The distinct n-grams of one length in a shard, sorted, and their occurrences."""

    parent: Longs
    word: Longs
    occurrences: Longs
    positions: Ints
    node_at: Longs


def extract_phrases(aligned: AlignedCorpus, longest_singleton: int = 4) -> PhraseTable:
    """Count phrase pairs, leaving out French phrases above `longest_singleton` words seen once."""
    tokens = LinkedTokens.of(aligned)
    english_counts = np.zeros((len(tokens.english), MAX_ENGLISH), np.uint8)
    shards = _shards(tokens.english)
    counted = parallel.run(_count_english, shards, tokens.english, wave=2)
    for positions, codes in zip(shards, counted, strict=True):
        english_counts[positions] = codes
    shards = _shards(tokens.french)
    extracted = parallel.run(_extract_shard, shards, tokens, english_counts, longest_singleton)
    by_shard = list(progress.track(extracted, "Phrases", len(shards)))
    return _fitted(_join([shard[length] for length in range(MAX_FRENCH) for shard in by_shard]))


def _shards(rows: Ints) -> list[Ints]:
    words = rows[:, WORD]
    shard_of_word = (np.cumsum(np.bincount(words)) // _SHARD).astype(np.uint16)
    positions = np.flatnonzero(words != END).astype(np.int32)
    shard = shard_of_word[words[positions]]
    positions = positions[np.argsort(shard, kind="stable")]
    bounds = np.unique(offsets_from(np.bincount(shard)))
    return [positions[start:stop] for start, stop in pairwise(bounds)]


def _ngrams(rows: Ints, positions: Ints, longest: int, longest_singleton: int) -> Iterator[_Ngrams]:
    node_at = np.zeros(len(positions), np.int64)
    for length in range(1, longest + 1):
        words = rows[positions + length - 1, WORD]
        inside = words != END
        positions, keys = positions[inside], (node_at << 32 | words)[inside]
        keys, node_at, count = np.unique(keys, return_inverse=True, return_counts=True)
        if length > longest_singleton:
            recurs = count > 1
            inside = recurs[node_at]
            positions, node_at = positions[inside], (np.cumsum(recurs) - 1)[node_at[inside]]
            keys, count = keys[recurs], count[recurs]
        yield _Ngrams(keys >> 32, keys & 0xFFFFFFFF, count, positions, node_at)


def _count_english(positions: Ints, english: Ints) -> Bytes:
    """c(e) for the phrase of each length that starts at each position."""
    codes = np.zeros((len(positions), MAX_ENGLISH), np.uint8)
    for column, ngrams in enumerate(_ngrams(english, positions, MAX_ENGLISH, 0)):
        rows = np.searchsorted(positions, ngrams.positions)
        codes[rows, column] = count_codes(ngrams.occurrences)[ngrams.node_at]
    return codes


def _extract_shard(
    positions: Ints, tokens: LinkedTokens, english_counts: Bytes, longest_singleton: int
) -> list[dict[str, Array]]:
    """The shard's piece of the table for each French length, with sizes in place of offsets."""
    levels = _ngrams(tokens.french, positions, MAX_FRENCH, longest_singleton)
    pieces: list[dict[str, Array]] = []
    for length, ngrams in enumerate(levels, 1):
        if pieces:
            children = np.bincount(ngrams.parent, minlength=len(pieces[-1]["word"]))
            pieces[-1]["first_child"] = children.astype(np.int32)
        pairs = count_pairs(tokens, ngrams.positions, ngrams.node_at, len(ngrams.word), length)
        english_count = english_counts[pairs[:, ENGLISH], pairs[:, LENGTH] - 1]
        rank = pairs[:, NODE].astype(np.int64) << 32 | (2**31 - pairs[:, COUNT].astype(np.int64))
        order = np.argsort(rank << 1 | (english_count == 0), kind="stable")
        order = order[rank_in_runs(pairs[order, NODE]) < MAX_TRANSLATIONS]
        pairs = pairs[order]
        english, linked = copy_english(tokens.english, pairs, int(pairs[:, LENGTH].sum()))
        shares = (pairs[:, ORIENTATIONS:] + _ORIENTATION_PRIOR) / (pairs[:, COUNT, None] + 1)
        n_pairs = np.bincount(pairs[:, NODE], minlength=len(ngrams.word))
        pieces.append(
            {
                "word": ngrams.word.astype(np.int32),
                "first_child": np.zeros(len(ngrams.word), np.int32),
                "first_pair": n_pairs.astype(np.uint8),
                "french_count": count_codes(ngrams.occurrences),
                "first_english": pairs[:, LENGTH].astype(np.uint8),
                "pair_count": count_codes(pairs[:, COUNT]),
                "english_count": english_count[order],
                "orientation": np.round(np.log(shares.T) / ORIENTATION_STEP).astype(np.uint8),
                "english": english,
                "linked": linked,
                "roots": np.array([len(ngrams.word) * (length == 1)]),
            }
        )
    return pieces


def _join(pieces: list[dict[str, Array]]) -> PhraseTable:
    roots = sum(int(piece["roots"][0]) for piece in pieces)
    root = {"word": END, "first_child": roots, "first_pair": 0, "french_count": 0}
    fields: dict[str, Array] = {}
    for name in PhraseTable._fields:
        arrays = [piece.pop(name) for piece in pieces]
        if name in root:
            arrays.insert(0, np.array([root[name]], arrays[0].dtype))
        fields[name] = np.ascontiguousarray(np.concatenate(arrays, axis=-1))
        if name.startswith("first_"):
            offsets = offsets_from(fields[name])
            fields[name] = offsets.astype(np.int32 if offsets[-1] <= MAX_TABLE else np.int64)
    fields["first_child"] += 1
    return PhraseTable(**fields)


def _fitted(table: PhraseTable) -> PhraseTable:
    """Leave out the rarest pairs until the offsets fit in 32 bits. Single words go last."""
    seen = 0
    while (size := max(len(table.english), len(table.word))) > MAX_TABLE:
        seen += 1
        warn(f"the phrase table is too large ({size:,} words); its rarest pairs are left out")
        is_word = np.repeat(table.depths() == 1, np.diff(table.first_pair))
        table = table.select((seen < COUNT_OF_CODE)[table.pair_count] | (is_word & (seen < 4)))
    return table
