"""`Translator`, which offers users both `translate/` and `explain/`."""
