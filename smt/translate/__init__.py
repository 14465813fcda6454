"""Open a model, and take a segment through analysis, transfer and synthesis."""
