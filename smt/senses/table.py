"""The senses that each French entry may have, and the search for entries in a text.

An entry is a lemma with its part of speech, or a run of lemmas such as `pomme de terre`. A sense is
an English lemma. A gloss of several words belongs to the sense of its rarest word.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bytes, Bytes2, Ints, Longs, offsets_from, row_of_each
from smt.french.lefff import Word
from smt.french.treebank import TAGS
from smt.french.verb_groups import REFLEXIVE
from smt.store import Arrays, Part

NOUN, VERB, ADJECTIVE, ADVERB, FUNCTION_WORD = range(5)  # kinds of word
MAX_SENSES = 32  # of an entry
MAX_LEMMAS = 4  # in an entry
# A sense's traits, each a number below N_LEVELS.
SOURCE, CLOSENESS, FREQUENCY, POLYSEMY = range(N_TRAITS := 4)
N_LEVELS = 16
# Its source. Every entry's first sense is OTHER: any English that is not listed, or none.
OTHER, CORPUS, LONG_GLOSS, GLOSS, SEVERAL_GLOSSES = range(5)
_FACTOR = 0x2545F4914F6CDD1D  # of the polynomial hash of a run of lemmas
_MISTAKEN_FOR = np.array([ADJECTIVE, VERB, NOUN, ADJECTIVE, FUNCTION_WORD])  # by a tagger


class Text(NamedTuple):
    """French sentences, as the hash and the kind of each lemma."""

    hashes: Longs
    kinds: Bytes
    offsets: Longs


class Matches(NamedTuple):
    """The entries in a text, in order. Each covers the words `start:end`."""

    start: Longs
    end: Longs
    entry: Longs
    kind: Bytes  # of the first word
    sentence: Ints


class SenseTable(NamedTuple):
    """Entry k has the senses `offsets[k]:offsets[k + 1]`."""

    keys: Longs  # sorted. Hashes open faster than spellings, and are searched in bulk
    offsets: Longs
    english: Ints  # the id of the lemma's commonest form, or UNKNOWN
    counts: Ints  # of links
    traits: Bytes2  # a row for each trait
    vector: Ints  # its row of the vectors; 0 if it has none

    def to_arrays(self) -> Arrays:
        arrays = self._asdict()
        return {"sizes": np.diff(arrays.pop("offsets")).astype(np.uint8), **arrays}

    @classmethod
    def from_part(cls, part: Part, n_english: int, n_vectors: int) -> "SenseTable":
        keys = part.array("keys", np.int64)
        part.require(len(keys), "it has no entries")
        offsets = offsets_from(part.array("sizes", "u1", len(keys), low=1, below=MAX_SENSES + 1))
        n = int(offsets[-1])
        return cls(
            keys,
            offsets,
            part.array("english", np.int32, n, below=n_english),
            part.array("counts", np.int32, n, below=2**31),
            part.array("traits", np.uint8, N_TRAITS, n, below=N_LEVELS),
            part.array("vector", np.int32, n, below=n_vectors),
        )


def find_entries(keys: Longs, text: Text) -> Matches:
    """Every entry that the text holds, even those that overlap."""

    def entries(wanted: Longs) -> Array:
        places = np.searchsorted(keys, wanted)
        return np.where(keys.take(places, mode="clip") == wanted, places, -1)

    sentence, start = row_of_each(text.offsets), np.flatnonzero(text.kinds != FUNCTION_WORD)
    hashes, kinds = text.hashes[start], text.kinds[start]
    missing = (entry := entries(hashes + kinds)) < 0
    entry[missing] = entries(hashes[missing] + _MISTAKEN_FOR[kinds[missing]])
    found, runs = [np.array([start, start + 1, entry])[:, entry >= 0]], text.hashes
    for n in range(2, MAX_LEMMAS + 1):
        runs = runs[:-1] * _FACTOR + text.hashes[n - 1 :]
        entry = entries(runs)
        start = np.flatnonzero((entry >= 0) & (sentence[: len(runs)] == sentence[n - 1 :]))
        found.append(np.array([start, start + n, entry[start]]))
    rows = np.concatenate(found, axis=1)
    start, end, entry = rows.take(np.argsort(rows[0], kind="stable"), axis=1)
    return Matches(start, end, entry, text.kinds[start], sentence[start])


def kinds_of_tags(are_parts_of_speech: bool) -> Bytes:
    """Word classes that stand in for tags tell only which words have content."""
    kinds = {"NOUN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB, "INTJ": ADVERB}
    if not are_parts_of_speech:
        kinds = dict.fromkeys(["NOUN", "VERB", "ADJ", "PROPN"], ADVERB)
    return np.array([kinds.get(tag, FUNCTION_WORD) for tag in TAGS], np.uint8)


def lemma_hashes(words: Iterable[Word]) -> Longs:
    """All reflexive pronouns are one lemma."""
    lemmas = (
        "-se" if w.text in REFLEXIVE else (w.tag == "ADJ" and w.plain) or w.lemma or w.text
        for w in words
    )
    return np.fromiter(map(_hash, lemmas), np.int64)


def key_of(hashes: Sequence[int], kind: int) -> int:
    """That of an entry, as `find_entries` computes it. Only a single lemma has a kind."""
    key = kind if len(hashes) == 1 else 0
    key += sum(each * _FACTOR**n for n, each in enumerate(reversed(hashes)))
    return (key + 2**63) % 2**64 - 2**63


@lru_cache(1 << 16)
def _hash(lemma: str) -> int:
    spelling = lemma.lower().encode(errors="replace")
    return int.from_bytes(blake2b(spelling, digest_size=8).digest(), "little", signed=True)
