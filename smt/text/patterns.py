"""Regular expressions that compile on first use, since one sentence needs few of them."""

from collections.abc import Iterable
from typing import Any, cast

import regex


class _LazyPattern:
    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def __getattr__(self, name: str) -> Any:
        method = getattr(regex.compile(self.pattern), name)
        setattr(self, name, method)  # so that later calls go straight to it
        return method


def lazy_pattern(pattern: str) -> regex.Pattern[str]:
    """Stands in for `regex.compile(pattern)`."""
    return cast(regex.Pattern[str], _LazyPattern(pattern))


def one_of(words: Iterable[str]) -> str:
    """A pattern for any of the words, which tries the longest first."""
    return "|".join(map(regex.escape, sorted(words, key=len, reverse=True)))
