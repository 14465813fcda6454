"""Cheap estimates of the n-gram scores. They rank options and candidates, and enter no score.

The constants are in nats, and were chosen for the best scores that a narrow beam finds on
development text.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Floats2, Ints
from smt.base.kernel import inline
from smt.lm import LanguageModel
from smt.lm.trie import UNIT, bigram_table
from smt.phrases.class_lm import ClassModel
from smt.search.records import Coverage, Option
from smt.search.scorer import Parts, Scorer, Weights
from smt.text.corpus import START

_IN_CONTEXT = 0.7  # in a sentence, a word costs about this much of −ln p(word)
_WORD = 0.5  # what a phrase's word gains from the history that its estimate lacks
_JUMP = 1.7  # what a jump costs, since it joins words that seldom go together
_MOST_CLASSES = 1024


class Edge:
    word_class: int  # of an option's first word, or a hypothesis's last


class LmEstimates(NamedTuple):
    """The tables already include the weights of the n-gram models."""

    anywhere: Doubles  # by English word
    # What to add when the word opens an option and is scored with no history. A Kneser-Ney
    # unigram is meant for backing off, and underrates common words badly.
    opening: Doubles
    classes: Ints
    joining: Floats2  # [c, c']: ln p(c'|c) / p(c') of two word classes, or empty
    scale: float  # of the estimates for joining two phrases

    @classmethod
    def load(cls, parts: Parts, weights: Weights) -> "LmEstimates":
        counts, classes = parts.english_counts + 0.5, np.arange(len(parts.english), dtype=np.int32)
        models = {"lm": (parts[LanguageModel].tables, classes)}
        if "class_lm" in weights:
            models["class_lm"] = parts[ClassModel].lm.tables, (classes := parts[ClassModel].symbol)
        scale = sum(weights.get(name, 0.0) for name in ("lm", "class_lm", "operation_lm"))
        scale /= 2 if "distortion" in weights else 1  # which estimates jumps too
        (anywhere, opening), joining = np.zeros((2, len(counts))), np.zeros((0, 0), np.float32)
        for name, (tables, symbol) in models.items():
            seen = np.bincount(symbol, counts, len(tables.unigram))
            frequency = np.log(seen / counts.sum() + 1e-12)
            backed_off = tables.costs[tables.unigram + 1] * (-256 * UNIT)
            anywhere += weights[name] * _IN_CONTEXT * frequency[symbol]
            opening += weights[name] * (frequency[symbol] - backed_off[symbol])
            if name == "class_lm" and max(len(frequency), tables.starts[2]) <= _MOST_CLASSES:
                joining = (scale * (bigram_table(tables) - frequency)).astype(np.float32)
        return cls(anywhere, opening, classes, joining, scale)

    def begin(self, new: Edge) -> None:
        new.word_class = START

    @inline
    def prepare(self, option: Option) -> float:
        total = 0.0
        for i in range(option.length):
            total += self.anywhere[option.english[i]]
        return total

    @inline
    def estimate(self, option: Option, note: Edge) -> float:
        """What to add to the n-gram scores of an option with no history."""
        if option.length == 0:
            return 0.0
        note.word_class = self.classes[option.english[0]]
        return float(self.opening[option.english[0]] + self.scale * _WORD * option.length)

    @inline
    def place(self, option: Option, note: Edge, old: Edge, after: Coverage) -> float:
        """How well the option follows the hypothesis, less the jumps that it makes necessary."""
        jumps_owed = (after.end != after.gap and not after.is_complete) + (after.ahead != 0)
        total = -self.scale * _JUMP * jumps_owed
        if len(self.joining) and option.length:
            total += self.joining[old.word_class, note.word_class]
        return total

    @inline
    def extend(self, option: Option, old: Edge, new: Edge) -> None:
        n = option.length
        new.word_class = self.classes[option.english[n - 1]] if n else old.word_class


SCORER = Scorer(LmEstimates, is_always_used=True, note=Edge, state=Edge)
