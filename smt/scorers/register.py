"""What the language model gains by mixing in that of the sentence's own kind of text.

With the share s for the sentence, the feature is Σ_i ln [(1 − s) + s q(e_i|h) / p(e_i|h)], where p
is the language model and q the kind's. A word that the kind's text lacks counts for nothing.
"""

from math import exp, log
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Floats, Ints
from smt.base.kernel import inline
from smt.lm import LanguageModel
from smt.lm.query import History, start_state
from smt.lm.trie import Tables
from smt.phrases.register import Register
from smt.scorers.ngrams import Cache, read
from smt.search.records import NOTHING, Coverage, Option
from smt.search.scorer import Batch, Parts, Scorer, Weights
from smt.text.corpus import END, UNKNOWN


class State:
    general: History
    own: History


class Caches(NamedTuple):
    general: Cache
    own: Cache


class Mixture(NamedTuple):
    general: Tables
    own: Tables
    symbol: Ints
    scratch: Caches

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "Mixture":
        english, caches = parts[Register].english, Caches(Cache.new(), Cache.new())
        symbol = np.pad(english.symbol, (0, max(len(parts.english) - len(english.symbol), 0)))
        return cls(parts[LanguageModel].tables, english.lm.tables, symbol, caches)

    @staticmethod
    def annotate(parts: Parts, batch: Batch) -> Doubles:
        return parts[Register].shares(batch.ids, batch.offsets)

    def begin(self, new: State) -> None:
        new.general[:], new.own[:] = start_state(self.general), start_state(self.own)

    @inline
    def extend(
        self, column: Doubles, option: Option, old: State, new: State, after: Coverage, h: Floats
    ) -> int:
        share, none = column[0], option.english[:0]
        if share == 0:
            return 0
        read(self.general, self.scratch.general, old.general, new.general, NOTHING, none, False)
        read(self.own, self.scratch.own, old.own, new.own, NOTHING, none, False)
        for i in range(option.length + after.is_complete):
            e = option.english[i] if i < option.length else END
            p = read(self.general, self.scratch.general, new.general, new.general, e, none, False)
            q = read(self.own, self.scratch.own, new.own, new.own, self.symbol[e], none, False)
            h[0] += log(1 - share + share * exp(q - p)) if self.symbol[e] != UNKNOWN else 0
        return int(new.own[0])


# With the weight of the language model, the two features add up to the mixture itself.
SCORER = Scorer(
    Mixture,
    best={"register": 0.25},
    needs=[Register],
    tied={"register": "lm"},
    column="f8",
    state=State,
    meanings={"register": "usual in this kind of text"},
)
