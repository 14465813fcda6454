"""The rules of English, as a source and as a target. `rules.py` gathers them."""
