"""The rules of French, as a source and as a target. `rules.py` gathers them."""
