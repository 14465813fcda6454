"""Word alignment: IBM Models 1 to 4 and the HMM, trained in both directions at once."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
