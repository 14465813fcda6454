"""The log-odds of each NOUN de NOUN whose nouns change places (Berger et al. 1996)."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Floats
from smt.base.kernel import inline
from smt.french import Reorderer
from smt.scorers.rifts import log_odds
from smt.search.records import Coverage, Option
from smt.search.scorer import Batch, Parts, Path, Scorer


class Interchange(NamedTuple):
    @staticmethod
    def annotate(_: Parts, batch: Batch) -> Doubles:
        return log_odds(batch.interchange)

    @staticmethod
    def formula(_: Parts, path: Path, column: Doubles) -> list[float]:
        turn = {j: s for s, step in enumerate(path.steps) for j in step.french}
        first, total = dict(sorted(path.links, reverse=True)), 0.0
        for right in np.flatnonzero(column).tolist():
            order = turn if turn[right] != turn[right - 2] else first
            if right in order and right - 2 in order and order[right] < order[right - 2]:
                total += column[right]
        return [total]

    @inline
    def prepare(self, column: Doubles, option: Option, h: Floats) -> None:
        """The swaps that the option makes within itself."""
        for right in range(2, option.end - option.start):
            if column[option.start + right] != 0:
                left_at = right_at = -1
                for i in range(option.length - 1, -1, -1):
                    left_at = i if (option.linked[i] >> (right - 2)) & 1 else left_at
                    right_at = i if (option.linked[i] >> right) & 1 else right_at
                if 0 <= right_at < left_at:
                    h[0] += column[option.start + right]

    @inline
    def place(self, column: Doubles, option: Option, after: Coverage, h: Floats) -> None:
        """Each right noun that is covered while its left noun is not."""
        for j in range(max(option.start, after.gap + 2), option.end):
            left_waits = not (after.ahead >> (j - 2 - after.gap)) & 1
            if (option.covers >> (j - option.start)) & 1 and left_waits:
                h[0] += column[j]


SCORER = Scorer(
    Interchange,
    {"interchange": 1.0},
    {"interchange": 0.2},
    [Reorderer],
    column="f8",
    meanings={"interchange": "order of the nouns"},
)
