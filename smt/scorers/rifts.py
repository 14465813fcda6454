"""Minus the log-odds of each rift that a jump rules out: the segmenter, with no hard cuts."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Floats
from smt.base.kernel import inline
from smt.base.lookup import bit_length
from smt.french import Segmenter
from smt.search.records import Coverage, Option
from smt.search.scorer import Batch, Parts, Scorer


def log_odds(p: Array) -> Doubles:
    """ln p / (1 − p), clipped, since the models are overconfident at the extremes."""
    kept = p.astype(np.float64).clip(1e-9, 1 - 1e-9)
    return np.asarray(np.log(kept / (1 - kept)).clip(-6.0, 6.0))


class Rifts(NamedTuple):
    @staticmethod
    def annotate(parts: Parts, batch: Batch) -> Doubles:
        """The log-odds of a rift after each word."""
        log_p = parts[Segmenter].rift_log_probabilities(batch.ids, batch.tags, batch.offsets)
        return log_odds(np.exp(log_p))

    @inline
    def place(self, column: Doubles, option: Option, before: Coverage, h: Floats) -> None:
        total = 0.0
        for j in range(before.gap + max(bit_length(before.ahead) - 1, 0), option.start):
            total -= column[j]
        h[0] = total


SCORER = Scorer(
    Rifts, best={"rifts": 0.2}, needs=[Segmenter], column="f8", meanings={"rifts": "word order"}
)
