"""The words of a sentence as the search will see them, with its names, negations and walls."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

from smt.channel.lexicon import Lexicon
from smt.french import TAGS
from smt.french.dictionary import Dictionary
from smt.french.reorderer import swapped_order
from smt.languages.record import Negation
from smt.search.fixed import Fixed
from smt.search.records import MAX_WORDS
from smt.text.corpus import Vocabulary
from smt.translate.units import InlineMark, UnitReader, Units

Phrases = list[tuple[int, float]]  # each NOUN de NOUN's left unit, and p(interchange)
_NEAR = 10  # two numbers further apart than this cannot take each other's place or noun
FEW_LINKS = 5  # what so few links say of a word may be chance, so a dictionary has a say too


@dataclass(frozen=True, eq=False)
class Reading:
    tokens: list[str]  # the French as it came
    in_capitals: bool
    asides: list[InlineMark]
    # By unit.
    units: list[range]  # its tokens
    is_name: list[bool]  # whether it has capitals that its place does not explain
    phrases: Phrases
    # By word: lower-cased, with stand-ins for the unknown, and perhaps swapped.
    words: list[str]
    origin: list[int]  # its unit
    spelled: list[str]  # as it would pass through
    fixed: list[Fixed]
    walls: set[int]
    negations: list[Negation]
    negators: list[Fixed]  # a last resort for each
    looked_up: list[Fixed]  # those that the dictionary gave
    unknown: list[int]  # tokens that no model, rule or dictionary knows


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
class Reader(UnitReader):
    hard_swap: bool = False
    keeps_negations: bool = True
    is_cased: bool = True
    look_up: LookUp | None = None

    def read(self, found: Units, tags: list[str], copied: list[bool], phrases: Phrases) -> Reading:
        """`copied` is what the model of names says of each unit."""
        models, texts = self.models, [unit.text for unit in found.units]
        french, lowered = models.french.index, [text.lower() for text in texts]
        ruled = {u for phrase in found.fixed for u in phrase.span}
        is_name = _capitalized(texts, found.line.in_capitals)
        for u, text in enumerate(texts):
            # M. Côté is not Mr. Side, whatever a model says. In a heading, capitals tell nothing.
            after_title = is_name[u] and u > 0 and lowered[u - 1] in models.source.titles
            after_title = after_title and lowered[u] not in models.source.offices
            is_sure = copied[u] and not found.line.in_capitals
            copied[u] = (is_sure or (after_title and text[0].isupper())) and u not in ruled
        taken = ruled.union(u for u, each in enumerate(copied) if each)
        glosses = {
            u: english
            for u, word in enumerate(lowered)
            if self.look_up and not (u in taken or is_name[u])
            if (english := self.look_up(word, tags[u]))
        }
        walls = found.walls.union(_between_numbers(found.ordered, tags, lowered))
        phrases = [
            (u, p)
            for u, p in phrases
            if taken.isdisjoint(range(u, u + 3)) and walls.isdisjoint((u + 1, u + 2))
        ]
        negations = models.source.negations(lowered, tags) if self.keeps_negations else []
        negations = [each for each in negations if taken.isdisjoint(each.positions)]
        if reach := models.target.negation_reach:
            negations = _widened(negations, lowered, taken, reach)
        silent = {each.carrier for each in negations if each.kind == "expletive"}

        words, origin, spelled = [], [], []
        for u in swapped_order(len(texts), phrases) if self.hard_swap else range(len(texts)):
            pieces = [] if u in silent else [(lowered[u], texts[u])]
            if u in glosses:
                pieces = [(lowered[u], lowered[u])]
            elif not (u in taken or lowered[u] in french or lowered[u] in models.english.index):
                pieces = models.lookalikes.stand_ins(texts[u], is_name[u])
            for word, spelling in pieces:
                words.append(word)
                origin.append(u)
                spelled.append(spelling if self.is_cased or word not in french else word)
        at = {u: j for j, u in reversed(list(enumerate(origin)))}  # each unit's first word

        fixed = [f._replace(start=at[f.start], end=at[f.end - 1] + 1) for f in found.fixed]
        is_copied = [
            copied[u] or (u not in ruled and words[j] not in french and spelled[j][0].isupper())
            for j, u in enumerate(origin)
        ]
        moved = _moved(walls, origin)
        looked_up = [Fixed(at[u], at[u] + 1, e, "offered") for u in glosses for e in glosses[u]]
        fixed += [*_names(spelled, is_copied, moved), *looked_up]
        negations = [
            each._replace(carrier=at[each.carrier], positions=tuple(at[u] for u in each.positions))
            for each in negations
            # One within a compound word is the models' to translate, with the rest of it.
            if each.kind in models.target.negators and "-" not in words[at[each.carrier]]
        ]
        negators = [
            Fixed(j, j + 1, tuple(models.target.negators[kind].split()), "only", printed=None)
            for j, _, _, kind in negations
        ]
        unknown = [
            t
            for u, unit in enumerate(found.units)
            if u not in ruled and u not in glosses and lowered[u] not in french
            for t in unit.tokens
        ]
        return Reading(
            found.line.tokens,
            found.line.in_capitals,
            found.asides,
            [unit.tokens for unit in found.units],
            is_name,
            phrases,
            words,
            origin,
            spelled,
            fixed,
            moved,
            negations,
            negators,
            looked_up,
            unknown,
        )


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


def _between_numbers(spans: list[range], tags: list[str], words: list[str]) -> Iterator[int]:
    """A wall between two numbers keeps each with its noun, and placeholders in their order."""
    for first, second in pairwise(spans):
        between = range(first.stop, second.start)
        if len(between) <= _NEAR:
            joints = [u for u in between if words[u] in ",;" or tags[u] in ("CCONJ", "SCONJ")]
            joints += [u for u in between if tags[u] in ("VERB", "AUX")]
            joints += [u for u in reversed(between) if tags[u] == "ADP"]
            yield next(iter(joints), second.start)


def _moved(walls: set[int], origin: list[int]) -> set[int]:
    """From units to words. No swap crosses a wall."""
    passed = sorted(origin)
    return {bisect_left(passed, wall) for wall in walls}


def _names(spelled: Sequence[str], is_copied: Sequence[bool], walls: set[int]) -> Iterator[Fixed]:
    """Runs of names move as one: the language model knows nothing that could hold them together."""
    start = 0
    for end in range(1, len(spelled) + 1):
        goes_on = end < len(spelled) and is_copied[end] and end - start < MAX_WORDS
        if not (is_copied[start] and goes_on) or end in walls:
            if is_copied[start]:
                yield Fixed(start, end, tuple(spelled[start:end]), "required", True)
            start = end
