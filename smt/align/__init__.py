"""Word alignment: IBM Models 1 to 4 and the HMM, trained in both directions at once."""

from smt.align.aligner import Aligner
from smt.align.corpus import align_corpus, corpus_from_links
from smt.align.formats import read_gold, read_links, write_links
from smt.align.gold import Gold
from smt.align.links import NULL, AlignedCorpus, Links
from smt.align.picture import draw_links
from smt.align.symmetrize import Alignments

__all__ = [
    "NULL",
    "AlignedCorpus",
    "Aligner",
    "Alignments",
    "Gold",
    "Links",
    "align_corpus",
    "corpus_from_links",
    "draw_links",
    "read_gold",
    "read_links",
    "write_links",
]
