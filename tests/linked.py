"""Aligned corpora written out by hand."""

import numpy as np

from smt.align.links import NULL, AlignedCorpus, Links
from smt.text.corpus import Corpus


def linked(pairs):
    """From (French, English, "j-i j-i ..."). A French word's first link is its Viterbi link."""
    french, english = (Corpus.from_tokens(pair[side].split() for pair in pairs) for side in (0, 1))
    rows = [[tuple(map(int, link.split("-"))) for link in pair[2].split()] for pair in pairs]
    a = [
        dict(reversed(row)).get(j, NULL)
        for row, length in zip(rows, french.lengths, strict=True)
        for j in range(length)
    ]
    classes = (np.arange(len(side.vocabulary), dtype=np.int32) % 5 for side in (french, english))
    return AlignedCorpus(french, english, np.array(a, np.int32), Links.from_pairs(rows), *classes)
