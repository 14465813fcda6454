"""Candide's synthesis: each English word's inflection, chosen after the search."""
