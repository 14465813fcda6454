"""Scores with confidence intervals and paired tests, and tables of several systems."""

from smt.evaluate.bootstrap import Difference, Interval, confidence_interval
from smt.evaluate.comparison import Comparison, SystemScore, compare
from smt.evaluate.latex import latex_table
from smt.evaluate.metrics import Score, score
from smt.evaluate.page import draw_comparison

__all__ = [
    "Comparison",
    "Difference",
    "Interval",
    "Score",
    "SystemScore",
    "compare",
    "confidence_interval",
    "draw_comparison",
    "latex_table",
    "score",
]
