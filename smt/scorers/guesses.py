"""Cheap guesses at the n-gram scores. They rank options and candidates, and enter no score.

The constants are in nats, and were chosen for the best scores that a narrow beam finds on
development text.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Doubles, Floats
from smt.base.kernel import inline
from smt.lm.trie import UNIT, Tables, bigram_table
from smt.search.records import Record

_IN_CONTEXT = 0.7  # in a sentence, a word costs about this much of −ln p(word)
_WORD = 0.5  # what a phrase's word gains from the history that its estimate lacks
_JUMP = 1.7  # what the words on either side of a jump lose for not belonging together
_MOST_CLASSES = 1024


class Guesses(NamedTuple):
    """All are weighted as the n-gram models are."""

    anywhere: Doubles  # by English word
    # What to add when the word opens an option and is scored with no history. A Kneser-Ney
    # unigram is meant for backing off, and underrates common words badly.
    opening: Doubles
    joining: Floats  # [c, c']: ln p(c'|c) / p(c') of two word classes, or empty
    word: float
    jump: float

    @classmethod
    def of(
        cls, counts: Array, models: list[tuple[Tables, Array, float]], scale: float
    ) -> "Guesses":
        """The models of words and perhaps of classes, each with every word's symbol and a weight.

        `scale` weighs the guesses at how phrases join.
        """
        anywhere, opening = np.zeros((2, len(counts)))
        joining = np.zeros((0, 0), np.float32)
        for m, (tables, symbol, weight) in enumerate(models):
            seen = np.bincount(symbol, counts + 0.5, len(tables.unigram))
            frequency = np.log(seen / (counts + 0.5).sum() + 1e-12)
            backed_off = tables.costs[tables.unigram + 1] * (-256 * UNIT)
            anywhere += weight * _IN_CONTEXT * frequency[symbol]
            opening += weight * (frequency[symbol] - backed_off[symbol])
            if m > 0 and max(len(frequency), tables.starts[2]) <= _MOST_CLASSES:
                joining = (scale * (bigram_table(tables) - frequency)).astype(np.float32)
        return cls(anywhere, opening, joining, scale * _WORD, scale * _JUMP)


@inline
def alone(guesses: Guesses, option: Record) -> float:
    """What to add to the n-gram scores of an option with no history."""
    return float(guesses.opening[option.english[0]] + guesses.word * option.length)


@inline
def placed(guesses: Guesses, old: Record, option: Record, jumps_owed: int) -> float:
    """How well the option follows the hypothesis, less the jumps that it makes necessary."""
    guess = -guesses.jump * jumps_owed
    if len(guesses.joining) and option.length:
        guess += guesses.joining[old.last_class, option.first_class]
    return float(guess)
