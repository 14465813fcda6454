"""Public corpora, and the project's demo text."""

from smt.corpora.catalogue import demo_text, locate

__all__ = ["demo_text", "locate"]
