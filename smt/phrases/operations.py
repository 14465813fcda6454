"""An operation sequence model, after Durrani et al. 2011.

A sentence pair is read as one sequence, in English order: generate an English word with the French
words linked to it, drop a French word, or jump. An n-gram model over that sequence sees across
phrase boundaries, on both sides at once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import parallel, spill
from smt.base.arrays import Ints, Longs, offsets_from
from smt.base.kernel import inline, kernel
from smt.base.lookup import bit_length, find, mix
from smt.channel.domain import Domain
from smt.lm import LanguageModel
from smt.lm.adaptation import interpolated, renumbered
from smt.phrases.tokens import BITS, FIRST, LAST, WORD, LinkedTokens
from smt.store import Arrays, Part, nested
from smt.text.corpus import END, FIRST_WORD, UNKNOWN, Corpus, Vocabulary

ORDER = 5
_DROP = -1  # in place of the English word
_REACH = 3  # longer jumps are all alike


@dataclass(frozen=True, eq=False)
class OperationModel:
    keys: Longs  # sorted hashes of the operations seen twice; the k-th has id FIRST_WORD + k
    lm: LanguageModel

    @classmethod
    def train(
        cls, aligned: AlignedCorpus, order: int = ORDER, prune: Sequence[int] = ()
    ) -> "OperationModel":
        shards = spill.SpilledDict(enumerate(parallel.run(_Sequence.of, aligned.shards(), wave=2)))
        # Operations seen once stand in for those never seen.
        (seen,) = spill.joined(([each.seen] for each in shards.values()), np.int64)
        seen.sort()
        keys = np.unique(seen[1:][seen[1:] == seen[:-1]])
        ids, lengths = spill.joined((each.encoded(keys) for each in shards.values()), "i4", "i4")
        corpus = Corpus(ids, offsets_from(lengths), Vocabulary.numbered(len(keys)))
        return cls(keys, LanguageModel.train(corpus, order, prune, _quiet=True))

    def adapted(self, field: Domain) -> "OperationModel":
        if not len(field.text.aligned):
            return self
        text, dev = _Sequence.of(field.text.aligned), _Sequence.of(field.dev.aligned)
        keys = np.union1d(self.keys, text.seen[1:][text.seen[1:] == text.seen[:-1]])
        old_ids = np.zeros(FIRST_WORD + len(keys), np.int32)
        old_ids[:FIRST_WORD] = range(FIRST_WORD)
        old_ids[FIRST_WORD + np.searchsorted(keys, self.keys)] = FIRST_WORD + np.arange(
            len(self.keys)
        )
        lm = renumbered(self.lm, old_ids, Vocabulary.numbered(len(keys)))
        corpora = [
            [Corpus(ids.astype(np.int32), offsets_from(lengths), lm.vocabulary)]
            for ids, lengths in (text.encoded(keys), dev.encoded(keys))
        ]
        return OperationModel(
            keys, interpolated(lm, corpora[0], corpora[1], field.priors, "operation_lm shares")
        )

    def to_arrays(self) -> Arrays:
        return {"keys": self.keys, **nested("lm", self.lm.to_arrays())}

    @classmethod
    def from_part(cls, part: Part) -> "OperationModel":
        keys = part.array("keys", np.int64)
        return cls(keys, LanguageModel.from_part(part.child("lm"), Vocabulary.numbered(len(keys))))


class _Sequence(NamedTuple):
    """The operations of some pairs."""

    seen: Longs  # sorted keys: twice if the operation recurs
    places: Ints  # of each operation among those
    lengths: Longs

    @classmethod
    def of(cls, aligned: AlignedCorpus) -> "_Sequence":
        sequence, offsets = _list_corpus(LinkedTokens.of(aligned), len(aligned))
        keys, inverse, counts = np.unique(sequence, return_inverse=True, return_counts=True)
        copies = np.minimum(counts, 2)
        places = offsets_from(copies).astype(np.int32)[inverse]
        return cls(np.repeat(keys, copies), places, np.diff(offsets))

    def encoded(self, keys: Longs) -> tuple[Longs, Longs]:
        """The ids of the operations, and the number in each pair."""
        place = np.searchsorted(keys, self.seen)
        is_known = np.searchsorted(keys, self.seen, "right") > place
        return np.where(is_known, FIRST_WORD + place, UNKNOWN)[self.places], self.lengths


@inline
def operation_id(keys: Longs, key: int) -> int:
    found = find(keys, 0, len(keys), key)
    return FIRST_WORD + found if found >= 0 else UNKNOWN


@inline
def jump_key(distance: int) -> int:
    """Small integers, which the hashes of other operations never are."""
    return max(-_REACH - 1, min(distance, _REACH))


@inline
def list_operations(
    tokens: LinkedTokens, start: int, stop: int, first: int, last: int, keys: Longs
) -> tuple[int, int, int]:
    """Write the operations of French `start:stop` with English `first:last`.

    Return their number and the French positions where they begin and end. No jump to the
    beginning is written: in the search that depends on the phrase before.
    """
    french, english = tokens
    n, position = _drop_unlinked(french, start, stop, keys, 0)
    entry = start if n else -1
    for i in range(first, last):
        key = mix(0, english[i, WORD])
        if english[i, LAST] < 0:
            keys[n] = key
            n += 1
            continue
        j, bits = english[i, FIRST], english[i, BITS]
        if entry < 0:
            entry = j
        elif j != position:
            keys[n] = jump_key(j - position)
            n += 1
        for k in range(bit_length(bits)):
            if (bits >> k) & 1:
                key = mix(key, french[j + k, WORD])
        keys[n] = key
        n += 1
        position = english[i, LAST] + 1
        if french[position - 1, LAST] == i:  # or a later English word drops what follows
            n, position = _drop_unlinked(french, position, stop, keys, n)
    return n, max(entry, start), position


@inline
def _drop_unlinked(french: Ints, j: int, stop: int, keys: Longs, n: int) -> tuple[int, int]:
    while j < stop and french[j, LAST] < 0:
        keys[n] = mix(mix(0, _DROP), french[j, WORD])
        n, j = n + 1, j + 1
    return n, j


@kernel
def _list_corpus(tokens: LinkedTokens, n_pairs: int) -> tuple[Longs, Longs]:
    french, english = tokens
    keys = np.empty(len(french) + 2 * len(english), np.int64)
    offsets = np.zeros(n_pairs + 1, np.int64)
    n, start, first = 0, 1, 1
    for s in range(n_pairs):
        stop, last = start, first
        while french[stop, WORD] != END:
            stop += 1
        while english[last, WORD] != END:
            last += 1
        count, entry, _ = list_operations(tokens, start, stop, first, last, keys[n:])
        if entry != start:  # the opening jump comes first, as it does in the search
            list_operations(tokens, start, stop, first, last, keys[n + 1 :])
            keys[n] = jump_key(entry - start)
            n += 1
        n += count
        offsets[s + 1] = n
        start, first = stop + 1, last + 1
    return keys[:n], offsets
