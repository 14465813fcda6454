"""Translation options from the phrase table."""

from math import log

import numpy as np

from smt.base.arrays import Array, Ints
from smt.base.kernel import inline, kernel, prefetch
from smt.channel.lexicon import Lexicon
from smt.phrases.table import (
    COUNT_OF_CODE,
    MAX_FRENCH,
    ORIENTATION_STEP,
    ROOT,
    PhraseTable,
    child,
    lexical_weights,
    phrase_probabilities,
)
from smt.search import features as h
from smt.search.records import NOTHING, Record, append_word, new_option

# Common phrases come up again and again, and their lexical weights take many look-ups.
_SCORED = np.dtype([("pair", "i4"), ("features", "f4", 4)])
_MEMO_SIZE = 1 << 16


def new_memo() -> Array:
    memo = np.zeros(_MEMO_SIZE, _SCORED)
    memo["pair"] = NOTHING
    return memo


@kernel
def phrase_options(
    table: PhraseTable, lexicon: Lexicon, memo: Array, french: Ints, limit: int, options: Array
) -> int:
    """Write the sentence's options, group by group, while there is room. Return their number.

    A French phrase gives its `limit` commonest translations.
    """
    n = 0
    for start in range(len(french)):
        node = int(np.int64(ROOT))
        for end in range(start + 1, min(start + MAX_FRENCH, len(french)) + 1):
            node = child(table, node, french[end - 1])
            if node < 0:
                break
            first = table.first_pair[node]
            _prefetch_pairs(table, first)
            for pair in range(first, min(table.first_pair[node + 1], first + limit)):
                if n < len(options):
                    option = new_option(options, n, start, (1 << (end - start)) - 1)
                    _describe(option, table, pair)
                    scored = memo[pair & (_MEMO_SIZE - 1)]
                    if scored.pair != pair:
                        _score(scored, table, lexicon, node, pair, french[start:end])
                    for k in range(4):
                        option.features[h.PHRASE_F_E + k] = scored.features[k]
                n += 1
    return n


@inline
def _prefetch_pairs(table: PhraseTable, first: int) -> None:
    """A pair lies in eleven arrays, none of which is likely to be in the processor's cache."""
    prefetch(table.pair_count, first)
    prefetch(table.english_count, first)
    for o in range(6):
        prefetch(table.orientation, o * len(table.pair_count) + first)
    prefetch(table.english, table.first_english[first])
    prefetch(table.linked, table.first_english[first])


@inline
def _describe(option: Record, table: PhraseTable, pair: int) -> None:
    unlinked = option.covers
    for k in range(table.first_english[pair], table.first_english[pair + 1]):
        append_word(option, table.english[k], table.linked[k] & option.covers)
        option.features[h.UNLINKED_ENGLISH] += table.linked[k] == 0
        unlinked &= ~int(table.linked[k])
    for k in range(option.size):
        option.features[h.UNLINKED_FRENCH] += (unlinked >> k) & 1
    count = COUNT_OF_CODE[table.pair_count[pair]]
    if count <= 5:
        option.features[h.SEEN_ONCE + min(int(count) - 1, 2)] = 1
    option.features[h.PHRASES] = 1
    for o in range(6):
        option.orientation[o] = ORIENTATION_STEP * table.orientation[o, pair]


@inline
def _score(
    scored: Record, table: PhraseTable, lexicon: Lexicon, node: int, pair: int, french: Ints
) -> None:
    """ln of p(f|e), p(e|f), lex(f|e) and lex(e|f), which are four features in a row."""
    first, last = table.first_english[pair], table.first_english[pair + 1]
    f_e, e_f = phrase_probabilities(table, node, pair)
    scored.features[0], scored.features[1] = log(f_e), log(e_f)
    f_e, e_f = lexical_weights(lexicon, french, table.english[first:last], table.linked[first:last])
    scored.features[2], scored.features[3] = log(f_e), log(e_f)
    scored.pair = pair
