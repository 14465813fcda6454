"""Scores with confidence intervals and paired tests, and tables of several systems."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
