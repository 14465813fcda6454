"""A back-off model in plain arrays: the form that is estimated, pruned, read and written.

    p(w|h) = the stored value        if the n-gram hw is listed
           = α(h) p(w|h')            otherwise, where h' is h without its first word

A model is a list of levels, the unigrams first. An n-gram is spelled by two (n-1)-grams, its
prefix h and its suffix h'w, which are always listed too. Unigrams have the empty string, 0, as
both; the first three are UNKNOWN, START and END.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.base import spill
from smt.base.arrays import Array, Bools, Floats, Ints

LOG_ZERO = -99 * math.log(10)  # as ARPA files have it


class Level(NamedTuple):
    """The n-grams of one order, sorted by prefix and then by suffix. Logarithms are natural."""

    prefix: Ints
    suffix: Ints
    log_p: Floats
    backoff: Floats  # ln α


def shards_by_prefix(prefix: Ints, contexts: int) -> list[tuple[slice, slice]]:
    """Cut a level between contexts: each shard's contexts, and its n-grams."""
    cuts = np.unique(np.array([0, *prefix[:: spill.PIECE], contexts], prefix.dtype))
    bounds = pairwise(cuts.tolist()), pairwise(np.searchsorted(prefix, cuts).tolist())
    return [(slice(*h), slice(*at)) for h, at in zip(*bounds, strict=True)]


def select(levels: list[Level], kept: list[Bools]) -> list[Level]:
    """Some of the n-grams, renumbered. Their prefixes and suffixes must be among them."""
    selected = []
    number = np.zeros(1, np.int32)
    for level, mask in zip(levels, kept, strict=True):
        columns: list[Array] = list(level)
        pieces = ([column[at][mask[at]] for column in columns] for at in spill.pieces(len(mask)))
        rows = ((number[prefix], number[suffix], *logs) for prefix, suffix, *logs in pieces)
        selected.append(Level(*spill.joined(rows, *(column.dtype for column in level))))
        number = renumbering(mask)
    return selected


def renumbering(kept: Bools) -> Ints:
    """The new number of each item that is kept."""
    return spill.offsets_of(kept, np.int32)[:-1]


def last_words(levels: list[Level]) -> list[Ints]:
    """The unigram in which each n-gram ends."""
    last = [np.arange(len(levels[0].suffix), dtype=np.int32)]
    for level in levels[1:]:
        last.append(last[-1][level.suffix])
    return last
