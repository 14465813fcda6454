"""The features h_m of the score Σ_m λ_m h_m(E, A, F), one scorer a file."""

from importlib import import_module

from smt.search.scorer import Scorer

# Those that score a hypothesis come first, which keeps hypotheses small.
_FILES = (
    *("distortion", "reordering", "interchange", "order", "rifts", "grammar"),
    *("lm", "class_lm", "register", "operations", "english_context", "negation"),
    *("words", "channel", "phrases", "domain", "french_context", "sense", "content"),
    *("lm_estimates", "forced"),  # these have no features
)
SCORERS: list[Scorer] = [import_module(f"{__name__}.{file}").SCORER for file in _FILES]
