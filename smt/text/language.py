"""Tell French from English by their commonest words, to warn of a likely slip."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice

from smt.text.normalize import composed

SAMPLE = 1_000  # lines
_ENOUGH = 8  # telling words
# Neither list has a word that the other language uses much, such as "a", "on", "as" or "but".
_FRENCH = re.compile(
    "le|la|les|l|de|des|du|d|un|une|et|est|que|qu|qui|je|tu|il|elle|nous|vous|ils|ne|n|pas|dans|"
    "pour|sur|avec|au|aux|ce|c|cette|sont|mais|ou|où|à|en|j|se|très|été"
)
_ENGLISH = re.compile(
    "the|of|and|to|is|in|that|it|you|he|she|we|they|i|not|for|with|this|are|was|were|have|has|"
    "be|will|would|from|at|by|my|your|what|do"
)
_NAMED = re.compile(
    r"(?i)(?:(?P<fr>fr[ae]?|french|fran[cç]ais)|(?P<en>eng?|english|anglais))"
    r"(?:-[a-z0-9]{1,8}|_[a-z0-9]{2,4})*"  # the subtags of BCP 47, or a locale's region
)
_WORD = re.compile(r"[^\W\d_]+")


def looks_french(lines: Iterable[str]) -> bool | None:
    """True if the first lines are plainly French, False if plainly English, else None."""
    words = [word for line in islice(lines, SAMPLE) for word in _WORD.findall(line[:1000].lower())]
    french, english = (sum(map(bool, map(each.fullmatch, words))) for each in (_FRENCH, _ENGLISH))
    if max(french, english) < max(_ENOUGH, 3 * min(french, english), len(words) / 10):
        return None
    return french > english


@lru_cache(maxsize=64)
def language_named(name: str) -> str | None:
    """The code "fr" or "en" for a name such as `FR-ca`, `fr-x-legal`, `eng` or `Français`."""
    match = _NAMED.fullmatch(composed(name.strip()))
    return match.lastgroup if match else None
