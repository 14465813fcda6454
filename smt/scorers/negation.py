"""Enforce the `negated` constraints: a negation's English must negate. One too many is penalized.

Losing a negation costs little BLEU but reverses the meaning, so every preset forbids it.
"""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Array, Bytes, Floats
from smt.base.kernel import inline
from smt.base.lookup import lowest_bit
from smt.base.records import Rows, dtype_of
from smt.languages.record import Polarity
from smt.search.constraints import Constraint
from smt.search.records import NOTHING, Option, unseen_words
from smt.search.scorer import Parts, Scorer, Weights

_SLOTS = 4  # negations that can be under way at once
_KNOWN = 128  # a bit above those of `Polarity`
_NOT, _ANY_MORE = int(Polarity.NOT), int(Polarity.ANY_MORE)
_MORE, _BEFORE_MORE = int(Polarity.MORE), int(Polarity.BEFORE_MORE)
Slots = Annotated[Bytes, ("u1", _SLOTS)]


class Word:
    """What the negation that a French word belongs to needs."""

    size: int  # its number of words, or 0 if there is none
    number: int  # in its sentence
    one_of: int
    all_of: int
    nots: int  # the most that it accounts for


class Tally:
    """For each negation under way: its words covered, and the English that they gave."""

    covered: Slots
    said: Slots  # as polarities
    nots: Slots


class Note:
    is_relevant: bool
    word: Annotated[Array, ("i4", _SLOTS)]  # a French position of each negation that it touches
    covered: Slots
    said: Slots
    nots: Slots


class Negations(NamedTuple):
    polarity: Bytes  # by English word, with _KNOWN set once it is filled

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "Negations":
        return cls(np.zeros(len(parts.english), np.uint8))

    def load_for(self, parts: Parts, constraints: list[Constraint], options: Array) -> None:
        """Look up words as they are offered, since the whole vocabulary would delay start-up."""
        if any(each.polarity for each in constraints):
            for e in unseen_words(options, self.polarity):
                self.polarity[e] = _KNOWN | parts.target.polarity(parts.english.words[e]).value

    @staticmethod
    def constrain(constraints: list[Constraint], column: Array) -> None:
        column[:] = 0
        negations = [(each.positions, each.polarity) for each in constraints if each.polarity]
        for number, (positions, polarity) in enumerate(negations):
            column[list(positions)] = len(positions), number, *polarity

    @inline
    def prepare(self, column: Rows[Word], option: Option, note: Note) -> None:
        touched = 0
        for k in range(option.end - option.start):
            touched |= (column[option.start + k].size > 0) << k & option.covers
        note.is_relevant = touched != 0
        if not touched:
            return
        for s in range(_SLOTS):
            note.covered[s] = note.said[s] = note.nots[s] = 0
        for k in range(option.end - option.start):
            if (touched >> k) & 1:
                s = column[option.start + k].number % _SLOTS
                note.word[s], note.covered[s] = option.start + k, note.covered[s] + 1
        for i in range(option.length):
            owners = option.linked[i] & touched
            s = column[option.start + lowest_bit(owners if owners else touched)].number % _SLOTS
            polarity = self.polarity[option.english[i]]
            if i and polarity & _MORE and self.polarity[option.english[i - 1]] & _BEFORE_MORE:
                note.said[s] |= _ANY_MORE
            # A rule or a copy satisfies any negation, since the models may not know its word.
            note.said[s] |= polarity if option.fixed == NOTHING else 127
            note.nots[s] += polarity & _NOT

    @inline
    def allows(self, column: Rows[Word], note: Note, old: Tally) -> bool:
        for s in range(_SLOTS if note.is_relevant else 0):
            if note.covered[s]:
                word, said = column[note.word[s]], old.said[s] | note.said[s]
                is_kept = said & word.one_of != 0 and said & word.all_of == word.all_of
                if old.covered[s] + note.covered[s] >= word.size and not is_kept:
                    return False
        return True

    @inline
    def extend(self, column: Rows[Word], note: Note, old: Tally, new: Tally, h: Floats) -> int:
        summary = 0
        for s in range(_SLOTS):
            new.covered[s], new.said[s], new.nots[s] = old.covered[s], old.said[s], old.nots[s]
            if note.is_relevant and note.covered[s]:
                word = column[note.word[s]]
                new.covered[s] += note.covered[s]
                new.said[s] |= note.said[s] & (word.one_of | word.all_of)
                new.nots[s] += note.nots[s]
                h[0] += max(old.nots[s] - word.nots, 0) - max(new.nots[s] - word.nots, 0)
                if new.covered[s] >= word.size:
                    new.covered[s] = new.said[s] = new.nots[s] = 0
            summary = summary << 15 | new.said[s] << 8 | new.nots[s]
        return summary

    @inline
    def pruning_key(self, new: Tally) -> int:
        """A hypothesis that has not yet negated must not prune one that has."""
        summary = 0
        for s in range(_SLOTS):
            summary = summary << 8 | new.said[s]
        return summary


SCORER = Scorer(
    Negations,
    best={"negation": 1.5},
    switches={"negation": ["negation"]},
    is_always_used=True,
    column=dtype_of(Word),
    note=Note,
    state=Tally,
    meanings={"negation": "no extra negation"},
)
