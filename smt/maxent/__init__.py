"""Conditional maximum-entropy models: fitting, smoothing, adaptation and feature selection."""

from typing import TYPE_CHECKING

from smt.base.lazy import on_first_use

if TYPE_CHECKING:
    from smt.maxent.bank import Likelihood
    from smt.maxent.classifier import Classifier, Step
    from smt.maxent.events import Events
    from smt.maxent.fitting import fit
    from smt.maxent.gain import approximate_gains, exact_gains
    from smt.maxent.model import Model
    from smt.maxent.selection import Selection, select
else:
    __getattr__, __dir__ = on_first_use(__name__)

__all__ = [
    "Classifier",
    "Events",
    "Likelihood",
    "Model",
    "Selection",
    "Step",
    "approximate_gains",
    "exact_gains",
    "fit",
    "select",
]
