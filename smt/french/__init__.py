"""What is done to French before the search: tagging, NOUN de NOUN swaps and segmentation."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
