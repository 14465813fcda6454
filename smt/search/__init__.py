"""The search. Read `reference.py` first, and then `beam.py`, which does the same, compiled."""
