"""The steps before the search, one at a time, on raw lines of French."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Bytes, Floats
from smt.french.analysis import Analysis
from smt.french.class_tags import ClassTags
from smt.french.lefff import Word
from smt.french.regular import Step
from smt.french.reorderer import Reorderer, swapped_order
from smt.french.rifts import MAX_SEGMENT, best_cuts
from smt.french.segmenter import Segmenter
from smt.french.tagger import Tagger
from smt.french.treebank import TAGS
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.corpus import Corpus
from smt.text.language import languages_of

_NO_RIFT = -30.0  # ln p(rift) at a place that analysis moved a word across


class Reordered(NamedTuple):
    words: list[str]  # after the swaps
    phrases: list[tuple[str, float]]  # each NOUN de NOUN as it came, and p(interchange)


class Analyzer:
    """Shows what a tagger, segmenter and reorderer do. Tokens are shown as they came.

    `tokenized` lines are split on spaces and not changed. `analysis` is as for `Translator`.
    """

    def __init__(
        self, model: FilePath | None = None, tokenized: bool = False, analysis: Iterable[Step] = ()
    ) -> None:
        """`model` is a model folder, by default the bundled one. Parts are read when needed."""
        self.model, self.tokenized = model, tokenized
        self._functions = {step.__name__: step for step in analysis}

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
        corpus = self._corpus(lines)
        tags = (TAGS[t] for t in self._any_tagger.tag(corpus).tolist())
        for tokens in corpus.sentences():
            yield [(token, next(tags)) for token in tokens]

    def words(self, lines: Iterable[str]) -> Iterator[list[Word]]:
        """Yield each line's tokens with their lemmas and features, and chat spelling mended."""
        return self._any_tagger.analyze(self._corpus(lines))

    def segment(
        self, lines: Iterable[str], max_length: int = MAX_SEGMENT
    ) -> Iterator[list[list[str]]]:
        """Yield each line as its segments, of at most `max_length` tokens."""
        segmenter = self.segmenter
        for tokens, words, tags, origins in self._regular(lines):
            ends = [len(tokens)]
            if not 0 < len(tokens) <= max_length:
                ids = segmenter.words.vocabulary.encode(words)
                scores = segmenter.rift_log_probabilities(ids, tags)
                ends = best_cuts(_after_tokens(scores, origins, len(tokens)), max_length).tolist()
            yield [tokens[start:end] for start, end in pairwise([0, *ends])]

    def reorder(self, lines: Iterable[str]) -> Iterator[Reordered]:
        """Yield each line after the NOUN de NOUN swaps, with the phrases that were weighed."""
        reorderer = self.reorderer
        for tokens, words, tags, origins in self._regular(lines):
            candidates = [
                (origins[left], p)
                for left, p in reorderer.candidates(words, tags)
                if origins[left + 2] == origins[left] + 2
            ]
            yield Reordered(
                [tokens[j] for j in swapped_order(len(tokens), candidates)],
                [(" ".join(tokens[left : left + 3]), p) for left, p in candidates],
            )

    @cached_property
    def _folder(self) -> ModelFolder:
        return ModelFolder(BUNDLED if self.model is None else self.model)

    @cached_property
    def _any_tagger(self) -> Tagger | ClassTags:
        has_classes = "class_tags" in self._folder
        return ClassTags.from_part(self._folder.part("class_tags")) if has_classes else self.tagger

    @cached_property
    def _analysis(self) -> Analysis:
        if "analysis" not in self._folder:
            return Analysis()
        return Analysis.from_part(self._folder.part("analysis"), self._functions)

    def _corpus(self, lines: Iterable[str]) -> Corpus:
        language = None if self.tokenized else languages_of(self._folder).source
        return Corpus.from_lines(lines, language, self._folder.tokenization)

    def _regular(
        self, lines: Iterable[str]
    ) -> Iterator[tuple[list[str], list[str], Bytes, list[int]]]:
        """Each line's tokens, and the words that the models know, with their tags and origins."""
        corpus = self._corpus(lines)
        analyzed = self._analysis.apply(self._any_tagger, corpus)
        regular, tags = analyzed.french().lower(), analyzed.tags()
        for tokens, words, (start, end) in zip(
            corpus.sentences(), regular.sentences(), pairwise(regular.offsets), strict=True
        ):
            yield tokens, words, tags[start:end], analyzed.origins[start:end].tolist()


def _after_tokens(scores: Floats, origins: list[int], n_tokens: int) -> Floats:
    """From ln p(rift) after each word of regular French to the same after each token."""
    last = np.maximum.accumulate(np.array(origins, np.int32))[:-1]
    is_clean = last < np.minimum.accumulate(origins[::-1])[-2::-1]
    by_token = np.full(n_tokens, _NO_RIFT, np.float32)
    by_token[last[is_clean]] = scores[:-1][is_clean]
    return by_token
