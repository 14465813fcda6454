"""Documents in their own formats, as segments of text with marks. Internal: use `smt.batch`."""

from smt.documents.choice import SUFFIXES
from smt.documents.translating import translate_document, translate_html

__all__ = ["SUFFIXES", "translate_document", "translate_html"]
