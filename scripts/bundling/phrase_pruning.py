"""Cut a phrase table down to the pairs that matter most, by relative entropy (Zens et al. 2012).

    loss(f,e) = p(f) p(e|f) ln(p(e|f) / p'(e|f))

p' is the best that two shorter pairs make of it, in either order. A pair that they build as well
loses nothing, however common it is. The measure is unsure of rare pairs, so they must also be
significant (Johnson et al. 2007): their loss counts for less, the better chance explains them.
"""

from math import log

import numpy as np

from smt.base.arrays import Array, Floats, Ints, Longs, row_of_each
from smt.base.kernel import inline, kernel
from smt.phrases.table import (
    COUNT_OF_CODE,
    DISCOUNT,
    MAX_FRENCH,
    ROOT,
    PhraseTable,
    child,
    phrase_probabilities,
)
from smt.text.corpus import Corpus

_COARSE, _COARSE_COUNT = 8, 4  # the bytes of orientations and of c(e) become multiples of these
# Chosen by the BLEU and the model scores of development text. The first two are in nats.
_LEAST_GAIN = 0.5  # a whole pair also knows its order, and spares the search a step
_MOST_GAIN = 4.0  # of a pair that no others build
_CHOICE = 0.5  # the search takes a pair more seldom than the text did, by this power of p(e|f)
_CHANCE = 0.25


def prune_phrases(table: PhraseTable, max_pairs: int, use: Array | None = None) -> PhraseTable:
    """Keep the pairs of highest loss, and round their orientations so that they pack well.

    `use` is p(f) for each node, on any scale, if the text to come is unlike the training text.
    """
    if max_pairs < len(table.pair_count):
        loss = _losses(table, use)
        least = np.partition(loss, -max_pairs - 1)[-max_pairs - 1]
        table = table.select(np.isinf(loss) | (loss > least))
    rounded = (table.orientation.astype(np.int32) + _COARSE // 2) // _COARSE * _COARSE
    return table._replace(
        orientation=np.minimum(rounded, 255).astype(np.uint8),
        english_count=np.maximum(
            table.pair_count, table.english_count // _COARSE_COUNT * _COARSE_COUNT
        ),
    )


def _losses(table: PhraseTable, use: Array | None) -> Floats:
    counts, node = COUNT_OF_CODE.astype(np.float32), row_of_each(table.first_pair)
    count, french_count = counts[table.pair_count], counts[table.french_count]
    p = (count - DISCOUNT) / np.maximum(count, french_count[node])
    loss: Floats = (french_count if use is None else use.astype(np.float32))[node]
    loss *= p ** (1 + _CHOICE) * (_LEAST_GAIN + np.clip(gains(table), 0, _MOST_GAIN))
    # −ln p-value is about c(f,e) ln(N c(f,e) / (c(f) c(e))). Take it against its highest value.
    met = count / (np.maximum(count, french_count[node]) * counts[table.english_count])
    loss *= np.minimum(met * count, 1) ** (_CHANCE / count)
    # Every word keeps its best English, and its best single word.
    n = table.first_pair[table.first_child[ROOT + 1]]
    for candidates in np.arange(n), np.flatnonzero(np.diff(table.first_english[: n + 1]) == 1):
        loss[candidates[np.diff(node[candidates], prepend=-1) > 0]] = np.inf
    return loss


def gains(table: PhraseTable) -> Floats:
    """ln(p(e|f) / p'(e|f)) for each pair: infinite if no two others build it."""
    return _gains(table, table.parents())


@kernel
def _gains(table: PhraseTable, parent: Ints) -> Floats:
    gain = np.full(len(table.pair_count), np.inf, np.float32)
    # At k, the nodes of the last k words of the phrase, and of the words before them.
    tails, heads = np.empty(MAX_FRENCH + 1, np.int64), np.empty(MAX_FRENCH + 1, np.int64)
    for node in range(1, len(parent)):
        if table.first_pair[node] == table.first_pair[node + 1]:
            continue
        length, heads[0] = 0, node
        while heads[length] != ROOT:
            heads[length + 1] = parent[heads[length]]
            length += 1
        for k in range(1, length):
            tails[k] = ROOT
            for j in range(k - 1, -1, -1):
                if tails[k] >= 0:
                    tails[k] = child(table, tails[k], table.word[heads[j]])
        for pair in range(table.first_pair[node], table.first_pair[node + 1]):
            start, stop, best = table.first_english[pair], table.first_english[pair + 1], 0.0
            for k in range(1, length):
                for cut in range(start + 1, stop if tails[k] >= 0 else 0):
                    for a, b in ((heads[k], tails[k]), (tails[k], heads[k])):
                        first = _probability(table, a, start, cut)
                        if first > best:
                            best = max(best, first * _probability(table, b, cut, stop))
            if best > 0:
                gain[pair] = log(phrase_probabilities(table, node, pair)[1] / best)
    return gain


@inline
def _probability(table: PhraseTable, node: int, start: int, stop: int) -> float:
    """p(e|f) of the node's pair whose English is `table.english[start:stop]`, or 0."""
    for pair in range(table.first_pair[node], table.first_pair[node + 1]):
        own = table.first_english[pair]
        if table.first_english[pair + 1] - own == stop - start:
            i = 0
            while start + i < stop and table.english[own + i] == table.english[start + i]:
                i += 1
            if start + i == stop:
                return phrase_probabilities(table, node, pair)[1]
    return 0.0


def occurrences(table: PhraseTable, french: Corpus) -> Ints:
    """How often each node's phrase occurs in a text, which has the table's word ids."""
    return _occurrences(table, french.ids, french.offsets)


@kernel
def _occurrences(table: PhraseTable, ids: Ints, offsets: Longs) -> Ints:
    counts = np.zeros(len(table.word), np.int32)
    for s in range(len(offsets) - 1):
        for start in range(offsets[s], offsets[s + 1]):
            node = ROOT
            for j in range(start, offsets[s + 1]):
                node = child(table, node, ids[j])
                if node < 0:
                    break
                counts[node] += 1
    return counts
