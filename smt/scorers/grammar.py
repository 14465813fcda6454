"""Count the faults of grammar that regular French shows in an option.

They are a tense, a verb or an object pronoun left out, a finite verb put after "to" or after a
second auxiliary, and a question whose auxiliary does not come first.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Floats, Ints
from smt.base.kernel import inline
from smt.french import TAGS
from smt.french.analysis import Analysis
from smt.languages.english.grammar import (
    ASKS,
    AUXILIARY,
    BEFORE_LEMMA,
    HELPER,
    LEMMA,
    NEEDS,
    PRONOUN,
    TENSE,
    TO,
    needs_of,
    words_that_meet,
)
from smt.search.records import NOTHING, Coverage, Option
from smt.search.scorer import Batch, Parts, Scorer, Weights

LOST_VERB = 0.5  # of a fault, since some verbs rightly become nouns or vanish
UNASKED = 4  # faults in a question put as a statement, which the language model much prefers


class Grammar(NamedTuple):
    meets: Ints  # by English word, as bits

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "Grammar":
        meets = np.full(len(parts.english), 0 if parts.target.code == "en" else NEEDS, np.int32)
        for need, words in words_that_meet().items():
            meets[[parts.english.id(word) for word in words if word in parts.english]] |= need
        return cls(meets)

    @staticmethod
    def annotate(_: Parts, batch: Batch) -> Ints:
        is_verb = (batch.tags == TAGS.index("VERB")).tolist()
        spans = pairwise(batch.offsets.tolist())
        found = (needs_of(batch.words[a:b], is_verb[a:b]) for a, b in spans)
        return np.concatenate([np.zeros(0, np.int32), *found])

    @inline
    def prepare(self, column: Ints, option: Option, h: Floats) -> None:
        met, first, last = 0, column[option.start], column[option.end - 1]
        unlinked, said, asked = option.covers * (option.fixed == NOTHING), 0, 0
        for i in range(option.length):
            met |= self.meets[option.english[i]]
            said += self.meets[option.english[i]] & PRONOUN != 0
            unlinked &= ~option.linked[i]
        for k in range(option.end - option.start):
            own = column[option.start + k] * ((option.covers >> k) & 1)
            h[0] += (own & NEEDS & ~met != 0) + LOST_VERB * (
                (unlinked >> k) & 1 and own & LEMMA != 0
            )
            asked += own & PRONOUN != 0
        h[0] += asked > said > 0
        if option.length:
            opening = self.meets[option.english[0]]
            is_spare = opening & HELPER != 0 and option.linked[0] == 0
            h[0] += first & LEMMA != 0 and (opening & TO != 0 or is_spare)
            h[0] += first & ASKS != 0 and opening & AUXILIARY == 0
            h[0] += (
                last & BEFORE_LEMMA != 0 and self.meets[option.english[option.length - 1]] & TO != 0
            )
        h[1] = option.fixed != NOTHING and first & TENSE != 0

    @inline
    def place(self, column: Ints, option: Option, after: Coverage, h: Floats) -> None:
        h[0] += UNASKED * (after.gap < option.start and column[after.gap] & ASKS != 0)


# BLEU hardly minds a lost "will" or "them", and tuning would let this penalty fade. Readers mind.
# Tuning also leaves out synthesis, without which a plain tense looks worse than it is.
SCORER = Scorer(
    Grammar,
    paper={"grammar": -5.0, "plain_tense": -2.0},
    best={"grammar": -2.0, "plain_tense": 0.5},
    needs=[Analysis],
    tied={"grammar": "lm", "plain_tense": "lm"},
    column="i4",
    meanings={"grammar": "keeps tenses and pronouns", "plain_tense": "copies and rules"},
)
