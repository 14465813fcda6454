"""What an explanation holds. `wording.py` prints it, and `page.py` draws it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from smt.explain.rivals import PhraseChoice
from smt.inflection.model import Inflection
from smt.translate.translation import Translation


class ContextFeature(NamedTuple):
    """It fires when `french` is the translation and the English `word` fits the `template`."""

    french: str
    template: str
    word: str  # or the value that a template of the user's gives
    weight: float
    gain: float  # when it was selected, in bits per event

    @property
    def condition(self) -> str:
        return f"{self.template}: {self.word}"


class _Word(NamedTuple):
    english: str
    french: list[str]
    context: float  # Σ ln p_e(f|x) − ln p_e(f) over its French words
    fired: list[ContextFeature]  # those for other French words count too, through Z(x)


class WordChoice(_Word):
    regular: Sequence[str] = ()  # its French as the models know it, which users need not unpack

    @property
    def own_features(self) -> list[ContextFeature]:
        """Those that fired for its own French, the strongest first."""
        own = (each for each in self.fired if each.french in self.regular)
        return sorted(own, key=lambda each: -abs(each.weight))


@dataclass(frozen=True)
class Choices:
    translation: Translation
    weights: dict[str, float]
    words: list[WordChoice]
    phrases: list[PhraseChoice] = field(default_factory=list)
    meanings: dict[str, str] = field(default_factory=dict)  # each feature in plain words
    regular: list[str] = field(default_factory=list)  # the French after analysis, if it has any
    inflections: list[Inflection] = field(default_factory=list)  # those that synthesis changed
    inversions: list[tuple[str, str, float]] = field(default_factory=list)  # left, right and p


@dataclass(frozen=True)
class WordFacts:
    word: str
    translations: dict[str, float]  # the leading t(f|e)
    fertility: list[float]  # n(φ|e) from φ = 0
    features: list[ContextFeature]  # in the order of selection
