"""The events of the word models: a French word, the English word it came from, and its context.

The context is three English words on each side (Berger et al. 1996, section 4.2), padded with
START on the left and END on the right. The key of a predicate is 4·w + template.
"""

from typing import NamedTuple

import numpy as np

from smt.align.links import NULL, AlignedCorpus
from smt.base.arrays import Ints, Longs
from smt.base.kernel import kernel
from smt.maxent.bank import ABSENT
from smt.text.corpus import END, START

WINDOW = 3
TEMPLATES = ("next word", "previous word", "among the previous three", "among the next three")
NEXT, PREVIOUS, AMONG_PREVIOUS, AMONG_NEXT = range(4)


class WordEvents(NamedTuple):
    """One event for each French token that is not NULL's, so a word of fertility φ has φ."""

    french: Ints
    french_offsets: Longs
    english: Ints
    english_offsets: Longs
    a: Ints

    @classmethod
    def of(cls, aligned: AlignedCorpus) -> "WordEvents":
        french, english = aligned.french, aligned.english
        return cls(french.ids, french.offsets, english.ids, english.offsets, aligned.a)

    def words(self) -> Ints:
        """The English word behind each French token, or NULL."""
        starts = np.repeat(self.english_offsets[:-1], np.diff(self.french_offsets))
        words, linked = self.a.copy(), self.a != NULL
        words[linked] = self.english[(starts + self.a)[linked]]
        return words

    def pairs(self, tokens: Ints) -> Longs:
        """The sentence pair of each of these French tokens."""
        return np.searchsorted(self.french_offsets, tokens, "right") - 1

    def contexts(self, tokens: Ints) -> Ints:
        """A row of keys for each of these French tokens."""
        return _contexts(self.english, self.english_offsets, self.pairs(tokens), self.a[tokens])


@kernel
def _contexts(english: Ints, offsets: Longs, pairs: Longs, positions: Ints) -> Ints:
    keys = np.empty((len(pairs), 2 + 2 * WINDOW), np.int32)
    for x in range(len(pairs)):
        start, stop = offsets[pairs[x]], offsets[pairs[x] + 1]
        i = start + positions[x]
        for d in range(1, WINDOW + 1):
            before = english[i - d] if i - d >= start else START
            after = english[i + d] if i + d < stop else END
            if d == 1:
                keys[x, 0], keys[x, 1] = 4 * after + NEXT, 4 * before + PREVIOUS
            keys[x, 2 * d], keys[x, 2 * d + 1] = 4 * before + AMONG_PREVIOUS, 4 * after + AMONG_NEXT
        for k in range(4, keys.shape[1]):  # features are binary: a repeated word fires once
            for nearer in range(k - 2, 1, -2):
                if keys[x, nearer] == keys[x, k]:
                    keys[x, k] = ABSENT
    return keys
