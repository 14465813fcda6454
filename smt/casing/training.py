"""Train or adapt the capitalizer: sample the events, fit them, and search for σ²."""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from smt.base import progress
from smt.base.arrays import Floats
from smt.base.errors import SmtError, check_choice, warn
from smt.base.priors import climb
from smt.casing.evaluation import ErrorRate
from smt.casing.features import Features, Preset
from smt.casing.recaser import training_text
from smt.casing.table import CaseTable
from smt.casing.tags import PNC
from smt.casing.text import CaseText
from smt.maxent.fitting import METHODS
from smt.maxent.memm import Memm
from smt.maxent.memm_training import extended, fitted
from smt.text.corpus import Corpus

Fitted = TypeVar("Fitted")
Allowance = Callable[[ErrorRate, ErrorRate], float]

VARIANCES = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0, 30.0, 100.0)
_ALL_EVENTS = 200_000  # a text with no more words is never sampled
_MOST_EVENTS = 1_000_000
_TUNING_TOKENS = 400_000  # the best σ² for the summed likelihood hardly moves with more text
_FEWEST_WITHHELD = 500  # tokens: on fewer, the search would follow noise
_TOLERANCE = 2e-5


class Fit(NamedTuple):
    """The fields of a `Capitalizer`."""

    features: Features
    memm: Memm
    sigma2: float


def adapt(
    features: Features,
    memm: Memm,
    text: Corpus | Iterable[str],
    dev: Corpus | Iterable[str] | None,
    sigma2: float | None,
    method: str,
    seed: int,
) -> Fit:
    """Fit the text with the prior centred on `memm`. See `Capitalizer.adapted`."""
    check_choice("method", method, METHODS)
    if sigma2 is not None and not 0 < sigma2 < math.inf:
        raise SmtError(f"sigma2 must be a number above 0, not {sigma2}")
    learn, usual = training_text(text), features.preset.usual_sigma2

    def tuned(text: CaseText, dev: CaseText, allowance: Allowance | None) -> Fit:
        problem = Problem(features, memm, text, method, seed)
        error_of = problem.errors_on(dev)

        def errors(model: Fit) -> ErrorRate:
            rate = error_of(model.memm)
            progress.say(f"sigma2 {model.sigma2:g}: {rate.percent:.2f}% of held-out tags wrong")
            return rate

        return search_variance(usual, problem.fit, errors, allowance)

    if sigma2 is None and dev is not None:
        allowance = one_paired_standard_error if features.tables else one_standard_error
        return tuned(learn, training_text(dev), allowance)
    if sigma2 is None:
        sigma2 = tuned(*withheld, None).sigma2 if (withheld := _withhold(learn)) else usual
    return Problem(features, memm, learn, method, seed).fit(sigma2, None)


class Problem:
    """A text's events and the union of features, to be fitted under several variances."""

    def __init__(self, old: Features, memm: Memm, text: CaseText, method: str, seed: int) -> None:
        self.features = Features(old.name, [*old.tables, CaseTable.count(text)])
        self.method, self.seed, self.from_nothing = method, seed, not old.tables
        # The background's table stays as it is, and the new one enters through features of its
        # own. They start at weight 0, so the union is still exactly the background model.
        more = old.preset.templates_of_table(len(old.tables))
        memm = replace(memm, predicates=memm.predicates.with_templates(more))
        self.union, self.events = extended(
            memm,
            self.features.of(text, training=True),
            text.tags,
            old.preset.min_count if self.from_nothing else 1,
            event_counts(text, old.preset, seed),
        )

    def errors_on(self, dev: CaseText) -> Callable[[Memm], ErrorRate]:
        attributes, allowed = self.features.of(dev), self.features.allowed(dev)
        return lambda memm: ErrorRate.of_tags(dev, memm.tag(attributes, allowed))

    def fit(self, sigma2: float, near: Fit | None) -> Fit:
        memm, events, union = near.memm if near else self.union, self.events, self.union
        if near is None and self.from_nothing and self.method == "lbfgs":
            # Two stochastic passes get further from zero than thirty steps of L-BFGS.
            head_start = {"method": "adagrad", "iterations": 2, "rate": 0.1, "seed": self.seed}
            memm = fitted(memm, events, union, sigma2=sigma2, **head_start)
        memm = fitted(memm, events, union, sigma2=sigma2, method=self.method, tolerance=_TOLERANCE)
        return Fit(self.features, memm, sigma2)


def _withhold(text: CaseText) -> tuple[CaseText, CaseText] | None:
    """Text to fit and text to tune on. They are consecutive, so that they share few documents."""
    size, offsets = min(len(text), _TUNING_TOKENS), text.pieces.offsets
    start, cut = np.searchsorted(offsets, [len(text) - size, len(text) - size // 10]).tolist()
    if min(offsets[cut] - offsets[start], len(text) - offsets[cut]) < _FEWEST_WITHHELD:
        return None
    return text.select(slice(start, cut)), text.select(slice(cut, None))


def event_counts(text: CaseText, preset: Preset, seed: int) -> Floats:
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
    fits: dict[float, Fitted] = {}

    @cache
    def error(sigma2: float) -> ErrorRate:
        nearest = min(fits, key=lambda other: abs(math.log(other / sigma2)), default=usual)
        fits[sigma2] = fit(sigma2, fits.get(nearest))
        return errors(fits[sigma2])

    at = VARIANCES.index(climb(VARIANCES, usual, lambda sigma2: -error(sigma2).percent))
    least = error(VARIANCES[at])
    while allowance and at > 0:
        if ((lower := error(VARIANCES[at - 1])) - least).percent > allowance(lower, least):
            break
        at -= 1
    if at in (0, len(VARIANCES) - 1):
        warn(
            f"sigma2 = {VARIANCES[at]:g} is the {'largest' if at else 'smallest'} value tried, so "
            "a better one may lie beyond it; give more development text, or set sigma2 yourself"
        )
    return fits[VARIANCES[at]]
