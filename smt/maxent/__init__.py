"""Conditional maximum-entropy models: fitting, smoothing, adaptation and feature selection."""

from smt.maxent.bank import Likelihood
from smt.maxent.classifier import Classifier
from smt.maxent.events import Events
from smt.maxent.fitting import fit
from smt.maxent.gain import approximate_gains, exact_gains
from smt.maxent.model import Model, add_scores, log_normalize
from smt.maxent.selection import Selection, select

__all__ = [
    "Classifier",
    "Events",
    "Likelihood",
    "Model",
    "Selection",
    "add_scores",
    "approximate_gains",
    "exact_gains",
    "fit",
    "log_normalize",
    "select",
]
