"""Word classes, learned from a text's bigrams."""

MAX_CLASSES = 5000
