"""Word classes that stand in for parts of speech, where the source has no tagger.

The models that read tags ask two things of them: that words which behave alike share one, and
that NOUN, VERB, ADJ and PROPN mark the words with content. So the commonest words take the other
tags, by class, and the rest take those four. Beyond that, a tag's name means nothing.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from smt.base.arrays import Bytes
from smt.french.lefff import Word
from smt.french.treebank import TAGS
from smt.store import Arrays, Part
from smt.text.corpus import Corpus, Vocabulary

PUNCTUATION, NUMBER = TAGS.index("PUNCT"), TAGS.index("NUM")


@dataclass(frozen=True, eq=False)
class ClassTags:
    vocabulary: Vocabulary  # in lower case
    tags: Bytes  # by word

    def tag(self, corpus: Corpus) -> Bytes:
        by_word = np.array([self._tag_of(word) for word in corpus.vocabulary.words], np.uint8)
        return by_word[corpus.ids]

    def analyze(self, corpus: Corpus, mend: bool = True) -> Iterator[list[Word]]:
        """As `Tagger.analyze`, but each word is its own lemma, and nothing is mended."""
        tags = (TAGS[t] for t in self.tag(corpus).tolist())
        for words in corpus.sentences():
            yield [Word(w, next(tags), w.lower(), origin=j) for j, w in enumerate(words)]

    def reader(self, corpus: Corpus, mend: bool) -> Callable[[slice], Iterator[list[Word]]]:
        return lambda rows: self.analyze(corpus.select(rows).compact())

    def _tag_of(self, word: str) -> int:
        if word[:1].isdigit():
            return NUMBER
        if not any(map(str.isalnum, word)):
            return PUNCTUATION
        return int(self.tags[self.vocabulary.id(word.lower())])

    def to_arrays(self) -> Arrays:
        return {**self.vocabulary.to_arrays(), "tags": self.tags}

    @classmethod
    def from_part(cls, part: Part) -> "ClassTags":
        vocabulary = Vocabulary.from_part(part)
        return cls(vocabulary, part.array("tags", np.uint8, len(vocabulary), below=len(TAGS)))
