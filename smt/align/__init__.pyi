from .aligner import Aligner as Aligner, Iteration as Iteration
from .corpus import align_corpus as align_corpus, corpus_from_links as corpus_from_links
from .formats import read_gold as read_gold, read_links as read_links, write_links as write_links
from .gold import AlignmentScore as AlignmentScore, Gold as Gold
from .links import NULL as NULL, AlignedCorpus as AlignedCorpus, Links as Links
from .page import draw_links as draw_links
from .symmetrize import Alignments as Alignments
