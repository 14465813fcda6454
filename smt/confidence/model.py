"""Three MaxEnt models: one of words, and two of sentences that read its means, among others.

The first gives the probability that a word is in a reference translation. The second gives the chrF
to expect: a sentence with a chrF of 60 is 0.6 of an event that is right and 0.4 of one that is
wrong. The third gives the probability that a sentence is not among the worst, and so flags it.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Bools, Doubles
from smt.confidence.binned import BinnedModel
from smt.confidence.measures import Measured
from smt.store import Arrays, Part, from_strings, nested

WORD_SIGMA2, SENTENCE_SIGMA2 = 0.03, 3e-4  # chosen on newstest2013 and on earth science
WORST, FLAGGED = 0.15, 0.19  # shares of the development sentences


class Development(NamedTuple):
    measured: Measured
    right: Doubles  # by word, from 0 to 1
    chrf: Doubles  # by sentence, from 0 to 1
    is_faulty: Bools  # whether its warnings flag it

    @property
    def is_passable(self) -> Bools:
        return self.chrf >= float(np.quantile(self.chrf, WORST))


class Estimator(NamedTuple):
    words: BinnedModel
    sentences: BinnedModel
    passable: BinnedModel
    threshold: float = 0.0  # of p(passable)

    @classmethod
    def train(cls, text: Development) -> "Estimator":
        from smt.confidence.training import fit_free, fit_linear

        words = fit_free(text.measured.words, text.right, WORD_SIGMA2)
        means = text.measured.of_sentences(words.probabilities(text.measured.words))
        sentences = fit_linear(means, text.chrf, SENTENCE_SIGMA2)
        passable = fit_linear(means, text.is_passable.astype(float), SENTENCE_SIGMA2)
        return cls(words, sentences, passable).with_threshold(text)

    def with_threshold(self, text: Development) -> "Estimator":
        """Set it to flag the share FLAGGED of the text, with what warnings flag already.

        The share falls if ties in chrF leave fewer than WORST of the sentences below the rest.
        """
        share = FLAGGED * (1 - text.is_passable.mean()) / WORST
        p = self.estimate(text.measured)[2][~text.is_faulty]
        rank = int(len(text.chrf) * max(share - text.is_faulty.mean(), share / 4))
        return self._replace(threshold=float(np.sort(np.append(p, 1.0))[min(rank, len(p))]))

    def estimate(self, measured: Measured) -> tuple[Doubles, Doubles, Doubles]:
        """The confidence of each word and of each sentence, and each sentence's p(passable)."""
        right = self.words.probabilities(measured.words)
        means = measured.of_sentences(right)
        return right, self.sentences.probabilities(means), self.passable.probabilities(means)


class Confidence(NamedTuple):
    """The part of a model: an estimator for each system that has learned one."""

    systems: dict[str, Estimator]

    def to_arrays(self) -> Arrays:
        arrays: Arrays = {"systems": from_strings(names := sorted(self.systems))}
        for n, name in enumerate(names):
            for level in "words", "sentences", "passable":
                arrays |= nested(f"{level}{n}", getattr(self.systems[name], level).to_arrays())
            arrays[f"threshold{n}"] = np.array([self.systems[name].threshold])
        return arrays

    @classmethod
    def from_part(cls, part: Part) -> "Confidence":
        systems = {}
        for n, name in enumerate(part.strings("systems")):
            words = BinnedModel.from_part(part.child(f"words{n}"))
            sentences = BinnedModel.from_part(part.child(f"sentences{n}"))
            passable, threshold = sentences, 0.42  # release 1.1.0 flagged by the chrF to expect
            if f"threshold{n}" in part:
                passable = BinnedModel.from_part(part.child(f"passable{n}"))
                threshold = float(part.array(f"threshold{n}", np.float64, 1)[0])
            systems[name] = Estimator(words, sentences, passable, threshold)
        return cls(systems)


def shares_right(english: Sequence[str], reference: Sequence[str]) -> Doubles:
    """Whether the reference has each word, in any case. If it has two of three, each is 2/3."""
    words = list(map(str.lower, english))
    ours, theirs = Counter(words), Counter(map(str.lower, reference))
    return np.array([min(theirs[word] / ours[word], 1.0) for word in words])
