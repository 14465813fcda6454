"""The readers of formats that `smt.text` offers. Its stub can name only its own modules."""

from smt.formats.bitext import read_bitext, read_line_pairs
from smt.formats.events import read_events

__all__ = ["read_bitext", "read_events", "read_line_pairs"]
