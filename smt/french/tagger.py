"""The French part-of-speech tagger: a MEMM over words, affixes, shapes and word classes."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np

from smt.base.arrays import Bytes
from smt.base.errors import SmtError
from smt.french.treebank import TAGS
from smt.maxent.memm import Memm
from smt.maxent.templates import Attributes
from smt.store import (
    BUNDLED,
    Arrays,
    FilePath,
    ModelFolder,
    Part,
    from_strings,
    nested,
    write_model,
)
from smt.text.corpus import FIRST_WORD, Corpus
from smt.word_classes.exchange import cluster

TEMPLATES = (
    *("", "word[-2]", "word[-1]", "word[0]", "word[1]", "word[2]", "stem[0]"),
    *("word[-1] word[0]", "word[0] word[1]"),
    *("shape[0]", "shape[-1] shape[0]", "shape[0] shape[1]"),
    *("suffix1[0]", "suffix2[0]", "suffix3[0]", "suffix4[0]", "suffix2[-1]", "suffix2[1]"),
    *("prefix3[0]", "prefix4[0]"),
    *("class[-1]", "class[0]", "class[1]", "class[2]", "class[0] shape[0]"),
)
_SIGMA2 = 10.0
_SMALLEST_WEIGHT = 0.1
_N_CLASSES = 200
_CLASS_MIN_COUNT = 3  # a rarer word's class is little better than chance
_DICTIONARY_MIN_COUNT = 25  # a word seen this often has shown all its tags
_ANY_TAG = (1 << len(TAGS)) - 1
_REPEATS = re.compile(r"(.)\1+")


@lru_cache(maxsize=1 << 15)
def _shape(word: str) -> str:
    """`Jean-Luc` is `Aaa-Aaa`, and `1996` is `00`."""
    kinds = (
        "A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else c for c in word
    )
    return _REPEATS.sub(r"\1\1", "".join(kinds))[:8]


_SPELLING: dict[str, Callable[[str], str]] = {
    "word": str.lower,
    "shape": _shape,
    "stem": lambda word: word.lower().removesuffix("s").removesuffix("e"),
    "suffix1": lambda word: word[-1:].lower(),
    "suffix2": lambda word: word[-2:].lower(),
    "suffix3": lambda word: word[-3:].lower(),
    "suffix4": lambda word: word[-4:].lower(),
    "prefix3": lambda word: word[:3].lower(),
    "prefix4": lambda word: word[:4].lower(),
}


@dataclass(frozen=True, eq=False)
class Tagger:
    """Tags cased French in our own tokens. A tag is an index in TAGS."""

    memm: Memm
    classes: Mapping[str, int]  # of lower-cased words
    dictionary: Mapping[str, int]  # the tags that a common word may take, as bits

    @classmethod
    def train(cls, corpus: Corpus, tags: Bytes, text: Corpus | None = None) -> "Tagger":
        """Learn from tagged sentences, such as `read_treebanks` gives.

        Word classes carry what is learned over to words that a treebank lacks. They are found in
        `text`, which is untagged and should be large. Without it they are the shipped tagger's.
        """
        if not len(corpus.ids):
            raise SmtError("there is no word to train the tagger on; give a treebank")
        classes = cls.load().classes if text is None else _find_classes(text.lower())
        memm = Memm.train(
            _describe(corpus, classes),
            tags.astype(np.int32),
            len(TAGS),
            TEMPLATES,
            order=1,
            sigma2=_SIGMA2,
            iterations=60,
        )
        return cls(memm.pruned(_SMALLEST_WEIGHT), classes, _dictionary(corpus, tags))

    def tag(self, corpus: Corpus) -> Bytes:
        """The tag of each token, by Viterbi search in each sentence."""
        allowed = list(map(self.dictionary.get, corpus.vocabulary.words, repeat(_ANY_TAG)))
        text = _describe(corpus, self.classes)
        return self.memm.tag(text, np.array(allowed, np.int32)[corpus.ids]).astype(np.uint8)

    def accuracy(self, corpus: Corpus, tags: Bytes) -> float:
        """The share of tokens that get these tags."""
        return float(np.mean(self.tag(corpus) == tags))

    def save(self, path: FilePath) -> None:
        write_model(path, {"tagger": self.to_arrays()}, packed=True)

    @classmethod
    def load(cls, path: FilePath | None = None) -> "Tagger":
        """Open a model folder's tagger. The default is the bundled model's."""
        return cls.from_part(ModelFolder(BUNDLED if path is None else path).part("tagger"))

    def to_arrays(self) -> Arrays:
        return {
            **nested("memm", self.memm.to_arrays()),
            **nested("classes", _table_arrays(self.classes)),
            **nested("dictionary", _table_arrays(self.dictionary)),
        }

    @classmethod
    def from_part(cls, part: Part) -> "Tagger":
        return cls(
            Memm.from_part(part.child("memm"), len(TAGS), [*_SPELLING, "class"]),
            _read_table(part.child("classes"), range(_N_CLASSES)),
            _read_table(part.child("dictionary"), range(1, _ANY_TAG + 1)),
        )


def _describe(corpus: Corpus, classes: Mapping[str, int]) -> Attributes:
    functions = {**_SPELLING, "class": lambda word: str(classes.get(word.lower()))}
    return Attributes.of_words(corpus, functions)


def _find_classes(text: Corpus) -> dict[str, int]:
    classes = cluster(text, _N_CLASSES, passes=5)
    common = FIRST_WORD + np.flatnonzero(text.counts()[FIRST_WORD:] >= _CLASS_MIN_COUNT)
    return dict(zip(text.vocabulary.decode(common), classes[common].tolist(), strict=True))


def _dictionary(corpus: Corpus, tags: Bytes) -> dict[str, int]:
    """Holding common words to the tags they were seen with spares most of the search."""
    seen = np.zeros(len(corpus.vocabulary), np.int32)
    np.bitwise_or.at(seen, corpus.ids, 1 << tags.astype(np.int32))
    common = np.flatnonzero(corpus.counts() >= _DICTIONARY_MIN_COUNT)
    return dict(zip(corpus.vocabulary.decode(common), seen[common].tolist(), strict=True))


def _table_arrays(table: Mapping[str, int]) -> Arrays:
    words = sorted(table, key=lambda word: (table[word], word))
    return {"words": from_strings(words), "values": np.array([table[w] for w in words], np.int32)}


def _read_table(part: Part, bounds: range) -> dict[str, int]:
    words = part.strings("words")
    values = part.array("values", np.int32, len(words), low=bounds.start, below=bounds.stop)
    return dict(zip(words, values.tolist(), strict=True))
