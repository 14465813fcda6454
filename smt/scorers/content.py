"""Count the French content words with no link. Loose translations teach the models to drop them."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Bytes, Floats
from smt.base.kernel import inline
from smt.french import TAGS
from smt.search.records import Option
from smt.search.scorer import Batch, Parts, Scorer

_WORTH = {"NOUN": 2, "PROPN": 1, "VERB": 1, "ADJ": 1, "NUM": 1}  # a light verb may rightly vanish


class DroppedContent(NamedTuple):
    @staticmethod
    def annotate(_: Parts, batch: Batch) -> Bytes:
        return np.array([_WORTH.get(tag, 0) for tag in TAGS], np.uint8)[batch.tags]

    @inline
    def prepare(self, column: Bytes, option: Option, h: Floats) -> None:
        unlinked = option.covers
        for i in range(option.length):
            unlinked &= ~option.linked[i]
        for k in range(option.end - option.start):
            h[0] += ((unlinked >> k) & 1) * column[option.start + k]


# The weight is tied, since a lost verb costs little BLEU and tuning would shrink the penalty.
SCORER = Scorer(
    DroppedContent,
    best={"dropped_content": -0.7},
    tied={"dropped_content": "lm"},
    column="u1",
    meanings={"dropped_content": "keeps content words"},
)
