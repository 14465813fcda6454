"""Keep count of negations: losing one costs BLEU a word, but reverses the meaning."""

from collections.abc import Sequence

import numpy as np

from smt.base.arrays import Bools
from smt.base.kernel import inline
from smt.search.records import Record, Sentence
from smt.text.corpus import Vocabulary

_ENGLISH = "not n't no never nothing nobody none cannot neither nor nowhere without unable hardly"
_FRENCH = frozenset(["pas", "jamais", "rien", "aucun", "aucune", "personne", "guère", "plus", "ni"])
_NE = frozenset(["ne", "n'"])
_CLAUSE_ENDS = frozenset([",", ";", ":", ".", "que", "qu'", "qui"])


def english_negations(vocabulary: Vocabulary) -> Bools:
    negates = np.zeros(len(vocabulary), np.bool_)
    negates[[vocabulary.id(word) for word in _ENGLISH.split() if word in vocabulary]] = True
    return negates


def french_negations(words: Sequence[str]) -> Bools:
    """Mark the word that completes each `ne`. Alone, `ne` is often empty and `pas` a noun."""
    negates = np.zeros(len(words), np.bool_)
    for j, word in enumerate(words):
        if word in _NE:
            for k in range(j + 1, min(j + 6, len(words))):
                negates[k] = words[k] in _FRENCH
                if negates[k] or words[k] in _CLAUSE_ENDS:
                    break
    return negates


@inline
def prepare(negates: Bools, sentence: Sentence, option: Record) -> None:
    option.negations = 0
    for k in range(option.end - option.start):
        option.negations += sentence.negates[option.start + k] * ((option.covers >> k) & 1)
    for i in range(option.length):
        option.negations -= negates[option.english[i]]


@inline
def extend(old: Record, option: Record, new: Record) -> int:
    """The change in −max(French negations − English negations, 0)."""
    new.negations = old.negations + option.negations
    return int(max(old.negations, 0) - max(new.negations, 0))
