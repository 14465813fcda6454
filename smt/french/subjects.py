"""Find a verb's subject in regular French, by its tags and its agreement."""

from collections.abc import Sequence

from smt.french.lefff import Word
from smt.french.verb_groups import is_finite

_RELATIVES = ("qui", "que", "dont", "où", "lequel", "laquelle", "lesquels", "lesquelles")
_MODIFIERS = ("DET", "ADJ", "NUM", "ADV")
_REACH = 30  # words


def is_nominal(word: Word) -> bool:
    """A noun, a name, or a pronoun that is no object and no relative."""
    is_pronoun = word.tag == "PRON" and word.text[0] != "-" and word.text not in (*_RELATIVES, "y")
    return is_pronoun or word.tag in ("NOUN", "PROPN")


def subject_of(words: Sequence[Word], j: int) -> int | None:
    """The head of the subject of the finite verb, or tense token, at j."""
    verb = words[j]
    if verb.tense == "imperative":
        return None
    if verb.text.endswith("?›") or _opens_question(words, j):
        ahead = range(j + 1, min(j + _REACH, len(words)))
        return next((k for k in ahead if is_nominal(words[k])), None)
    is_relative = is_skipping = False
    fallback = None
    for k in range(j - 1, max(j - _REACH, -1), -1):
        word = words[k]
        if is_finite(word):  # a relative clause, or one that shares its subject with ours
            is_skipping = words[j - 1].tag != "CCONJ"
        elif word.text in _RELATIVES:
            is_relative |= word.text == "qui" and not is_skipping
            is_skipping = False
        elif word.text in (".", ";", ":", "?", "!"):
            break
        elif is_nominal(word) and not is_skipping:
            agrees = word.number in ("", verb.number)
            if (is_relative and agrees) or not _is_dependent(words, k):
                if agrees or is_coordinated(words, k):
                    return k
                fallback = k if fallback is None else fallback
    return fallback


def is_coordinated(words: Sequence[Word], k: int) -> bool:
    return (before := _before_phrase(words, k)) is not None and before.text == "et"


def _is_dependent(words: Sequence[Word], k: int) -> bool:
    """Whether a preposition, a verb or another noun governs it."""
    before = _before_phrase(words, k)
    if before is None or words[k].person:
        return False
    return before.tag in ("ADP", "ADP+DET", "VERB", "AUX") or (
        before is words[k - 1] and before.tag in ("NOUN", "PROPN")
    )


def _before_phrase(words: Sequence[Word], k: int) -> Word | None:
    behind = (words[m] for m in range(k - 1, max(k - _REACH, -1), -1))
    return next((word for word in behind if word.tag not in _MODIFIERS), None)


def _opens_question(words: Sequence[Word], j: int) -> bool:
    """An auxiliary such as `est` has no token that says so."""
    return words[-1].text == "?" and not any(map(is_nominal, words[max(j - _REACH, 0) : j]))
