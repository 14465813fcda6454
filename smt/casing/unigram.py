"""The 1-gram baseline of Chelba and Acero (2004)."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from smt.base.arrays import Array
from smt.casing.recaser import Recaser, training_text
from smt.casing.table import CaseTable
from smt.casing.tags import CAP, LOC, PNC
from smt.casing.text import CaseText
from smt.text.corpus import Corpus

VOCABULARY = 100_000


@dataclass(frozen=True, eq=False)
class UnigramCapitalizer(Recaser):
    """Each of the commonest words has its most frequent tag; a sentence opens with a capital."""

    table: CaseTable

    @classmethod
    def train(cls, text: Corpus | Iterable[str]) -> "UnigramCapitalizer":
        """Learn from cased lines of raw text, or from a cased corpus."""
        return cls(CaseTable.count(training_text(text)))

    @property
    def tables(self) -> list[CaseTable]:
        return [self.table]

    @cached_property
    def _usual(self) -> Array:
        counts = self.table.counts[:, :PNC]
        usual: Array = counts.argmax(axis=1)
        usual[np.argsort(-counts.sum(axis=1), kind="stable")[VOCABULARY:]] = LOC
        return usual

    def _tag(self, text: CaseText) -> Array:
        tags = self._usual[text.words.in_vocabulary(self.table.vocabulary).ids]
        tags[text.first & (tags == LOC)] = CAP
        return np.where(text.cased, tags, PNC)
