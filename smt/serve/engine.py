"""One open model, with a translator for each preset that it holds."""

import re
from collections.abc import Mapping, Sequence
from math import log, tanh
from typing import NamedTuple

from smt.base.errors import check_choice
from smt.store import BUNDLED, FilePath, ModelFolder
from smt.text.corpus import Vocabulary
from smt.text.normalize import normalize
from smt.translate.models import Models
from smt.translate.translator import Translator

# It has a number and an unknown word, whose code is loaded only when first needed.
_WARM_UP = "Le ministre ne zorglubait pas deux taux de 3 %."
_WORD = re.compile(r"[^\W\d_]+'?")
_SAMPLE = 2_000  # characters
_UNKNOWN_RANK = 1_000_000


class Detected(NamedTuple):
    language: str
    confidence: float  # from 0 to 100


class Engine:
    def __init__(
        self, model: FilePath | None, preset: str | None, glossary: Mapping[str, str] | None
    ) -> None:
        self._models = models = Models(ModelFolder(BUNDLED if model is None else model))
        self.languages = models.languages
        default = Translator(models, preset=preset, glossary=glossary)
        self.preset, self._translators = default.preset, {default.preset: default}
        self.presets = ["best", "paper"] if "phrases" in models.folder else ["paper"]
        for name in set(self.presets) - {self.preset}:
            self._translators[name] = Translator(models, preset=name, glossary=glossary)
        for translator in self._translators.values():  # so that no request waits for the compiler
            ((best, *_),) = translator.search([_WARM_UP], 2)
            translator.explain(best)

    def translator(self, preset: str | None) -> Translator:
        check_choice("preset", preset or self.preset, self.presets)
        return self._translators[preset or self.preset]

    def detect(self, text: str) -> Detected:
        """Which of the model's two languages it is, by Zipf's law: p(word) ∝ 1 / rank.

        The confidence is the margin in posterior, times the share of words that the winner knows.
        """
        pair = self.languages
        words = _WORD.findall(normalize(text[:_SAMPLE], pair.source).lower())
        source, target = (_ranks(words, v) for v in (self._models.french, self._models.english))
        log_odds = sum(map(log, target)) - sum(map(log, source))
        language, ranks = (pair.source, source) if log_odds >= 0 else (pair.target, target)
        known = sum(rank != _UNKNOWN_RANK for rank in ranks) / (len(ranks) or 1)
        return Detected(language, float(round(100 * tanh(abs(log_odds) / 2) * known)))


def _ranks(words: Sequence[str], vocabulary: Vocabulary) -> list[int]:
    """The commonest words have the lowest ids. An apostrophe may belong to either neighbour."""
    ids = (vocabulary.id(word) or vocabulary.id(word.rstrip("'")) for word in words)
    return [each or _UNKNOWN_RANK for each in ids]
