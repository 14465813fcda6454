"""A bank of MaxEnt models, one for each word: its storage and its look-up.

The owner of a bank names each outcome by a number, and each context predicate by a *key*. A
word's model knows only that word's commonest outcomes; the rest are one last outcome, OTHER.

    p_word(y|x) = exp(bias(y) + Σ_{key in x} weight(key, y)) / Z(x)
"""

import math
from collections.abc import Iterable
from itertools import starmap
from typing import NamedTuple

import numpy as np

from smt.base import spill
from smt.base.arrays import Array, Bytes, Floats, Ints, Longs, offsets_from
from smt.base.kernel import inline, kernel, prefetch
from smt.base.lookup import find_each
from smt.base.softmax import log_sum_exp
from smt.store import Arrays, Part

MAX_OUTCOMES = 32
ABSENT = -1  # stands in a context for a template that does not apply
_LARGEST_WEIGHT = 1000.0  # far above any that is learned, and safe to sum


class Bank(NamedTuple):
    """Three ragged levels: a word has rows, one for each key, and a row has features."""

    first_outcome: Longs  # by word; a word without outcomes has no model
    outcome: Longs  # the owner's numbers, with OTHER last
    base: Floats  # ln p(y) without context
    bias: Floats
    first_row: Longs  # by word
    key: Ints  # ascending within a word
    first_feature: Longs  # by row
    feature_outcome: Bytes  # the index among the word's outcomes
    weight: Floats
    gain: Floats  # what the feature is worth, in nats over all the word's events

    @classmethod
    def join(cls, models: Iterable[tuple[int, "Bank"]], n_words: int) -> "Bank":
        """Gather banks of one word each, which come in the order of their words."""
        n_outcomes, n_rows = np.zeros((2, n_words), np.int64)

        def columns(word: int, bank: Bank) -> list[Array]:
            n_outcomes[word], n_rows[word] = len(bank.outcome), len(bank.key)
            return [np.diff(bank.first_feature), *(getattr(bank, field) for field in _VALUES)]

        lengths, *values = spill.joined(starmap(columns, models), np.uint8, *_VALUES.values())
        return cls(
            first_outcome=offsets_from(n_outcomes),
            first_row=offsets_from(n_rows),
            first_feature=spill.offsets_of(lengths),
            **dict(zip(_VALUES, values, strict=True)),
        )

    def has(self, word: int) -> bool:
        known = 0 <= word < len(self.first_outcome) - 1
        return bool(known and self.first_outcome[word] < self.first_outcome[word + 1])

    def outcomes_of(self, word: int) -> slice:
        return (
            slice(*self.first_outcome[word : word + 2].tolist()) if self.has(word) else slice(0, 0)
        )

    def rows_of(self, word: int) -> slice:
        return slice(*self.first_row[word : word + 2].tolist()) if self.has(word) else slice(0, 0)

    def to_arrays(self) -> Arrays:
        return self._asdict()

    @classmethod
    def from_part(cls, part: Part, n_words: int) -> "Bank":
        values = {field: part.array(field, dtype) for field, dtype in _VALUES.items()}
        n_outcomes, n_rows, n_features = (len(values[f]) for f in ("outcome", "key", "weight"))
        bank = cls(
            first_outcome=part.offsets("first_outcome", n_words, n_outcomes),
            first_row=part.offsets("first_row", n_words, n_rows),
            first_feature=part.offsets("first_feature", n_rows, n_features),
            **values,
        )
        same_sizes = len(bank.base) == len(bank.bias) == n_outcomes and (
            len(bank.feature_outcome) == len(bank.gain) == n_features
        )
        part.require(same_sizes, "the context models' arrays differ in length")
        for each in (bank.base, bank.bias, bank.weight):
            largest = max(each.max(initial=0), -each.min(initial=0))
            part.require(largest <= _LARGEST_WEIGHT, "a context weight is too large")
        sizes = np.diff(bank.first_outcome)
        part.require(sizes.max(initial=0) <= MAX_OUTCOMES, "a word has too many outcomes")
        starts = bank.first_feature[bank.first_row]
        used = starts[:-1] < starts[1:]
        highest = np.maximum.reduceat(bank.feature_outcome, starts[:-1][used])
        part.require((highest < sizes[used]).all(), "feature_outcome is out of range")
        return bank


_VALUES: dict[str, type] = {
    "outcome": np.int64,
    "base": np.float32,
    "bias": np.float32,
    "key": np.int32,
    "feature_outcome": np.uint8,
    "weight": np.float32,
    "gain": np.float32,
}


@inline
def predict_word(bank: Bank, word: int, context: Ints, rows: Longs, out: Floats) -> None:
    """Write ln p_word(y | context) for each of the word's outcomes to the start of `out`.

    `rows` is working space, as long as the context.
    """
    first = bank.first_outcome[word]
    n_outcomes = bank.first_outcome[word + 1] - first
    for y in range(n_outcomes):
        out[y] = bank.bias[first + y]
    find_each(bank.key, bank.first_row[word], bank.first_row[word + 1], context, len(context), rows)
    for k in range(len(context)):
        prefetch(bank.first_feature, rows[k])
    for k in range(len(context)):
        if rows[k] >= 0:
            prefetch(bank.weight, bank.first_feature[rows[k]])
            prefetch(bank.feature_outcome, bank.first_feature[rows[k]])
    for k in range(len(context)):
        row = rows[k]
        if row >= 0 and context[k] != ABSENT:
            for feature in range(bank.first_feature[row], bank.first_feature[row + 1]):
                out[bank.feature_outcome[feature]] += bank.weight[feature]
    log_z = log_sum_exp(out, 0, n_outcomes)
    for y in range(n_outcomes):
        out[y] -= log_z


class Likelihood(NamedTuple):
    """Summed ln p(y) and ln p(y|x) of some events, in which OTHER counts as one outcome."""

    events: int
    without_context: float
    with_context: float

    @classmethod
    def of(cls, bank: Bank, word: int, observed: Array, contexts: Ints) -> "Likelihood":
        """Score the events of a word that has a model."""
        return cls(len(observed), *_score(bank, word, observed.astype(np.int64), contexts))

    @classmethod
    def total(cls, parts: Iterable["Likelihood"]) -> "Likelihood":
        return cls(*map(sum, zip(cls(0, 0.0, 0.0), *parts, strict=True)))

    @property
    def bits_gained(self) -> float:
        """What context adds to the log-likelihood, in bits per event."""
        return (self.with_context - self.without_context) / max(self.events, 1) / math.log(2)

    @property
    def perplexities(self) -> tuple[float, float]:
        """Without context, and with it."""
        n = max(self.events, 1)
        return math.exp(-self.without_context / n), math.exp(-self.with_context / n)


@kernel
def _score(bank: Bank, word: int, observed: Longs, contexts: Ints) -> tuple[float, float]:
    first, last = bank.first_outcome[word], bank.first_outcome[word + 1] - 1
    log_p, rows = np.empty(MAX_OUTCOMES, np.float32), np.empty(contexts.shape[1], np.int64)
    without_context = with_context = 0.0
    for x in range(len(observed)):
        y = first
        while y < last and bank.outcome[y] != observed[x]:
            y += 1
        predict_word(bank, word, contexts[x], rows, log_p)
        without_context += bank.base[y]
        with_context += log_p[y - first]
    return without_context, with_context
