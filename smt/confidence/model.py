"""Two MaxEnt models, one on top of the other.

The first gives the probability that a word is in a reference translation. The second reads the
first's means over a sentence, among others, and gives the chrF to expect: a sentence with a chrF
of 60 is 0.6 of an event that is right and 0.4 of one that is wrong.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles
from smt.confidence.binned import BinnedModel
from smt.confidence.measures import Measured
from smt.store import Arrays, Part, from_strings, nested

WORD_SIGMA2, SENTENCE_SIGMA2 = 0.03, 1e-4  # chosen on newstest2013


class Estimator(NamedTuple):
    words: BinnedModel
    sentences: BinnedModel

    @classmethod
    def train(cls, measured: Measured, right: Doubles, chrf: Doubles) -> "Estimator":
        """`right` has an item for each word and `chrf` for each sentence, all from 0 to 1."""
        from smt.confidence.training import fit_free, fit_linear

        words = fit_free(measured.words, right, WORD_SIGMA2)
        means = measured.of_sentences(words.probabilities(measured.words))
        return cls(words, fit_linear(means, chrf, SENTENCE_SIGMA2))

    def estimate(self, measured: Measured) -> tuple[Doubles, Doubles]:
        """The confidence of each word, and of each sentence."""
        right = self.words.probabilities(measured.words)
        return right, self.sentences.probabilities(measured.of_sentences(right))


class Confidence(NamedTuple):
    """The part of a model: an estimator for each system that has learned one."""

    systems: dict[str, Estimator]

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"systems": from_strings(names := sorted(self.systems))}
        for n, name in enumerate(names):
            for level, model in self.systems[name]._asdict().items():
                arrays |= nested(f"{level}{n}", model.to_arrays())
        return arrays

    @classmethod
    def from_part(cls, part: Part) -> "Confidence":
        def estimator(n: int) -> Estimator:
            return Estimator(
                *(BinnedModel.from_part(part.child(f"{f}{n}")) for f in Estimator._fields)
            )

        return cls({name: estimator(n) for n, name in enumerate(part.strings("systems"))})


def shares_right(english: Sequence[str], reference: Sequence[str]) -> Doubles:
    """Whether the reference has each word, in any case. If it has two of three, each is 2/3."""
    words = list(map(str.lower, english))
    ours, theirs = Counter(words), Counter(map(str.lower, reference))
    return np.array([min(theirs[word] / ours[word], 1.0) for word in words])
