"""A sentence's translation options, from the phrase table or from the channel model's cepts.

Each kernel writes them group by group while there is room, and returns their number.
"""

import numpy as np

from smt.base.arrays import Ints
from smt.base.kernel import inline, prefetch
from smt.base.records import Rows
from smt.channel import cepts as cept
from smt.phrases.table import MAX_FRENCH, ROOT, PhraseTable, child
from smt.search.records import Option, append_word, new_option


@inline
def phrase_options(table: PhraseTable, limit: int, french: Ints, options: Rows[Option]) -> int:
    """A French phrase gives its `limit` commonest translations."""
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
                    option.node, option.pair = node, pair
                    for k in range(table.first_english[pair], table.first_english[pair + 1]):
                        append_word(option, table.english[k], table.linked[k] & option.covers)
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
def word_options(cepts: cept.Cepts, french: Ints, options: Rows[Option]) -> int:
    """One English word with its French words, after any inserted ones; or a word from NULL."""
    n = 0
    for start in range(len(french)):
        for gap in range(cept.MAX_GAP + 1):
            for r in range(cepts.offsets[french[start]], cepts.offsets[french[start] + 1]):
                row = cepts.rows[r]
                covers = _match(row, french, start, gap)
                if covers and n < len(options):
                    option = new_option(options, n, start, covers)
                    for column in range(cept.ENGLISH, cept.ENGLISH + cept.MAX_ENGLISH):
                        if row[column] != cept.NONE:
                            append_word(option, row[column], 0)
                    if option.length:
                        option.linked[option.length - 1] = covers
                n += covers != 0
    return n


@inline
def _match(row: Ints, french: Ints, start: int, gap: int) -> int:
    """The positions that the row's French words cover with this gap before the last, or 0."""
    if (row[cept.GAPPED] == 1) != (gap > 0):
        return 0
    covers = 1
    for k in range(1, cept.MAX_FRENCH):
        if row[k] == cept.NONE:
            break
        offset = k + gap if k == cept.MAX_FRENCH - 1 or row[k + 1] == cept.NONE else k
        if start + offset >= len(french) or french[start + offset] != row[k]:
            return 0
        covers |= 1 << offset
    return covers
