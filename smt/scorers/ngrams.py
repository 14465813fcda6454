"""How the scorers read an n-gram model. The search asks the same few thousand questions often."""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Ints
from smt.base.kernel import inline
from smt.base.lookup import mix
from smt.base.records import Long, Rows, Single, zeros
from smt.lm.query import STATE_SIZE, advance
from smt.lm.trie import Tables
from smt.search.records import NOTHING
from smt.text.corpus import END

History = Annotated[Ints, ("i4", STATE_SIZE)]  # item 0 alone identifies it


class Answer:
    question: Long
    log_p: Single
    history: History


class Cache(NamedTuple):
    answers: Rows[Answer]
    history: Ints  # room for one that is thrown away
    empty: Ints

    @classmethod
    def new(cls) -> "Cache":
        return cls(zeros(Answer, 1 << 15), *np.zeros((2, STATE_SIZE), np.int32))


@inline
def read(
    model: Tables, cache: Cache, old: Ints, new: Ints, first: int, words: Ints, ends: bool
) -> float:
    """ln p of `first` unless it is NOTHING, of the words, and of the end if the sentence `ends`."""
    log_p, n = 0.0, len(words)
    for s in range(STATE_SIZE):
        new[s] = old[s]
    for k in range(-1 if first != NOTHING else 0, n + ends):
        word = first if k < 0 else words[k] if k < n else END
        question = (np.int64(new[0]) << 32 | word) + 1
        answer = cache.answers[mix(0, question) & (len(cache.answers) - 1)]
        if answer.question != question:
            answer.question, answer.log_p = int(question), advance(model, new, word, answer.history)
        log_p += answer.log_p
        for s in range(STATE_SIZE):
            new[s] = answer.history[s]
    return log_p


@inline
def read_alone(model: Tables, cache: Cache, words: Ints) -> float:
    """ln p of the words with no history."""
    return read(model, cache, cache.empty, cache.history, NOTHING, words, False)
