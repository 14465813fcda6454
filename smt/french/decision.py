"""A yes-or-no MaxEnt model of positions in a French text, as of rifts, word order and names.

With two outcomes, a feature (predicate, no) of weight λ is the feature (predicate, yes) of weight
−λ. So a predicate has one weight, and

    p(yes|x) = 1 / (1 + exp(−Σ λ_i)),  over the predicates i that fire in x.
"""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Literal, NamedTuple, Self

import numpy as np

from smt.base.arrays import Array, Doubles, Floats
from smt.french.context import ATTRIBUTES, CommonWords
from smt.maxent.templates import Attributes, Predicates
from smt.store import Arrays, Part, nested

Preset = Literal["paper", "best"]

_LARGEST_WEIGHT = 1000


class Growth(NamedTuple):
    """The course of feature selection. Entry n of a curve is nats per event with n features."""

    features: list[str]  # in the order chosen, past the peak too
    training: Doubles
    withheld: Doubles
    n_kept: int


@dataclass(frozen=True, eq=False)
class Decision:
    predicates: Predicates
    weights: Floats
    growth: Growth | None = None  # of a model fresh from selection

    def __len__(self) -> int:
        return len(self.weights)

    def log_probabilities(self, text: Attributes, positions: Array | None = None) -> Floats:
        """ln p(yes|x) at some positions of a text, or at all."""
        log_odds = self._weights_then_zero[self.predicates.ids(text, positions)].sum(axis=1)
        result: Floats = -np.logaddexp(np.float32(0), -log_odds)
        return result

    @cached_property
    def _weights_then_zero(self) -> Floats:
        """Where no predicate fires, its id is −1 and finds the zero."""
        return np.append(self.weights, np.float32(0))

    def to_arrays(self) -> Arrays:
        return {**nested("predicates", self.predicates.to_arrays()), "weights": self.weights}

    @classmethod
    def from_part(cls, part: Part, attributes: Collection[str]) -> "Decision":
        predicates = Predicates.from_part(part.child("predicates"), attributes)
        weights = part.array(
            "weights", np.float32, len(predicates), low=-_LARGEST_WEIGHT, below=_LARGEST_WEIGHT
        )
        return cls(predicates, weights)


@dataclass(frozen=True, eq=False)
class OrderDecision:
    """What the segmenter, the reorderer and the order model are made of."""

    words: CommonWords
    decision: Decision
    _attributes: ClassVar[Collection[str]] = ATTRIBUTES  # those that its templates may name

    @property
    def n_features(self) -> int:
        return len(self.decision)

    def to_arrays(self) -> Arrays:
        return {**nested("common", self.words.to_arrays()), **self.decision.to_arrays()}

    @classmethod
    def from_part(cls, part: Part) -> Self:
        words = CommonWords.from_part(part.child("common"))
        return cls(words, Decision.from_part(part, cls._attributes))
