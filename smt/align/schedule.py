"""The passes of training: which model each one fits, and on how much of the corpus."""

from smt.align.em import FERTILITY_MODELS, Method, Pass
from smt.base.arrays import Longs, at_most
from smt.base.errors import SmtError, check_choice

LEAST_SAMPLE = 8_000  # pairs

_CHAINS: dict[Method, tuple[Method, ...]] = {
    "model1": ("model1",),
    "model2": ("model1", "model2"),
    "hmm": ("model1", "hmm"),
    "model3": ("model1", "hmm", "model3"),
    "model4": ("model1", "hmm", "model3", "model4"),
}
# The early passes need only learn the common words, so they read a share of the corpus.
_TO_HMM: list[tuple[Method, float]] = [("model1", 0.1)] * 4
_TO_HMM += [("hmm", share) for share in (0.1, 0.1, 0.3, 1)]
_QUICK: dict[Method, list[tuple[Method, float]]] = {
    "hmm": _TO_HMM,
    "model3": [*_TO_HMM, ("model3", 1), ("model3", 1)],
    "model4": [*_TO_HMM, ("model4", 1), ("model4", 1)],
}


def schedule(method: Method, agree: bool, iterations: int | None) -> list[Pass]:
    check_choice("method", method, _CHAINS)
    if iterations is not None and iterations < 1:
        raise SmtError(f"the number of iterations must be 1 or more, not {iterations}")
    if iterations is None and method in _QUICK:
        plan = _QUICK[method]
    else:
        plan = [(model, 1.0) for model in _CHAINS[method] for _ in range(iterations or 5)]
    # At first there is nothing to agree on. Later, agreement would starve fertilities above 1.
    return [
        Pass(model, agree and number > 0 and model not in FERTILITY_MODELS, share)
        for number, (model, share) in enumerate(plan)
    ]


def sample_of(pairs: Longs, share: float) -> Longs:
    """A share of the pairs, evenly spread."""
    return at_most(max(int(share * len(pairs)), LEAST_SAMPLE), pairs)
