from smt.formats.bitext import read_bitext as read_bitext, read_line_pairs as read_line_pairs
from smt.formats.events import read_events as read_events
from smt.text.corpus import Corpus as Corpus, Vocabulary as Vocabulary
from smt.text.lines import read_lines as read_lines
