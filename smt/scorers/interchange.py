"""The log-odds of each NOUN de NOUN whose nouns change places (Berger et al. 1996)."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Floats
from smt.base.kernel import inline
from smt.french import Reorderer
from smt.scorers.pairs import pairs_decided, pairs_within
from smt.scorers.rifts import log_odds
from smt.search.records import Coverage, Option
from smt.search.scorer import Batch, Parts, Scorer


class Interchange(NamedTuple):
    @staticmethod
    def annotate(_: Parts, batch: Batch) -> Doubles:
        column = np.zeros((len(batch.ids), 3, 2))
        column[:-2, 2, 1] = log_odds(batch.interchange[2:])
        return column

    @inline
    def prepare(self, column: Floats, option: Option, h: Floats) -> None:
        h[0] = pairs_within(column, option)

    @inline
    def place(self, column: Floats, option: Option, after: Coverage, h: Floats) -> None:
        h[0] = pairs_decided(column, option, after)


SCORER = Scorer(
    Interchange,
    paper={"interchange": 1.0},
    best={"interchange": 0.2},
    needs=[Reorderer],
    column=("f4", (3, 2)),
    meanings={"interchange": "order of the nouns"},
)
