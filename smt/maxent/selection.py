"""Grow a model feature by feature (Berger et al. 1996, Algorithm 2)."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from smt.base.arrays import Doubles, Ints
from smt.base.errors import check_choice
from smt.maxent.candidates import Choice, Queue, add_features, choose_lazily
from smt.maxent.events import Events
from smt.maxent.fitting import METHODS, fit
from smt.maxent.gain import Table, exact_gains
from smt.maxent.model import Model
from smt.maxent.objective import precision_of
from smt.maxent.picture import draw_selection

_ROUNDING = 1e-9  # nats per event: a gain this small is no gain


class Selection(NamedTuple):
    """A grown model, and the trace that the paper's tables print, in nats per event.

    Step s chose the feature (`predicates[s]`, `outcomes[s]`) for its `gains[s]`. `training[s]` and
    `withheld[s]` are log-likelihoods after s steps, so they have one entry more. The trace runs
    past the withheld peak; the model has only the first `n_kept` features of it.
    """

    model: Model
    predicates: Ints
    outcomes: Ints
    gains: Doubles
    training: Doubles
    withheld: Doubles
    n_kept: int

    def _repr_html_(self) -> str:
        return draw_selection(*self[1:])


class _Curve:
    """The log-likelihood of some events after each step."""

    def __init__(self, events: Events, model: Model) -> None:
        self.events, self.table = events, Table.of(events)
        self.sums = np.array([self.table.fill(model, events)])

    def extend(self, rises: Doubles, refitted: Model) -> None:
        self.sums = np.concatenate([self.sums, self.sums[-1] + np.cumsum(rises)])
        self.sums[-1] = self.table.fill(refitted, self.events)

    def per_event(self) -> Doubles:
        means: Doubles = self.sums / (self.events.total or 1.0)
        return means


def select(
    events: Events,
    withheld: Events | None = None,
    *,
    start: Model | None = None,
    candidates: Model | None = None,
    min_count: float = 1,
    sigma2: float = 1.0,
    gain: str = "lazy",
    max_features: int | None = None,
    min_gain: float = 0.0,
    growth: float = 0.0,
    patience: int = 10,
    tolerance: float = 1e-6,
    method: str = "lbfgs",
) -> Selection:
    """Add to `start` the candidate of highest gain, fit all weights again, and repeat.

    The candidates are by default the pairs seen `min_count` times. `gain` is "exact",
    "approximate" or "lazy". Selection stops at `max_features`, when no gain exceeds `min_gain`
    (in nats, summed over the events), or `patience` steps after the likelihood of the `withheld`
    events last peaked; it then goes back to that peak.

    Refitting takes most of the time. With lazy gains and a `growth` above 0, it waits until the
    model has grown by that share. `tolerance` and `method`, "lbfgs" or the paper's "iis", are
    those of each `fit`.
    """
    check_choice("gain", gain, ("exact", "approximate", "lazy"))
    check_choice("method", method, METHODS)
    refit = partial(fit, events, method=method, sigma2=sigma2, tolerance=tolerance)
    nothing = np.zeros(0, np.int32)
    empty = Model.from_pairs(nothing, nothing, events.n_predicates, events.n_outcomes)
    best = model = refit(empty if start is None else start.union(empty))
    candidates = Model.seen(events, min_count) if candidates is None else candidates
    candidates.check(events)
    candidates = candidates.keep(~model.has(candidates))
    limit = min(candidates.n_features, math.inf if max_features is None else max_features)
    min_gain = max(float(min_gain), _ROUNDING * events.total)

    training = _Curve(events, model)
    held = _Curve(withheld, model) if withheld is not None and withheld.total else None
    table, precision = training.table, float(precision_of(sigma2))
    queue = Queue.of(table, candidates, precision)
    choices = [Choice(nothing, nothing, *np.zeros((3, 0)))]
    steps = peak = 0
    while steps < limit and steps - peak < max(patience, 1):
        if gain == "lazy":
            most = int(min(max(growth * model.n_features, 1), limit - steps))
            chosen, *figures = choose_lazily(queue, table, precision, most, min_gain)
            choice = Choice(queue.predicates[chosen], queue.outcomes[chosen], *figures)
        else:
            rest = candidates.keep(~model.has(candidates))
            queue = Queue.of(table, rest, precision)
            if gain == "exact":
                queue.gains[:] = exact_gains(events, model, rest, sigma2, method) * events.total
            choice = queue.best(table, min_gain)
        if not len(choice.gains):
            break
        choices.append(choice)
        features = choice.predicates, choice.outcomes, choice.alphas
        before, model = model, refit(model.extended(*features))
        training.extend(choice.rises, model)
        if held is not None:
            held.extend(add_features(held.table, *features), model)
        earlier, steps = steps, steps + len(choice.gains)
        peak = steps if held is None else int(held.sums.argmax())
        if peak == steps:
            best = model
        elif peak > earlier:
            best = refit(before.extended(*(each[: peak - earlier] for each in features)))

    trace = Choice(*map(np.concatenate, zip(*choices, strict=True)))
    curves = training.per_event(), np.zeros(0) if held is None else held.per_event()
    gains = trace.gains / (events.total or 1.0)
    return Selection(best, trace.predicates, trace.outcomes, gains, *curves, peak)
