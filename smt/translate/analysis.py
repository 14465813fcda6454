"""Analysis: everything that is done to a French sentence before the search.

The MaxEnt models see a batch of sentences at once, which spreads the cost of setting them up.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, starmap

import numpy as np

from smt.base.arrays import Array, Bytes, Doubles, Floats, offsets_from
from smt.base.errors import LineError
from smt.french import TAGS, Reorderer, Segmenter
from smt.french.analysis import CHAT, Analysis
from smt.french.lefff import Word
from smt.french.names import Names
from smt.french.noun_phrases import find_phrases
from smt.french.rifts import best_cuts
from smt.search.constraints import Constraint
from smt.search.decoder import Decoder
from smt.search.records import MAX_SENTENCE
from smt.search.scorer import Batch
from smt.text.corpus import Corpus
from smt.text.tokenize import tokenize
from smt.translate.models import Models
from smt.translate.regular_french import Tagged, made_regular, with_constructions
from smt.translate.senses import SenseChooser
from smt.translate.source import Phrases, SourceSentence, WordReader, joint_rules
from smt.translate.units import Units

_TAG_NUMBERS = {tag: t for t, tag in enumerate(TAGS)}


def check_length(number: int, line: str, language: str | None, remedy: str) -> None:
    if len(line) > MAX_SENTENCE and (  # a hyphenated word may be translated in parts
        len(tokenize(line, language)) + line.count("-") > MAX_SENTENCE
    ):
        raise LineError(number, f"it has over {MAX_SENTENCE:,} words; {remedy}")


@dataclass(frozen=True, eq=False)
class Analyzer:
    models: Models
    decoder: Decoder
    reader: WordReader
    analysis: Analysis | None
    senses: SenseChooser | None
    reorders: bool
    finds_names: bool
    max_segment: int | None = None  # None leaves the segmenter's cuts out
    drops_de: bool = False

    def analyze(self, sentences: Iterable[tuple[int, str]]) -> list[SourceSentence]:
        """Each sentence comes with the number of its line, for errors."""
        found = [self._units(number, text) for number, text in sentences]
        tagged = self._tagged(found)
        persons = [self._mark_persons(each.words) for each in tagged]
        if self.analysis:
            tagged = [made_regular(each, self.analysis) for each in tagged]
        corpus = _corpus(each.found for each in tagged)
        tags = np.array([_TAG_NUMBERS[w.tag] for each in tagged for w in each.words], np.uint8)
        is_name, phrases = self._names(corpus, tags), self._phrases(corpus, tags)
        is_name |= np.array(
            [w.origin in own for t, own in zip(tagged, persons, strict=True) for w in t.words], bool
        )
        senses, glosses = None, [list[Constraint]()] * len(tagged)
        if self.senses:
            words = [word for each in tagged for word in each.words]
            senses, glosses = self.senses.choose(words, tags, corpus.offsets)
        # From tagged units to the words of the search. Each word records its unit in `origin`.
        slices = _slices(corpus.offsets)
        sources = [
            self.reader.read(each, is_name[own].tolist(), swaps, offers)
            for each, own, swaps, offers in zip(tagged, slices, phrases, glosses, strict=True)
        ]
        origins = [own.start + u for own, s in zip(slices, sources, strict=True) for u in s.origin]
        return self._with_arrays(
            sources, tags[origins], None if senses is None else senses[origins]
        )

    def _units(self, number: int, text: str) -> Units:
        found = self.reader.units(text)
        if len(found.line.tokens) + text.count("-") > MAX_SENTENCE:
            raise LineError(number, f"it has over {MAX_SENTENCE:,} words; split it")
        return found

    def _tagged(self, found: list[Units]) -> list[Tagged]:
        """Tag each unit, and find the negations while the words are still in French order."""
        mends = bool(self.analysis and CHAT in self.analysis.names)
        tagged = []
        for units, words in zip(
            found, self.models.tagger.analyze(_corpus(found), mends), strict=True
        ):
            lowered, tags = [w.text.lower() for w in words], [w.tag for w in words]
            tagged.append(Tagged(units, words, self.models.source.negations(lowered, tags)))
        return tagged

    def _mark_persons(self, words: list[Word]) -> set[int]:
        """Find people's names and tag them so, before a step takes Rose for a verb."""
        lexicon = self.finds_names and getattr(self.models.tagger, "lexicon", None)
        found = set(self.models[Names].persons(words, lexicon) if lexicon else ())
        for u in found:
            if words[u].tag != "PROPN":
                words[u] = Word(words[u].text, "PROPN", words[u].text.lower(), origin=u)
        return found

    def _names(self, corpus: Corpus, tags: Bytes) -> Array:
        if self.finds_names:
            return self.models[Names].find(corpus, tags)
        return np.zeros(len(tags), bool)

    def _with_arrays(
        self, sources: list[SourceSentence], tags: Bytes, senses: Array | None
    ) -> list[SourceSentence]:
        """Add the words' ids, the scorers' notes on each word, and the segmenter's cuts."""
        offsets = offsets_from([len(source.words) for source in sources])
        words = [word for source in sources for word in source.words]
        ids = self.models.french.encode(words)
        swaps = np.concatenate([np.zeros(0), *map(self._interchanges, sources)])
        columns = self.decoder.annotate(Batch(words, ids, tags, swaps, offsets))
        if senses is not None:
            columns["Sense"] = senses
        log_rifts = np.zeros(len(ids), np.float32)
        if self.max_segment:
            log_rifts = self.models[Segmenter].rift_log_probabilities(ids, tags, offsets)
        finished = []
        for source, own in zip(sources, _slices(offsets), strict=True):
            constraints = source.constraints + self._cuts(log_rifts[own])
            if self.drops_de:
                constraints += joint_rules(source)
            if self.analysis and self.reader.inflects:
                constraints = with_constructions(source.readings, constraints)
            sentence = self.decoder.sentence(ids[own], columns[own], constraints)
            finished.append(replace(source, constraints=constraints, sentence=sentence))
        return finished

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

    def _interchanges(self, source: SourceSentence) -> Doubles:
        p, origin = np.full(len(source.words), 0.5), source.origin
        for left, probability in [] if self.reader.hard_swap else source.phrases:
            if (right := origin.index(left + 2)) - origin.index(left) == 2:
                p[right] = probability
        return p

    def _cuts(self, log_rifts: Floats) -> list[Constraint]:
        """The segmenter's cuts, as walls."""
        if self.max_segment and len(log_rifts) > self.max_segment:
            return list(map(Constraint.wall, best_cuts(log_rifts, self.max_segment).tolist()))
        return []


def _corpus(sentences: Iterable[Units]) -> Corpus:
    return Corpus.from_tokens([[unit.text for unit in each.units] for each in sentences])


def _slices(offsets: Sequence[int] | np.ndarray) -> list[slice]:
    return list(starmap(slice, pairwise(map(int, offsets))))
