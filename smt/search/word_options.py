"""Translation options from the channel model: one cept each, or a French word from NULL."""

from math import log

from smt.base.arrays import Array, Floats, Ints
from smt.base.kernel import inline, kernel
from smt.channel.cepts import ENGLISH, GAPPED, MAX_ENGLISH, MAX_FRENCH, MAX_GAP, NONE, Cepts
from smt.channel.lexicon import NULL_WORD, Lexicon, translation_probabilities
from smt.search.features import FERTILITY, INSERTION, NULL_TRANSLATION, TRANSLATION
from smt.search.records import Record, append_word, new_option


@kernel
def word_options(
    cepts: Cepts, lexicon: Lexicon, fertility: Floats, french: Ints, options: Array
) -> int:
    """Write the sentence's options, group by group, while there is room. Return their number."""
    n = 0
    for start in range(len(french)):
        for gap in range(MAX_GAP + 1):
            for r in range(cepts.offsets[french[start]], cepts.offsets[french[start] + 1]):
                row = cepts.rows[r]
                covers = _match(row, french, start, gap)
                if covers and n < len(options):
                    _score(new_option(options, n, start, covers), row, lexicon, fertility)
                n += covers != 0
    return n


@inline
def _match(row: Ints, french: Ints, start: int, gap: int) -> int:
    """The positions that the row's French words cover with this gap before the last, or 0."""
    if (row[GAPPED] == 1) != (gap > 0):
        return 0
    covers = 1
    for k in range(1, MAX_FRENCH):
        if row[k] == NONE:
            break
        offset = k + gap if k == MAX_FRENCH - 1 or row[k + 1] == NONE else k
        if start + offset >= len(french) or french[start + offset] != row[k]:
            return 0
        covers |= 1 << offset
    return covers


@inline
def _score(option: Record, row: Ints, lexicon: Lexicon, fertility: Floats) -> None:
    """n(0|e) for each inserted word, then n(φ|e) · Π t(f|e) for the last."""
    e = NULL_WORD
    for column in range(ENGLISH, ENGLISH + MAX_ENGLISH):
        if row[column] != NONE:
            if option.length:
                option.features[INSERTION] += fertility[e, 0]
            e = row[column]
            append_word(option, e, 0)
    if option.length:
        option.linked[option.length - 1] = option.covers
        option.features[FERTILITY] = fertility[e, option.size]
    for k in range(option.size):
        t, _ = translation_probabilities(lexicon, row[k], e)
        option.features[TRANSLATION if option.length else NULL_TRANSLATION] += log(t)
