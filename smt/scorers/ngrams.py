"""The n-gram scorers: the language model, its twin over classes, and the operation sequence."""

from typing import Any

import numpy as np

from smt.base.arrays import Array, Ints, Longs
from smt.base.kernel import inline
from smt.base.lookup import bit_length, lowest_bit, mix
from smt.lm.query import STATE_SIZE, advance
from smt.lm.trie import Tables
from smt.phrases.operations import list_operations, operation_id
from smt.phrases.tokens import BITS, FIRST, LAST, WORD, LinkedTokens
from smt.search.records import MAX_SPAN, MAX_WORDS, NOTHING, Record

WORD_MODEL, CLASS_MODEL, OPERATION_MODEL = range(3)

# The search asks the same few thousand questions again and again.
_ANSWER = np.dtype(
    [("context", "i4"), ("word", "i4"), ("log_p", "f4"), ("state", "i4", STATE_SIZE)]
)
_CACHE_SIZE = 1 << 15


def new_cache(n_models: int) -> Array:
    cache = np.zeros((n_models, _CACHE_SIZE), _ANSWER)
    cache["word"] = NOTHING
    return cache


def new_tokens() -> LinkedTokens:
    return LinkedTokens(np.zeros((MAX_SPAN, 3), np.int32), np.zeros((MAX_WORDS, 4), np.int32))


@inline
def read(
    tables: Tables, cache: Array, state: Ints, first: Any, symbols: Ints, n: int, last: Any
) -> float:
    """Advance `state` over `first`, `symbols[:n]` and `last`, of which the ends may be NOTHING."""
    log_p = 0.0
    for k in range(-1 if first != NOTHING else 0, n + 1 if last != NOTHING else n):
        word = first if k < 0 else symbols[k] if k < n else last
        answer = cache[mix(np.int64(state[0]) << 24, word) & (_CACHE_SIZE - 1)]
        if answer.context != state[0] or answer.word != word:
            answer.log_p = advance(tables, state, word, answer.state)
            answer.context, answer.word = state[0], word
        log_p += answer.log_p
        after = answer.state
        for s in range(STATE_SIZE):
            state[s] = after[s]
    return log_p


@inline
def spell_words(option: Record, class_symbol: Ints) -> None:
    option.n_symbols[WORD_MODEL] = option.n_symbols[CLASS_MODEL] = option.length
    for i in range(option.length):
        option.symbols[WORD_MODEL, i] = option.english[i]
        if len(class_symbol):
            option.symbols[CLASS_MODEL, i] = class_symbol[option.english[i]]
    option.first_class = option.symbols[CLASS_MODEL, 0]


@inline
def spell_operations(
    option: Record, french: Ints, keys: Longs, tokens: LinkedTokens, scratch: Longs
) -> None:
    span = option.end - option.start
    for k in range(span):
        tokens.french[k, WORD], tokens.french[k, LAST] = french[option.start + k], -1
    for i in range(option.length):
        row, linked = tokens.english[i], option.linked[i]
        row[WORD], row[LAST] = option.english[i], bit_length(linked) - 1
        if linked:
            row[FIRST] = lowest_bit(linked)
            row[BITS] = linked >> row[FIRST]
            for k in range(span):
                if (linked >> k) & 1:
                    tokens.french[k, LAST] = i
    n, entry, leave = list_operations(tokens, 0, span, 0, option.length, scratch)
    option.entry, option.exit = option.start + entry, option.start + leave
    option.n_symbols[OPERATION_MODEL] = n
    for k in range(n):
        option.symbols[OPERATION_MODEL, k] = operation_id(keys, scratch[k])
