"""The events of the word models: a French word, the English word it came from, and its context.

The context is three English words on each side (Berger et al. 1996, section 4.2), padded with
START on the left and END on the right.
"""

from typing import NamedTuple

import numpy as np

from smt.align.links import NULL, AlignedCorpus
from smt.base import spill
from smt.base.arrays import Ints, Longs
from smt.base.kernel import kernel, prefetch
from smt.base.lookup import lowest_bit
from smt.channel.templates import N_KEYS, WINDOW, OwnTemplates, add_own_keys, key_of, templates_at
from smt.maxent.bank import ABSENT
from smt.maxent.own_templates import Template
from smt.text.corpus import END, START


class WordEvents(NamedTuple):
    """One event for each French token that is not NULL's, so a word of fertility φ has φ."""

    french: Ints
    french_offsets: Longs
    english: Ints
    english_offsets: Longs
    a: Ints
    own: Ints  # `OwnTemplates.keys`

    @classmethod
    def of(cls, aligned: AlignedCorpus, templates: tuple[Template, ...] = ()) -> "WordEvents":
        french, english = aligned.french, aligned.english
        own = OwnTemplates.of(templates, english.vocabulary).keys
        return cls(french.ids, french.offsets, english.ids, english.offsets, aligned.a, own)

    def words(self) -> Ints:
        """The English word behind each French token, or NULL."""
        words = spill.zeros(len(self.a), np.int32)
        for pairs, at in spill.shards(self.french_offsets):
            J = np.diff(self.french_offsets[pairs.start : pairs.stop + 1])
            starts = np.repeat(self.english_offsets[pairs], J)
            words[at] = NULL
            linked = self.a[at] != NULL
            words[at][linked] = self.english[(starts + self.a[at])[linked]]
        return words

    def pairs(self, tokens: Ints) -> Longs:
        """The sentence pair of each of these French tokens."""
        return np.searchsorted(self.french_offsets, tokens, "right") - 1

    def contexts(self, tokens: Ints) -> Ints:
        """A row of keys for each of these French tokens."""
        places = self.pairs(tokens), self.a[tokens]
        return _contexts(self.english, self.english_offsets, *places, self.own)


@kernel
def _contexts(english: Ints, offsets: Longs, pairs: Longs, positions: Ints, own: Ints) -> Ints:
    keys = np.full((len(pairs), N_KEYS + own.shape[1]), ABSENT, np.int32)
    words = np.empty(2 * WINDOW + 1, np.int32)
    for x in range(len(pairs)):
        later = min(x + 8, len(pairs) - 1)
        prefetch(english, offsets[pairs[later]] + positions[later] - WINDOW)
        prefetch(english, offsets[pairs[later]] + positions[later] + WINDOW)
        start, stop, n = offsets[pairs[x]], offsets[pairs[x] + 1], 0
        for q in range(len(words)):
            i = start + positions[x] + q - WINDOW
            words[q] = START if i < start else english[i] if i < stop else END
        for q in range(len(words)):
            fired = templates_at(words, WINDOW, q)
            while fired:
                keys[x, n] = key_of(words[q], lowest_bit(fired))
                fired, n = fired & (fired - 1), n + 1
        if own.size:
            add_own_keys(own, words, WINDOW, 0, len(words), keys[x], n)
    return keys
