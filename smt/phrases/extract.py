"""Phrase extraction (Koehn et al. 2003): count the pairs that no link leaves.

A shard is the occurrences of a range of first French words. It sees every instance of its phrases,
so it finishes them alone and in bounded memory, and the shards are simply joined in order.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt import parallel, progress
from smt.align.links import AlignedCorpus
from smt.arrays import Array, Bytes, Ints, Longs, offsets_from, rank_in_runs
from smt.kernel import inline, kernel
from smt.lookup import mix
from smt.phrases.table import (
    DISCONTINUOUS,
    MAX_ENGLISH,
    MAX_FRENCH,
    MAX_TRANSLATIONS,
    MONOTONE,
    ORIENTATION_STEP,
    SWAP,
    PhraseTable,
    count_codes,
)
from smt.phrases.tokens import BITS, FIRST, LAST, UNLINKED, WORD, LinkedTokens
from smt.text.corpus import END

_SHARD = 500_000  # tokens
_LINK_BITS = 6  # of an instance's key, to tell a pair's different links apart
_ORIENTATION_PRIOR = np.array([0.7, 0.08, 0.22] * 2)  # worth one observation
# The columns of an instance, and of a counted pair.
_NODE, _FRENCH, _ENGLISH, _LENGTH, _COUNT, _ORIENTATIONS = range(6)
_BEFORE, _AFTER = _COUNT, _ORIENTATIONS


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
    return _join([shard[length] for length in range(MAX_FRENCH) for shard in by_shard])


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
        pairs = _count_pairs(tokens, ngrams, length)
        english_count = english_counts[pairs[:, _ENGLISH], pairs[:, _LENGTH] - 1]
        rank = pairs[:, _NODE].astype(np.int64) << 32 | (2**31 - pairs[:, _COUNT].astype(np.int64))
        order = np.argsort(rank << 1 | (english_count == 0), kind="stable")
        order = order[rank_in_runs(pairs[order, _NODE]) < MAX_TRANSLATIONS]
        pairs = pairs[order]
        english, linked = _copy_english(tokens.english, pairs, int(pairs[:, _LENGTH].sum()))
        shares = (pairs[:, _ORIENTATIONS:] + _ORIENTATION_PRIOR) / (pairs[:, _COUNT, None] + 1)
        n_pairs = np.bincount(pairs[:, _NODE], minlength=len(ngrams.word))
        pieces.append(
            {
                "word": ngrams.word.astype(np.int32),
                "first_child": np.zeros(len(ngrams.word), np.int32),
                "first_pair": n_pairs.astype(np.uint8),
                "french_count": count_codes(ngrams.occurrences),
                "first_english": pairs[:, _LENGTH].astype(np.uint8),
                "count": count_codes(pairs[:, _COUNT]),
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
            fields[name] = offsets_from(fields[name]).astype(np.int32)
    fields["first_child"] += 1
    return PhraseTable(**fields)


def _count_pairs(tokens: LinkedTokens, ngrams: _Ngrams, length: int) -> Ints:
    hash_bits = 63 - len(ngrams.word).bit_length()
    room = 2 * len(ngrams.positions)
    while True:
        keys, instances = np.empty(room, np.int64), np.empty((room, _AFTER + 1), np.int32)
        n = _list_instances(
            tokens, ngrams.positions, ngrams.node_at, length, hash_bits, keys, instances
        )
        if n <= room:
            return _add_up(keys, instances, np.argsort(keys[:n]))
        room = n


@kernel
def _list_instances(
    tokens: LinkedTokens,
    positions: Ints,
    node_at: Longs,
    length: int,
    hash_bits: int,
    keys: Longs,
    instances: Ints,
) -> int:
    """Write an instance and a sort key for each extracted pair, if there is room. Count them."""
    french, english = tokens
    n = 0
    for k in range(len(positions)):
        start = positions[k]
        low, high = UNLINKED, -1
        for j in range(start, start + length):
            low, high = min(low, french[j, FIRST]), max(high, french[j, LAST])
        if high < 0 or high - low >= MAX_ENGLISH:
            continue
        consistent, links = True, 0
        for i in range(low, high + 1):
            if english[i, LAST] >= 0:
                consistent &= english[i, FIRST] >= start and english[i, LAST] < start + length
                links = mix(mix(links, english[i, FIRST] - start), english[i, BITS] << 3 | i - low)
        if not consistent:
            continue
        before = _orientation(tokens, start, start + length - 1, low, -1)
        after = _orientation(tokens, start, start + length - 1, high, 1)
        # The English phrase may take in unlinked words at either end.
        for first in range(low, high - MAX_ENGLISH, -1):
            if first < low and english[first, LAST] >= 0:
                break
            words = 0
            for last in range(first, first + MAX_ENGLISH):
                if last > high and english[last, LAST] >= 0:
                    break
                words = mix(words, english[last, WORD])
                if last >= high and n < len(keys):
                    key = (words << _LINK_BITS) | (links & ((1 << _LINK_BITS) - 1))
                    keys[n] = (node_at[k] << hash_bits) | (key & ((1 << hash_bits) - 1))
                    row = instances[n]
                    row[_NODE], row[_FRENCH], row[_ENGLISH] = node_at[k], start, first
                    row[_LENGTH], row[_BEFORE], row[_AFTER] = last - first + 1, before, after
                n += last >= high
    return n


@inline
def _orientation(tokens: LinkedTokens, first: int, last: int, i: int, step: int) -> int:
    """How the English next to position i lies against the French phrase `first..last`.

    The neighbour grows a word at a time until its French touches the phrase, as a neighbouring
    phrase would in the search.
    """
    french, english = tokens
    while french[first - 1, LAST] < 0:
        first -= 1
    while french[last + 1, LAST] < 0:
        last += 1
    low, high = UNLINKED, -1
    for _ in range(MAX_FRENCH):
        i += step
        low, high = min(low, english[i, FIRST]), max(high, english[i, LAST])
        if high == first - 1:
            return MONOTONE if step < 0 else SWAP
        if low == last + 1:
            return SWAP if step < 0 else MONOTONE
        if english[i, WORD] == END:
            break
    return DISCONTINUOUS


@kernel
def _add_up(keys: Longs, instances: Ints, order: Longs) -> Ints:
    """One row for each distinct pair, pointing at an instance that has its commonest links."""
    pairs = np.zeros((len(order), _ORIENTATIONS + 6), np.int32)
    n, previous, run, longest_run = -1, -1, 0, 0
    for k in order:
        if keys[k] >> _LINK_BITS != previous >> _LINK_BITS:
            n, longest_run = n + 1, 0
        run = run + 1 if keys[k] == previous else 1
        previous = keys[k]
        if run > longest_run:
            longest_run = run
            for column in range(_COUNT):
                pairs[n, column] = instances[k, column]
        pairs[n, _COUNT] += 1
        pairs[n, _ORIENTATIONS + instances[k, _BEFORE]] += 1
        pairs[n, _ORIENTATIONS + 3 + instances[k, _AFTER]] += 1
    return pairs[: n + 1]


@kernel
def _copy_english(english: Ints, pairs: Ints, total: int) -> tuple[Ints, Bytes]:
    words, linked = np.empty(total, np.int32), np.zeros(total, np.uint8)
    n = 0
    for pair in pairs:
        for i in range(pair[_ENGLISH], pair[_ENGLISH] + pair[_LENGTH]):
            words[n] = english[i, WORD]
            if english[i, LAST] >= 0:
                linked[n] = english[i, BITS] << (english[i, FIRST] - pair[_FRENCH])
            n += 1
    return words, linked
