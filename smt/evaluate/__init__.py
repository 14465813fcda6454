"""Scores with confidence intervals and paired tests."""

from smt.evaluate.bootstrap import Difference, Interval, confidence_interval
from smt.evaluate.metrics import Score, score

__all__ = ["Difference", "Interval", "Score", "confidence_interval", "score"]
