"""The features h_m of the score Σ_m λ_m h_m(E, A, F), one scorer a file."""

from importlib import import_module

from smt.search.scorer import Scorer

# Those that score a hypothesis come first, which keeps hypotheses small.
_FILES = [
    "smt.scorers.distortion",
    "smt.scorers.reordering",
    "smt.scorers.interchange",
    "smt.scorers.order",
    "smt.scorers.rifts",
    "smt.scorers.grammar",
    "smt.scorers.lm",
    "smt.scorers.class_lm",
    "smt.scorers.register",
    "smt.scorers.operations",
    "smt.scorers.english_context",
    "smt.scorers.negation",
    "smt.scorers.words",
    "smt.scorers.channel",
    "smt.scorers.phrases",
    "smt.scorers.domain",
    "smt.scorers.french_context",
    "smt.scorers.sense",
    "smt.scorers.content",
    "smt.scorers.lm_estimates",
    "smt.scorers.forced",
]
SCORERS: list[Scorer] = [import_module(file).SCORER for file in _FILES]
