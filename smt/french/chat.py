"""Mend the spelling of chat by the lexicon: apostrophes typed as spaces, and missing accents."""

import re
from collections.abc import Sequence

from smt.french.lefff import NAME
from smt.text.morphology import Form, Morphology

ELIDED = frozenset(["c", "d", "j", "l", "m", "n", "qu", "s", "t", "jusqu", "lorsqu", "puisqu"])
_VOWEL = re.compile("(?i)[aàâeéèêiîoôuyh]")
_JOINTS = frozenset(["et", "ou", "à"])  # a letter before one of these is a label: `le point c et`
_NO_ELISION_AFTER = frozenset(["le", "la", "un", "une", "du", "au", "-", "(", "/"])


def with_apostrophes(words: Sequence[str]) -> list[str]:
    """`j ai` is `j' ai`. A letter after a number is a unit, and an inner capital is a name."""
    mended = list(words)
    for j, word in enumerate(words[:-1]):
        before, after = words[j - 1].lower() if j else ".", words[j + 1]
        is_letter = before[-1].isdigit() or before in _NO_ELISION_AFTER or after in _JOINTS
        is_elided = (word.lower() if before in ".?!" else word) in ELIDED and _VOWEL.match(after)
        if is_elided and not is_letter:
            mended[j] += "'"
    return mended


def lacks_accents(word: str, lexicon: Morphology) -> bool:
    """Whether this is no French word, but would be one with accents."""
    return word.islower() and not lexicon.forms(word) and bool(readings(word, lexicon, True))


def readings(word: str, lexicon: Morphology, is_unaccented: bool) -> list[Form]:
    """What a token may be. Even in careful text, a capital may have lost its accent.

    `is_unaccented` says that its writer leaves all accents out.
    """
    lower = word.lower()
    found = [
        form
        for form in lexicon.unaccented_forms(lower)
        if form.text == lower
        or (
            form.category != NAME
            and (is_unaccented or (word != lower and form.text[1:] == lower[1:]))
        )
        if form.category != NAME or word != lower
    ]
    return sorted(found, key=lambda form: form.text != lower)
