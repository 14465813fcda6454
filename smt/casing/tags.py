"""The five case tags of Chelba and Acero (2004): reading them off words, and writing them on."""

import re

LOC, CAP, AUC, MXC, PNC = range(5)
TAGS = ("LOC", "CAP", "AUC", "MXC", "PNC")

_NAME_PREFIX = re.compile(r"(?:mc|mac|[dlo]['’])(?=\w\w)")


def tag_of(word: str) -> int:
    """Lower case, initial capital, all upper, mixed, or no letter that has case at all."""
    if word.islower():
        return LOC
    capitals = [letter.isupper() for letter in word if _has_case(letter)]
    if not capitals:
        return PNC
    if not any(capitals[1:]):
        return CAP if capitals[0] else LOC
    return AUC if all(capitals) else MXC


def spell(word: str, tag: int, mixed_form: str | None = None) -> str:
    """Write a word in a tag's case. MXC follows `mixed_form`, or guesses without one."""
    word = lower(word)
    if tag in (LOC, PNC):
        return word
    if tag == MXC:
        return with_case_of(mixed_form or _guess_mixed(word), word)
    if word.isascii() and (tag == AUC or word[0].isalpha()):
        return word.upper() if tag == AUC else word.capitalize()
    return with_case_of("A" * (len(word) if tag == AUC else 1), word)


def with_case_of(pattern: str, word: str) -> str:
    """Give the word's letters the case of the pattern's, in order; the rest are lower case."""
    capitals = (letter.isupper() for letter in pattern if _has_case(letter))
    return "".join(
        _swapped(letter, letter.upper()) if _has_case(letter) and next(capitals, False) else letter
        for letter in lower(word)
    )


def lower(text: str) -> str:
    """Lower case, one character for one."""
    if text.isascii():
        return text.lower()
    return "".join(_swapped(letter, letter.lower()) for letter in text)


def _has_case(letter: str) -> bool:
    return letter.islower() or letter.isupper()


def _swapped(letter: str, other: str) -> str:
    """The other case only if it leads back: ß is not SS, nor ﬁ FI, nor µ a Greek capital."""
    return other if len(other) == 1 and other.swapcase() == letter else letter


def _guess_mixed(word: str) -> str:
    """McTavish and O'Leary, or a plural such as ETFs, or else an initial capital."""
    if prefix := _NAME_PREFIX.match(word):
        return prefix[0].capitalize() + word[prefix.end() :].capitalize()
    stem = word.rstrip().removesuffix("s")
    return stem.upper() if stem != word.rstrip() and len(stem) <= 4 else "A"
