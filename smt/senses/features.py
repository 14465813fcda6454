"""What the model of sense knows of a candidate: the corpus, the lexicon and the sentence.

No feature names a word, so one set of weights serves all words. Each takes one of N_VALUES values.
"""

from typing import NamedTuple

import numpy as np

from smt.base.arrays import Array, Bytes2, Doubles, Longs, row_of_each, take_rows
from smt.base.kernel import inline, kernel
from smt.senses.table import (
    CLOSENESS,
    CORPUS,
    FREQUENCY,
    MAX_SENSES,
    N_LEVELS,
    NOUN,
    OTHER,
    POLYSEMY,
    SOURCE,
    VERB,
    Matches,
    SenseTable,
)

N_FEATURES, N_OF_CONTEXT = 8, 2  # those of the context come last
N_VALUES = 8 * N_LEVELS
# A vector has two components in each byte, from -7.5 to 7.5, and a length of SPREAD √dimensions.
MIDDLE, SPREAD = 7.5, 3.0
NO_CLUE = -1
_EVIDENCE = [1, 6, 60]  # links at which an entry counts as better known
SHORT = 5  # entries. In a longer sentence a good fit counts for less, as it may be chance
_WINDOW = 6  # entries on each side
_MEANINGS = 5  # senses of each that are compared
_REACH = 5  # words from a verb to its object


class Candidates(NamedTuple):
    """The senses of some matches: the k-th has the rows `offsets[k]:offsets[k + 1]`."""

    offsets: Longs
    sense: Longs
    share: Doubles  # of its entry's links
    values: Array  # a row for each feature
    clue: Longs  # the position of the word that it fits best


def candidates(table: SenseTable, vectors: Bytes2, matches: Matches, wanted: Longs) -> Candidates:
    sense, offsets = take_rows(table.offsets, matches.entry[wanted])
    owner, count, traits = row_of_each(offsets), table.counts[sense], table.traits[:, sense]
    source = traits[SOURCE]
    total = np.bincount(owner, count)[owner]
    n_glosses = np.bincount(owner, source > CORPUS)[owner]
    share, evidence = count / np.maximum(total, 1), np.searchsorted(_EVIDENCE, total, "right")
    gloss = (source > CORPUS) * (1 + (count == 0))  # 2 if only the lexicon has it
    kind = np.where(matches.end > matches.start + 1, 3, np.minimum(matches.kind, 2))[wanted][owner]
    fits, clue = _similarities(table, vectors, matches, wanted, offsets)
    length = np.bincount(matches.sentence)[matches.sentence[wanted]][owner]
    is_listed = source != OTHER
    # Each feature is a level within a group.
    features = [
        (source, np.log2(1 + count)),
        (evidence + 4 * is_listed, np.where(count > 0, 1 - np.log2(share + 1e-9), 0)),
        (source, 4 * evidence + np.searchsorted([1, 2, 5], n_glosses, "right")),
        (is_listed * (1 + gloss + 3 * (evidence > 1)), traits[CLOSENESS]),
        (is_listed * (1 + gloss), traits[FREQUENCY]),
        (np.where(is_listed, gloss, 3 + kind), traits[POLYSEMY]),
        (1 + kind, 15 * fits[0] + 0.5),
        (1, (15 * fits[1] + 7 * fits[2]) * np.minimum(SHORT / length, 1) + 0.5),
    ]
    values = np.array([N_LEVELS * g + np.minimum(x, N_LEVELS - 1) for g, x in features], np.int32)
    values[-N_OF_CONTEXT:] *= is_listed
    return Candidates(offsets, sense, share, values, clue)


@kernel
def _similarities(
    table: SenseTable, vectors: Bytes2, matches: Matches, wanted: Longs, offsets: Longs
) -> tuple[Array, Longs]:
    """How well each sense fits its word's partner, and the two words that it fits best.

    A French word means what its senses do, the rare ones less. So only English needs vectors.
    """
    fits, clue = np.zeros((3, offsets[-1])), np.full(offsets[-1], NO_CLUE)
    weights = np.zeros(MAX_SENSES)
    for w, m in enumerate(wanted):
        own = table.vector[table.offsets[matches.entry[m]] :]
        partner = _partner(matches, m)
        for k in range(max(m - _WINDOW, 0), min(m + _WINDOW + 1, len(matches.entry))):
            first, stop = table.offsets[matches.entry[k]] + 1, table.offsets[matches.entry[k] + 1]
            if first == stop or not _is_neighbour(matches, m, k):
                continue
            for s in range(first, stop):  # the commonest is first
                weights[s - first] = ((table.counts[s] + 0.5) / (table.counts[first] + 0.5)) ** 0.25
            for r in range(offsets[w] + 1, offsets[w + 1]):
                fit = 0.0
                for s in range(first, min(stop, first + _MEANINGS)):
                    cosine = _cosine(vectors, own[r - offsets[w]], table.vector[s])
                    fit = max(fit, weights[s - first] * cosine)
                fits[0, r] += fit * (k == partner)
                fits[2, r] = max(fits[2, r], min(fit, fits[1, r]))
                if fit > fits[1, r]:
                    fits[1, r], clue[r] = fit, matches.start[k]
    return fits, clue


@inline
def _is_neighbour(matches: Matches, m: int, k: int) -> bool:
    """Whether match k is a single word of the same sentence, and no part or repeat of match m."""
    is_apart = not matches.start[m] <= matches.start[k] < matches.end[m]
    is_word = matches.end[k] == matches.start[k] + 1 and matches.entry[k] != matches.entry[m]
    return bool(is_apart and is_word and matches.sentence[k] == matches.sentence[m])


@inline
def _partner(matches: Matches, m: int) -> int:
    """A verb's object, else its subject; a noun's verb; any other word's noun. Or -1."""
    wanted = VERB if matches.kind[m] == NOUN else NOUN
    for side in range(2):
        step = 1 if (matches.kind[m] == VERB) != side else -1
        k = m + step
        while 0 <= k < len(matches.entry) and abs(matches.start[k] - matches.start[m]) <= _REACH:
            if matches.kind[k] == wanted and _is_neighbour(matches, m, k):
                return k
            k += step
    return -1


@inline
def _cosine(vectors: Bytes2, first: int, second: int) -> float:
    """Summed as integers, which is quick and exact. Row 0 stands for no vector."""
    total = np.int32(0)
    for d in range(vectors.shape[1] if first and second else 0):
        a, b = vectors[np.uint32(first), d], vectors[np.uint32(second), d]
        high, low = (
            (2 * (a >> 4) - 15) * (2 * (b >> 4) - 15),
            (2 * (a & 15) - 15) * (2 * (b & 15) - 15),
        )
        total = np.int32(total + high + low)
    return float(total / (8 * SPREAD**2 * max(vectors.shape[1], 1)))
