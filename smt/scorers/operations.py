"""The operation sequence model: ln p of the linked words, dropped words and jumps, in order."""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Floats, Ints, Longs
from smt.base.kernel import inline
from smt.base.lookup import bit_length, find, lowest_bit
from smt.lm.query import History, start_state
from smt.lm.trie import Tables
from smt.phrases.operations import OperationModel, jump_key, list_operations
from smt.phrases.tokens import BITS, FIRST, LAST, WORD, LinkedTokens
from smt.scorers.ngrams import Cache, read, read_alone, will_read
from smt.search.records import MAX_SPAN, MAX_WORDS, NOTHING, Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights
from smt.text.corpus import FIRST_WORD, UNKNOWN

_MOST = MAX_SPAN + 2 * MAX_WORDS  # operations in an option
_SHIFT, _MIDDLE = 48, 1 << 15  # a key's 16 highest bits, with their sign, give its bucket


class Note:
    entry: int  # the French positions where its operations begin and end
    exit: int
    n: int
    operations: Annotated[Ints, ("i4", _MOST)]


class State:
    exit: int
    history: History


class Scratch(NamedTuple):
    cache: Cache
    tokens: LinkedTokens
    keys: Longs


class Operations(NamedTuple):
    model: Tables
    keys: Longs
    buckets: Longs  # where the keys with each value of their highest bits begin
    weight: float
    scratch: Scratch

    @classmethod
    def load(cls, parts: Parts, weights: Weights) -> "Operations":
        model = parts[OperationModel]
        tokens = LinkedTokens(np.zeros((MAX_SPAN, 3), np.int32), np.zeros((MAX_WORDS, 4), np.int32))
        scratch = Scratch(Cache.new(), tokens, np.zeros(_MOST, np.int64))
        buckets = np.searchsorted(model.keys >> _SHIFT, np.arange(-_MIDDLE, _MIDDLE + 1))
        return cls(model.lm.tables, model.keys, buckets, weights["operation_lm"], scratch)

    def begin(self, new: State) -> None:
        new.history[:] = start_state(self.model)

    @inline
    def set_up(self, french: Ints, option: Option, note: Note) -> None:
        (cache, tokens, keys), span = self.scratch, option.end - option.start
        for k in range(span):
            tokens.french[k, WORD], tokens.french[k, LAST] = french[option.start + k], -1
        for i in range(option.length):
            row, linked = tokens.english[i], option.linked[i]
            row[WORD], row[LAST] = option.english[i], bit_length(linked) - 1
            if linked:
                row[FIRST] = lowest_bit(linked)
                row[BITS] = linked >> row[FIRST]
                for k in range(span):
                    if (linked >> k) & 1:
                        tokens.french[k, LAST] = i
        note.n, entry, leave = list_operations(tokens, 0, span, 0, option.length, keys)
        note.entry, note.exit = option.start + entry, option.start + leave
        for k in range(note.n):
            note.operations[k] = _look_up(self, keys[k])
        will_read(self.model, cache, cache.empty, NOTHING, note.operations[: note.n])

    @inline
    def estimate(self, note: Note) -> float:
        return self.weight * read_alone(self.model, self.scratch.cache, note.operations[: note.n])

    @inline
    def foresee(self, note: Note, old: State) -> None:
        jump, own = _jump(self, note.entry - old.exit), note.operations[: note.n]
        will_read(self.model, self.scratch.cache, old.history, jump, own)

    @inline
    def extend(self, note: Note, old: State, new: State, after: Coverage, h: Floats) -> int:
        jump, own = _jump(self, note.entry - old.exit), note.operations[: note.n]
        cache, new.exit = self.scratch.cache, note.exit
        h[0] += read(self.model, cache, old.history, new.history, jump, own, after.is_complete)
        return int(np.int64(new.exit) << 32 | new.history[0])


@inline
def _jump(operations: Operations, distance: int) -> int:
    return _look_up(operations, jump_key(distance)) if distance else NOTHING


@inline
def _look_up(operations: Operations, key: int) -> int:
    """`operation_id`, in few steps."""
    b = (key >> _SHIFT) + _MIDDLE
    found = find(operations.keys, operations.buckets[b], operations.buckets[b + 1], key)
    return FIRST_WORD + found if found >= 0 else UNKNOWN


SCORER = Scorer(
    Operations,
    best={"operation_lm": 0.1},
    needs=[OperationModel],
    note=Note,
    state=State,
    meanings={"operation_lm": "run of word pairs"},
)
