"""Word classes, learned from a text's bigrams."""
