"""Normalize characters, in the same way for training and for translating."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from itertools import groupby

from smt.text.patterns import lazy_pattern

NEWEST = 2  # the tokenization of new models; a stored model keeps its own

_FOLDED = {
    **dict.fromkeys("’‘ʼ‛′´", "'"),
    **dict.fromkeys("«»“”„‟‹›", '"'),
    **dict.fromkeys("‐‑−", "-"),
    # Soft hyphens, zero-width characters, direction marks and BOMs come with copied text.
    **dict.fromkeys("\u00ad\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u2060\ufeff", ""),
    **{"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae", "…": "..."},
    **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"},
}
_FOLDED_SINCE_2 = dict.fromkeys("\u061c\u202d\u202e\u2066\u2067\u2068\u2069", "")
INVISIBLE = "".join(old for old, new in (_FOLDED | _FOLDED_SINCE_2).items() if not new)
_KEPT_IN_OTHER_LANGUAGES = "œŒæÆ\u200c"  # letters in Danish, and a part of words in Persian
_SPACES = "\x00-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_CAPITAL_LIGATURE = re.compile("[ŒÆ](?=[A-ZÀ-Þ])")
_MANY_ACCENTS = lazy_pattern(r"\p{M}{32,}")
# What is normalized as one: plain ASCII, or a letter with its accents, even past a soft hyphen.
_CLUSTER = lazy_pattern(
    r"(?s)[ -~]+(?![^ -~])|[ -~]+(?=[ -~])|"
    rf"(?:[{INVISIBLE}]+|\X)(?:[{INVISIBLE}]*+[\p{{M}}\u1160-\u11ff])*"
)
_RESIZED = lazy_pattern(r"[\p{M}\p{Cf}œŒæÆ…ﬀ-ﬆ\u1100-\u11ff]")
_LONG_LINE = 500
_WORD_OR_SIGN = re.compile(r"(?:(?<!\S)-(?=\d))?\w+(?:[.,]\d+)*(?:'(?=\w))?|\S")


def normalize(line: str, language: str = "fr", tokenization: int = NEWEST) -> str:
    """Apply NFC, straighten quotes, undo ligatures, and turn every kind of space into U+0020."""
    folded, unusual = _folding(language in ("fr", "en"), tokenization)
    if unusual.search(line):
        if "Œ" in folded:
            line = _CAPITAL_LIGATURE.sub(lambda match: folded[match[0]].upper(), line)
        line = unusual.sub(lambda match: folded.get(match[0], " "), line)
    return composed(line)


def with_origin(raw: str, language: str, tokenization: int) -> tuple[str, Sequence[int]]:
    """The normalized line, and where each of its characters, and its end, came from."""
    text = normalize(raw, language, tokenization)
    if len(text) == len(raw) and not _RESIZED.search(raw):
        return text, range(len(raw) + 1)
    origin: list[int] = []
    for match in _CLUSTER.finditer(raw):
        (start, end), size = match.span(), len(normalize(match[0], language, tokenization))
        origin += range(start, end) if size == end - start else [start] * size
    return text, [*origin, len(raw)]


def key_of(sentence: str) -> str:
    """What sentences share if they differ only in spacing, or in kinds of quote and accent."""
    return " ".join(_WORD_OR_SIGN.findall(normalize(sentence)))


def composed(line: str) -> str:
    """NFC, in linear time."""
    if len(line) > _LONG_LINE:
        line = _MANY_ACCENTS.sub(lambda match: _in_canonical_order(match[0]), line)
    return unicodedata.normalize("NFC", line)


@cache
def _folding(has_ligatures: bool, tokenization: int) -> tuple[dict[str, str], re.Pattern[str]]:
    folded = _FOLDED | (_FOLDED_SINCE_2 if tokenization > 1 else {})
    if not has_ligatures:
        folded = {old: new for old, new in folded.items() if old not in _KEPT_IN_OTHER_LANGUAGES}
    return folded, re.compile(f"[{''.join(folded)}{_SPACES}]")


def _in_canonical_order(marks: str) -> str:
    """Sort combining marks. NFC would do it, but in quadratic time."""
    apart = "".join(unicodedata.normalize("NFD", mark) for mark in marks)
    runs = groupby(apart, lambda mark: unicodedata.combining(mark) > 0)
    return "".join("".join(sorted(run, key=unicodedata.combining)) for _, run in runs)
