"""Everything done to a French sentence before the search: tag, reorder, segment, look ahead."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from smt.arrays import Array, Bytes, Doubles, Ints
from smt.decode import fixed as rules
from smt.decode.fixed import Fixed, Glossary
from smt.decode.models import Models
from smt.decode.records import Sentence
from smt.decode.scorers.content import french_content
from smt.decode.scorers.negation import french_negations
from smt.french.reorderer import swapped_order
from smt.text.corpus import UNKNOWN, Corpus

_MAX_LOG_ODDS = 6.0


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
    unknown: list[int]  # tokens that neither the model nor a rule knows

    def copy_of(self, j: int) -> Fixed:
        return Fixed(j, j + 1, (self.spelled[j],), "offered", True)


@dataclass(frozen=True, eq=False)
class Preparer:
    models: Models
    features: Collection[str]
    max_segment: int | None = None  # None leaves the segmenter's cuts out
    hard_swap: bool = False
    glossary: Glossary = field(default_factory=dict)

    def prepare(self, sentences: Sequence[list[str]]) -> list[Source]:
        corpus = Corpus.from_tokens(sentences)
        tags = np.split(self.models.tagger.tag(corpus), corpus.offsets[1:-1])
        return [self._prepare(*pair) for pair in zip(sentences, tags, strict=False)]

    def _prepare(self, tokens: list[str], tags: Bytes) -> Source:
        models, lowered, is_name = self.models, [token.lower() for token in tokens], _names(tokens)
        terms = list(rules.find_terms(lowered, self.glossary))
        in_term = {t for term in terms for t in term.span}
        phrases = []
        if "interchange" in self.features:
            phrases = models.reorderer.candidates(lowered, tags)
            phrases = [(t, p) for t, p in phrases if in_term.isdisjoint(range(t, t + 3))]

        words, origin, spelled = [], [], []
        for t in swapped_order(len(tokens), phrases if self.hard_swap else []):
            pieces = [(lowered[t], tokens[t])]
            if not (lowered[t] in models.french or lowered[t] in models.english or t in in_term):
                pieces = models.lookalikes.stand_ins(tokens[t], is_name[t])
            for word, spelling in pieces:
                words.append(word)
                origin.append(t)
                spelled.append(spelling)
        ids, tags = models.french.encode(words), tags[origin]

        # An unknown name is copied, and so is any after a title: M. Côté is not Mr. Side.
        is_copied = [
            (spelled[j][0].isupper() and ids[j] == UNKNOWN)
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
        unknown = [t for t, w in enumerate(lowered) if w not in models.french and t not in ruled]

        sentence = Sentence(
            ids,
            self._segment_ends(words, ids, tags, fixed),
            self._rifts(ids, tags),
            _interchanges([] if self.hard_swap else phrases, origin),
            french_negations(words),
            french_content(tags),
            models.french_context.predict(ids, tags)
            if "french_context" in self.features
            else np.zeros((0, 0), np.float32),
        )
        return Source(tokens, is_name, words, origin, spelled, sentence, fixed, phrases, unknown)

    def _segment_ends(self, words: list[str], ids: Ints, tags: Bytes, fixed: list[Fixed]) -> Ints:
        """Besides the segmenter's cuts, no word may move into or out of a quotation."""
        cuts = {len(words)}
        if self.max_segment and len(words) > self.max_segment:
            cuts.update(self.models.segmenter.cuts(ids, tags, self.max_segment).tolist())
        cuts.update(cut for j, word in enumerate(words) if word == '"' for cut in (j, j + 1))
        ends = np.array(sorted(cuts - {j for phrase in fixed for j in phrase.span[1:]}), np.int32)
        return ends[np.searchsorted(ends, np.arange(len(words)), "right")]

    def _rifts(self, ids: Ints, tags: Bytes) -> Doubles:
        rifts = np.zeros(len(ids) + 1)
        if "rifts" in self.features:
            p = np.exp(self.models.segmenter.rift_log_probabilities(ids, tags))
            rifts[1:] = np.cumsum(_log_odds(p))
        return rifts


def _names(tokens: list[str]) -> list[bool]:
    shouts = not any(character.islower() for token in tokens for character in token)
    is_name, at_start = [], True
    for token in tokens:
        capitals = token[1:] if at_start else token
        is_name.append(capitals != capitals.lower() and not shouts)
        at_start = token in '.?!:"' or (at_start and not token[0].isalnum())
    return is_name


def _interchanges(phrases: list[tuple[int, float]], origin: list[int]) -> Doubles:
    log_odds = np.zeros(len(origin))
    for left, p in phrases:
        if (right := origin.index(left + 2)) - origin.index(left) == 2:
            log_odds[right] = _log_odds(np.array(p))
    return log_odds


def _log_odds(p: Array) -> Doubles:
    p = np.clip(p.astype(np.float64), 1e-9, 1 - 1e-9)
    log_odds: Doubles = np.clip(np.log(p / (1 - p)), -_MAX_LOG_ODDS, _MAX_LOG_ODDS)
    return log_odds
