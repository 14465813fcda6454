"""One folder of rules for each language, and the reading of a raw line by them."""
