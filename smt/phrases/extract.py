"""Phrase extraction (Koehn et al. 2003): from an aligned corpus to the phrase table.

A shard is the occurrences of a range of first French words. It sees every instance of its phrases,
so it becomes a table of its own, and the tables are simply joined in order.
"""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import parallel, progress, spill
from smt.base.arrays import Array, Bools, Bytes, Ints, Longs, offsets_from, rank_in_runs
from smt.base.errors import warn
from smt.base.grouping import group
from smt.phrases.pairs import COUNT, ENGLISH, LENGTH, NODE, ORIENTATIONS, copy_english, count_pairs
from smt.phrases.significance import significant_pairs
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
_NODE, _PAIR, _WORD = range(3)
_KINDS = [_NODE] * 4 + [_PAIR] * 4 + [_WORD] * 2  # what each field of a table has a value for


class _Ngrams(NamedTuple):
    """The distinct n-grams of one length in a shard, sorted, and their occurrences."""

    parent: Longs
    word: Longs
    occurrences: Longs
    positions: Ints
    node_at: Longs


def extract_phrases(
    aligned: AlignedCorpus,
    longest_singleton: int = 4,
    *,
    sparing: bool = False,
    only_significant: bool = False,
) -> PhraseTable:
    """Count phrase pairs, leaving out French phrases above `longest_singleton` words seen once.

    If `sparing`, a pair seen once needs at most 2 French words, or at most 4 and two phrases that
    recur. Shorter pairs can nearly always build the others.
    """
    tokens = LinkedTokens.of(aligned)
    english_counts = spill.zeros(len(tokens.english), np.uint8, MAX_ENGLISH)
    shards = _shards(tokens.english)
    counted = parallel.run(_count_english, shards, tokens.english, wave=2)
    for positions, codes in zip(shards, counted, strict=True):
        english_counts[positions] = codes
    shards = _shards(tokens.french)
    shared = tokens, english_counts, longest_singleton, sparing
    extracted = parallel.run(_extract_shard, shards, *shared, wave=2)
    tables = spill.SpilledDict(enumerate(progress.track(extracted, "Phrases", len(shards))))
    if only_significant:
        kept = significant_pairs(tables.values(), aligned)
        tables = spill.SpilledDict(enumerate(map(PhraseTable.select, tables.values(), kept)))
    return _join(_fitted(tables))


def _shards(rows: Ints) -> list[Ints]:
    words = rows[:, WORD]
    counts = spill.tally(words, int(words.max()) + 1)
    shard_of_word = (np.cumsum(counts) // _SHARD).astype(np.int32)
    shard_of_word[END] = -1
    positions, bounds = group(spill.taken(shard_of_word, words), shard_of_word.max() + 1)
    return [positions[start:stop] for start, stop in pairwise(np.unique(bounds))]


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
    positions: Ints,
    tokens: LinkedTokens,
    english_counts: Bytes,
    longest_singleton: int,
    sparing: bool,
) -> PhraseTable:
    levels = _ngrams(tokens.french, positions, MAX_FRENCH, longest_singleton)
    pieces: list[dict[str, Array]] = []
    for length, ngrams in enumerate(levels, 1):
        if pieces:
            children = np.bincount(ngrams.parent, minlength=len(pieces[-1]["word"]))
            pieces[-1]["first_child"] = children.astype(np.int32)
        pairs = count_pairs(tokens, ngrams.positions, ngrams.node_at, len(ngrams.word), length)
        english_count = english_counts[pairs[:, ENGLISH], pairs[:, LENGTH] - 1]
        if sparing and length > 2:
            recur = (ngrams.occurrences[pairs[:, NODE]] > 1) & (english_count > 0)
            kept = (pairs[:, COUNT] > 1) | (recur & (length <= 4))
            pairs, english_count = pairs[kept], english_count[kept]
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
            }
        )
    table = _stacked(pieces)
    if sparing:  # many nodes now lead to no pair
        return table.select(np.ones(len(table.pair_count), np.bool_))
    return table


def _stacked(pieces: list[dict[str, Array]]) -> PhraseTable:
    """A table from its piece for each French length, which has sizes in place of offsets."""
    root = {"word": END, "first_child": len(pieces[0]["word"]), "first_pair": 0, "french_count": 0}
    fields: dict[str, Array] = {}
    for name in PhraseTable._fields:
        arrays = [piece.pop(name) for piece in pieces]
        if name in root:
            arrays.insert(0, np.array([root[name]], arrays[0].dtype))
        fields[name] = np.ascontiguousarray(np.concatenate(arrays, axis=-1))
        if name.startswith("first_"):
            fields[name] = offsets_from(fields[name]).astype(np.int32)
    fields["first_child"] += 1
    return PhraseTable(**fields)


def _fitted(tables: Mapping[int, PhraseTable]) -> Mapping[int, PhraseTable]:
    """Leave out the rarest pairs until the offsets fit in 32 bits. Single words go last."""
    seen = 0
    while (size := np.sum([_starts(t)[-1] for t in tables.values()], axis=0).max()) > MAX_TABLE:
        seen += 1
        warn(f"the phrase table is too large ({size:,} words); its rarest pairs are left out")
        tables = spill.SpilledDict((k, t.select(_commoner(t, seen))) for k, t in tables.items())
    return tables


def _commoner(table: PhraseTable, seen: int) -> Bools:
    is_word = np.repeat(table.depths() == 1, np.diff(table.first_pair))
    keep: Bools = (seen < COUNT_OF_CODE)[table.pair_count] | (is_word & (seen < 4))
    return keep


def _starts(table: PhraseTable) -> Longs:
    """The first node, pair and English word of each French length from 1, and then their ends."""
    nodes = table.levels()
    pairs = table.first_pair[nodes]
    return np.stack([nodes, pairs, table.first_english[pairs]], axis=1, dtype=np.int64)


def _join(tables: Mapping[int, PhraseTable]) -> PhraseTable:
    """Lay the shards' phrases of one word end to end, then those of two words, and so on."""
    starts = np.stack([_starts(table) for table in tables.values()], axis=1)
    sizes = np.diff(starts, axis=0, append=starts[-1:])  # by length, shard and kind
    places = sizes.reshape(-1, 3).cumsum(axis=0).reshape(sizes.shape) - sizes + [1, 0, 0]
    nodes, pairs, words = places[-1, -1].tolist()
    whole = PhraseTable(
        word=spill.zeros(nodes, np.int32),
        first_child=spill.zeros(nodes + 1, np.int32),
        first_pair=spill.zeros(nodes + 1, np.int32),
        french_count=spill.zeros(nodes, np.uint8),
        first_english=spill.zeros(pairs + 1, np.int32),
        pair_count=spill.zeros(pairs, np.uint8),
        english_count=spill.zeros(pairs, np.uint8),
        orientation=spill.zeros(6, np.uint8, pairs),
        english=spill.zeros(words, np.int32),
        linked=spill.zeros(words, np.uint8),
    )
    whole.word[0], whole.first_child[0] = END, 1
    whole.first_child[-1], whole.first_pair[-1], whole.first_english[-1] = nodes, pairs, words
    for k, table in enumerate(tables.values()):
        start, size, place = starts[:, k], sizes[:, k], places[:, k]
        for n in range(MAX_FRENCH):
            moved = place - start
            shifts = {
                "first_child": moved[n + 1, _NODE],
                "first_pair": moved[n, _PAIR],
                "first_english": moved[n, _WORD],
            }
            for name, kind in zip(table._fields, _KINDS, strict=True):
                values = getattr(table, name)[..., start[n, kind] :][..., : size[n, kind]]
                target = getattr(whole, name)[..., place[n, kind] :][..., : size[n, kind]]
                target[:] = values + shifts.get(name, 0)
    return whole
