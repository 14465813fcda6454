"""The steps before the search, one at a time, on raw lines of French."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from smt.base.arrays import Bytes
from smt.french.class_tags import ClassTags
from smt.french.reorderer import Reorderer, swapped_order
from smt.french.rifts import MAX_SEGMENT
from smt.french.segmenter import Segmenter
from smt.french.tagger import Tagger
from smt.french.treebank import TAGS
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.corpus import Corpus
from smt.text.language import languages_of


class Reordered(NamedTuple):
    words: list[str]  # after the swaps
    phrases: list[tuple[str, float]]  # each NOUN de NOUN as it came, and p(interchange)


class Analyzer:
    """Shows what a tagger, segmenter and reorderer do. Tokens keep their case.

    `tokenized` lines are split on spaces and not changed.
    """

    def __init__(self, model: FilePath | None = None, tokenized: bool = False) -> None:
        """`model` is a model folder, by default the bundled one. Parts are read when needed."""
        self.model, self.tokenized = model, tokenized

    @cached_property
    def tagger(self) -> Tagger:
        """The model's own tagger, or else the bundled model's."""
        return Tagger.load(self.model if "tagger" in self._folder else None)

    @cached_property
    def segmenter(self) -> Segmenter:
        return Segmenter.from_part(self._folder.part("segmenter"))

    @cached_property
    def reorderer(self) -> Reorderer:
        return Reorderer.from_part(self._folder.part("reorderer"))

    def tag(self, lines: Iterable[str]) -> Iterator[list[tuple[str, str]]]:
        """Yield each line as (token, tag) pairs."""
        for words, tags in self._tagged(lines):
            yield [(word, TAGS[tag]) for word, tag in zip(words, tags.tolist(), strict=True)]

    def segment(
        self, lines: Iterable[str], max_length: int = MAX_SEGMENT
    ) -> Iterator[list[list[str]]]:
        """Yield each line as its segments, of at most `max_length` tokens."""
        segmenter = self.segmenter
        for words, tags in self._tagged(lines):
            ids = segmenter.words.vocabulary.encode(map(str.lower, words))
            ends = segmenter.cuts(ids, tags, max_length).tolist()
            yield [words[start:end] for start, end in pairwise([0, *ends])]

    def reorder(self, lines: Iterable[str]) -> Iterator[Reordered]:
        """Yield each line after the NOUN de NOUN swaps, with the phrases that were weighed."""
        reorderer = self.reorderer
        for words, tags in self._tagged(lines):
            candidates = reorderer.candidates([word.lower() for word in words], tags)
            yield Reordered(
                [words[j] for j in swapped_order(len(words), candidates)],
                [(" ".join(words[left : left + 3]), p) for left, p in candidates],
            )

    @cached_property
    def _folder(self) -> ModelFolder:
        return ModelFolder(BUNDLED if self.model is None else self.model)

    @cached_property
    def _class_tags(self) -> ClassTags | None:
        has_them = "class_tags" in self._folder
        return ClassTags.from_part(self._folder.part("class_tags")) if has_them else None

    def _tagged(self, lines: Iterable[str]) -> Iterator[tuple[list[str], Bytes]]:
        corpus = Corpus.from_lines(
            lines,
            None if self.tokenized else languages_of(self._folder).source,
            self._folder.tokenization,
        )
        tags = (self._class_tags or self.tagger).tag(corpus)
        for words, start in zip(corpus.sentences(), corpus.offsets.tolist(), strict=False):
            yield words, tags[start : start + len(words)]
