"""From files to words to integers, and back."""

import lazy_loader

# The manual also offers three readers of `smt.formats` here. No module of this package uses them.
__getattr__, __dir__, __all__ = lazy_loader.attach(
    "smt",
    submod_attrs={
        "text.corpus": ["Corpus", "Vocabulary"],
        "text.lines": ["read_lines"],
        "formats.bitext": ["read_bitext", "read_line_pairs"],
        "formats.events": ["read_events"],
    },
)
