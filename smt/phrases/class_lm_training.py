"""Train the class language model, and adapt it to a domain."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from smt.base import spill
from smt.base.arrays import Ints, Longs, padded
from smt.channel.domain import Domain
from smt.lm.adaptation import interpolated, train_quietly
from smt.lm.ngrams import LOG_ZERO
from smt.lm.trie import bigram_table
from smt.phrases.class_lm import ClassModel
from smt.text.corpus import END, FIRST_WORD, START, UNKNOWN, Corpus, Vocabulary
from smt.word_classes.exchange import cluster

CLASSES = 200
ORDER = 7
_MOST_CLASSES = 1024  # for a table of all their bigrams


def train_class_lm(english: Corpus, prune: Sequence[int] = ()) -> ClassModel:
    symbol = cluster(english, CLASSES) + np.int32(FIRST_WORD)
    # An unknown word is most like the words seen least.
    counts = english.counts()[FIRST_WORD:]
    symbol[:FIRST_WORD] = np.arange(FIRST_WORD)
    symbol[UNKNOWN] = np.bincount(symbol[FIRST_WORD:][counts == counts[counts > 0].min()]).argmax()
    vocabulary = Vocabulary.numbered(int(symbol.max()) + 1 - FIRST_WORD)
    corpus = Corpus(spill.taken(symbol, english.ids), english.offsets, vocabulary)
    return ClassModel(symbol, train_quietly(corpus, ORDER, prune))


def adapt_class_lm(model: ClassModel, domain: Domain) -> ClassModel:
    symbol = padded(model.symbol, domain.sizes[1])
    if domain.text.english and symbol.max() < _MOST_CLASSES:
        symbol[len(model.symbol) :] = _classes_of_new_words(model, domain.text.english, symbol)
    text, dev = (
        [Corpus(symbol[x.ids], x.offsets, model.lm.vocabulary) for x in each.english]
        for each in (domain.text, domain.dev)
    )
    return ClassModel(symbol, interpolated(model.lm, text, dev, domain.priors, "class_lm shares"))


def _classes_of_new_words(model: ClassModel, texts: list[Corpus], symbol: Ints) -> Longs:
    """The c of greatest p(c) Π p(c | left) p(right | c) / frequency(c), over a word's uses.

    p(c) is the class's share of the words, so a rare word does not join `the`.
    """
    log_p, known = bigram_table(model.lm.tables), len(model.symbol)
    log_p[:, START], log_p[:, END] = log_p[:, END], LOG_ZERO  # one symbol between sentences
    frequency = np.ones(len(log_p))
    for _ in range(10):
        frequency = (frequency[:, None] * np.exp(log_p)).sum(axis=0) + 1e-9
    ids = np.concatenate([np.insert(text.ids, text.offsets, START) for text in texts])
    at, shape = np.flatnonzero(ids >= known), (len(symbol) - known, len(log_p))
    fit = np.log(np.bincount(model.symbol) + 1e-9)
    for side, table in ((-1, log_p - np.log(frequency / frequency.sum())), (1, log_p.T)):
        uses = np.ones(len(at)), (ids[at] - known, symbol[ids[at + side]])
        fit = fit + csr_array(uses, shape) @ table
    return np.asarray(FIRST_WORD + fit[:, FIRST_WORD:].argmax(axis=1))
