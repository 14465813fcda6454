"""Weights for the decoder's features that maximize BLEU on a development set. Internal."""

from smt.training.mert.rounds import Tuning, tune_weights

__all__ = ["Tuning", "tune_weights"]
