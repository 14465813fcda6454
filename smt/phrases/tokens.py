"""An aligned corpus laid out for kernels: each token beside the positions it is linked to."""

from typing import NamedTuple

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base import spill
from smt.base.arrays import Array, Ints, Ints2, Longs
from smt.base.kernel import inline, kernel
from smt.text.corpus import END, Corpus

# A token's row: its word, and the first and last position linked to it on the other side. An
# English row also has all its links, as bits counted from the first.
WORD, FIRST, LAST, BITS = range(4)
UNLINKED = 2**31 - 1  # FIRST of a token with no link, whose LAST is -1


class LinkedTokens(NamedTuple):
    """Positions run through the corpus. An END on each side, linked, bounds every sentence."""

    french: Ints2
    english: Ints2

    @classmethod
    def of(cls, aligned: AlignedCorpus) -> "LinkedTokens":
        french, french_ends = _rows(aligned.french, 3)
        english, english_ends = _rows(aligned.english, 4)
        links = aligned.links
        tokens = cls(french, english)
        _add_links(tokens, french_ends, english_ends, links.offsets, links.j, links.i)
        return tokens


def _rows(corpus: Corpus, width: int) -> tuple[Ints, Longs]:
    rows = spill.zeros(len(corpus.ids) + len(corpus) + 1, np.int32, width)
    rows[-1, WORD] = END
    for sentences, at in spill.shards(corpus.offsets):
        words = np.insert(corpus.ids[at], corpus.offsets[sentences] - at.start, END)
        rows[at.start + sentences.start : at.stop + sentences.stop, WORD] = words
    rows[:, FIRST], rows[:, LAST] = UNLINKED, -1
    return rows, corpus.offsets + np.arange(len(corpus) + 1)


@kernel
def _add_links(
    tokens: LinkedTokens,
    french_ends: Longs,
    english_ends: Longs,
    offsets: Longs,
    j: Array,
    i: Array,
) -> None:
    for s in range(len(french_ends)):
        _link(tokens, french_ends[s], english_ends[s])
        if s + 1 < len(offsets):
            for k in range(offsets[s], offsets[s + 1]):
                _link(tokens, french_ends[s] + 1 + j[k], english_ends[s] + 1 + i[k])


@inline
def _link(tokens: LinkedTokens, j: int, i: int) -> None:
    """Links must arrive in order of j."""
    f, e = tokens.french[j], tokens.english[i]
    f[FIRST], f[LAST] = min(f[FIRST], i), max(f[LAST], i)
    e[FIRST], e[LAST] = min(e[FIRST], j), j
    if j - e[FIRST] < 31:
        e[BITS] |= 1 << (j - e[FIRST])
