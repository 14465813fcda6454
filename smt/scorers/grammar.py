"""Count the tenses and object pronouns of regular French that an option's English leaves out."""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Bytes, Floats
from smt.base.kernel import inline
from smt.french.analysis import Analysis
from smt.languages.english.grammar import TENSE, need_of, words_that_meet
from smt.search.records import NOTHING, Option
from smt.search.scorer import Batch, Parts, Path, Scorer, Weights


class Grammar(NamedTuple):
    meets: Bytes  # by English word: the needs that it meets, as bits

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "Grammar":
        meets = np.full(len(parts.english), 0 if parts.target.code == "en" else 255, np.uint8)
        for need, words in words_that_meet().items():
            meets[[parts.english.id(word) for word in words if word in parts.english]] |= need
        return cls(meets | np.uint8(TENSE))

    @staticmethod
    def annotate(_: Parts, batch: Batch) -> Bytes:
        return np.array(list(map(need_of, batch.words)), np.uint8)

    @staticmethod
    def formula(parts: Parts, path: Path, column: Bytes) -> list[float]:
        meets, lost, rules = Grammar.load(parts, {}).meets, 0, 0
        for step in path.steps:
            met = int(np.bitwise_or.reduce(meets[list(step.english)], initial=TENSE))
            lost += sum(int(column[j]) & ~met != 0 for j in step.french)
            rules += step.is_fixed and bool(column[step.french[0]] & TENSE)
        return [lost, rules]

    @inline
    def prepare(self, column: Bytes, option: Option, h: Floats) -> None:
        met = TENSE
        for i in range(option.length):
            met |= self.meets[option.english[i]]
        for k in range(option.end - option.start):
            h[0] += (option.covers >> k) & 1 and column[option.start + k] & ~met != 0
        h[1] = option.fixed != NOTHING and column[option.start] & TENSE != 0


# BLEU hardly minds a lost "will" or "them", and tuning would let this penalty fade. Readers mind.
SCORER = Scorer(
    Grammar,
    paper={"lost_grammar": -3.0, "plain_tense": -2.0},
    best={"lost_grammar": -1.0, "plain_tense": 0.0},
    needs=[Analysis],
    tied={"lost_grammar": "lm"},
    column="u1",
    meanings={"lost_grammar": "keeps tenses and pronouns", "plain_tense": "copies and rules"},
)
