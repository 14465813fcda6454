"""Words as integers: a vocabulary, and a corpus as flat arrays."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count, islice, repeat, starmap

import numpy as np

from smt.base import parallel, spill
from smt.base.arrays import Array, Ints, Longs, offsets_from, take_rows
from smt.base.errors import lines_of, listed, tokens_listed
from smt.store import Arrays, Part, from_strings
from smt.text.stored_words import StoredWords
from smt.text.tokenize import NEWEST, Language, chunks, split_chunk

# Special symbols are ids without a spelling, so `<s>` in a text is an ordinary word.
UNKNOWN, START, END = 0, 1, 2
FIRST_WORD = 3
_SPECIAL_NAMES = ["<unk>", "<s>", "</s>"]
_WORDS_PER_SEARCH = 500  # a dict of so many words takes as long to make as one search of the bytes
_BLOCK = 50_000  # lines that a worker of a cluster tokenizes at once


class Vocabulary:
    """Words and their ids. `words[id]` is the spelling, or a display name below FIRST_WORD.

    A stored one answers its first look-ups from its bytes, so that a short run starts quickly.
    """

    _stored: StoredWords
    _searches = 0  # look-ups left before `index` is made

    def __init__(self, words: Iterable[str]) -> None:
        self.words = [*_SPECIAL_NAMES, *tokens_listed(words)]
        self._size = len(self.words)

    @cached_property
    def words(self) -> list[str]:
        return [*_SPECIAL_NAMES, *self._stored.strings()]

    @cached_property
    def index(self) -> dict[str, int]:
        return dict(zip(self.words[FIRST_WORD:], count(FIRST_WORD)))

    @classmethod
    def numbered(cls, size: int) -> "Vocabulary":
        """For symbols that have no spelling, such as word classes."""
        return cls(map(str, range(size)))

    def __len__(self) -> int:
        return self._size

    def __contains__(self, word: str) -> bool:
        return self.id(word) != UNKNOWN

    def id(self, word: str) -> int:
        if self._searches <= 0:
            return self.index.get(word, UNKNOWN)
        self._searches -= 1
        found = self._stored.find(word)
        return UNKNOWN if found is None else FIRST_WORD + found

    def encode(self, words: Iterable[str]) -> Ints:
        words = tokens_listed(words)
        ids = (
            map(self.id, words)
            if self._searches > 0
            else map(self.index.get, words, repeat(UNKNOWN))
        )
        return np.fromiter(ids, np.int32)

    def decode(self, ids: Array) -> list[str]:
        return [self.words[each] for each in ids.tolist()]

    def ids_in(self, other: "Vocabulary") -> Ints:
        """For each of our ids, the same word's id in another vocabulary."""
        specials = np.arange(FIRST_WORD, dtype=np.int32)
        return np.concatenate([specials, other.encode(self.words[FIRST_WORD:])])

    def to_arrays(self) -> Arrays:
        return {"words": from_strings(self.words[FIRST_WORD:])}

    @classmethod
    def from_part(cls, part: Part) -> "Vocabulary":
        self = cls.__new__(cls)
        self._stored = StoredWords(part.array("words", np.uint8))
        self._size = FIRST_WORD + len(self._stored)
        self._searches = self._size // _WORDS_PER_SEARCH
        return self


@dataclass(frozen=True, eq=False)
class Corpus:
    """Sentence s is `ids[offsets[s]:offsets[s + 1]]`. Sentences may be empty.

    A vocabulary made here gives the commonest words the lowest ids.
    """

    ids: Ints
    offsets: Longs
    vocabulary: Vocabulary
    tokenization: int | None = None  # which one cut it, if it came from raw lines

    @classmethod
    def from_lines(
        cls, lines: Iterable[str], language: Language, tokenization: int = NEWEST
    ) -> "Corpus":
        """Tokenize raw lines, keeping their case."""
        lines = lines_of(lines)
        # Threads would only take turns, and each block tokenizes its common chunks again.
        if parallel.on_cluster():
            blocks = iter(lambda: list(islice(lines, _BLOCK)), [])
            corpus = in_a_row(parallel.run(_tokenized, blocks, language, tokenization, wave=2))
        else:
            corpus = _tokenized(lines, language, tokenization)
        return replace(corpus.compact(), tokenization=tokenization if language else None)

    @classmethod
    def from_tokens(cls, sentences: Iterable[Sequence[str]]) -> "Corpus":
        try:
            corpus = _number(map(tokens_listed, listed(sentences, "sentences")))
            "".join(corpus.vocabulary.words)  # fails on any token that is no string
        except TypeError as error:
            raise TypeError(f"give a list of strings for each sentence: {error}") from None
        return corpus.compact()

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, sentence: int) -> Ints:
        return self.ids[self.offsets[:-1][sentence] : self.offsets[1:][sentence]]

    @property
    def lengths(self) -> Longs:
        return np.diff(self.offsets)

    def counts(self) -> Longs:
        return spill.tally(self.ids, len(self.vocabulary))

    def sentences(self) -> Iterator[list[str]]:
        return (self.vocabulary.decode(self[s]) for s in range(len(self)))

    def select(self, sentences: Array | slice) -> "Corpus":
        """Some sentences, by number, mask or slice, in the same vocabulary."""
        ids, offsets = spill.rows_of(self.ids, self.offsets, sentences)
        return replace(self, ids=ids, offsets=offsets)

    def in_vocabulary(self, vocabulary: Vocabulary) -> "Corpus":
        """The same text in other ids. Words that the vocabulary lacks become UNKNOWN."""
        ids = spill.taken(self.vocabulary.ids_in(vocabulary), self.ids)
        return replace(self, ids=ids, vocabulary=vocabulary)

    def lower(self) -> "Corpus":
        lowered = _number([[word.lower() for word in self.vocabulary.words[FIRST_WORD:]]])
        new_id = np.concatenate([np.arange(FIRST_WORD, dtype=np.int32), lowered.ids])
        return replace(
            self, ids=spill.taken(new_id, self.ids), vocabulary=lowered.vocabulary
        ).compact()

    def compact(self) -> "Corpus":
        """The same text in a vocabulary of only its own words, commonest first."""
        counts = self.counts()[FIRST_WORD:]
        order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)] + FIRST_WORD
        return self.in_vocabulary(Vocabulary(self.vocabulary.decode(order)))

    def to_arrays(self) -> Arrays:
        return {"ids": self.ids, "offsets": self.offsets, **self.vocabulary.to_arrays()}

    @classmethod
    def from_part(cls, part: Part) -> "Corpus":
        vocabulary = Vocabulary.from_part(part)
        ids = part.array("ids", np.int32, below=len(vocabulary))
        return cls(ids, part.offsets("offsets", None, len(ids)), vocabulary)


Sentences = Corpus | Iterable[Sequence[str]]


def as_corpus(text: Sentences) -> Corpus:
    """A corpus, or one made of lists of tokens. Raw lines cannot be cut without their language."""

    def tokens(sentence: Sequence[str]) -> Sequence[str]:
        if isinstance(sentence, str | dict):
            raise TypeError("give lists of tokens, or smt.text.Corpus.from_lines(lines, language)")
        return sentence

    return text if isinstance(text, Corpus) else Corpus.from_tokens(map(tokens, listed(text)))


def union(first: Vocabulary, second: Vocabulary) -> Vocabulary:
    """The words of both. Those of the first keep their ids."""
    new = (word for word in second.words[FIRST_WORD:] if word not in first)
    return Vocabulary([*first.words[FIRST_WORD:], *new])


def joined(first: Corpus, second: Corpus) -> Corpus:
    """One text after the other. The words of the first keep their ids."""
    vocabulary = union(first.vocabulary, second.vocabulary)
    ids = np.concatenate([first.ids, second.in_vocabulary(vocabulary).ids])
    offsets = np.concatenate([first.offsets, second.offsets[1:] + len(first.ids)])
    return Corpus(ids, offsets, vocabulary)


def is_cased(text: Corpus) -> bool:
    has_capital = np.array([word != word.lower() for word in text.vocabulary.words])
    return bool(text.counts()[has_capital].sum() > 0.01 * len(text.ids))


def _tokenized(lines: Iterable[str], language: Language, tokenization: int) -> Corpus:
    by_chunk = (chunks(line, language, tokenization) for line in lines)
    return split_chunks(by_chunk, lambda chunk: split_chunk(chunk, language, tokenization))


def in_a_row(texts: Iterable[Corpus]) -> Corpus:
    """One text after another, with the words numbered in order of appearance."""
    index: defaultdict[str, int] = defaultdict(count(FIRST_WORD).__next__)

    def renumbered(text: Corpus) -> tuple[Ints, Longs]:
        ids = [*range(FIRST_WORD), *map(index.__getitem__, text.vocabulary.words[FIRST_WORD:])]
        return np.array(ids, np.int32)[text.ids], text.lengths

    ids, lengths = spill.joined(map(renumbered, texts), np.int32, np.int32)
    return Corpus(ids, offsets_from(lengths), Vocabulary(index))


def split_chunks(
    sentences: Iterable[Sequence[str]], split: Callable[[str], Sequence[str]]
) -> Corpus:
    """Cut each chunk of the sentences into tokens, calling `split` once for each distinct one."""
    by_chunk = _number(sentences)
    tokens = _number(chain([()] * FIRST_WORD, map(split, by_chunk.vocabulary.words[FIRST_WORD:])))
    return expanded(by_chunk, tokens)


def expanded(text: Corpus, spellings: Corpus) -> Corpus:
    """The text with each word w replaced by sentence w of `spellings`."""

    def expand(rows: slice, at: slice) -> tuple[Ints, Longs]:
        indices, starts = take_rows(spellings.offsets, text.ids[at])
        ends = text.offsets[rows.start : rows.stop + 1] - at.start
        return spellings.ids[indices], np.diff(starts[ends])

    ids, lengths = spill.joined(starmap(expand, spill.shards(text.offsets)), np.int32, np.int32)
    return Corpus(ids, offsets_from(lengths), spellings.vocabulary)


def _number(sentences: Iterable[Sequence[str]]) -> Corpus:
    """Give strings ids in order of appearance, with no Python step for each one."""
    index: defaultdict[str, int] = defaultdict(count(FIRST_WORD).__next__)
    ids, lengths = array("i"), array("i")
    for sentence in sentences:
        ids.extend(map(index.__getitem__, sentence))
        lengths.append(len(sentence))
    return Corpus(np.array(ids, np.int32), offsets_from(np.array(lengths)), Vocabulary(index))
