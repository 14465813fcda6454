"""What is known of French before the search: tags, regular French, names, word order and rifts."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
