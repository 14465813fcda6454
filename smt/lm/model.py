"""The language model as its users see it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from smt.base.arrays import Array, Doubles, Ints, Longs, coarsen
from smt.base.errors import SmtError, listed
from smt.lm import ngrams, query, trie
from smt.store import Arrays, FilePath, ModelFolder, Part, write_model
from smt.text.corpus import FIRST_WORD, UNKNOWN, Sentences, Vocabulary, as_corpus
from smt.text.tokenize import NEWEST


@dataclass(frozen=True)
class Perplexity:
    """How well a model predicts a text. As in KenLM, `tokens` counts each sentence's end."""

    perplexity: float
    perplexity_without_unknown: float
    log10_probability: float
    sentences: int
    tokens: int
    unknown: int


@dataclass(frozen=True, eq=False)
class LanguageModel:
    """A back-off n-gram model over the ids of a vocabulary. Logarithms are natural.

    A word of the vocabulary that the model has not seen scores as UNKNOWN.
    """

    tables: trie.Tables
    vocabulary: Vocabulary
    tokenization: int = NEWEST  # that of its training text, for raw text to be cut alike

    @classmethod
    def train(cls, corpus: Sentences, order: int = 5, prune: Sequence[int] = ()) -> "LanguageModel":
        """Estimate an interpolated modified Kneser-Ney model.

        `prune` drops the n-grams seen at most `prune[n - 1]` times, and its last number serves
        all higher orders: (0, 0, 1) drops the singletons from trigrams up.
        """
        from smt.lm.training import train_tables

        corpus = as_corpus(corpus)
        tables = train_tables(corpus, order, prune)
        return cls(tables, corpus.vocabulary, corpus.tokenization or NEWEST)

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

    def log_probabilities(self, ids: Array | Sequence[int] | Sequence[str]) -> Doubles:
        """ln p of each word of one sentence, given as ids or tokens, and then of END."""
        if any(isinstance(each, str) for each in listed(ids, "tokens")):
            ids = self.vocabulary.encode(map(str, ids))
        return self._score(np.array(ids, np.int32), np.array([0, len(ids)], np.int64))

    def perplexity(self, corpus: Sentences) -> Perplexity:
        """Score a text, which may have any vocabulary."""
        corpus = as_corpus(corpus)
        if not len(corpus):
            raise SmtError("there are no lines to score; give some text")
        ids = corpus.in_vocabulary(self.vocabulary).ids
        log_p = self._score(ids, corpus.offsets)
        known = np.insert(self.tables.unigram[ids] != UNKNOWN, corpus.offsets[1:], True)
        return Perplexity(
            perplexity=_exp(-log_p.mean()),
            perplexity_without_unknown=_exp(-log_p[known].mean()),
            log10_probability=float(log_p.sum() / math.log(10)),
            sentences=len(corpus),
            tokens=len(log_p),
            unknown=int(np.count_nonzero(~known)),
        )

    def _score(self, ids: Ints, offsets: Longs) -> Doubles:
        if ids.size and not 0 <= ids.min() <= ids.max() < len(self.vocabulary):
            raise ValueError(f"ids must lie in range({len(self.vocabulary)})")
        log_p = np.empty(len(ids) + len(offsets) - 1)
        states = np.zeros((2, query.STATE_SIZE), np.int32)
        query.score_sentences(self.tables, self.start_state(), ids, offsets, states, log_p)
        return log_p

    def pruned(self, max_ngrams: int) -> "LanguageModel":
        """The model cut down to its most useful n-grams, and refitted. All unigrams stay."""
        if max_ngrams >= sum(self.ngram_counts):
            return self
        if max_ngrams < self.ngram_counts[0]:
            raise SmtError(
                f"cannot prune to {max_ngrams:,} n-grams, as the model has "
                f"{self.ngram_counts[0]:,} unigrams; allow at least that many"
            )
        from smt.lm.prune import prune

        return self._with(prune(trie.unpack(self.tables), max_ngrams))

    def quantized(self, step: float = 1 / 8) -> "LanguageModel":
        """The model with its logarithms rounded to multiples of `step`, a power of two.

        The default leaves at most 8 bits in each, and moves each by at most 6%.
        """
        if math.frexp(step)[0] != 0.5 or not trie.UNIT <= step <= 1:
            raise ValueError(f"the step must be a power of two from 2^-16 to 1, not {step}")
        levels = trie.unpack(self.tables)
        for level in levels:
            level.log_p[:] = coarsen(level.log_p, step)
            level.backoff[:] = coarsen(level.backoff, step)
        return self._with(levels)

    def _with(self, levels: list[ngrams.Level]) -> "LanguageModel":
        return replace(self, tables=trie.pack(levels, self.tables.unigram))

    def in_vocabulary(self, vocabulary: Vocabulary) -> "LanguageModel":
        """The same scores under other ids. N-grams with a word that has no id are dropped."""
        unigram = self.tables.unigram[vocabulary.ids_in(self.vocabulary)]
        levels = trie.unpack(self.tables)
        kept = [np.bincount(unigram, minlength=self.ngram_counts[0]) > 0]
        for level in levels[1:]:
            kept.append(kept[-1][level.prefix] & kept[-1][level.suffix])
        tables = trie.pack(ngrams.select(levels, kept), ngrams.renumbering(kept[0])[unigram])
        return replace(self, tables=tables, vocabulary=vocabulary)

    def write_arpa(self, path: FilePath | None) -> None:
        """Write an ARPA file, compressed if its name asks for that. None is standard output."""
        from smt.lm import arpa

        ids = np.zeros(self.ngram_counts[0], np.int32)
        ids[self.tables.unigram] = np.arange(len(self.vocabulary))
        arpa.write_arpa(path, trie.unpack(self.tables), self.vocabulary.decode(ids[FIRST_WORD:]))

    @classmethod
    def read_arpa(cls, path: FilePath, encoding: str | None = None) -> "LanguageModel":
        """Read an ARPA file. Its words are the vocabulary, until `in_vocabulary` gives another."""
        from smt.lm import arpa

        levels, words = arpa.read_arpa(path, encoding)
        vocabulary = Vocabulary(words)
        return cls(trie.pack(levels, np.arange(len(vocabulary), dtype=np.int32)), vocabulary)

    def save(self, path: FilePath, packed: bool = False) -> None:
        """Write a model folder, which opens far more quickly than an ARPA file."""
        parts = {"lm": self.to_arrays() | self.vocabulary.to_arrays()}
        write_model(path, parts, {"settings": {"tokenization": self.tokenization}}, packed)

    @classmethod
    def load(cls, path: FilePath) -> "LanguageModel":
        """Open a folder that `save` wrote."""
        folder = ModelFolder(path)
        part = folder.part("lm")
        if "words" not in part:
            raise SmtError(f"{path} is a translation model; get its ARPA file with `smt export`")
        model = cls.from_part(part, Vocabulary.from_part(part))
        return replace(model, tokenization=folder.tokenization)

    def to_arrays(self) -> Arrays:
        """The model without the spellings of its vocabulary."""
        return self.tables._asdict()

    @classmethod
    def from_part(cls, part: Part, vocabulary: Vocabulary) -> "LanguageModel":
        return cls(trie.read_tables(part, len(vocabulary)), vocabulary)


def _exp(x: float) -> float:
    return math.exp(min(x, 700))  # only an absurd ARPA file could overflow
