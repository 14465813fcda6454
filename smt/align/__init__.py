"""Word alignment: IBM Models 1 to 4 and the HMM, trained in both directions at once."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.align.aligner import Aligner, Iteration
    from smt.align.corpus import align_corpus, corpus_from_links
    from smt.align.formats import read_gold, read_links, write_links
    from smt.align.gold import AlignmentScore, Gold
    from smt.align.links import NULL, AlignedCorpus, Links
    from smt.align.picture import draw_links
    from smt.align.symmetrize import Alignments
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "NULL",
    "AlignedCorpus",
    "Aligner",
    "AlignmentScore",
    "Alignments",
    "Gold",
    "Iteration",
    "Links",
    "align_corpus",
    "corpus_from_links",
    "draw_links",
    "read_gold",
    "read_links",
    "write_links",
]
