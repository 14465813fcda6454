"""Tell which of a pair's two languages a text is in, from the ranks of its words.

By Zipf's law p(word) ∝ 1 / rank, so a word's odds for the source are its rank in the target over
its rank in the source.
"""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from itertools import islice
from math import log, tanh
from typing import NamedTuple

import regex

from smt.text.corpus import Vocabulary
from smt.text.language import FR_EN, SAMPLE, Languages, script_of
from smt.text.normalize import normalize
from smt.text.ranks import UNKNOWN_RANK, bundled_vocabulary, rank

_WORD = re.compile(r"[^\W\d_]+'?")
_MAX_CHARACTERS = 2_000  # that are read of one line
_RANK_BY_SCRIPT = 1_000  # of every word in the script of a language that has no vocabulary
_TELLING = log(10)  # a word with these log odds counts as a vote for its language
_MIN_SHARE = 0.3  # of the words, that must vote for the winner
_SCRIPT_LETTERS = {"Jpan": "Hira Kana Han", "Kore": "Hang", "Hans": "Han", "Hant": "Han"}


class Detected(NamedTuple):
    language: str
    confidence: float  # from 0 to 100


class LanguageDetector:
    """Costs nothing to make. A language with no vocabulary is known by its script alone."""

    def __init__(
        self, languages: Languages, source: Vocabulary | None, target: Vocabulary | None
    ) -> None:
        self.languages = languages
        self._source_rank = _ranking(languages.source, source)
        self._target_rank = _ranking(languages.target, target)
        self._log_odds = lru_cache(1 << 16)(self._log_ratio)

    def is_in_target(self, sentence: str) -> bool:
        """Whether one sentence is plainly in the target language, and needs no translation."""
        # Capitalized words may be a name or a title that the source quotes, so they never
        # count for the target.
        odds = []
        for n, word in enumerate(self._words(sentence)):
            log_odds = self._log_odds(word)
            is_name = n > 0 and word.istitle() and word.rstrip("'") != "I"
            if log_odds > _TELLING or not is_name:
                odds.append(log_odds)
        return _winner(odds, min_votes=2, min_ratio=6) is False

    def looks_like_source(self, lines: Iterable[str], min_votes: int = 8) -> bool | None:
        """True if the first lines are plainly in the source language, False if in the target."""
        words = (word for line in islice(lines, SAMPLE) for word in self._words(line))
        return _winner(list(map(self._log_odds, words)), min_votes, min_ratio=3)

    def detect(self, text: str) -> Detected:
        """The likelier language. Its confidence falls with the share of words unknown to it."""
        words = self._words(text)
        log_odds = sum(map(self._log_odds, words))
        rank_of = self._source_rank if log_odds >= 0 else self._target_rank
        known = sum(rank_of(word.lower()) < UNKNOWN_RANK for word in words) / (len(words) or 1)
        confidence = round(100 * tanh(abs(log_odds) / 2) * known)
        return Detected(self.languages[log_odds < 0], float(confidence))

    def _words(self, text: str) -> list[str]:
        return _WORD.findall(normalize(text[:_MAX_CHARACTERS], self.languages.source))

    def _log_ratio(self, word: str) -> float:
        return log(self._target_rank(word.lower()) / self._source_rank(word.lower()))


def looks_like_source(
    lines: Iterable[str], languages: Languages = FR_EN, min_votes: int = 8
) -> bool | None:
    """The same, for a file that is read with no model at hand."""
    detector = LanguageDetector(languages, *map(bundled_vocabulary, languages))
    return detector.looks_like_source(lines, min_votes)


def _winner(log_odds: list[float], min_votes: int, min_ratio: int) -> bool | None:
    """True for the source, False for the target, and None if neither wins clearly."""
    source = sum(each > _TELLING for each in log_odds)
    target = sum(each < -_TELLING for each in log_odds)
    needed = max(min_votes, min_ratio * min(source, target), _MIN_SHARE * len(log_odds))
    return source > target if max(source, target) >= needed else None


def _ranking(code: str, vocabulary: Vocabulary | None) -> Callable[[str], int]:
    if vocabulary is not None:
        return partial(rank, vocabulary)
    script = script_of(code)
    try:
        letter = regex.compile(
            "|".join(rf"\p{{{each}}}" for each in _SCRIPT_LETTERS.get(script, script).split())
        )
    except regex.error:  # Unicode has no such script
        letter = regex.compile(r"\p{L}")
    return lambda word: _RANK_BY_SCRIPT if letter.match(word) else UNKNOWN_RANK
