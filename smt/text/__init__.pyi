from .corpus import Corpus as Corpus, Vocabulary as Vocabulary
from .lines import read_lines as read_lines
from .readers import (
    read_bitext as read_bitext,
    read_events as read_events,
    read_line_pairs as read_line_pairs,
)
