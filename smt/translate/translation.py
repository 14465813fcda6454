"""A translation as users see it. Every position refers to the French as it came."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from smt.search.constraints import Constraint
from smt.text.tokenize import Tokens
from smt.translate.drawing import LinkedWords, translation_cell


class Swap(NamedTuple):
    """A NOUN de NOUN phrase, by the position of its left noun."""

    position: int
    probability: float  # p(interchange|x)
    made: bool  # whether the English has the nouns in the other order


class Trail(NamedTuple):
    """What `explain` needs to find the options of one sentence of a translation again."""

    pipeline: str  # a hash of the model and the settings
    sentence: str
    options: list[int]
    learned: Sequence[Constraint] = ()  # the phrases that a memory offered
    is_forced: bool = False
    # Where the sentence starts among the tokens of its line.
    french_start: int = 0
    english_start: int = 0


@dataclass(frozen=True)
class Translation:
    text: str
    score: float  # Σ weight · feature
    features: dict[str, float]
    french: Tokens  # with their `offsets` in the line
    english: list[str]
    links: list[tuple[int, int]]  # (French position, English position), from 0
    unknown: list[str]  # the French words that the model has never seen, and cannot look up
    segments: list[int]  # where each segment of the French ends
    swaps: list[Swap]
    warnings: list[str] = field(default_factory=list)  # guessed words, and promises not kept
    # From 0 to 1, or None if the model has not learned them.
    confidence: float | None = None  # the chrF to expect
    word_confidence: list[float] | None = None  # p(a reference has it), for each English token
    from_memory: bool = False  # a memory gave it as its translator wrote it
    match: float | None = None  # of the memory's nearest French, from 0 to 1, if any is near
    match_pair: tuple[str, str] | None = None  # that French, and its approved English
    to_check: bool = False  # it has a grave warning, or may be among its model's worst
    _trail: tuple[Trail, ...] = field(default=(), repr=False, compare=False, kw_only=True)

    @property
    def _linked_words(self) -> LinkedWords:
        return LinkedWords(*(getattr(self, name) for name in LinkedWords._fields))

    def _repr_html_(self) -> str:
        return translation_cell(self.text, self.score, self._linked_words)
