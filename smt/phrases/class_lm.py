"""A language model over word classes, which sees further back than words allow.

It gives Π p(class(e_i) | classes of the history), with no factor p(e_i | class(e_i)): it is a
feature beside the model of words, and no distribution over sentences.
"""

from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Ints
from smt.lm import LanguageModel
from smt.store import Arrays, Part, nested
from smt.text.corpus import FIRST_WORD, Vocabulary


@dataclass(frozen=True, eq=False)
class ClassModel:
    symbol: Ints  # by word id: its class, as an id of the model below
    lm: LanguageModel

    def to_arrays(self) -> Arrays:
        return {"symbol": self.symbol, **nested("lm", self.lm.to_arrays())}

    @classmethod
    def from_part(cls, part: Part, n_english: int) -> "ClassModel":
        symbol = part.array("symbol", np.int32, n_english, below=n_english + 2**16)
        vocabulary = Vocabulary.numbered(int(symbol.max()) + 1 - FIRST_WORD)
        return cls(symbol, LanguageModel.from_part(part.child("lm"), vocabulary))
