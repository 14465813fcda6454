"""A classifier on named features. It is a scikit-learn estimator, but does not need the package."""

import math
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np

from smt.base.arrays import Array, Doubles
from smt.base.errors import SmtError, check_choice, warn
from smt.maxent.contexts import Columns, predicates_of
from smt.maxent.events import Events
from smt.maxent.fitting import METHODS, fit
from smt.maxent.model import Model
from smt.maxent.selection import select
from smt.store import FilePath, ModelFolder, from_json, nested, write_model

Contexts = Iterable[Any]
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


class _LabelList(list[Any]):
    """A list that also serves scikit-learn's scorers, which take `classes_` for an array."""

    def __eq__(self, other: object) -> Any:
        return np.array(self) == other if np.isscalar(other) else super().__eq__(other)

    @property
    def shape(self) -> tuple[int]:
        return (len(self),)

    def tolist(self) -> list[Any]:
        return list(self)


@dataclass(eq=False)
class Classifier:
    """Predicts a label from a context: the names of the predicates that are true of it.

    A context may also be NLTK's feature dictionary, or a row of a data frame or of a 0/1 matrix.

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
        labels, (rows, columns) = _labels(labels), predicates_of(contexts)
        if not labels:
            raise SmtError("there are no events to learn from; give at least one")
        if min(self.select or 0, self.iterations or 0) < 0:
            raise SmtError("select and iterations cannot be negative; give None for the default")
        if withheld is not None and self.select is None:
            raise SmtError("withheld events serve only to stop selection; ask for selection too")
        vars(self).pop("model_", None)  # if this fit fails, the old weights suit no predicates
        ids: dict[str, int] = {}
        self._describe(sorted(set(labels)), ids, columns)
        events = self._encode(rows, labels, lambda name: ids.setdefault(name, len(ids) + 1))
        self.trace_: list[Step] = []
        self.model_ = self._fit_weights(events, self._choose_features(events, withheld))
        return self

    def predict_log_proba(self, contexts: Contexts) -> Doubles:
        """ln p(label|context), with a column for each of `classes_`. New names are ignored."""
        return self._fitted().log_probabilities(self._events(contexts))

    def predict_proba(self, contexts: Contexts) -> Doubles:
        probabilities: Doubles = np.exp(self.predict_log_proba(contexts))
        return probabilities

    def predict(self, contexts: Contexts) -> Any:
        """The likeliest labels: like `classes_`, an array for a matrix or frame, or else a list."""
        best = self.predict_log_proba(contexts).argmax(axis=1)
        return [self.classes_[y] for y in best] if self._columns is None else self.classes_[best]

    def score(self, contexts: Contexts, labels: Iterable[Label]) -> float:
        """The share of labels that are predicted right."""
        right = [a == b for a, b in zip(self.predict(contexts), _labels(labels), strict=True)]
        if not right:
            raise SmtError("there are no events to score; give at least one")
        return float(sum(right) / len(right))

    def log_likelihood(self, contexts: Contexts, labels: Iterable[Label]) -> float:
        """The mean of ln p(label|context), over the events whose label training saw."""
        return self._fitted().log_likelihood(self._events(contexts, labels))

    def save(self, path: FilePath) -> None:
        """Write what prediction needs as a model folder."""
        arrays = nested("model", self._fitted().to_arrays())
        if not _is_list(self.classes_.tolist(), str | int | float):
            raise SmtError("only labels that are strings or integers can be saved; rename them")
        arrays["classes"] = from_json(self.classes_.tolist())
        arrays |= {"predicates": from_json(list(self._ids)), "columns": from_json(self._columns)}
        write_model(path, {"classifier": arrays})

    @classmethod
    def load(cls, path: FilePath) -> Self:
        part = ModelFolder(path).part("classifier")
        self = cls()
        self.model_ = Model.from_part(part.child("model"))
        classes, names = part.json("classes"), part.json("predicates")
        labelled = _is_list(classes, str | int | float)
        part.require(labelled and len(classes) == self.model_.n_outcomes, "bad labels")
        part.require(_is_list(names, str), "bad predicates")
        ids = {name: number for number, name in enumerate(names, 1)}
        part.require(len(ids) == len(names), "a predicate is listed twice")
        self._describe(classes, ids, part.json("columns") if "columns" in part else None)
        return self

    @property
    def n_features_in_(self) -> int:
        if self._columns is None:
            raise AttributeError("n_features_in_ is only for a matrix or a data frame")
        return self._columns if isinstance(self._columns, int) else len(self._columns)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def set_params(self, **settings: Any) -> Self:
        for name in settings:
            check_choice("setting", name, self.get_params())
        vars(self).update(settings)
        return self

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        takes = InputTags(sparse=True, categorical=True, string=True, dict=True)
        return Tags("classifier", TargetTags(True), None, ClassifierTags(), input_tags=takes)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def _describe(self, classes: list[Label], ids: dict[str, int], columns: Columns) -> None:
        self.classes_: Any = _LabelList(classes) if columns is None else np.array(classes)
        self._ids, self._columns = ids, columns

    def _fitted(self) -> Model:
        if not hasattr(self, "model_"):
            raise SmtError("the classifier has learned nothing yet; call fit or load first")
        return self.model_

    def _events(self, contexts: Contexts, labels: Iterable[Label] | None = None) -> Events:
        rows, columns = predicates_of(contexts)
        if columns != self._columns:
            raise ValueError(
                f"the classifier learned from {_kind(self._columns)}, but got {_kind(columns)}; "
                "give contexts of the same form"
            )
        return self._encode(rows, None if labels is None else _labels(labels), self._ids.get)

    def _encode(
        self, rows: Contexts, labels: list[Label] | None, id_of: Callable[[str], int | None]
    ) -> Events:
        offsets, predicates = array("q", [0]), array("i")
        for names in rows:
            predicates.append(_BIAS)
            predicates.extend(filter(None, map(id_of, dict.fromkeys(names))))
            offsets.append(len(predicates))
        outcome_of = {label: y for y, label in enumerate(self.classes_.tolist())}
        outcomes = np.zeros(len(offsets) - 1, np.int32)
        if labels is not None:
            outcomes = np.array([outcome_of.get(label, -1) for label in labels], np.int32)
        if len(outcomes) != len(offsets) - 1:
            raise ValueError(f"got {len(offsets) - 1} contexts but {len(outcomes)} labels")
        # A label that training never saw has probability 0 under any features: it counts for none.
        arrays = np.asarray(offsets), np.asarray(predicates), np.maximum(outcomes, 0)
        return Events.of(*arrays, len(self._ids) + 1, len(self.classes_), outcomes >= 0)

    def _choose_features(
        self, events: Events, withheld: tuple[Contexts, Iterable[Label]] | None
    ) -> Model:
        outcomes: Array = np.arange(events.n_outcomes)
        bias = Model.from_pairs(np.full_like(outcomes, _BIAS), outcomes, 1, events.n_outcomes)
        if self.select is not None:
            held = None if withheld is None else self._events(*withheld)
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
        names, classes = ["", *self._ids], self.classes_.tolist()
        for s, gain in enumerate(chosen.gains.tolist()):
            feature = names[chosen.predicates[s]], classes[chosen.outcomes[s]]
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


def _labels(labels: Iterable[Any]) -> list[Label]:
    if labels is None or getattr(labels, "ndim", 1) != 1:
        raise ValueError("give one label for each context, as a list, a flat array or a series")
    plain = [each.item() if isinstance(each, np.generic) else each for each in labels]
    for each in set(plain):
        if repr(each) in ("None", "<NA>") or (isinstance(each, float) and not each.is_integer()):
            raise ValueError(f"the label {each} is missing or continuous; give strings or integers")
    return plain


def _kind(columns: Columns) -> str:
    if isinstance(columns, list):
        return f"a data frame of the columns {columns!r:.200}"
    return "names or dictionaries" if columns is None else f"a matrix of {columns} columns"


def _is_list(value: Any, kind: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, kind) for each in value)
