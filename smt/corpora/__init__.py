"""Public corpora, downloaded, checked and split; and the project's demo text."""

from smt.corpora.entries import Entry, Source, catalogue, demo_text, locate
from smt.corpora.prepare import get_corpus

__all__ = ["Entry", "Source", "catalogue", "demo_text", "get_corpus", "locate"]
