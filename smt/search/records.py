"""What the search works on: a sentence, its translation options, and hypotheses."""

from typing import Any, NamedTuple

import numpy as np

from smt.base.arrays import Array, Bools, Doubles, Floats, Ints
from smt.base.kernel import inline
from smt.base.lookup import bit_length
from smt.lm.query import STATE_SIZE
from smt.search.features import N_EXTENDED, N_FEATURES

MAX_SENTENCE = 5_000  # French words in one search
MAX_SPAN = 16  # French positions from an option's first word to its last
MAX_WORDS = 8  # English words in an option
MAX_SYMBOLS = MAX_SPAN + 2 * MAX_WORDS  # the most that an n-gram model reads in an option
N_NGRAM_MODELS = 3
NOTHING = -1  # ends a linked list

Record = Any  # one row of the arrays below, inside a kernel


class Sentence(NamedTuple):
    """The French, and what the models say of it before the search."""

    french: Ints
    segment_end: Ints  # for each word, where its segment stops
    rifts: Doubles  # [j]: Σ over the boundaries before word j of the log-odds of a rift
    interchange: Doubles  # at the right noun of a NOUN de NOUN, the log-odds of a swap
    negates: Bools
    has_content: Bools  # nouns, verbs, adjectives and numbers
    outcomes: Floats  # [j, y]: ln p(y | f_j, French context)


# An option covers some French positions and appends zero or more English words.
OPTION = np.dtype(
    [
        # What ranking a candidate reads comes first, within a line or two of the processor's cache.
        ("start", "i4"),
        ("end", "i4"),
        ("size", "i4"),  # French words covered
        ("covers", "i4"),  # bit k: position start + k
        ("length", "i4"),
        # Options with the same coverage form a group, listed best first.
        ("is_best", "?"),
        ("worse", "i4"),
        ("next_group", "i4"),
        ("estimate", "f8"),  # the score, with a guess at what depends on the hypothesis
        ("score", "f8"),
        ("first_class", "i4"),
        ("orientation", "f4", 6),
        ("spelling", "i4"),  # for words outside the vocabulary, an index kept by the caller
        ("english", "i4", MAX_WORDS),
        ("linked", "i4", MAX_WORDS),  # for each English word, bits as in `covers`
        ("features", "f4", N_FEATURES),
        # Worked out once by the scorers.
        ("centre", "i4"),
        ("head_class", "i4"),
        ("entry", "i4"),
        ("exit", "i4"),
        ("negations", "i4"),
        ("n_symbols", "i4", N_NGRAM_MODELS),
        ("symbols", "i4", (N_NGRAM_MODELS, MAX_SYMBOLS)),
        ("situation", "i8", MAX_WORDS),
    ],
    align=True,
)

HYPOTHESIS = np.dtype(
    [
        ("score", "f8"),
        ("previous", "i4"),
        ("option", "i4"),
        # Coverage: every position before `gap`, and position gap + k for each bit k of `ahead`.
        ("gap", "i4"),
        ("end", "i4"),  # of the last option
        ("ahead", "i8"),
        ("signature", "i8"),  # hypotheses with one signature have the same futures
        ("likeness", "i8"),  # and those with one likeness, nearly the same
        ("beaten", "?"),
        ("rival", "i4"),  # the next that was recombined into this one
        ("worse", "i4"),  # the next with the same coverage and end
        ("features", "f4", N_EXTENDED),  # what the last option added, beyond its own
        # The scorers' states.
        ("centre", "i4"),
        ("head_class", "i4"),
        ("nulls", "i4"),
        ("exit", "i4"),
        ("negations", "i4"),
        ("orientation", "f4", 3),
        ("start", "i4"),
        ("last_class", "i4"),
        ("ngrams", "i4", (N_NGRAM_MODELS, STATE_SIZE)),
        ("history", "i4", 6),
        ("slots", "i4", 3),
        ("situations", "i8", 3),
        ("ratios", "f4", 3),
    ],
    align=True,
)


@inline
def new_option(options: Array, n: int, start: int, covers: int) -> Record:
    """Clear row n for an option with no English words yet."""
    option = options[n]
    option.start, option.end, option.covers = start, start + bit_length(covers), covers
    option.size, option.length, option.spelling = 0, 0, NOTHING
    for k in range(option.end - start):
        option.size += (covers >> k) & 1
    for m in range(N_FEATURES):
        option.features[m] = 0
    for o in range(6):
        option.orientation[o] = 0
    return option


@inline
def append_word(option: Record, e: int, linked: int) -> None:
    option.english[option.length], option.linked[option.length] = e, linked
    option.length += 1


@inline
def cover(hypothesis: Record, option: Record) -> tuple[int, int]:
    """`gap` and `ahead` after the option."""
    gap, ahead = np.int64(hypothesis.gap), hypothesis.ahead
    ahead |= np.int64(option.covers) << (option.start - gap)
    while ahead & 1:
        gap, ahead = gap + 1, ahead >> 1
    return gap, ahead  # type: ignore[return-value]
