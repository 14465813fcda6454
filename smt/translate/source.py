"""A French sentence before the search, and the step that gives it its words and constraints.

Three sequences describe it:

    tokens   the French as it came, which the links that users see refer to
    units    the tokens as regular French, with one stand-in for a span such as a date, and no tags
    words    what the search translates: lower-case units, perhaps reordered, replaced or dropped
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise, takewhile

import numpy as np

from smt.base.errors import ModelError
from smt.channel.lexicon import Lexicon
from smt.formats.moses import unescape
from smt.french import TAGS
from smt.french.dictionary import Dictionary
from smt.french.lefff import Word
from smt.french.order import JOINTS
from smt.french.reorderer import swapped_order
from smt.french.verb_groups import is_tense
from smt.languages.line import Line
from smt.languages.record import Negation, Polarity, Rules
from smt.search.constraints import (
    Constraint,
    Rendering,
    RequiredPolarity,
    Rule,
    rules_of,
    with_fallbacks,
)
from smt.search.decoder import Decoder
from smt.search.derivation import Derivation
from smt.search.records import MAX_WORDS, Sentence
from smt.text.corpus import Vocabulary
from smt.text.tokenize import Tokens
from smt.translate.regular_french import Tagged, tense_rules
from smt.translate.units import InlineMark, UnitReader, Units

Phrases = list[tuple[int, float]]  # each NOUN de NOUN's left unit, and p(interchange)
_NO_ARRAYS = Sentence(*[np.zeros(0, np.int32)] * 3)
_NEAR = 10  # two numbers further apart than this cannot take each other's place or noun
FEW_LINKS = 5  # what so few links say of a word may be chance, so a dictionary has a say too
# For each kind of negation, its English must have one of the first, and all of the second.
_POLARITIES: dict[str, tuple[int, int]] = {
    "plain": (Polarity.NOT, 0),
    "no longer": (Polarity.NOT, Polarity.ANY_MORE),
    "only": (Polarity.ONLY, 0),
    "privative": (Polarity.NOT | Polarity.IMPLIED, 0),
    "prefix": (Polarity.PREFIX | Polarity.IMPLIED, 0),
    "answer": (Polarity.NOT, Polarity.BEFORE_MORE),
}


@dataclass(frozen=True, eq=False)
class SourceSentence:
    line: Line  # the text as it came, and its tokens
    inline_marks: list[InlineMark]
    unknown: list[int]  # tokens that no model, rule or dictionary knows
    # By unit.
    units: list[range]  # its tokens
    is_name: list[bool]  # whether it has capitals that its place does not explain
    phrases: Phrases
    # By word.
    words: list[str]
    origin: list[int]  # its unit
    spelled: list[str]  # as it would be copied
    readings: list[Word]  # its tag, lemma and features
    constraints: list[Constraint]
    sentence: Sentence = _NO_ARRAYS  # for the kernels; the last step of analysis

    @property
    def tokens(self) -> Tokens:
        return self.line.tokens

    @cached_property
    def rules(self) -> list[Rule]:
        return rules_of(self.constraints)

    def tokens_of(self, words: Iterable[int]) -> list[int]:
        return [t for j in words for t in self.units[self.origin[j]]]

    def attempts(self) -> list["SourceSentence"]:
        """Itself, and then with the fallbacks of its constraints."""
        return [replace(self, constraints=each) for each in with_fallbacks(self.constraints)]

    def settled(self, decoder: Decoder) -> "SourceSentence":
        """The first attempt that the search can translate."""
        attempts = self.attempts()
        return next(filter(decoder.decode, attempts[:-1]), attempts[-1])

    def decode(self, decoder: Decoder, n: int = 1, with_evidence: bool = False) -> list[Derivation]:
        for attempt in self.attempts():
            if found := decoder.decode(attempt, n, with_evidence):
                return found
        raise ModelError("the model gives no finite score; train it again")


@dataclass(frozen=True, eq=False)
class LookUp:
    """A dictionary's English for the words that training met seldom or never."""

    dictionary: Dictionary
    french: Vocabulary
    lexicon: Lexicon

    def __call__(self, word: str, tag: str) -> list[tuple[str, ...]]:
        if word in self.french and self.lexicon.french_totals[self.french.id(word), 0] > FEW_LINKS:
            return []
        return self.dictionary.translations(word, TAGS.index(tag))


@dataclass(frozen=True, eq=False)
class WordReader(UnitReader):
    hard_swap: bool = False
    keeps_negations: bool = True
    is_cased: bool = True
    look_up: LookUp | None = None
    inflects: bool = False  # whether synthesis follows, so that a lemma can stand in for its form

    def read(
        self, tagged: Tagged, copied: list[bool], phrases: Phrases, offers: list[Constraint]
    ) -> SourceSentence:
        """`copied` is what the model of names says of each unit. `offers` are glosses, by unit."""
        found, analyzed, negations = tagged
        tags = [word.tag for word in analyzed]
        models, texts = self.models, [unit.text for unit in found.units]
        french, lowered = models.french, [text.lower() for text in texts]
        ruled = {u for constraint in found.constraints for u in constraint.positions}
        is_name = _capitalized(texts, found.line.in_capitals)
        for u, text in enumerate(texts):
            # M. Côté is not Mr. Side, whatever a model says. In a heading, capitals tell nothing.
            after_title = is_name[u] and u > 0 and lowered[u - 1] in models.source.titles
            after_title = after_title and lowered[u] not in models.source.offices
            is_sure = copied[u] and not found.line.in_capitals
            copied[u] = (is_sure or (after_title and text[0].isupper())) and u not in ruled

        # No gloss, swap or negation may touch a unit that a rule, a tense or a name has taken.
        tenses = {u for u, word in enumerate(analyzed) if is_tense(word)}
        taken = ruled.union(tenses, (u for u, each in enumerate(copied) if each))
        offers = offers + [
            Constraint("dictionary", (u,), tuple(map(Rendering, english)))
            for u, word in enumerate(lowered)
            if self.look_up and (english := self.look_up(word, tags[u]))
        ]
        offers = [c for c in offers if not any(u in taken or is_name[u] for u in c.positions)]
        glosses = {each.start for each in offers if len(each.positions) == 1}
        numbers = [each for each in found.constraints if each.kind == "number"]
        constraints = [*found.constraints, *_between_numbers(numbers, tags, lowered)]
        walls = {wall for each in constraints for wall in each.walls}
        phrases = [
            (u, p)
            for u, p in phrases
            if taken.isdisjoint(range(u, u + 3)) and walls.isdisjoint((u + 1, u + 2))
        ]
        negations = [n for n in negations if self.keeps_negations and taken.isdisjoint(n.positions)]
        if reach := models.target.negation_reach:
            negations = _widened(negations, lowered, taken, reach)
        silent = {each.carrier for each in negations if each.kind == "expletive"}

        # Each unit gives its words: none, itself, or known words in place of an unknown one.
        words, origin, spelled, written = [], [], [], _as_written(found, ruled | tenses)
        for u in swapped_order(len(texts), phrases) if self.hard_swap else range(len(texts)):
            pieces = [] if u in silent else [(lowered[u], texts[u])]
            if u in glosses:
                forms = lowered[u], analyzed[u].plain, analyzed[u].lemma
                known = (word for word in forms if self.inflects and word in french)
                pieces = [(next(known, lowered[u]), lowered[u])]
            elif not (u in taken or lowered[u] in french or lowered[u] in models.english):
                simpler = [] if is_name[u] else [analyzed[u].plain, analyzed[u].lemma]
                pieces = [(word, texts[u]) for word in simpler if self.inflects and word in french]
                pieces = pieces[:1] or models.lookalikes.stand_ins(texts[u], is_name[u])
            if len(pieces) == 1 and u in written:
                pieces = [(pieces[0][0], written[u])]
            for word, spelling in pieces:
                words.append(word)
                origin.append(u)
                spelled.append(spelling if self.is_cased or word not in french else word)
        at = {u: j for j, u in reversed(list(enumerate(origin)))}  # each unit's first word

        # The constraints counted units, and from here on count words.
        passed = sorted(origin)  # no swap crosses a wall
        constraints = [
            replace(
                each,
                positions=each.positions and range(at[each.start], at[each.end - 1] + 1),
                walls=tuple(bisect_left(passed, wall) for wall in each.walls),
            )
            for each in constraints
        ]
        is_copied = [
            copied[u] or (u not in ruled and words[j] not in french and spelled[j][0].isupper())
            for j, u in enumerate(origin)
        ]
        constraints += _names(spelled, is_copied, {w for each in constraints for w in each.walls})
        negated = {u for each in negations for u in each.positions}
        for each in offers:  # one of several words must not take in a wall or a negation
            start, (_, *rest) = at.get(each.start, 0), each.positions
            positions = range(start, start + len(each.positions))
            is_free = not rest or (walls.isdisjoint(rest) and negated.isdisjoint(each.positions))
            if is_free and origin[start : positions.stop] == list(each.positions):
                constraints.append(replace(each, positions=positions))
        constraints += [
            _negated(each, at, models.target)
            for each in negations
            # The models translate one within a compound word, with the rest of that word.
            if each.kind in models.target.negators and "-" not in words[at[each.carrier]]
        ]
        constraints += tense_rules(readings := [analyzed[u] for u in origin], models.target.code)
        unknown = [
            t
            for u, unit in enumerate(found.units)
            if not (u in ruled or u in glosses or u in tenses or lowered[u] in french)
            for t in unit.tokens
        ]
        return SourceSentence(
            found.line,
            found.inline_marks,
            unknown,
            [unit.tokens for unit in found.units],
            is_name,
            phrases,
            words,
            origin,
            spelled,
            readings,
            constraints,
        )


def joint_rules(source: SourceSentence) -> Iterator[Constraint]:
    """A `de` within a noun phrase may vanish with its article, for when its two sides swap.

    Phrases can drop it too, but only beside words that they were seen with.
    """
    words, tags = source.words, [word.tag for word in source.readings]
    ruled = {j for each in source.constraints for j in each.positions}
    for j in range(1, len(words) - 1):
        if words[j] in JOINTS and tags[j - 1] in ("NOUN", "ADJ"):
            end = j + 1 + (words[j + 1] in ("la", "l'") and j + 2 < len(words))
            if tags[end] in ("NOUN", "PROPN", "ADJ") and ruled.isdisjoint(range(j, end)):
                yield Constraint("joint", range(j, end), (Rendering((), printed=None),))


def _as_written(found: Units, others: set[int]) -> dict[int, str]:
    """The tokens that analysis respelled but did not split. A copy must be the user's own word."""
    own = {u: unit for u, unit in enumerate(found.units) if u not in others}
    shares, tokens = Counter(unit.tokens for unit in own.values()), found.line.tokens
    return {
        u: unescape(token)
        for u, unit in own.items()
        if shares[unit.tokens] == 1 and (token := tokens[unit.tokens[0]]) != unit.text
    }


def _negated(negation: Negation, at: dict[int, int], target: Rules) -> Constraint:
    """Its English must negate. If none of the models' does, a rule translates its main word."""
    positions, kind = tuple(at[u] for u in negation.positions), negation.kind
    nots = 0 if kind == "only" else max(len(positions) - 1, 1)
    polarity = RequiredPolarity(*target.negation_needs.get(kind, _POLARITIES[kind]), nots)
    english = Rendering(tuple(target.negators[kind].split()), printed=None)
    fallback = Constraint("negator", (at[negation.carrier],), (english,), "only")
    return Constraint("negation", positions, mode="negated", polarity=polarity, fallback=fallback)


def _widened(
    found: list[Negation], words: list[str], taken: set[int], reach: int
) -> list[Negation]:
    """Each negation with the plain words around it that no other has."""
    used, wider = taken.union(*(each.positions for each in found)), []

    def is_free(j: int) -> bool:
        return 0 <= j < len(words) and j not in used and words[j][-1].isalpha()

    for each in found:
        ahead = takewhile(is_free, range(each.carrier + 1, each.carrier + 1 + reach))
        more = [*filter(is_free, [each.carrier - 1]), *ahead]
        used.update(more)
        wider.append(each._replace(positions=tuple(sorted([*each.positions, *more]))))
    return wider


def _capitalized(texts: Sequence[str], in_capitals: bool) -> list[bool]:
    is_name, at_start = [], True
    for text in texts:
        capitals = text[1:] if at_start else text
        is_name.append(capitals != capitals.lower() and not in_capitals)
        at_start = text in '.?!:"' or (at_start and not text[0].isalnum())
    return is_name


def _between_numbers(
    numbers: list[Constraint], tags: list[str], words: list[str]
) -> Iterator[Constraint]:
    """A wall between two numbers keeps each with its noun, and placeholders in their order."""
    for first, second in pairwise(numbers):
        between = range(first.end, second.start)
        if len(between) <= _NEAR:
            joints = [u for u in between if words[u] in ",;" or tags[u] in ("CCONJ", "SCONJ")]
            joints += [u for u in between if tags[u] in ("VERB", "AUX")]
            joints += [u for u in reversed(between) if tags[u] == "ADP"]
            yield Constraint.wall(next(iter(joints), second.start))


def _names(
    spelled: Sequence[str], is_copied: Sequence[bool], walls: set[int]
) -> Iterator[Constraint]:
    """Runs of names move as one: the language model knows nothing that could hold them together."""
    start = 0
    for end in range(1, len(spelled) + 1):
        goes_on = end < len(spelled) and is_copied[end] and end - start < MAX_WORDS
        if not (is_copied[start] and goes_on) or end in walls:
            if is_copied[start]:
                english = Rendering(tuple(spelled[start:end]))
                yield Constraint("name", range(start, end), (english,), "required")
            start = end
