"""Warn of input that does not look like the model's source language."""

import re

from smt.base.errors import warn_about
from smt.store import FilePath
from smt.text.detection import LanguageDetector
from smt.translate.translation import Translation

_SAMPLE = 1000  # words
_FEWEST = 12  # words that the share of unknown ones can be taken from
_MOST_UNKNOWN = 0.3
_TWICE_ENCODED = re.compile("Ã[©¨ª§´®¢¹»]|â€™")


class LanguageWatch:
    """Checks the start of one input as it is translated, and warns at most once."""

    def __init__(self, path: FilePath, detector: LanguageDetector) -> None:
        self._path, self._detector = path, detector
        self._languages = detector.languages
        self._lines: list[str] = []
        self._tokens = self._words = self._unknown = 0
        self._has_warned = False

    def see(self, source: str, translation: Translation) -> None:
        if self._tokens < _SAMPLE and translation.french:
            self._lines.append(source)
            self._tokens += len(translation.french)
            self._words += sum(map(_is_plain, translation.french))
            self._unknown += sum(map(_is_plain, translation.unknown))
            if self._tokens >= _SAMPLE:
                self._check()

    def pause(self) -> None:
        """Check what there is so far, since the input may end here."""
        if self._tokens < _SAMPLE:
            self._check()

    def _check(self) -> None:
        if not self._has_warned and (doubt := self._doubt()):
            self._has_warned = True
            warn_about(self._path, f"the text does not look {self._languages.names[0]}: {doubt}")

    def _doubt(self) -> str | None:
        if sum(len(_TWICE_ENCODED.findall(line)) for line in self._lines) > 1:
            return "its accents are garbled, as in Ã©; check the encoding"
        if self._detector.looks_like_source(self._lines, min_votes=3) is False:
            source, target = self._languages.names
            return f"it looks {target}, and this model translates only from {source}"
        if self._words >= _FEWEST and self._unknown > _MOST_UNKNOWN * self._words:
            return f"the model has never seen {self._unknown / self._words:.0%} of its words"
        return None


def _is_plain(token: str) -> bool:
    """Whether it is a lower-case word. Names and numbers say nothing of the language."""
    return token.isalpha() and token == token.lower()
