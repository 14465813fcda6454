"""The steps of `scripts/build_bundled.py`."""
