"""Train a yes-or-no MaxEnt model, and adapt it to a domain."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple, TypeVar

import numpy as np

from smt.align.links import AlignedCorpus
from smt.base.arrays import Array, Bools, Bytes, Longs, coarsen
from smt.base.errors import SmtError, check_choice
from smt.base.priors import VARIANCES
from smt.channel.domain import Domain
from smt.french.context import CommonWords
from smt.french.decision import Decision, Growth, OrderDecision
from smt.maxent import Events, Model, fit, select
from smt.maxent.fitting import METHODS
from smt.maxent.templates import Attributes, Predicates

BIAS = ""  # the template that always fires; it comes first, and so is predicate 0
_STEP = 1 / 64  # of the stored weights
Order = TypeVar("Order", bound=OrderDecision)


class DecisionSettings(NamedTuple):
    """How a preset trains. `sigma2` is for the summed log-likelihood."""

    templates: Sequence[str]
    max_events: int
    min_count: int  # of a predicate
    sigma2: float
    max_features: int
    select: bool = False  # one by one with the withheld stop, or else all at once
    method: str = "iis"


def settings_for(
    presets: Mapping[str, DecisionSettings],
    preset: str,
    max_events: int | None,
    max_features: int | None,
    method: str | None,
) -> DecisionSettings:
    """A preset's settings, overridden by the arguments that are not None."""
    check_choice("preset", preset, presets)
    settings = presets[preset]
    if method is not None:
        check_choice("method", method, METHODS)
    for name, limit in ("events", max_events), ("features", max_features):
        if limit is not None and limit < 0:
            raise SmtError(f"the number of {name} must be 0 or more, not {limit}")
    return settings._replace(
        max_events=settings.max_events if max_events is None else max_events,
        max_features=settings.max_features if max_features is None else max_features,
        method=method or settings.method,
    )


class Examples(NamedTuple):
    """Positions of a text, in order, and the right answer at each."""

    text: Attributes
    positions: Longs
    answers: Bools


def train_decision(settings: DecisionSettings, examples: Examples, seed: int) -> Decision:
    """With too few examples for any feature, p(yes|x) is 1/2."""
    text, positions, answers = examples
    predicates = Predicates.collect(settings.templates, text, settings.min_count, positions)
    weights, growth = np.zeros(len(predicates), np.float32), None
    if len(predicates):
        matrix = predicates.ids(text, positions)
        events = Events.from_matrix(matrix, answers.astype(np.int32), len(predicates), 2)
        if settings.select:
            model, growth = _grow(settings, events, predicates)
        else:
            model = _fit_and_prune(settings, events, seed)
        # Rounded now, so that a stored model decides exactly as a fresh one does.
        weights[model.predicates] = coarsen(model.weights, _STEP)
    return Decision(predicates.subset(weights != 0), weights[weights != 0], growth)


def adapt_decision(decision: Decision, examples: Examples, sigma2: float) -> Decision:
    """By MAP, with the prior centred on its weights, and on 0 for new predicates."""
    text, positions, answers = examples
    predicates, new_id = decision.predicates.extended(text, 1, positions)
    matrix, size = predicates.ids(text, positions), len(predicates)
    events = Events.from_matrix(matrix, answers.astype(np.int32), size, 2)
    centre = _yes_features(np.arange(size), events)
    centre.weights[new_id] = decision.weights
    model = fit(events, centre, sigma2=sigma2, mean=centre.weights, tolerance=1e-4)
    weights = coarsen(model.weights, _STEP)
    return Decision(predicates.subset(weights != 0), weights[weights != 0])


def adapt_on_dev(
    model: Order,
    domain: Domain,
    find: Callable[[CommonWords, AlignedCorpus, Bytes], Examples],
    name: str,
) -> Order:
    """With the variance that is best on the examples of `domain.dev`. `name` is that prior's."""
    text, dev = (find(model.words, each.aligned, each.tags) for each in (domain.text, domain.dev))
    if not (len(text.positions) and model.n_features):
        return model
    fitted = cache(partial(adapt_decision, model.decision, text))
    sigma2 = domain.priors.climb(name, 0.1, VARIANCES, lambda s: log_likelihood(fitted(s), dev))
    return replace(model, decision=fitted(sigma2))


def log_likelihood(decision: Decision, examples: Examples) -> float:
    text, positions, answers = examples
    p = np.exp(decision.log_probabilities(text, positions), dtype=np.float64)
    return float(np.log(np.where(answers, p, 1 - p) + 1e-9).sum())


def _grow(
    settings: DecisionSettings, events: Events, predicates: Predicates
) -> tuple[Model, Growth]:
    """The paper's Algorithm 2, until the last fifth of the events stops gaining; then fit all."""
    is_withheld = np.arange(events.n_events) >= 0.8 * events.n_events
    selection = select(
        events.take(~is_withheld),
        events.take(is_withheld),
        start=_yes_features(np.arange(1), events),
        candidates=_yes_features(np.arange(1, len(predicates)), events),
        sigma2=settings.sigma2,
        max_features=settings.max_features,
        gain="approximate",
        min_gain=0.1,  # nats in all: on easy text the withheld likelihood would creep up for ever
        patience=100,
        tolerance=1e-5,
        method=settings.method,
    )
    names = [predicates.name(p) for p in selection.predicates.tolist()]
    growth = Growth(names, selection.training, selection.withheld, selection.n_kept)
    return fit(events, selection.model, method=settings.method, sigma2=settings.sigma2), growth


def _fit_and_prune(settings: DecisionSettings, events: Events, seed: int) -> Model:
    """Fit all the features at once, keep those that matter most, and fit again."""
    refit = partial(
        fit, events, method=settings.method, sigma2=settings.sigma2, rate=0.07, seed=seed
    )
    # A few AdaGrad passes predict as well as the optimum here, in a fifth of the time.
    first, second = (1, 2) if settings.method == "adagrad" else (None, None)
    model = refit(_yes_features(np.arange(events.n_predicates), events), iterations=first)
    # Dropping a feature that fires n times costs likelihood roughly in proportion to n λ².
    cost = np.bincount(events.predicates) * model.weights**2
    keep = np.zeros(model.n_features, np.bool_)
    keep[np.argsort(-cost, kind="stable")[: settings.max_features]] = True
    return refit(model.keep(keep), iterations=second)


def _yes_features(predicates: Array, events: Events) -> Model:
    return Model.from_pairs(predicates, np.ones_like(predicates), events.n_predicates, 2)
