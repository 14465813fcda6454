"""The NOUN de NOUN phrases of a text, and what the reorderer sees of them."""

import numpy as np

from smt.base.arrays import Bytes, Longs
from smt.french.context import CommonWords, check_tags
from smt.french.treebank import TAGS
from smt.maxent.templates import Attributes
from smt.text.corpus import Corpus

DE = ("de", "d'")
_NOUN = TAGS.index("NOUN")
SPELLING = {
    "spelling": str,
    "stem": lambda word: word.rstrip("sx"),
    "suffix": lambda word: word.rstrip("sx")[-4:],
    "ending": lambda word: word[-2:],
}


def find_phrases(french: Corpus, tags: Bytes) -> Longs:
    """The token index of the left noun of every NOUN de NOUN in a lower-cased corpus."""
    check_tags(french.ids, tags)
    is_de = np.zeros(len(french.vocabulary), np.bool_)
    is_de[[french.vocabulary.id(word) for word in DE if word in french.vocabulary]] = True
    left = np.flatnonzero((tags[:-2] == _NOUN) & is_de[french.ids[1:-1]] & (tags[2:] == _NOUN))
    return left[left + 2 < french.offsets[np.searchsorted(french.offsets, left, "right")]]


def describe(words: CommonWords, french: Corpus, tags: Bytes) -> Attributes:
    ids = french.vocabulary.ids_in(words.vocabulary)[french.ids]
    text = words.describe(ids, french.offsets, tags)
    text.columns |= Attributes.of_words(french, SPELLING).columns
    return text
