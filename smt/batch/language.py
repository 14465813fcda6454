"""Warn of input that does not look like the model's source language."""

import re

from smt.base.errors import warn_about
from smt.store import FilePath
from smt.text.detection import looks_like_source
from smt.text.language import Languages
from smt.translate.translation import Translation

_SAMPLE = 1000  # words
_FEWEST = 12  # words that the share of unknown ones can be taken from
_MOST_UNKNOWN = 0.3
_TWICE_ENCODED = re.compile("Ã[©¨ª§´®¢¹»]|â€™")


class LanguageWatch:
    """Judges the start of one input as it is translated, and warns at most once."""

    def __init__(self, path: FilePath, languages: Languages) -> None:
        self._path, self._languages = path, languages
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
                self._judge()

    def pause(self) -> None:
        """No more has arrived, and perhaps no more will."""
        if self._tokens < _SAMPLE:
            self._judge()

    def _judge(self) -> None:
        if not self._has_warned and (doubt := self._doubt()):
            self._has_warned = True
            warn_about(self._path, f"the text does not look {self._languages.names[0]}: {doubt}")

    def _doubt(self) -> str | None:
        if sum(len(_TWICE_ENCODED.findall(line)) for line in self._lines) > 1:
            return "its accents are garbled, as in Ã©; check the encoding"
        # Counted three times over, one sentence can be evidence enough.
        if looks_like_source(self._lines * 3, self._languages) is False:
            source, target = self._languages.names
            return f"it looks {target}, and this model translates only from {source}"
        if self._words >= _FEWEST and self._unknown > _MOST_UNKNOWN * self._words:
            return f"the model has never seen {self._unknown / self._words:.0%} of its words"
        return None


def _is_plain(token: str) -> bool:
    """Names and numbers belong to no language."""
    return token.isalpha() and token == token.lower()
