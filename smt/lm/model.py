"""The language model as its users see it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from smt.arrays import Array, Doubles, Ints, Longs
from smt.errors import SmtError
from smt.lm import kneser_ney, query, trie
from smt.lm.counts import count_ngrams
from smt.store import Arrays, Part
from smt.text.corpus import END, FIRST_WORD, START, UNKNOWN, Corpus, Vocabulary


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """A back-off n-gram model over the ids of a vocabulary. Logarithms are natural.

    A word of the vocabulary that the model has not seen scores as UNKNOWN.
    """

    tables: trie.Tables
    vocabulary: Vocabulary

    @classmethod
    def train(cls, corpus: Corpus, order: int = 5, prune: Sequence[int] = ()) -> "LanguageModel":
        """Estimate an interpolated modified Kneser-Ney model.

        `prune` drops the n-grams seen at most `prune[n - 1]` times, and its last number serves
        all higher orders: (0, 0, 1) drops the singletons from trigrams up.
        """
        thresholds = _thresholds(order, prune)
        seen = corpus.counts() > 0
        if not seen.any():
            raise SmtError("a language model needs some words to learn from, and the text has none")
        if seen[START] or seen[END]:
            raise ValueError("START and END are added in training, and may not be in the corpus")
        seen[:FIRST_WORD] = True
        unigram = np.where(seen, np.cumsum(seen) - 1, UNKNOWN).astype(np.int32)
        words = int(seen.sum())
        trie.check_size(words, len(corpus.ids) + 2 * len(corpus))
        counts = count_ngrams(unigram[corpus.ids], corpus.offsets, words, order)
        return cls(trie.pack(kneser_ney.estimate(counts, thresholds), unigram), corpus.vocabulary)

    @property
    def order(self) -> int:
        return len(self.tables.starts) - 2

    @property
    def ngram_counts(self) -> list[int]:
        """The numbers of unigrams, of bigrams and so on."""
        return [int(size) for size in np.diff(self.tables.starts[1:])]

    def start_state(self) -> Ints:
        """The state in which `smt.lm.query.advance` begins a sentence."""
        return query.start_state(self.tables)

    def log_probabilities(self, ids: Array | Sequence[int]) -> Doubles:
        """ln p of each word of one sentence, and then of END."""
        return self._score(np.array(ids, np.int32), np.array([0, len(ids)], np.int64))

    def _score(self, ids: Ints, offsets: Longs) -> Doubles:
        if ids.size and not 0 <= ids.min() <= ids.max() < len(self.vocabulary):
            raise ValueError(f"ids must lie in range({len(self.vocabulary)})")
        log_p = np.empty(len(ids) + len(offsets) - 1)
        states = np.zeros((2, query.STATE_SIZE), np.int32)
        query.score_sentences(self.tables, self.start_state(), ids, offsets, states, log_p)
        return log_p

    def to_arrays(self) -> Arrays:
        """The model without the spellings of its vocabulary."""
        return self.tables._asdict()

    @classmethod
    def from_part(cls, part: Part, vocabulary: Vocabulary) -> "LanguageModel":
        return cls(trie.read_tables(part, len(vocabulary)), vocabulary)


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
