"""Model 4's distortion and NULL terms, which depend on what came before (Brown et al. 1993)."""

from math import log
from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Floats, Floats2, Ints
from smt.base.kernel import inline
from smt.base.lookup import lowest_bit, mix
from smt.channel.model import Channel
from smt.search.records import MAX_SENTENCE, Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights

DISTORTION, NULL = range(2)
_TYPICAL_HEAD = -1.2  # ln d_1, as an estimate before an option is placed
_TYPICAL_RETURN = -2.5  # and its extra cost in going back to a gap
_LOG_FACTORIAL = np.cumsum(np.log(np.arange(MAX_SENTENCE + 1).clip(1)))


class Cept:
    centre: int
    english_class: int


class State:
    centre: int
    english_class: int
    nulls: int


class Distortion(NamedTuple):
    head: Annotated[Floats, 3]
    rest: Floats2
    french_classes: Ints
    english_classes: Ints
    log_p0: float
    log_p1: float
    weight: float

    @classmethod
    def load(cls, parts: Parts, weights: Weights) -> "Distortion":
        channel, tables = parts[Channel], parts[Channel].model4
        classes = channel.french_classes, channel.english_classes
        logs = log(1 - tables.p1), log(tables.p1)
        return cls(tables.head, tables.rest, *classes, *logs, weights["distortion"])

    def begin(self, new: State) -> None:
        new.centre, new.english_class = -1, len(self.head) - 1

    @inline
    def prepare(self, french: Ints, option: Option, note: Cept, h: Floats) -> None:
        """Charge d_>1 within each cept, and d_1 between the cepts of a name, which has several."""
        is_first = True
        for i in range(option.length):
            linked = option.linked[i]
            if linked:
                total = previous = option.start + lowest_bit(linked)
                if not is_first:
                    h[DISTORTION] += _head(self, note.english_class, note.centre, french, previous)
                fertility, is_first = 1, False
                for j in range(previous + 1, option.end):
                    if (linked >> (j - option.start)) & 1:
                        distance = min(j - previous, self.rest.shape[1] - 1)
                        h[DISTORTION] += self.rest[self.french_classes[french[j]], distance]
                        total, previous, fertility = total + j, j, fertility + 1
                note.centre = -(-total // fertility)
                note.english_class = self.english_classes[option.english[i]]

    @inline
    def estimate(self, option: Option) -> float:
        return self.weight * _TYPICAL_HEAD * (option.length > 0)

    @inline
    def place(
        self, french: Ints, option: Option, old: State, before: Coverage, after: Coverage, h: Floats
    ) -> float:
        """Charge d_1 in place of its estimate, and the growth of the NULL term."""
        if option.length:
            h[DISTORTION] = _head(self, old.english_class, old.centre, french, option.start)
        nulls = old.nulls + (option.length == 0)
        h[NULL] = _null_term(self, after.size, nulls) - _null_term(self, before.size, old.nulls)
        to_come = _TYPICAL_RETURN * (after.ahead != 0) - _TYPICAL_HEAD * (option.length > 0)
        return self.weight * to_come

    @inline
    def allows(self, french: Ints, option: Option, old: State, before: Coverage) -> bool:
        """NULL may only take the first uncovered word, since any other order scores the same."""
        is_free = option.start == before.gap and 2 * (old.nulls + 1) <= len(french)
        return option.length > 0 or is_free

    @inline
    def extend(self, option: Option, note: Cept, old: State, new: State) -> int:
        new.nulls = old.nulls + (option.length == 0)
        new.centre = note.centre if option.length else old.centre
        new.english_class = note.english_class if option.length else old.english_class
        return mix(mix(mix(0, new.centre), new.english_class), new.nulls)


@inline
def _head(model: Distortion, english_class: int, centre: int, french: Ints, j: int) -> float:
    """ln d_1 of a cept that begins at j, after one with that class and centre."""
    limit = model.head.shape[2] // 2
    distance = max(-limit, min(j - centre, limit))
    return float(model.head[english_class, model.french_classes[french[j]], distance + limit])


@inline
def _null_term(model: Distortion, J: int, phi0: int) -> float:
    """ln C(J − φ0, φ0) p0^(J − 2φ0) p1^φ0.

    The search applies it to the words covered so far, so that the steps add up to the whole
    sentence's term and NULL is no cheaper early than late. Only then can 2φ0 exceed J.
    """
    unused = max(J - 2 * phi0, 0)
    ways = _LOG_FACTORIAL[unused + phi0] - _LOG_FACTORIAL[phi0] - _LOG_FACTORIAL[unused]
    return float(ways + unused * model.log_p0 + phi0 * model.log_p1)


SCORER = Scorer(
    Distortion,
    paper={"distortion": 1.0, "null": 1.0},
    needs=[Channel],
    note=Cept,
    state=State,
    meanings={"distortion": "word order", "null": "dropped words"},
)
