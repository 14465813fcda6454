"""A back-off model in plain arrays: the form that is estimated, pruned, read and written.

    p(w|h) = the stored value        if the n-gram hw is listed
           = α(h) p(w|h')            otherwise, where h' is h without its first word

A model is a list of levels, the unigrams first. An n-gram is spelled by two (n-1)-grams, its
prefix h and its suffix h'w, which are always listed too. Unigrams have the empty string, 0, as
both; the first three are UNKNOWN, START and END.
"""

import math
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Bools, Floats, Ints

LOG_ZERO = -99 * math.log(10)  # as ARPA files have it


class Level(NamedTuple):
    """The n-grams of one order, sorted by prefix and then by suffix. Logarithms are natural."""

    prefix: Ints
    suffix: Ints
    log_p: Floats
    backoff: Floats  # ln α


def select(levels: list[Level], kept: list[Bools]) -> list[Level]:
    """Some of the n-grams, renumbered. Their prefixes and suffixes must be among them."""
    selected = []
    number = np.zeros(1, np.int32)
    for level, mask in zip(levels, kept, strict=True):
        prefix, suffix = number[level.prefix[mask]], number[level.suffix[mask]]
        selected.append(Level(prefix, suffix, level.log_p[mask], level.backoff[mask]))
        number = renumbering(mask)
    return selected


def renumbering(kept: Bools) -> Ints:
    """The new number of each item that is kept."""
    return np.cumsum(kept, dtype=np.int32) - np.int32(1)


def last_words(levels: list[Level]) -> list[Ints]:
    """The unigram in which each n-gram ends."""
    last = [np.arange(len(levels[0].suffix), dtype=np.int32)]
    for level in levels[1:]:
        last.append(last[-1][level.suffix])
    return last
