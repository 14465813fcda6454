"""Weights for the decoder's features that maximize BLEU on a development set."""
