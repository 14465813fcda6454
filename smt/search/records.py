"""What the search works on: a sentence, its translation options, and hypotheses."""

from typing import Annotated, NamedTuple

import numpy as np

from smt.base.arrays import Array, Bytes, Floats, Ints
from smt.base.kernel import inline
from smt.base.lookup import bit_length
from smt.base.records import Long, Rows

MAX_SENTENCE = 5_000  # French words in one search
MAX_SPAN = 16  # French positions from an option's first word to its last
MAX_WORDS = 8  # English words in an option
NOTHING = -1  # ends a linked list
Words = Annotated[Ints, ("i4", MAX_WORDS)]


class Sentence(NamedTuple):
    french: Ints
    segment_end: Ints  # for each word, where its segment stops
    columns: Array  # a row for each word, with each scorer's own column


class Scored:
    features: Floats  # every scorer's in turn. Each scorer's note or state lies beside them


class Option(Scored):
    """Covers some French positions, and appends zero or more English words."""

    start: int
    end: int
    size: int  # French words covered
    covers: int  # bit k: position start + k
    length: int  # English words
    # Options with the same coverage form a group, listed best first.
    is_best: bool
    worse: int
    next_group: int
    estimate: float  # the score, plus an estimate of what depends on the hypothesis
    score: float
    outside: float  # the part of that score which was computed in Python
    english: Words
    linked: Words  # for each English word, bits as in `covers`
    # Where it came from: a node and pair of the phrase table, or a rule's number. Else NOTHING.
    node: int
    pair: int
    fixed: int


class Hypothesis(Scored):
    """A translation of some of the French: an earlier hypothesis, and one more option."""

    score: float
    previous: int
    option: int
    gap: int
    end: int
    ahead: Long
    is_dropped: bool  # recombined into a better one, or pruned
    recombined: int  # the next that was recombined into this one
    worse: int  # the next with the same coverage and end


class Coverage(NamedTuple):
    """The French translated: all before `gap`, and position gap + k for each bit k of `ahead`."""

    gap: int
    ahead: int
    size: int
    end: int  # of the last option
    is_complete: bool


def unseen_words(options: Array, flags: Bytes) -> set[int]:
    """The options' English words whose flags are still 0."""
    found = np.empty(len(options) * MAX_WORDS, np.int32)
    return set(found[: _list_unseen(options, flags, found)].tolist())


@inline
def _list_unseen(options: Rows[Option], flags: Bytes, found: Ints) -> int:
    n = 0
    for o in range(len(options)):
        for e in options[o].english[: options[o].length]:
            found[n], n = e, n + (flags[e] == 0)
    return n


@inline
def cover(old: Hypothesis, option: Option, size: int, J: int) -> tuple[Coverage, Coverage]:
    """The coverage before and after the option, which brings it to `size` words of J."""
    gap = int(np.int64(old.gap))
    before = Coverage(gap, old.ahead, size - option.size, old.end, False)
    ahead = old.ahead | int(np.int64(option.covers)) << (option.start - gap)
    while ahead & 1:
        gap, ahead = gap + 1, ahead >> 1
    return before, Coverage(gap, ahead, size, option.end, size == J)


@inline
def new_option(options: Rows[Option], n: int, start: int, covers: int) -> Option:
    """Clear row n for an option with no English words yet."""
    option = options[n]
    option.start, option.end, option.covers = start, start + bit_length(covers), covers
    option.size, option.length, option.outside = 0, 0, 0.0
    option.pair = option.fixed = NOTHING
    for k in range(option.end - start):
        option.size += (covers >> k) & 1
    return option


@inline
def append_word(option: Option, e: int, linked: int) -> None:
    option.english[option.length], option.linked[option.length] = e, linked
    option.length += 1
