"""A language model over word classes, which sees further back than words allow.

It gives Π p(class(e_i) | classes of the history), with no factor p(e_i | class(e_i)): it is a
feature beside the model of words, and no distribution over sentences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from smt.base import spill
from smt.base.arrays import Ints
from smt.lm import LanguageModel
from smt.store import Arrays, Part, nested
from smt.text.corpus import FIRST_WORD, Corpus, Vocabulary
from smt.word_classes.exchange import cluster

CLASSES = 200
ORDER = 7


@dataclass(frozen=True, eq=False)
class ClassModel:
    symbol: Ints  # by word id: its class, as an id of the model below
    lm: LanguageModel

    @classmethod
    def train(
        cls,
        english: Corpus,
        n_classes: int = CLASSES,
        order: int = ORDER,
        prune: Sequence[int] = (),
    ) -> "ClassModel":
        symbol = cluster(english, n_classes) + np.int32(FIRST_WORD)
        # An unknown word is most like the words seen least.
        counts = english.counts()[FIRST_WORD:]
        symbol[:FIRST_WORD] = np.arange(FIRST_WORD)
        symbol[0] = np.bincount(symbol[FIRST_WORD:][counts == counts[counts > 0].min()]).argmax()
        vocabulary = Vocabulary.numbered(int(symbol.max()) + 1 - FIRST_WORD)
        corpus = Corpus(spill.taken(symbol, english.ids), english.offsets, vocabulary)
        return cls(symbol, LanguageModel.train(corpus, order, prune, _quiet=True))

    def to_arrays(self) -> Arrays:
        return {"symbol": self.symbol, **nested("lm", self.lm.to_arrays())}

    @classmethod
    def from_part(cls, part: Part, n_english: int) -> "ClassModel":
        symbol = part.array("symbol", np.int32, n_english, below=n_english + 2**16)
        vocabulary = Vocabulary.numbered(int(symbol.max()) + 1 - FIRST_WORD)
        return cls(symbol, LanguageModel.from_part(part.child("lm"), vocabulary))
