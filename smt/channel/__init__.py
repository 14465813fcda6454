"""The noisy channel: p(F,A|E), with a context-sensitive model for each English word."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
