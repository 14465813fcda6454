"""From files to words to integers, and back."""

from smt.text.corpus import Corpus, Vocabulary
from smt.text.lines import read_lines

__all__ = ["Corpus", "Vocabulary", "read_lines"]
