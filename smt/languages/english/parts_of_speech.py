"""A rough part of speech for English words, from lists and LemmInflect's dictionary."""

from collections.abc import Sequence
from functools import lru_cache

_CLOSED = {
    "determiner": "the a an this these those each every some any no another both either neither",
    "pronoun": "i me my you your he him his she her it its we us our they them their who whom "
    "whose which what myself yourself himself herself itself ourselves themselves",
    "preposition": "of in to for on with at by from into about over under between among through "
    "during against without within towards toward upon across after before since",
    "conjunction": "and or but nor that if because although though while whether unless as than",
    "auxiliary": "be am is are was were been being have has had do does did will would shall "
    "should can cannot could may might must 'm 're 've 'll 'd",
    "negation": "not n't never",
}
_CLASS_OF = {word: name for name, words in _CLOSED.items() for word in words.split()}
_OPEN = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}


def parts_of_speech(tokens: Sequence[str]) -> list[str]:
    """Context is not read, so `house` is "noun or verb" wherever it stands."""
    return [_part_of_speech(token.lower()) for token in tokens]


@lru_cache(1 << 16)
def _part_of_speech(word: str) -> str:
    from lemminflect import getAllLemmas

    if not any(map(str.isalpha, word)):
        return "number" if any(map(str.isdigit, word)) else "punctuation"
    found = [name for tag, name in _OPEN.items() if tag in getAllLemmas(word)]
    return _CLASS_OF.get(word) or " or ".join(found[:2]) or "name or other"
