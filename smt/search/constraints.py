"""Constraints on a translation: these French positions, these allowed Englishes, these walls.

Numbers, names, brackets, glossary terms, dictionary entries, negations and forced decoding all
reach the search as a `Constraint`. The first three modes are those of Moses's XML markup:

    offered    its Englishes compete with the models' options (inclusive)
    required   they compete too, and the models' options must contain one of them (constraint)
    only       the models' options are dropped (exclusive)
    negated    any English with the right `polarity` will do: `scorers/negation.py`
    forced     the whole translation must spell this English: `scorers/forced.py`
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal, NamedTuple

import numpy as np

from smt.base.arrays import Ints
from smt.text.detokenize import Spacing

Mode = Literal["offered", "required", "only", "negated", "forced"]
_USUAL_SPACING = Spacing()
_SINGLE_FALLBACKS = 4  # each costs a search


class Rendering(NamedTuple):
    """One English that a constraint allows."""

    words: tuple[str, ...]  # as the scorers see them, apart from case
    printed: tuple[str, ...] | None = ()  # if it differs. None leaves its case to the capitalizer
    is_option: bool = True  # if not, it is only accepted inside one of the models' options

    @property
    def text(self) -> str:
        return " ".join(self.printed or self.words)


class RequiredPolarity(NamedTuple):
    """The `Polarity` bits that the English of a negation must have."""

    one_of: int
    all_of: int
    nots: int  # how many words like "not" it may have without a penalty


@dataclass(frozen=True)
class Constraint:
    # What it is for, such as a "number", "term", "tense" or "gloss". Synthesis and the warnings
    # depend on it. A "name" and a "copy" are linked word for word.
    kind: str
    positions: Sequence[int] = ()  # in order. Only a negation's may have gaps, as "ne … pas" has
    english: tuple[Rendering, ...] = ()
    mode: Mode = "offered"
    walls: tuple[int, ...] = ()  # a wall at j lies before word j. No word or phrase crosses it
    spacing: Spacing = _USUAL_SPACING
    polarity: RequiredPolarity | None = None
    fallback: "Constraint | None" = None  # added if the search finds no translation without it

    @classmethod
    def wall(cls, position: int) -> "Constraint":
        return cls("wall", walls=(position,))

    @property
    def start(self) -> int:
        return self.positions[0]

    @property
    def end(self) -> int:
        return self.positions[-1] + 1

    @property
    def is_copy(self) -> bool:
        return self.kind in ("name", "copy")

    @property
    def fixes_english(self) -> bool:
        return self.mode in ("required", "only")


class Rule(NamedTuple):
    """A constraint with one of its Englishes: an option that does not come from the models."""

    constraint: Constraint
    rendering: Rendering

    def links(self, first: int) -> list[tuple[int, int]]:
        """Its links, if its English begins at position `first`."""
        french, english = self.constraint.positions, range(first, first + len(self.rendering.words))
        if self.constraint.is_copy:
            return list(zip(french, english, strict=True))
        return list(product(french, english))


def rules_of(constraints: Iterable[Constraint]) -> list[Rule]:
    return [Rule(c, each) for c in constraints if c.mode != "forced" for each in c.english]


def segment_ends(constraints: Sequence[Constraint], J: int) -> Ints:
    """For each of J words, the next wall. A wall inside a rule's French is ignored."""
    walls = {wall for constraint in constraints for wall in constraint.walls}
    walls -= {j for rule in rules_of(constraints) for j in rule.constraint.positions[1:]}
    ends = np.array(sorted({J, *walls}), np.int32)
    return ends[np.searchsorted(ends, np.arange(J), "right")]


def with_fallbacks(constraints: list[Constraint]) -> Iterator[list[Constraint]]:
    """The lists to try in turn: with no fallback, with a single one, and with all."""
    yield constraints
    fallbacks = [each.fallback for each in constraints if each.fallback]
    for fallback in fallbacks[:_SINGLE_FALLBACKS]:
        yield [*constraints, fallback]
    if len(fallbacks) > 1:
        yield constraints + fallbacks
