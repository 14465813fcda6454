from .analyzer import Analyzer as Analyzer, Reordered as Reordered
from .decision import Growth as Growth
from .lefff import Word as Word
from .reorderer import Reorderer as Reorderer
from .reorderer_training import find_interchanges as find_interchanges
from .rifts import MAX_SEGMENT as MAX_SEGMENT, find_rifts as find_rifts
from .segmenter import Segmenter as Segmenter
from .tagger import Tagger as Tagger
from .treebank import TAGS as TAGS, read_treebanks as read_treebanks
