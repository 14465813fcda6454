"""In forced decoding, allow only the options that spell the next piece of a given English."""

from typing import NamedTuple

from smt.base.arrays import Ints
from smt.base.kernel import inline
from smt.search.constraints import Constraint
from smt.search.records import Coverage
from smt.search.scorer import Scorer

ANYWHERE, NOWHERE = -1, -2  # as a `begin`


class Match:
    """Where an option fits the English. One that fits in several places is listed for each."""

    begin: int
    length: int


class State:
    position: int


class Forced(NamedTuple):
    @staticmethod
    def constrain(constraints: list[Constraint], column: Ints) -> None:
        """The column holds one more than the length of the English, or 0 in a free search."""
        for constraint in constraints:
            if constraint.mode == "forced":
                column[:] = len(constraint.english[0].words) + 1

    @inline
    def allows(self, column: Ints, note: Match, old: State, after: Coverage) -> bool:
        if column[0] == 0:
            return True
        follows = note.begin == old.position or note.begin == ANYWHERE
        return follows and (not after.is_complete or old.position + note.length + 1 >= column[0])

    @inline
    def extend(self, column: Ints, note: Match, old: State, new: State) -> int:
        new.position = old.position + note.length if column[0] else 0
        return new.position

    @inline
    def pruning_key(self, new: State) -> int:
        return new.position


SCORER = Scorer(Forced, is_always_used=True, column="i4", note=Match, state=State)
