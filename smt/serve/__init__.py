"""The LibreTranslate API and a page to try it, over HTTP."""

from smt.serve.server import serving

__all__ = ["serving"]
