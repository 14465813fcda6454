"""What is done to French before the search: tagging, NOUN de NOUN swaps and segmentation."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.french.analyzer import Analyzer, Reordered
    from smt.french.decision import Growth
    from smt.french.reorderer import Reorderer, find_interchanges
    from smt.french.rifts import MAX_SEGMENT, find_rifts
    from smt.french.segmenter import Segmenter
    from smt.french.tagger import Tagger
    from smt.french.treebank import TAGS, read_treebanks
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "MAX_SEGMENT",
    "TAGS",
    "Analyzer",
    "Growth",
    "Reordered",
    "Reorderer",
    "Segmenter",
    "Tagger",
    "find_interchanges",
    "find_rifts",
    "read_treebanks",
]
