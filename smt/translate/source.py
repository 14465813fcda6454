"""Everything done to a French sentence before the search: tag, find names, reorder, segment.

The MaxEnt models see a batch of sentences at once, which spreads the cost of setting them up.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from smt.base.arrays import Bytes, Doubles, Floats, offsets_from
from smt.base.errors import LineError, ModelError
from smt.french import TAGS, Reorderer, Segmenter
from smt.french.names import Names
from smt.french.reorderer import find_phrases
from smt.french.rifts import best_cuts
from smt.search.constraints import Constraint, Rule, rules_of, with_fallbacks
from smt.search.decoder import Decoder
from smt.search.derivation import Derivation
from smt.search.records import MAX_SENTENCE, Sentence
from smt.search.scorer import Batch
from smt.text.corpus import Corpus
from smt.text.tokenize import tokenize
from smt.translate.models import Models
from smt.translate.reading import Phrases, Reader, Reading


def check_length(number: int, line: str, language: str | None, remedy: str) -> None:
    if len(line) > MAX_SENTENCE and (  # a hyphenated word may be translated in parts
        len(tokenize(line, language)) + line.count("-") > MAX_SENTENCE
    ):
        raise LineError(number, f"it has over {MAX_SENTENCE:,} words; {remedy}")


@dataclass(frozen=True, eq=False)
class Source(Reading):
    sentence: Sentence

    @cached_property
    def rules(self) -> list[Rule]:
        return rules_of(self.constraints)

    def attempts(self) -> list["Source"]:
        """Itself, and then with the fallbacks of its constraints."""
        return [replace(self, constraints=each) for each in with_fallbacks(self.constraints)]

    def settled(self, decoder: Decoder) -> "Source":
        """The attempt that succeeds."""
        attempts = self.attempts()
        return next(filter(decoder.decode, attempts[:-1]), attempts[-1])

    def decode(self, decoder: Decoder, n: int = 1, with_evidence: bool = False) -> list[Derivation]:
        for attempt in self.attempts():
            if found := decoder.decode(attempt, n, with_evidence):
                return found
        raise ModelError("the model gives no finite score; train it again")


@dataclass(frozen=True, eq=False)
class Preparer:
    models: Models
    decoder: Decoder
    reader: Reader
    reorders: bool
    finds_names: bool
    max_segment: int | None = None  # None leaves the segmenter's cuts out

    def prepare(self, lines: Iterable[tuple[int, str]]) -> list[Source]:
        """From numbered lines."""
        models, found, remedy = self.models, [], "split it, or use --document"
        for number, line in lines:
            check_length(
                number, line, None if self.reader.tokenized else models.source.code, remedy
            )
            found.append(self.reader.units(line))
            if len(found[-1].line.tokens) + line.count("-") > MAX_SENTENCE:
                raise LineError(number, f"it has over {MAX_SENTENCE:,} words; {remedy}")
        corpus = Corpus.from_tokens([[unit.text for unit in each.units] for each in found])
        tags = models.tagger.tag(corpus)
        is_name = (
            models[Names].find(corpus, tags) if self.finds_names else np.zeros(len(tags), bool)
        )
        readings = [
            self.reader.read(units, [TAGS[t] for t in tags[own]], is_name[own].tolist(), phrases)
            for units, own, phrases in zip(
                found, _slices(corpus.offsets), self._phrases(corpus, tags), strict=True
            )
        ]

        offsets = offsets_from([len(reading.words) for reading in readings])
        words = [word for reading in readings for word in reading.words]
        ids = models.french.encode(words)
        tags = tags[
            [
                a + u
                for a, each in zip(corpus.offsets.tolist(), readings, strict=False)
                for u in each.origin
            ]
        ]
        swaps = np.concatenate([np.zeros(0), *map(self._interchanges, readings)])
        columns = self.decoder.annotate(Batch(words, ids, tags, swaps, offsets))
        log_rifts = np.zeros(len(ids), np.float32)
        if self.max_segment:
            log_rifts = models[Segmenter].rift_log_probabilities(ids, tags, offsets)

        sources = []
        for reading, own in zip(readings, _slices(offsets), strict=True):
            reading.constraints.extend(self._cuts(log_rifts[own]))
            sentence = self.decoder.sentence(ids[own], columns[own], reading.constraints)
            sources.append(Source(**vars(reading), sentence=sentence))
        return sources

    def _phrases(self, corpus: Corpus, tags: Bytes) -> list[Phrases]:
        found: list[Phrases] = [[] for _ in range(len(corpus))]
        if self.reorders:
            lowered = corpus.lower()
            left = find_phrases(lowered, tags)
            p = self.models[Reorderer].probabilities(lowered, tags, left)
            sentences = np.searchsorted(corpus.offsets, left, "right") - 1
            left -= corpus.offsets[sentences]
            for s, *phrase in zip(sentences.tolist(), left.tolist(), p.tolist(), strict=True):
                found[s].append(tuple(phrase))
        return found

    def _interchanges(self, reading: Reading) -> Doubles:
        p, origin = np.full(len(reading.words), 0.5), reading.origin
        for left, probability in [] if self.reader.hard_swap else reading.phrases:
            if (right := origin.index(left + 2)) - origin.index(left) == 2:
                p[right] = probability
        return p

    def _cuts(self, log_rifts: Floats) -> list[Constraint]:
        """The segmenter's cuts, as walls."""
        if self.max_segment and len(log_rifts) > self.max_segment:
            return list(map(Constraint.wall, best_cuts(log_rifts, self.max_segment).tolist()))
        return []


def _slices(offsets: Sequence[int] | np.ndarray) -> list[slice]:
    return list(starmap(slice, pairwise(map(int, offsets))))
