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
    N_LEVELS,
    NOUN,
    OTHER,
    POLYSEMY,
    SOURCE,
    VERB,
    Matches,
    SenseTable,
)

N_FEATURES, N_OF_CONTEXT = 9, 3  # those of the context come last
N_VALUES = 8 * N_LEVELS
# A vector has two components in each byte, from -7.5 to 7.5, and a length of SPREAD √dimensions.
MIDDLE, SPREAD = 7.5, 3.0
NO_CLUE = -1
_EVIDENCE = [1, 6, 60]  # links at which an entry counts as better known
_WINDOW = 8  # entries on each side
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
    cosines, clue = _similarities(table, vectors, matches, wanted, len(sense))
    partner, best, mean = np.clip(20 * cosines + 3, 0, N_LEVELS - 1)
    is_listed = source != OTHER
    # Each feature is a level within a group.
    features = [
        (source, np.log2(1 + count)),
        (evidence + 4 * is_listed, np.where(count > 0, 1 - np.log2(share + 1e-9), 0)),
        (source, 4 * evidence + np.searchsorted([1, 2, 5], n_glosses, "right")),
        (is_listed * (1 + gloss + 3 * (evidence > 1)), traits[CLOSENESS]),
        (is_listed * (1 + gloss), traits[FREQUENCY]),
        (np.where(is_listed, gloss, 3 + kind), traits[POLYSEMY]),
        (1 + kind, partner),
        (1 + (evidence > 1), best),
        (1 + (evidence > 1), mean),
    ]
    values = np.array([N_LEVELS * g + np.minimum(x, N_LEVELS - 1) for g, x in features], np.int32)
    values[-N_OF_CONTEXT:] *= is_listed
    return Candidates(offsets, sense, share, values, clue)


@kernel
def _similarities(
    table: SenseTable, vectors: Bytes2, matches: Matches, wanted: Longs, n: int
) -> tuple[Array, Longs]:
    """Each sense's cosine with its word's partner, its highest with any word, and their sum."""
    cosines, clue = np.zeros((3, n)), np.full(n, NO_CLUE)
    meaning, row = np.zeros((2, vectors.shape[1]), np.int16), np.int64(0)
    for m in wanted:
        first, stop = table.offsets[matches.entry[m]], table.offsets[matches.entry[m] + 1]
        partner, n_neighbours = _partner(matches, m), 0
        for k in range(max(m - _WINDOW, 0), min(m + _WINDOW + 1, len(matches.entry))):
            if not _is_neighbour(matches, m, k):
                continue
            length = _meaning(table, vectors, matches.entry[k], meaning)
            if length == 0:
                continue
            n_neighbours += 1
            for r in range(row, row + stop - first):
                cosine = _dot(vectors, table.vector[first + r - row], meaning) / length
                cosines[0, r] += cosine * (k == partner)
                cosines[2, r] += cosine
                if cosine > cosines[1, r]:
                    cosines[1, r], clue[r] = cosine, matches.start[k]
        for r in range(row, row + stop - first):
            cosines[2, r] /= max(n_neighbours, 1) ** 0.5
        row += stop - first
    return cosines, clue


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
def _meaning(table: SenseTable, vectors: Bytes2, entry: int, meaning: Array) -> float:
    """Write a French word's meaning, the weighted sum of its senses. Return the divisor of cosines.

    So only English needs vectors. They are summed as integers, which is quick and exact.
    """
    senses, most = range(table.offsets[entry] + 1, table.offsets[entry + 1]), 0
    for s in senses:
        most = max(most, table.counts[s])
    meaning[:] = 0
    for s in senses:
        weight = int(16 * ((table.counts[s] + 0.5) / (most + 0.5)) ** 0.5) * (table.vector[s] > 0)
        for d in range(vectors.shape[1] if weight else 0):
            pair = vectors[table.vector[s], d]
            meaning[0, d] += weight * (2 * (pair >> 4) - 15)
            meaning[1, d] += weight * (2 * (pair & 15) - 15)
    square = 0
    for d in range(vectors.shape[1]):
        square += meaning[0, d] * meaning[0, d] + meaning[1, d] * meaning[1, d]
    return float(2 * SPREAD * (2 * vectors.shape[1] * square) ** 0.5)


@inline
def _dot(vectors: Bytes2, row: int, meaning: Array) -> int:
    total = 0
    for d in range(vectors.shape[1] if row else 0):
        pair = vectors[row, d]
        total += (2 * (pair >> 4) - 15) * meaning[0, d] + (2 * (pair & 15) - 15) * meaning[1, d]
    return total
