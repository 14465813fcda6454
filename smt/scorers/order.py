"""Minus the log-odds of each pair of a noun phrase that is not in its likelier order.

A pair is charged as soon as one of its words is translated, and the likelier order is free. So
the words that are left can still cost nothing, and the search needs no estimate for them.

`lost_de` counts each `de` that a "joint" rule leaves out although its two sides do not swap. A
phrase such as `de cuir`, "leather", counts in part when it comes after its noun.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Floats
from smt.base.kernel import inline
from smt.french.order import REACH, OrderModel, find_pairs
from smt.scorers.pairs import is_waiting, pairs_decided, pairs_within
from smt.scorers.rifts import log_odds
from smt.search.constraints import Constraint
from smt.search.records import NOTHING, Coverage, Option
from smt.search.scorer import Batch, Parts, Scorer
from smt.text.corpus import Corpus

IN_PHRASE = 0.3  # of a lost `de`, for one that a phrase leaves out


class Order(NamedTuple):
    @staticmethod
    def annotate(parts: Parts, batch: Batch) -> Doubles:
        french = replace(Corpus.from_tokens([batch.words]), offsets=batch.offsets)
        left, right = find_pairs(batch.tags, batch.offsets)
        odds = log_odds(parts[OrderModel].probabilities(french, batch.tags, left, right))
        column = np.zeros((len(batch.ids), REACH + 1, 2))
        column[left, right - left] = np.minimum(0, np.outer(odds, [-1, 1]))
        return column

    @staticmethod
    def constrain(constraints: list[Constraint], column: Floats) -> None:
        """No pair has the distance 0, so that cell marks where a joint begins."""
        column[[each.start for each in constraints if each.kind == "joint"], 0, 0] = 1

    @inline
    def prepare(self, column: Floats, option: Option, h: Floats) -> None:
        h[0] = pairs_within(column, option)

    @inline
    def place(self, column: Floats, option: Option, after: Coverage, h: Floats) -> None:
        h[0] = pairs_decided(column, option, after)
        if option.length == 0 and option.fixed != NOTHING and column[option.start, 0, 0]:
            h[1] = after.gap > option.start or is_waiting(option.end, after)
        elif option.length and column[option.start, 0, 0] and after.gap > option.start:
            h[1] = IN_PHRASE * (option.linked[0] > 0 and option.linked[0] & 1 == 0)


SCORER = Scorer(
    Order,
    paper={"order": 1.0},
    best={"order": 0.8, "lost_de": -5.0},
    needs=[OrderModel],
    tied={"lost_de": "lm"},
    column=("f4", (REACH + 1, 2)),
    meanings=dict.fromkeys(["order", "lost_de"], "order in noun phrases"),
)
