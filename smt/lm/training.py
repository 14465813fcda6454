"""Train a language model: count the n-grams, smooth them, and pack them in a trie."""

from collections.abc import Sequence

import numpy as np

from smt.base import spill
from smt.base.errors import SmtError
from smt.lm import kneser_ney, ngrams, trie
from smt.lm.counts import count_ngrams
from smt.text.corpus import END, FIRST_WORD, START, UNKNOWN, Corpus


def train_tables(
    corpus: Corpus, order: int, prune: Sequence[int] = (), quiet: bool = False
) -> trie.Tables:
    """`quiet` gives no warning when discounts fall back, as they do over a few word classes."""
    thresholds = _thresholds(order, prune)
    seen = corpus.counts() > 0
    if not seen.any():
        raise SmtError("a language model needs some words to learn from, and the text has none")
    if seen[START] or seen[END]:
        raise ValueError("START and END are added in training, and may not be in the corpus")
    seen[:FIRST_WORD] = True
    unigram = np.where(seen, ngrams.renumbering(seen), np.int32(UNKNOWN))
    words = int(seen.sum())
    trie.check_size(words, len(corpus.ids) + 2 * len(corpus))
    counts = count_ngrams(spill.taken(unigram, corpus.ids), corpus.offsets, words, order)
    return trie.pack(kneser_ney.estimate(counts, thresholds, quiet), unigram)


def _thresholds(order: int, prune: Sequence[int]) -> list[int]:
    if not 1 <= order <= trie.MAX_ORDER:
        raise SmtError(f"the order must be from 1 to {trie.MAX_ORDER}, not {order}")
    given = list(prune) or [0]
    if given[0] != 0 or given != sorted(given) or len(given) > order:
        raise SmtError(
            f"cannot prune by {given}: give at most {order} counts that start at 0 and never "
            "fall, such as 0,0,1"
        )
    return given + given[-1:] * (order - len(given))
