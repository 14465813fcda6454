"""From files to words to integers, and back."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.formats.bitext import read_bitext, read_line_pairs
    from smt.formats.events import read_events
    from smt.text.corpus import Corpus, Vocabulary
    from smt.text.lines import read_lines
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = ["Corpus", "Vocabulary", "read_bitext", "read_events", "read_line_pairs", "read_lines"]
