"""How common a word is: its rank in a vocabulary, whose commonest words have the lowest ids."""

from functools import cache

from smt.store import BUNDLED, ModelFolder
from smt.text.corpus import Vocabulary

UNKNOWN_RANK = 50_000  # also that of any rarer word, which may be a misprint


def rank(vocabulary: Vocabulary, word: str) -> int:
    """The word is in lower case. An apostrophe belongs to it in `l'eau`, but not in `it's`."""
    found = vocabulary.id(word) or vocabulary.id(word.rstrip("'"))
    return min(found or UNKNOWN_RANK, UNKNOWN_RANK)


@cache
def bundled_vocabulary(language: str) -> Vocabulary | None:
    """The bundled model's words, for text that is read with no model at hand."""
    folder = ModelFolder(BUNDLED)
    if language == "fr":
        return words_before_analysis(folder) or Vocabulary.from_part(folder.part("french"))
    return Vocabulary.from_part(folder.part("english")) if language == "en" else None


def words_before_analysis(folder: ModelFolder) -> Vocabulary | None:
    """A model of regular French lacks `ont` and `j'` in its vocabulary, so it keeps these too."""
    if "analysis" in folder and "written" in (part := folder.part("analysis")):
        return Vocabulary.from_part(part.child("written"))
    return None
