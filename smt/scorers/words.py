"""Count the English words, and the copies and rules used."""

from typing import NamedTuple

from smt.base.arrays import Floats
from smt.base.kernel import inline
from smt.search.records import NOTHING, Option
from smt.search.scorer import Scorer


class Words(NamedTuple):
    @inline
    def prepare(self, option: Option, h: Floats) -> None:
        h[0], h[1] = option.length, option.fixed != NOTHING


SCORER = Scorer(
    Words,
    paper={"words": 0.0},
    best={"words": 0.5, "copied": -0.8},
    meanings={"words": "length", "copied": "copies and rules"},
)
