"""How likely the sense is that an option gives each French word, in this sentence.

ln p(sense | word, sentence) and what the sentence adds to it are charged apart, so that tuning can
weigh the context. A gloss has no phrase's scores, so it has features of its own in their place.
"""

from collections.abc import Sequence
from functools import reduce
from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Floats, Ints2, Longs
from smt.base.kernel import inline
from smt.base.records import Rows, dtype_of
from smt.phrases.context_keys import extend_key
from smt.search.records import NOTHING, Option
from smt.search.scorer import Parts, Scorer, Weights
from smt.senses.model import Senses

ROWS = 32
CONTEXT, N_SCORES = 1, 5


class WordSenses:
    """A French word's rows: OTHER, its senses from the likeliest, and glosses that start at it."""

    size: int  # rows in use
    category: int
    key: Annotated[Longs, ("i8", ROWS)]  # an English lemma, or a `gloss_key`
    scores: Annotated[Floats, ("f4", (ROWS, N_SCORES))]
    fewest: Annotated[Longs, ("u1", ROWS)]  # English words, or its gloss is cut short
    clue: Annotated[Longs, ("i2", ROWS)]  # the unit that the sense fits best


def gloss_key(n_french: int, english: Sequence[int]) -> int:
    return int(reduce(extend_key, english, -n_french))


class Sense(NamedTuple):
    """Its column is filled by `translate/senses.py`, which also offers the glosses."""

    lemmas: Ints2

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "Sense":
        return cls(parts[Senses].lemmas)

    @inline
    def prepare(self, column: Rows[WordSenses], option: Option, h: Floats) -> None:
        if option.fixed != NOTHING:
            key, word = -int(np.int64(option.size)), column[option.start]
            for i in range(option.length):
                key = extend_key(key, option.english[i])
            for r in range(word.size):
                if word.key[r] == key:
                    for m in range(N_SCORES):
                        h[m] = word.scores[r, m]
            return
        for k in range(option.end - option.start):
            word = column[option.start + k]
            if word.size and (option.covers >> k) & 1:
                best, own = word.size, 0
                for i in range(option.length):
                    own += option.linked[i] == 0 or (option.linked[i] >> k) & 1 == 1
                    if (option.linked[i] >> k) & 1:
                        lemma = self.lemmas[word.category, option.english[i]]
                        for r in range(1, best):
                            best = min(best, r) if word.key[r] == lemma else best
                for m in range(N_SCORES):
                    h[m] += word.scores[best % word.size, m]
                h[N_SCORES] += own < word.fewest[best % word.size]


_FEATURES = "sense", "sense_context", "gloss", "gloss_sense", "gloss_rarity", "cut_short"
SCORER = Scorer(
    Sense,
    paper=dict(zip(_FEATURES, (1.0, 6.0, -7.0, 1.0, 0.6, -2.0), strict=True)),
    best=dict(zip(_FEATURES, (0.5, 3.5, -2.8, 0.5, 0.3, -1.0), strict=True)),
    needs=[Senses],
    # BLEU hardly minds one wrong word, and too few glosses are used to tune on. Readers do mind.
    tied=dict.fromkeys(_FEATURES, "lm"),
    column=dtype_of(WordSenses),
    meanings={"sense": "likely sense", "sense_context": "fits the sentence"}
    | dict.fromkeys(_FEATURES[2:-1], "from the lexicon")
    | {"cut_short": "keeps a gloss whole"},
)
