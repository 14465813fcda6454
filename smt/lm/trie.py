"""The compact form of a model: 12 bytes an n-gram, and 6 at the highest order.

Nodes are numbered breadth first: 0 is the empty context, then come the unigrams, the bigrams and
so on. The children of h are the n-grams hw. A child's key is not the word w but the rank of its
suffix h'w among the children of h' (Pibiri and Venturini 2019). A query finds h'w just before hw
anyway, and ranks are small numbers, which are quick to search for and pack well.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from smt.base import spill
from smt.base.arrays import Array, Floats, Ints, offsets_from, row_of_each
from smt.base.errors import ModelError, SmtError
from smt.lm.ngrams import Level, shards_by_prefix
from smt.store import Part
from smt.text.corpus import FIRST_WORD

MAX_ORDER = 8
MAX_WORDS = 1 << 24
MAX_NGRAMS = (1 << 31) - 2
UNIT = 2.0**-16  # a cost is −ln p as a 24-bit multiple of this
_MAX_COST = (1 << 24) - 1
_MAX_BACKOFF = 256


class Tables(NamedTuple):
    """Nodes below the highest order are contexts, and only they have children and back-offs."""

    unigram: Ints  # for each id of the vocabulary, its rank among the unigrams
    starts: Ints  # the first node of each order from 0, and the number of nodes
    children: Ints  # those of node h are `range(children[h], children[h + 1])`
    keys: NDArray[np.uint32]  # the key, times 256, plus the lowest byte of the cost
    costs: NDArray[np.uint16]  # the two higher bytes of the cost
    backoff_codes: NDArray[np.uint16]
    backoffs: Floats  # ln α for each code


def check_size(words: int, items: int) -> None:
    if words > MAX_WORDS or items > MAX_NGRAMS:
        raise SmtError(
            f"a language model is limited to {MAX_WORDS:,} distinct words, and to {MAX_NGRAMS:,} "
            "n-grams or words of text; use less text or a lower order"
        )


def pack(levels: list[Level], unigram: Ints) -> Tables:
    check_size(len(levels[0].prefix), sum(len(level.prefix) for level in levels))
    starts = offsets_from([1, *(len(level.prefix) for level in levels)]).astype(np.int32)
    children = spill.zeros(starts[-2] + 1, np.int32)
    children[-1] = starts[-1]
    keys, costs = spill.zeros(starts[-1], np.uint32), spill.zeros(starts[-1], np.uint16)
    rank = np.zeros(1, np.int32)
    for n, level in enumerate(levels, 1):
        suffix_rank, rank = rank, spill.zeros(len(level.prefix), np.int32)
        for contexts, at in shards_by_prefix(level.prefix, len(suffix_rank)):
            h = level.prefix[at] - contexts.start
            first = offsets_from(np.bincount(h, minlength=contexts.stop - contexts.start))[:-1]
            children[starts[n - 1] :][contexts] = first + starts[n] + at.start
            cost = np.clip(np.rint(level.log_p[at] / -UNIT), 0, _MAX_COST).astype(np.uint32)
            key = suffix_rank.take(level.suffix[at]).astype(np.uint32)
            keys[starts[n] :][at], costs[starts[n] :][at] = key << 8 | cost & 255, cost >> 8
            rank[at] = np.arange(len(h)) - first[h]
    backoffs = [np.zeros(1, np.float32), *(each.backoff for each in levels[:-1])]
    return Tables(unigram, starts, children, keys, costs, *_codebook(*backoffs))


def _codebook(*arrays: Floats) -> tuple[NDArray[np.uint16], Floats]:
    """Back-off weights repeat, so 16-bit codes lose little or nothing."""
    pieces = [values[at] for values in arrays for at in spill.pieces(len(values))]
    extremes = np.array([(values.min(), values.max()) for values in pieces])

    def multiples(values: Array) -> Ints:
        rounded: Ints = np.rint(values.clip(-_MAX_BACKOFF, _MAX_BACKOFF) / step).astype(np.int32)
        return rounded

    step = UNIT
    while True:
        lowest = multiples(extremes).min()
        used = np.zeros(multiples(extremes).max() - lowest + 1, np.bool_)
        for values in pieces:
            used[multiples(values) - lowest] = True
        if np.count_nonzero(used) <= 1 << 16:
            code = np.cumsum(used, dtype=np.uint16) - np.uint16(1)
            (codes,) = spill.joined(([code[multiples(each) - lowest]] for each in pieces), "u2")
            return codes, ((np.flatnonzero(used) + lowest) * step).astype(np.float32)
        step *= 2


def unpack(tables: Tables) -> list[Level]:
    levels: list[Level] = []
    starts = tables.starts
    for n in range(1, len(starts) - 1):
        nodes = slice(*starts[n : n + 2])
        prefix = row_of_each(tables.children[starts[n - 1] : starts[n] + 1])
        suffix = np.zeros_like(prefix)
        if levels:
            context = levels[-1].suffix[prefix] + starts[n - 2]
            suffix = tables.children[context] + (tables.keys[nodes] >> 8).astype(np.int32)
            if ((suffix < 0) | (suffix >= tables.children[context + 1])).any():
                raise ModelError("the language model is damaged; copy or train it again")
            suffix -= starts[n - 1]
        cost = tables.costs[nodes].astype(np.uint32) << 8 | tables.keys[nodes] & 255
        backoff = np.zeros(len(prefix), np.float32)
        if n < len(starts) - 2:
            backoff = tables.backoffs[tables.backoff_codes[nodes]]
        levels.append(Level(prefix, suffix, cost.astype(np.float32) * -UNIT, backoff))
    return levels


def bigram_table(tables: Tables) -> Floats:
    """ln p(w | v) at [v, w], as if the model stopped at order 2. For small vocabularies."""
    unigrams, *higher = unpack(tables._replace(starts=tables.starts[:4]))
    log_p: Floats = unigrams.backoff[:, None] + unigrams.log_p
    for bigrams in higher:
        log_p[bigrams.prefix, bigrams.suffix] = bigrams.log_p
    return log_p[np.ix_(tables.unigram, tables.unigram)]


def read_tables(part: Part, vocabulary_size: int) -> Tables:
    """The tables, checked so that no query can leave them. A query only compares keys."""
    starts: Array = part.array("starts", np.int32)
    part.require(3 <= len(starts) <= MAX_ORDER + 2, "the order is out of range")
    rises = starts[0] == 0 and starts[1] == 1 and (starts[1:] >= starts[:-1]).all()
    part.require(rises and starts[2] > FIRST_WORD, "starts is out of order")
    contexts, nodes = starts[-2:].tolist()
    children = part.array("children", np.int32, contexts + 1)
    layered = (children[starts[:-1]] == starts[1:]).all()
    part.require(layered and (children[1:] >= children[:-1]).all(), "children is out of order")
    backoffs = part.array("backoffs", np.float32, low=-_MAX_BACKOFF, below=_MAX_BACKOFF + 1)
    return Tables(
        part.array("unigram", np.int32, vocabulary_size, below=starts[2] - 1),
        starts,
        children,
        part.array("keys", np.uint32, nodes),
        part.array("costs", np.uint16, nodes),
        part.array("backoff_codes", np.uint16, contexts, below=len(backoffs)),
        backoffs,
    )
