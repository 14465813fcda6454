"""A classifier on named features, in scikit-learn's habits."""

import math
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.base.errors import SmtError, listed, warn
from smt.maxent.events import Events
from smt.maxent.fitting import METHODS, fit
from smt.maxent.model import Model
from smt.maxent.selection import select
from smt.store import FilePath, ModelFolder, from_json, nested, write_model

Contexts = Iterable[Iterable[str]]
Label = str | int

_BIAS = 0  # the predicate that is true of every event
_MOST_FEATURES = 30_000_000  # L-BFGS takes about 150 bytes for each
_TOLERANCE = 1e-9


class Step(NamedTuple):
    """One selected feature, its gain, and the log-likelihoods after it, in nats per event."""

    predicate: str
    label: Label
    gain: float
    training: float
    withheld: float | None
    kept: bool


@dataclass(eq=False)
class Classifier:
    """Predicts a label from a context: the names of the predicates that are true of it.

    Each label has a bias, free of the prior, and a weight for each predicate seen `min_count`
    times. With `seen_only`, only the (predicate, label) pairs seen that often have weights, and
    with `select`, only that many pairs, chosen by gain. `method`, `sigma2`, `iterations` and `seed`
    are those of `fit`.
    """

    method: str = "lbfgs"
    sigma2: float = 1.0
    select: int | None = None
    min_count: int = 1
    seen_only: bool = False
    iterations: int | None = None
    seed: int = 0

    def fit(
        self,
        contexts: Contexts,
        labels: Iterable[Label],
        withheld: tuple[Contexts, Iterable[Label]] | None = None,
    ) -> Self:
        """Learn afresh. Selection stops where the likelihood of the `withheld` events peaks."""
        labels = [each.item() if isinstance(each, np.generic) else each for each in labels]
        if not labels:
            raise SmtError("there are no events to learn from; give at least one")
        if withheld is not None and self.select is None:
            raise SmtError("withheld events serve only to stop selection; ask for selection too")
        self.classes_: list[Label] = sorted(set(labels))
        ids: dict[str, int] = {}
        self._ids = ids
        events = self._encode(contexts, labels, lambda name: ids.setdefault(name, len(ids) + 1))
        self.trace_: list[Step] = []
        self.model_ = self._fit_weights(events, self._choose_features(events, withheld))
        return self

    def predict_log_proba(self, contexts: Contexts) -> Doubles:
        """ln p(label|context), with a column for each of `classes_`. New names are ignored."""
        return self._fitted().log_probabilities(self._encode(contexts, None, self._ids.get))

    def predict_proba(self, contexts: Contexts) -> Doubles:
        probabilities: Doubles = np.exp(self.predict_log_proba(contexts))
        return probabilities

    def predict(self, contexts: Contexts) -> list[Label]:
        return [self.classes_[y] for y in self.predict_log_proba(contexts).argmax(axis=1)]

    def score(self, contexts: Contexts, labels: Iterable[Label]) -> float:
        """The share of labels that are predicted right."""
        right = [a == b for a, b in zip(self.predict(contexts), labels, strict=True)]
        if not right:
            raise SmtError("there are no events to score; give at least one")
        return float(sum(right) / len(right))

    def log_likelihood(self, contexts: Contexts, labels: Iterable[Label]) -> float:
        """The mean of ln p(label|context), over the events whose label training saw."""
        return self._fitted().log_likelihood(self._encode(contexts, labels, self._ids.get))

    def save(self, path: FilePath) -> None:
        """Write what prediction needs as a model folder."""
        arrays = nested("model", self._fitted().to_arrays())
        arrays |= {"classes": from_json(self.classes_), "predicates": from_json(list(self._ids))}
        write_model(path, {"classifier": arrays})

    @classmethod
    def load(cls, path: FilePath) -> Self:
        part = ModelFolder(path).part("classifier")
        self = cls()
        self.model_ = Model.from_part(part.child("model"))
        self.classes_, names = part.json("classes"), part.json("predicates")
        labelled = _is_list(self.classes_, str | int | float)
        part.require(labelled and len(self.classes_) == self.model_.n_outcomes, "bad labels")
        part.require(_is_list(names, str), "bad predicates")
        self._ids = {name: number for number, name in enumerate(names, 1)}
        part.require(len(self._ids) == len(names), "a predicate is listed twice")
        return self

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise SmtError("the classifier has learned nothing yet; call fit or load first")
        return self.model_

    def _encode(
        self, contexts: Contexts, labels: Iterable[Label] | None, id_of: Callable[[str], int | None]
    ) -> Events:
        offsets, predicates = array("q", [0]), array("i")
        for context in listed(contexts, "contexts"):
            if isinstance(context, str | dict):
                raise TypeError(
                    f"a context is a list of names, such as ['a', 'b'], not {context!r}"
                )
            predicates.append(_BIAS)
            predicates.extend(filter(None, map(id_of, dict.fromkeys(context))))
            offsets.append(len(predicates))
        outcome_of = {label: y for y, label in enumerate(self.classes_)}
        outcomes = np.zeros(len(offsets) - 1, np.int32)
        if labels is not None:
            outcomes = np.array([outcome_of.get(label, -1) for label in labels], np.int32)
        if len(outcomes) != len(offsets) - 1:
            raise ValueError(f"got {len(offsets) - 1} contexts but {len(outcomes)} labels")
        # A label that training never saw has probability 0 under any features: it counts for none.
        rows = np.asarray(offsets), np.asarray(predicates), np.maximum(outcomes, 0)
        return Events.of(*rows, len(self._ids) + 1, len(self.classes_), outcomes >= 0)

    def _choose_features(
        self, events: Events, withheld: tuple[Contexts, Iterable[Label]] | None
    ) -> Model:
        outcomes: Array = np.arange(events.n_outcomes)
        bias = Model.from_pairs(np.full_like(outcomes, _BIAS), outcomes, 1, events.n_outcomes)
        if self.select is not None:
            held = None if withheld is None else self._encode(*withheld, self._ids.get)
            return self._select(events, held, bias)
        if self.seen_only:
            return Model.seen(events, self.min_count).union(bias)
        size = int((events.predicate_counts() >= self.min_count).sum()) * events.n_outcomes
        if size > _MOST_FEATURES:
            raise SmtError(
                f"a weight for each feature and each of {events.n_outcomes:,} labels makes "
                f"{size:,}; check that the label comes first, or use --seen-only or --min-count"
            )
        return Model.dense(events, self.min_count).union(bias)

    def _select(self, events: Events, withheld: Events | None, bias: Model) -> Model:
        chosen = select(
            events,
            withheld,
            start=bias,
            min_count=self.min_count,
            sigma2=self.sigma2,
            max_features=self.select,
            growth=0.05,  # one at a time at first, yet few refits for thousands of features
            method=self.method if self.method in METHODS else "lbfgs",  # gains need the optimum
        )
        names = ["", *self._ids]
        for s, gain in enumerate(chosen.gains.tolist()):
            feature = names[chosen.predicates[s]], self.classes_[chosen.outcomes[s]]
            held = float(chosen.withheld[s + 1]) if chosen.withheld.size else None
            training = float(chosen.training[s + 1])
            self.trace_.append(Step(*feature, gain, training, held, s < chosen.n_kept))
        return chosen.model

    def _fit_weights(self, events: Events, model: Model) -> Model:
        values: list[float] = []
        limit = self.iterations
        if limit is None and self.method in METHODS:
            # A small problem can afford the thousands of passes that IIS needs to converge.
            limit = max(1000, 10**9 // (len(events.predicates) * events.n_outcomes + 30_000))
        model = fit(
            events,
            model,
            method=self.method,
            sigma2=np.where(model.predicates == _BIAS, math.inf, self.sigma2),
            iterations=limit,
            tolerance=_TOLERANCE,
            seed=self.seed,
            watch=lambda _, value: values.append(value),
        )
        if self.iterations is None and len(values) == limit and values[-1] - values[-2] > 1e-6:
            warn(f"the likelihood was still rising after {len(values)} passes; raise --iterations")
        return model


def _is_list(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, kind) for each in value)
