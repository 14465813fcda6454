"""The English of one kind of text, such as conversation, and how to tell that kind by its French.

A language model that is mixed from several kinds with fixed shares suits none of them fully. This
one raises its own kind's share for a sentence that resembles it.
"""

from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Doubles, Floats, Ints, Longs, row_of_each
from smt.phrases.class_lm import ClassModel
from smt.store import Arrays, Part, nested

_MOST, _LEAST = 0.8, 0.05  # of a share; below the least it is not worth a look-up
_PRIOR = -2.0  # the log-odds of the kind before any word is seen


@dataclass(frozen=True, eq=False)
class Register:
    """Words that a model gains by adapting have higher ids than these arrays hold."""

    evidence: Floats  # by French word: ln p(f | this kind) / p(f | the others)
    english: ClassModel  # whose symbols are the words of this kind

    def shares(self, french: Ints, offsets: Longs) -> Doubles:
        """For each French word, its sentence's share of this language model, by naive Bayes."""
        evidence = np.append(self.evidence, 0).take(french, mode="clip")
        sentence = row_of_each(offsets)
        share = _MOST * np.exp(-np.logaddexp(0, -np.bincount(sentence, evidence) - _PRIOR))
        return np.where(share > _LEAST, share, 0.0)[sentence]

    def to_arrays(self) -> Arrays:
        return {"evidence": self.evidence, **nested("english", self.english.to_arrays())}

    @classmethod
    def from_part(cls, part: Part) -> "Register":
        english = part.child("english")
        size = len(english.array("symbol", np.int32))
        return cls(part.array("evidence", np.float32), ClassModel.from_part(english, size))
