"""What is done to French before the search: tagging, NOUN de NOUN swaps and segmentation."""

from smt.french.analyzer import Analyzer
from smt.french.reorderer import Reorderer, find_interchanges, swapped_order
from smt.french.rifts import MAX_SEGMENT, find_rifts
from smt.french.segmenter import Segmenter
from smt.french.tagger import Tagger
from smt.french.treebank import TAGS, read_treebanks

__all__ = [
    "MAX_SEGMENT",
    "TAGS",
    "Analyzer",
    "Reorderer",
    "Segmenter",
    "Tagger",
    "find_interchanges",
    "find_rifts",
    "read_treebanks",
    "swapped_order",
]
