"""Scores with confidence intervals and paired tests."""

from smt.evaluate.bootstrap import Difference, Interval, confidence_interval, paired_test
from smt.evaluate.metrics import METRICS, Score, score

__all__ = [
    "METRICS",
    "Difference",
    "Interval",
    "Score",
    "confidence_interval",
    "paired_test",
    "score",
]
