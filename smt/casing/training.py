"""Training on a sample of the events, and the search for σ²."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import numpy as np

from smt.base.arrays import Floats
from smt.base.errors import warn
from smt.casing.evaluation import ErrorRate
from smt.casing.features import Preset
from smt.casing.tags import PNC
from smt.casing.text import Text

Fitted = TypeVar("Fitted")
Allowance = Callable[[ErrorRate, ErrorRate], float]

VARIANCES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
_ALL_EVENTS = 200_000  # a text with no more words is never sampled
_MOST_EVENTS = 1_000_000


def event_counts(text: Text, preset: Preset, seed: int) -> Floats:
    """The weight of each token's event: 0 for PNC, which is certain, and for those not drawn.

    Most events teach nothing new: yet another `the` in lower case. So in a large text a word's
    usual tag is drawn only about twice as often as the word has any other. An event drawn with
    probability q counts 1/q times, so the log-likelihood remains an unbiased estimate.
    """
    n_words = np.count_nonzero(text.cased)
    budget = min(max(n_words / preset.thinning, _ALL_EVENTS), _MOST_EVENTS)
    if n_words <= budget:
        return text.cased.astype(np.float32)
    cells = (text.words.ids * 2 + text.first) * (PNC + 1) + np.where(text.cased, text.tags, PNC)
    size = len(text.words.vocabulary) * 2 * (PNC + 1)
    n = np.bincount(cells, minlength=size).reshape(-1, PNC + 1)
    n[:, PNC] = 0
    exceptions = n.sum(axis=1, keepdims=True) - n
    interest = np.clip((15 + 2 * exceptions) / np.maximum(n, 1), 0.02, None) * (n > 0)
    low, high = 0.0, 50.0
    for _ in range(20):  # scale the chances to the budget
        scale = (low + high) / 2
        q = np.minimum(scale * interest, 1.0)
        low, high = (scale, high) if (q * n).sum() < budget else (low, scale)
    chances = q.astype(np.float32).ravel()[cells]
    drawn = np.random.default_rng(seed).random(len(text), np.float32) < chances
    counts: Floats = np.divide(1, chances, out=np.zeros_like(chances), where=drawn)
    return counts


def one_standard_error(_: ErrorRate, least: ErrorRate) -> float:
    """A gain smaller than this is not worth weights that fit only the development text's domain."""
    return least.standard_error


def one_paired_standard_error(error: ErrorRate, least: ErrorRate) -> float:
    """For a model that is meant for that very domain, so that any sure gain is worth having."""
    return (error - least).standard_error


def search_variance(
    usual: float,
    fit: Callable[[float, Fitted | None], Fitted],
    errors: Callable[[Fitted], ErrorRate],
    allowance: Allowance | None,
) -> Fitted:
    """Line search: from the usual σ², step up or else down VARIANCES while the errors fall.

    With an `allowance`, then step down while the error exceeds the least by no more than that.

    `fit` is given σ² and the fit at a neighbouring one, to start from.
    """
    at = start = VARIANCES.index(usual)
    fits: dict[int, Fitted] = {}

    @cache
    def error(k: int) -> ErrorRate:
        fits[k] = fit(VARIANCES[k], fits.get(at))
        return errors(fits[k])

    for step in (1, -1):
        while 0 <= at + step < len(VARIANCES) and error(at).percent > error(at + step).percent:
            at += step
        if at != start:
            break
    least = error(at)
    while allowance and at > 0:
        if (error(at - 1) - least).percent > allowance(error(at - 1), least):
            break
        at -= 1
    if at in (0, len(VARIANCES) - 1):
        warn(
            f"sigma2 = {VARIANCES[at]:g} is the {'largest' if at else 'smallest'} value tried, so "
            "a better one may lie beyond it; give more development text, or set sigma2 yourself"
        )
    return fits[at]
