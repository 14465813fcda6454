"""One spelling for each character, the same in training and in use."""

import re
import unicodedata

_FOLDED = {
    **dict.fromkeys("’‘ʼ‛′´", "'"),
    **dict.fromkeys("«»“”„‟‹›", '"'),
    **dict.fromkeys("‐‑−", "-"),
    # Soft hyphens, zero-width characters, direction marks and BOMs come with copied text.
    **dict.fromkeys("\u00ad\u200b\u200c\u200e\u200f\u202a\u202b\u202c\u2060\ufeff", ""),
    **{"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae", "…": "..."},
    **{"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"},
}
_SPACES = "\x00-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000"
_UNUSUAL = re.compile(f"[{''.join(_FOLDED)}{_SPACES}]")
_CAPITAL_LIGATURE = re.compile("[ŒÆ](?=[A-ZÀ-Þ])")


def normalize(line: str) -> str:
    """Apply NFC, straighten quotes, undo ligatures, and turn every kind of space into U+0020."""
    if _UNUSUAL.search(line):
        line = _CAPITAL_LIGATURE.sub(lambda match: _FOLDED[match[0]].upper(), line)
        line = _UNUSUAL.sub(lambda match: _FOLDED.get(match[0], " "), line)
    return unicodedata.normalize("NFC", line)
