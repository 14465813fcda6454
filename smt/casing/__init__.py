"""Restoring letter case: the MaxEnt capitalizer, its adaptation, and the 1-gram baseline."""

from smt.casing.capitalizer import Capitalizer
from smt.casing.evaluation import ErrorRate, Evaluation
from smt.casing.tags import TAGS
from smt.casing.unigram import UnigramCapitalizer

__all__ = ["TAGS", "Capitalizer", "ErrorRate", "Evaluation", "UnigramCapitalizer"]
