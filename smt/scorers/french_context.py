"""How likely each French word's English is, given the French around that word.

ln p(y|f) and ln p(y|f,x) − ln p(y|f) are charged apart, so that tuning can weigh the context.
"""

from typing import NamedTuple

from smt.base.arrays import Floats, Ints
from smt.base.kernel import inline
from smt.maxent.bank import MAX_OUTCOMES, Bank
from smt.phrases.context import FrenchContextModels
from smt.phrases.context_keys import extend_key
from smt.search.records import Option
from smt.search.scorer import Batch, Parts, Scorer, Weights

CONTEXT, WORD, OTHER = range(3)


class FrenchContext(NamedTuple):
    bank: Bank

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "FrenchContext":
        return cls(parts[FrenchContextModels].bank)

    @staticmethod
    def annotate(parts: Parts, batch: Batch) -> Floats:
        """ln p(y|f,x) for each outcome y."""
        return parts[FrenchContextModels].predict(batch.ids, batch.tags, batch.offsets, batch.words)

    @inline
    def prepare(self, french: Ints, column: Floats, option: Option, h: Floats) -> None:
        bank = self.bank
        for j in range(option.start, option.end):
            first = bank.first_outcome[french[j]]
            other = bank.first_outcome[french[j] + 1] - first - 1
            if other < 0:
                continue
            key = y = 0
            for i in range(option.length):
                if (option.linked[i] >> (j - option.start)) & 1:
                    key = extend_key(key, option.english[i])
            while y < other and bank.outcome[first + y] != key:
                y += 1
            h[CONTEXT] += column[j, y] - bank.base[first + y]
            h[WORD] += bank.base[first + y]
            h[OTHER] += y == other


_WEIGHTS = {"french_context": 0.5, "french_word": 0.3, "french_other": -0.4}
_MEANINGS = {
    "french_context": "French context",
    **dict.fromkeys(["french_word", "french_other"], "usual word choice"),
}
SCORER = Scorer(
    FrenchContext,
    best=_WEIGHTS,
    needs=[FrenchContextModels],
    column=("f4", MAX_OUTCOMES),
    meanings=_MEANINGS,
)
