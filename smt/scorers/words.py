"""Count the English words, and the copies and rules used."""

from typing import NamedTuple

from smt.base.arrays import Array, Floats
from smt.base.kernel import inline
from smt.search.records import NOTHING, Option
from smt.search.scorer import Parts, Path, Scorer


class Words(NamedTuple):
    @staticmethod
    def formula(_: Parts, path: Path, column: Array) -> list[float]:
        return [len(path.english), sum(step.is_fixed for step in path.steps)]

    @inline
    def prepare(self, option: Option, h: Floats) -> None:
        h[0], h[1] = option.length, option.fixed != NOTHING


SCORER = Scorer(
    Words,
    paper={"words": 0.0},
    best={"words": 0.5, "copied": -0.8},
    meanings={"words": "length", "copied": "copies and rules"},
)
