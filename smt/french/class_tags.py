"""Word classes that stand in for parts of speech, where the source has no tagger.

The models that read tags ask two things of them: that words which behave alike share one, and
that NOUN, VERB, ADJ and PROPN mark the words with content. So the commonest words take the other
tags, by class, and the rest take those four. Beyond that, a tag's name means nothing.
"""

from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Bytes
from smt.french.treebank import TAGS
from smt.store import Arrays, Part
from smt.text.corpus import FIRST_WORD, Corpus, Vocabulary
from smt.word_classes.exchange import cluster

_CONTENT = [TAGS.index(tag) for tag in ("NOUN", "VERB", "ADJ", "PROPN")]
_PUNCTUATION, _NUMBER = TAGS.index("PUNCT"), TAGS.index("NUM")
_FUNCTION = sorted(set(range(len(TAGS))) - {*_CONTENT, _PUNCTUATION, _NUMBER})
_FUNCTION_WORDS = 100


@dataclass(frozen=True, eq=False)
class ClassTags:
    vocabulary: Vocabulary  # in lower case
    tags: Bytes  # by word

    @classmethod
    def train(cls, text: Corpus) -> "ClassTags":
        text = text.lower()
        classes = cluster(text, len(_FUNCTION) + 1) - 1  # no word has the boundary's class
        classes[classes < 0] = 0
        common = slice(FIRST_WORD, FIRST_WORD + _FUNCTION_WORDS)
        sizes = np.bincount(classes[common.stop :], text.counts()[common.stop :], len(_FUNCTION))
        rank = np.argsort(np.argsort(-sizes, kind="stable"), kind="stable")
        tags = np.array(_CONTENT, np.uint8)[np.minimum(rank, len(_CONTENT) - 1)[classes]]
        tags[common] = np.array(_FUNCTION, np.uint8)[classes[common]]
        return cls(text.vocabulary, tags)

    def tag(self, corpus: Corpus) -> Bytes:
        by_word = np.array([self._tag_of(word) for word in corpus.vocabulary.words], np.uint8)
        return by_word[corpus.ids]

    def _tag_of(self, word: str) -> int:
        if word[:1].isdigit():
            return _NUMBER
        if not any(map(str.isalnum, word)):
            return _PUNCTUATION
        return int(self.tags[self.vocabulary.id(word.lower())])

    def to_arrays(self) -> Arrays:
        return {**self.vocabulary.to_arrays(), "tags": self.tags}

    @classmethod
    def from_part(cls, part: Part) -> "ClassTags":
        vocabulary = Vocabulary.from_part(part)
        return cls(vocabulary, part.array("tags", np.uint8, len(vocabulary), below=len(TAGS)))
