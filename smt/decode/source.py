"""Everything done to a French sentence before the search: tag, reorder, segment, look ahead."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from smt.arrays import Bytes, Doubles, Floats
from smt.decode.models import Models
from smt.decode.records import MAX_SPAN, Sentence
from smt.decode.scorers.negation import french_negations
from smt.french import swapped_order
from smt.text.corpus import UNKNOWN, Corpus
from smt.text.numbers import english_money, english_number

Glossary = Mapping[tuple[str, ...], tuple[str, ...]]  # lower-cased French tokens to English tokens
_CLOCK = frozenset(["h", "heure", "heures"])  # 14 h is 2 p.m.
_MAX_LOG_ODDS = 6.0


class Fixed(NamedTuple):
    """English for the words `start:end` that comes from a rule or from the user, spelled as it is.

    If `offered`, it competes with the models' options. If `required`, their options there must
    contain its words. If `only`, they are dropped.
    """

    start: int
    end: int
    english: tuple[str, ...]
    force: Literal["offered", "required", "only"]


@dataclass(frozen=True, eq=False)
class Source:
    tokens: list[str]  # the French as it came
    is_name: list[bool]  # whether each has capitals that its place does not explain
    words: list[str]  # as the search sees it: lower-cased, with stand-ins, perhaps swapped
    origin: list[int]  # the token that each word came from
    spelled: list[str]  # each word as it would pass through
    sentence: Sentence
    fixed: list[Fixed]
    phrases: list[tuple[int, float]]  # each NOUN de NOUN's left token, and p(interchange)
    unknown: list[int]  # tokens that the model has never seen

    def copy_of(self, j: int) -> Fixed:
        return Fixed(j, j + 1, (self.spelled[j],), "offered")


@dataclass(frozen=True, eq=False)
class Preparer:
    models: Models
    features: Collection[str]
    max_segment: int | None = None  # None leaves sentences whole
    hard_swap: bool = False
    glossary: Glossary = field(default_factory=dict)

    def prepare(self, sentences: Sequence[list[str]]) -> list[Source]:
        corpus = Corpus.from_tokens(sentences)
        tags = np.split(self.models.tagger.tag(corpus), corpus.offsets[1:-1])
        return [self._prepare(*pair) for pair in zip(sentences, tags, strict=False)]

    def _prepare(self, tokens: list[str], tags: Bytes) -> Source:
        models, lowered = self.models, [token.lower() for token in tokens]
        terms = self._terms(lowered)
        in_term = {t for term in terms for t in range(term.start, term.end)}
        phrases = []
        if "interchange" in self.features:
            phrases = models.reorderer.candidates(lowered, tags)
            phrases = [(t, p) for t, p in phrases if in_term.isdisjoint(range(t, t + 3))]

        words, origin, spelled = [], [], []
        is_name = _names(tokens)
        for t in swapped_order(len(tokens), phrases if self.hard_swap else []):
            known = lowered[t] in models.french or t in in_term
            pieces = [(lowered[t], tokens[t])] if known else self._stand_ins(tokens[t], is_name[t])
            for word, spelling in pieces:
                words.append(word)
                origin.append(t)
                spelled.append(spelling)
        ids, tags, J = models.french.encode(words), tags[origin], len(words)

        fixed = [term._replace(start=origin.index(term.start)) for term in terms]
        fixed = [
            moved._replace(end=moved.start + term.end - term.start)
            for moved, term in zip(fixed, terms, strict=True)
        ]
        fixed += _numbers(words, {j for term in fixed for j in range(term.start, term.end)})

        interchange = np.zeros(J)
        for t, p in [] if self.hard_swap else phrases:
            if (right := origin.index(t + 2)) - origin.index(t) == 2:
                interchange[right] = _log_odds(np.array(p))
        rifts, segment_end = np.zeros(J + 1), np.full(J, J, np.int32)
        if "rifts" in self.features:
            rifts[1:] = np.cumsum(
                _log_odds(np.exp(models.segmenter.rift_log_probabilities(ids, tags)))
            )
        if self.max_segment and self.max_segment < J:
            cuts = models.segmenter.cuts(ids, tags, self.max_segment)
            for phrase in fixed:
                cuts = cuts[(cuts <= phrase.start) | (cuts >= phrase.end)]
            segment_end = cuts[np.searchsorted(cuts, np.arange(J), "right")].astype(np.int32)
        outcomes = np.zeros((0, 0), np.float32)
        if "french_context" in self.features:
            outcomes = models.french_context.predict(ids, tags)
        sentence = Sentence(ids, segment_end, rifts, interchange, french_negations(words), outcomes)
        ruled = {origin[j] for phrase in fixed for j in range(phrase.start, phrase.end)}
        unknown = [t for t, w in enumerate(lowered) if w not in models.french and t not in ruled]
        return Source(tokens, is_name, words, origin, spelled, sentence, fixed, phrases, unknown)

    def _stand_ins(self, token: str, is_name: bool) -> list[tuple[str, str]]:
        """Words for an unknown token, each with the spelling under which it would pass through."""
        word, lookalikes = token.lower(), self.models.lookalikes
        if self.models.english.id(word) != UNKNOWN or not word[0].isalpha():
            return [(word, token)]
        if respelled := lookalikes.respelled(word):
            is_same_name = not is_name or len(word) > 5
            return [(respelled if is_same_name else word, token)]
        if is_name:
            return [(word, token)]
        parts = token.split("-")
        if 1 < len(parts) <= 4 and all(map(str.isalpha, parts)):
            pieces = [
                piece
                for k, part in enumerate(parts)
                for piece in (
                    [(part.lower(), part)]
                    if part.lower() in self.models.french
                    else self._stand_ins(part, k > 0 and not part.islower())
                )
            ]
            known = all(piece in self.models.french for piece, _ in pieces)
            if known and token[1:].islower():
                return pieces
        return [((token == word and lookalikes.inflected(word)) or word, token)]

    def _terms(self, words: list[str]) -> list[Fixed]:
        """The glossary's terms, from the left and the longest first."""
        terms, start = [], 0
        while self.glossary and start < len(words):
            for end in range(min(start + MAX_SPAN, len(words)), start, -1):
                if english := self.glossary.get(tuple(words[start:end])):
                    terms.append(Fixed(start, end, english, "only"))
                    start = end - 1
                    break
            start += 1
        return terms


def _names(tokens: list[str]) -> list[bool]:
    shouts = not any(character.islower() for token in tokens for character in token)
    is_name, at_start = [], True
    for token in tokens:
        capitals = token[1:] if at_start else token
        is_name.append(capitals != capitals.lower() and not shouts)
        at_start = token in '.?!:"' or (at_start and not token[0].isalnum())
    return is_name


def _numbers(words: list[str], taken: set[int]) -> list[Fixed]:
    """A misaligned sentence can teach one number as another, so rules have the last word."""
    fixed = []
    for j, word in enumerate(words):
        if not word[0].isdigit() or j in taken:
            continue
        money = english_money(words, j)
        if money and taken.isdisjoint(range(j, money[0])):
            fixed.append(Fixed(j, money[0], tuple(money[1]), "required"))
        elif number := english_number(word):
            is_small = sum(map(str.isdigit, word)) <= 2 and "," not in word  # may be spelled out
            is_free = is_small or not _CLOCK.isdisjoint(words[j + 1 : j + 2])
            fixed.append(Fixed(j, j + 1, (number,), "offered" if is_free else "required"))
    return fixed


def _log_odds(p: Floats | Doubles) -> Doubles:
    p = np.clip(p.astype(np.float64), 1e-9, 1 - 1e-9)
    log_odds: Doubles = np.clip(np.log(p / (1 - p)), -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    return log_odds
