"""A language model over word classes, which sees further back than words allow.

It gives Π p(class(e_i) | classes of the history), with no factor p(e_i | class(e_i)): it is a
feature beside the model of words, and no distribution over sentences.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from smt.base import spill
from smt.base.arrays import Ints, Longs, padded
from smt.channel.domain import Domain
from smt.lm import LanguageModel
from smt.lm.adaptation import interpolated
from smt.lm.ngrams import LOG_ZERO
from smt.lm.trie import bigram_table
from smt.store import Arrays, Part, nested
from smt.text.corpus import END, FIRST_WORD, START, Corpus, Vocabulary
from smt.word_classes.exchange import cluster

CLASSES = 200
ORDER = 7
_MOST_CLASSES = 1024  # for a table of all their bigrams


@dataclass(frozen=True, eq=False)
class ClassModel:
    symbol: Ints  # by word id: its class, as an id of the model below
    lm: LanguageModel

    @classmethod
    def train(
        cls,
        english: Corpus,
        n_classes: int = CLASSES,
        order: int = ORDER,
        prune: Sequence[int] = (),
    ) -> "ClassModel":
        symbol = cluster(english, n_classes) + np.int32(FIRST_WORD)
        # An unknown word is most like the words seen least.
        counts = english.counts()[FIRST_WORD:]
        symbol[:FIRST_WORD] = np.arange(FIRST_WORD)
        symbol[0] = np.bincount(symbol[FIRST_WORD:][counts == counts[counts > 0].min()]).argmax()
        vocabulary = Vocabulary.numbered(int(symbol.max()) + 1 - FIRST_WORD)
        corpus = Corpus(spill.taken(symbol, english.ids), english.offsets, vocabulary)
        return cls(symbol, LanguageModel.train(corpus, order, prune, _quiet=True))

    def adapted(self, field: Domain) -> "ClassModel":
        symbol = padded(self.symbol, field.sizes[1])
        if field.text.english and symbol.max() < _MOST_CLASSES:
            symbol[len(self.symbol) :] = self._classes_of_new_words(field.text.english, symbol)
        text, dev = (
            [Corpus(symbol[x.ids], x.offsets, self.lm.vocabulary) for x in each.english]
            for each in (field.text, field.dev)
        )
        return ClassModel(symbol, interpolated(self.lm, text, dev, field.priors, "class_lm shares"))

    def _classes_of_new_words(self, texts: list[Corpus], symbol: Ints) -> Longs:
        """The c of greatest p(c) Π p(c | left) p(right | c) / frequency(c), over a word's uses.

        p(c) is the class's share of the words, so a rare word does not join `the`.
        """
        from scipy.sparse import csr_array

        log_p, known = bigram_table(self.lm.tables), len(self.symbol)
        log_p[:, START], log_p[:, END] = log_p[:, END], LOG_ZERO  # one symbol between sentences
        frequency = np.ones(len(log_p))
        for _ in range(10):
            frequency = (frequency[:, None] * np.exp(log_p)).sum(axis=0) + 1e-9
        ids = np.concatenate([np.insert(text.ids, text.offsets, START) for text in texts])
        at, shape = np.flatnonzero(ids >= known), (len(symbol) - known, len(log_p))
        fit = np.log(np.bincount(self.symbol) + 1e-9)
        for side, table in ((-1, log_p - np.log(frequency / frequency.sum())), (1, log_p.T)):
            uses = np.ones(len(at)), (ids[at] - known, symbol[ids[at + side]])
            fit = fit + csr_array(uses, shape) @ table
        return np.asarray(FIRST_WORD + fit[:, FIRST_WORD:].argmax(axis=1))

    def to_arrays(self) -> Arrays:
        return {"symbol": self.symbol, **nested("lm", self.lm.to_arrays())}

    @classmethod
    def from_part(cls, part: Part, n_english: int) -> "ClassModel":
        symbol = part.array("symbol", np.int32, n_english, below=n_english + 2**16)
        vocabulary = Vocabulary.numbered(int(symbol.max()) + 1 - FIRST_WORD)
        return cls(symbol, LanguageModel.from_part(part.child("lm"), vocabulary))
