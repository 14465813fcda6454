"""Cut a phrase table down to the pairs that matter most."""

import numpy as np

from smt.base.arrays import row_of_each
from smt.phrases.table import COUNT_OF_CODE, DISCOUNT, PhraseTable

_COARSE = 4  # orientation bytes are rounded to multiples of this


def prune_phrases(table: PhraseTable, max_pairs: int) -> PhraseTable:
    """Keep the pairs most likely to be used, and round their orientations so that they pack well.

    A pair is used about as often as it was seen, times the chance that it is chosen. A long one
    counts for less, since shorter ones can often build it, and a word's best few always stay.
    """
    node = row_of_each(table.first_pair)
    count = COUNT_OF_CODE.astype(np.float32)[table.pair_count] - DISCOUNT
    p = count / np.maximum(count, COUNT_OF_CODE.astype(np.float32)[table.french_count][node])
    depth = table.depths()[node]
    worth = count * np.sqrt(p) / depth
    rank = np.arange(len(node), dtype=np.int32) - table.first_pair[node]
    worth[(depth == 1) & (rank < 3) & (np.diff(table.first_english) <= 1 + (rank == 0))] = np.inf
    if max_pairs < len(worth):
        table = table.select(worth > np.partition(worth, -max_pairs - 1)[-max_pairs - 1])
    rounded = (table.orientation.astype(np.int32) + _COARSE // 2) // _COARSE * _COARSE
    return table._replace(
        orientation=np.minimum(rounded, 255).astype(np.uint8),
        english_count=np.maximum(table.pair_count, table.english_count // _COARSE * _COARSE),
    )
