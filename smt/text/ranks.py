"""How common a word is: its rank in a vocabulary, whose commonest words have the lowest ids."""

from functools import cache

from smt.store import BUNDLED, ModelFolder
from smt.text.corpus import Vocabulary

FORMS = "french_forms"  # the part with the words as they came, if a model knows only regular French
UNKNOWN_RANK = 50_000  # also that of any rarer word, which may be a misprint


def rank(vocabulary: Vocabulary, word: str) -> int:
    """The word is in lower case. An apostrophe belongs to it in `l'eau`, but not in `it's`."""
    found = vocabulary.id(word) or vocabulary.id(word.rstrip("'"))
    return min(found or UNKNOWN_RANK, UNKNOWN_RANK)


@cache
def bundled_vocabulary(language: str) -> Vocabulary | None:
    """The bundled model's words, for text that is read with no model at hand."""
    folder = ModelFolder(BUNDLED)
    part = {"fr": FORMS if FORMS in folder else "french", "en": "english"}.get(language)
    return Vocabulary.from_part(folder.part(part)) if part else None
