"""Keep count of negations: losing one costs BLEU a word, but reverses the meaning."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from smt.base.arrays import (
    Bools,
    Floats,
)
from smt.base.kernel import inline
from smt.search.records import Option
from smt.search.scorer import Parts, Path, Scorer, Text, Weights

_ENGLISH = "not n't no never nothing nobody none cannot neither nor nowhere without unable hardly"
_FRENCH = frozenset(["pas", "jamais", "rien", "aucun", "aucune", "personne", "guère", "plus", "ni"])
_NE = frozenset(["ne", "n'"])
_CLAUSE_ENDS = frozenset([",", ";", ":", ".", "que", "qu'", "qui"])


class Count:
    owed: int  # French negations less English


class Negation(NamedTuple):
    negates: Bools

    @classmethod
    def load(cls, parts: Parts, _: Weights) -> "Negation":
        negates, english = np.zeros(len(parts.english), np.bool_), parts.english
        negates[[english.id(word) for word in _ENGLISH.split() if word in english]] = True
        return cls(negates)

    @staticmethod
    def annotate(_: Parts, text: Text) -> Bools:
        """Mark the word that completes each `ne`. Alone, `ne` is often empty and `pas` a noun."""
        negates, words = np.zeros(len(text.words), np.bool_), text.words
        for start, stop in pairwise(text.offsets.tolist()):
            for j in (j for j in range(start, stop) if words[j] in _NE):
                for k in range(j + 1, min(j + 6, stop)):
                    negates[k] = words[k] in _FRENCH
                    if negates[k] or words[k] in _CLAUSE_ENDS:
                        break
        return negates

    @staticmethod
    def formula(parts: Parts, path: Path, column: Bools) -> list[float]:
        said = sum(parts.english.words[e] in _ENGLISH.split() for e in path.english)
        return [-max(int(column.sum()) - said, 0)]

    @inline
    def estimate(self, column: Bools, option: Option, note: Count) -> None:
        note.owed = 0
        for k in range(option.end - option.start):
            note.owed += column[option.start + k] * ((option.covers >> k) & 1)
        for i in range(option.length):
            note.owed -= self.negates[option.english[i]]

    @inline
    def extend(self, note: Count, old: Count, new: Count, h: Floats) -> int:
        new.owed = old.owed + note.owed
        h[0] = max(old.owed, 0) - max(new.owed, 0)
        return new.owed


SCORER = Scorer(
    Negation,
    best={"negation": 1.5},
    switches={"negation": ["negation"]},
    column="?",
    note=Count,
    state=Count,
)
