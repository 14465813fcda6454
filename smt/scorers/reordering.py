"""The distance jumped, and ln p of each phrase's orientation to its neighbours (Tillmann 2004)."""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Bytes2, Floats
from smt.base.kernel import inline
from smt.phrases.table import DISCONTINUOUS, MONOTONE, ORIENTATION_STEP, SWAP, PhraseTable
from smt.search.records import NOTHING, Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights

JUMPS, BEFORE, AFTER = 0, 1, 4  # the last two are each the first of three
FIXED = np.log([0.9, 0.03, 0.07] * 2)  # for a phrase that is not from the table


class Note:
    log_p: Annotated[Floats, "6f4"]  # to the phrase before, then to the one after


class State:
    start: int
    log_p: Annotated[Floats, "3f4"]


class Reordering(NamedTuple):
    orientation: Bytes2
    weight: float  # of jumps

    @classmethod
    def load(cls, parts: Parts, weights: Weights) -> "Reordering":
        return cls(parts[PhraseTable].orientation, weights["jumps"])

    @inline
    def estimate(self, option: Option, note: Note) -> None:
        for o in range(6):
            note.log_p[o] = FIXED[o]
            if option.pair != NOTHING:
                note.log_p[o] = ORIENTATION_STEP * self.orientation[o, option.pair]

    @inline
    def place(
        self, option: Option, note: Note, old: State, before: Coverage, after: Coverage, h: Floats
    ) -> float:
        """Return the estimated cost of jumping back to any gap that the option leaves."""
        start, end = option.start, option.end
        o = MONOTONE if start == before.end else SWAP if end == old.start else DISCONTINUOUS
        h[JUMPS], h[BEFORE + o], h[AFTER + o] = (
            -abs(start - before.end),
            note.log_p[o],
            old.log_p[o],
        )
        if after.is_complete:
            o = MONOTONE if end == after.size else DISCONTINUOUS
            h[AFTER + o] += note.log_p[3 + o]
        return -self.weight * (end - after.gap) if after.ahead else 0.0

    @inline
    def extend(self, option: Option, note: Note, new: State) -> int:
        new.start, summary = option.start, option.start << 16 | option.end
        for o in range(3):
            new.log_p[o] = note.log_p[3 + o]
            summary = summary << 8 | int(new.log_p[o] / ORIENTATION_STEP)
        return summary


_ORIENTATION = {"monotone_before": 0.35, "swap_before": 0.2, "apart_before": 0.05}
_ORIENTATION |= {"monotone_after": 0.05, "swap_after": 0.05, "apart_after": 0.1}
SCORER = Scorer(
    Reordering,
    best={"jumps": 0.12, **_ORIENTATION},
    needs=[PhraseTable],
    switches={"orientation": _ORIENTATION},
    note=Note,
    state=State,
    meanings=dict.fromkeys(["jumps", *_ORIENTATION], "word order"),
)
