"""Everything done to a French sentence before the search: tag, reorder, segment, look ahead.

The MaxEnt models see a batch of sentences at once, which spreads the cost of setting them up.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, pairwise, starmap

import numpy as np

from smt.base.arrays import Bytes, Doubles, Floats, Ints, offsets_from
from smt.base.errors import LineError, ModelError
from smt.french import Reorderer, Segmenter, Tagger
from smt.french.reorderer import find_phrases, swapped_order
from smt.french.rifts import best_cuts
from smt.search.decoder import Decoder
from smt.search.derivation import Derivation
from smt.search.fixed import Fixed
from smt.search.records import MAX_SENTENCE, Sentence
from smt.search.scorer import Text
from smt.system import fixing as rules
from smt.system.fixing import Glossary
from smt.system.models import Models
from smt.text.corpus import Corpus
from smt.text.tokenize import Language, tokenize

Phrases = list[tuple[int, float]]  # each NOUN de NOUN's left token, and p(interchange)


def french_tokens(number: int, line: str, language: Language, remedy: str) -> list[str]:
    tokens = tokenize(line, language)
    if len(tokens) + line.count("-") > MAX_SENTENCE:  # a hyphenated word may be translated in parts
        raise LineError(number, f"it has over {MAX_SENTENCE:,} words; {remedy}")
    return tokens


@dataclass(frozen=True, eq=False)
class Reading:
    """The words of a sentence, and what rules have to say about them."""

    tokens: list[str]  # the French as it came
    is_name: list[bool]  # whether each has capitals that its place does not explain
    words: list[str]  # as the search sees it: lower-cased, with stand-ins, perhaps swapped
    origin: list[int]  # the token that each word came from
    spelled: list[str]  # each word as it would pass through
    fixed: list[Fixed]
    phrases: Phrases
    unknown: list[int]  # tokens that neither the model nor a rule knows


@dataclass(frozen=True, eq=False)
class Source(Reading):
    sentence: Sentence

    def decode(self, decoder: Decoder, n: int = 1) -> list[Derivation]:
        if found := decoder.decode(self.sentence, self.fixed, self.spelled, n):
            return found
        raise ModelError("the model gives no finite score; train it again")


@dataclass(frozen=True, eq=False)
class Preparer:
    models: Models
    decoder: Decoder
    reorders: bool
    max_segment: int | None = None  # None leaves the segmenter's cuts out
    hard_swap: bool = False
    glossary: Glossary = field(default_factory=dict)

    def prepare(self, sentences: Sequence[list[str]]) -> list[Source]:
        models, corpus = self.models, Corpus.from_tokens(sentences)
        tags = models[Tagger].tag(corpus)
        readings = list(map(self._read, sentences, self._phrases(corpus, tags)))

        offsets = offsets_from([len(reading.words) for reading in readings])
        words = [word for reading in readings for word in reading.words]
        origin = np.fromiter(chain.from_iterable(reading.origin for reading in readings), np.int64)
        ids, swaps = models.french.encode(words), np.full(len(words), 0.5)
        tags = tags[origin + np.repeat(corpus.offsets[:-1], np.diff(offsets))]
        if readings and not self.hard_swap:
            swaps = np.concatenate(list(map(_interchanges, readings)))
        columns = self.decoder.annotate(Text(words, ids, tags, swaps, offsets))
        log_rifts = np.zeros(len(ids), np.float32)
        if self.max_segment:
            log_rifts = models[Segmenter].rift_log_probabilities(ids, tags, offsets)

        sources = []
        for reading, own in zip(readings, starmap(slice, pairwise(offsets.tolist())), strict=True):
            sentence = Sentence(ids[own], self._segment_ends(reading, log_rifts[own]), columns[own])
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

    def _read(self, tokens: list[str], phrases: Phrases) -> Reading:
        french, english = self.models.french.index, self.models.english.index
        lowered, is_name = list(map(str.lower, tokens)), _names(tokens)
        terms = list(rules.find_terms(lowered, self.glossary))
        in_term = {t for term in terms for t in term.span}
        phrases = [(t, p) for t, p in phrases if in_term.isdisjoint(range(t, t + 3))]

        words, origin, spelled = [], [], []
        for t in swapped_order(len(tokens), phrases) if self.hard_swap else range(len(tokens)):
            pieces = [(lowered[t], tokens[t])]
            if not (lowered[t] in french or lowered[t] in english or t in in_term):
                pieces = self.models.lookalikes.stand_ins(tokens[t], is_name[t])
            for word, spelling in pieces:
                words.append(word)
                origin.append(t)
                spelled.append(spelling)

        # An unknown name is copied, and so is any after a title: M. Côté is not Mr. Side.
        is_copied = [
            (words[j] not in french and spelled[j][0].isupper())
            or (is_name[t] and lowered[t - 1] in rules.TITLES)
            for j, t in enumerate(origin)
        ]
        moved = [
            term._replace(start=origin.index(term.start), end=origin.index(term.end - 1) + 1)
            for term in terms
        ]
        numbers, names = rules.find_numbers(words), rules.find_names(spelled, is_copied)
        fixed = rules.without_overlaps([*moved, *numbers, *names, *rules.find_quotes(words)])
        ruled = {origin[j] for phrase in fixed if not phrase.is_copy for j in phrase.span}
        unknown = [t for t, word in enumerate(lowered) if word not in french and t not in ruled]
        return Reading(tokens, is_name, words, origin, spelled, fixed, phrases, unknown)

    def _segment_ends(self, reading: Reading, log_rifts: Floats) -> Ints:
        """Besides the segmenter's cuts, no word may move into or out of a quotation."""
        words, cuts = reading.words, {len(reading.words)}
        if self.max_segment and len(words) > self.max_segment:
            cuts.update(best_cuts(log_rifts, self.max_segment).tolist())
        cuts.update(cut for j, word in enumerate(words) if word == '"' for cut in (j, j + 1))
        cuts -= {j for phrase in reading.fixed for j in phrase.span[1:]}
        ends: list[int] = []
        for cut in sorted(cuts):
            ends += [cut] * (cut - len(ends))
        return np.array(ends, np.int32)


def _names(tokens: list[str]) -> list[bool]:
    shouts = not any(map(str.islower, "".join(tokens)))
    is_name, at_start = [], True
    for token in tokens:
        capitals = token[1:] if at_start else token
        is_name.append(capitals != capitals.lower() and not shouts)
        at_start = token in '.?!:"' or (at_start and not token[0].isalnum())
    return is_name


def _interchanges(reading: Reading) -> Doubles:
    p, origin = np.full(len(reading.words), 0.5), reading.origin
    for left, probability in reading.phrases:
        if (right := origin.index(left + 2)) - origin.index(left) == 2:
            p[right] = probability
    return p
