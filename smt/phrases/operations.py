"""An operation sequence model, after Durrani et al. 2011.

A sentence pair is read as one sequence, in English order: generate an English word with the French
words linked to it, drop a French word, or jump. An n-gram model over that sequence sees across
phrase boundaries, on both sides at once.
"""

from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Ints, Longs
from smt.base.kernel import inline
from smt.base.lookup import bit_length, find, mix
from smt.lm import LanguageModel
from smt.phrases.tokens import BITS, FIRST, LAST, WORD, LinkedTokens
from smt.store import Arrays, Part, nested
from smt.text.corpus import FIRST_WORD, UNKNOWN, Vocabulary

_DROP = -1  # in place of the English word
_REACH = 3  # longer jumps are all alike


@dataclass(frozen=True, eq=False)
class OperationModel:
    keys: Longs  # sorted hashes of the operations seen twice; the k-th has id FIRST_WORD + k
    lm: LanguageModel

    def to_arrays(self) -> Arrays:
        return {"keys": self.keys, **nested("lm", self.lm.to_arrays())}

    @classmethod
    def from_part(cls, part: Part) -> "OperationModel":
        keys = part.array("keys", np.int64)
        return cls(keys, LanguageModel.from_part(part.child("lm"), Vocabulary.numbered(len(keys))))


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
