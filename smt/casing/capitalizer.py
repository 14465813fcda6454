"""The MaxEnt capitalizer of Chelba and Acero (2004), and its adaptation to a new domain."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from smt.base import progress
from smt.base.arrays import Array
from smt.base.errors import SmtError, check_choice
from smt.casing.evaluation import ErrorRate
from smt.casing.features import PRESETS, Features
from smt.casing.recaser import Recaser, training_text
from smt.casing.table import CaseTable
from smt.casing.tags import TAGS
from smt.casing.text import Text
from smt.casing.training import (
    Allowance,
    event_counts,
    one_paired_standard_error,
    one_standard_error,
    search_variance,
)
from smt.maxent.fitting import METHODS
from smt.maxent.memm import Memm
from smt.store import BUNDLED, Arrays, FilePath, ModelFolder, Part, from_json, nested, updating
from smt.text.corpus import Corpus

PART = "capitalizer"
_TUNING_TOKENS = 400_000  # the best σ² for the summed likelihood hardly moves with more text
_FEWEST_WITHHELD = 500  # tokens: on fewer, the search would follow noise
_TOLERANCE = 2e-5


@dataclass(frozen=True, eq=False)
class Capitalizer(Recaser):
    """A MEMM over the five case tags. `sigma2` is the variance of its latest prior."""

    features: Features
    memm: Memm
    sigma2: float

    @classmethod
    def train(
        cls,
        text: Corpus | Iterable[str],
        dev: Corpus | Iterable[str] | None = None,
        *,
        preset: str = "best",
        sigma2: float | None = None,
        method: str = "lbfgs",
        seed: int = 0,
    ) -> "Capitalizer":
        """Learn from cased lines of raw text, or from a cased corpus, with a zero-mean prior.

        `sigma2` is for the summed log-likelihood. Unless it is given, it is the smallest whose
        error on `dev` is within one standard error of the least. Without `dev`, it has the least
        error on the last tenth of the text. `method` is `lbfgs` or `iis`.
        """
        check_choice("preset", preset, PRESETS)
        uniform = Memm.blank(len(TAGS), PRESETS[preset].templates)
        blank = cls(Features(preset, []), uniform, math.inf)
        return blank.adapted(text, dev, sigma2=sigma2, method=method, seed=seed)

    def adapted(
        self,
        text: Corpus | Iterable[str],
        dev: Corpus | Iterable[str] | None = None,
        *,
        sigma2: float | None = None,
        method: str = "lbfgs",
        seed: int = 0,
    ) -> "Capitalizer":
        """A new model for the text's domain, with the prior centred on this model's weights.

        It has the union of the features. The arguments are those of `train`, but the standard
        error is that of the paired difference.
        """
        check_choice("method", method, METHODS)
        if sigma2 is not None and not 0 < sigma2 < math.inf:
            raise SmtError(f"sigma2 must be a number above 0, not {sigma2}")
        learn = training_text(text)
        if sigma2 is None and dev is not None:
            allowance = one_paired_standard_error if self.tables else one_standard_error
            return self._tuned(learn, training_text(dev), method, seed, allowance)
        if sigma2 is None:
            withheld, usual = _withhold(learn), self.features.preset.usual_sigma2
            sigma2 = self._tuned(*withheld, method, seed, None).sigma2 if withheld else usual
        return Problem(self, learn, method, seed).fit(sigma2, None)

    def pruned(self, threshold: float = 0.03) -> "Capitalizer":
        """A smaller model, without the weights that are nearer to 0 than `threshold`."""
        return replace(self, memm=self.memm.pruned(threshold))

    @property
    def tables(self) -> list[CaseTable]:
        return self.features.tables

    def save(self, path: FilePath) -> None:
        """Write a model folder. If one is there already, only its capitalizer is replaced."""
        with updating(path, packed=True) as model:
            model.parts[PART] = self.to_arrays()

    @classmethod
    def load(cls, path: FilePath | None = None) -> "Capitalizer":
        """Open the capitalizer of any model folder. The default is the bundled model."""
        return cls.from_part(ModelFolder(BUNDLED if path is None else path).part(PART))

    def to_arrays(self) -> Arrays:
        arrays = {"preset": from_json(self.features.name), "sigma2": np.array([self.sigma2], "f8")}
        for k, table in enumerate(self.tables):
            arrays |= nested(f"table{k}", table.to_arrays())
        return arrays | nested("memm", self.memm.to_arrays())

    @classmethod
    def from_part(cls, part: Part) -> "Capitalizer":
        preset, tables = part.json("preset"), [CaseTable.from_part(part.child("table0"))]
        part.require(preset in list(PRESETS), "its preset is unknown")
        while f"table{len(tables)}" in part:
            tables.append(CaseTable.from_part(part.child(f"table{len(tables)}")))
        names = PRESETS[preset].attribute_names(len(tables))
        memm = Memm.from_part(part.child("memm"), len(TAGS), names)
        return cls(Features(preset, tables), memm, float(part.array("sigma2", "f8", 1)[0]))

    def _tag(self, text: Text) -> Array:
        return self.memm.tag(self.features.of(text), self.features.allowed(text))

    def _tuned(
        self, text: Text, dev: Text, method: str, seed: int, allowance: Allowance | None
    ) -> "Capitalizer":
        problem = Problem(self, text, method, seed)
        attributes, allowed = problem.features.of(dev), problem.features.allowed(dev)

        def errors(model: Capitalizer) -> ErrorRate:
            rate = ErrorRate.of_tags(dev, model.memm.tag(attributes, allowed))
            progress.say(f"sigma2 {model.sigma2:g}: {rate.percent:.2f}% of held-out tags wrong")
            return rate

        return search_variance(self.features.preset.usual_sigma2, problem.fit, errors, allowance)


class Problem:
    """A text's events and the union of features, to be fitted under several variances."""

    def __init__(self, background: Capitalizer, text: Text, method: str, seed: int) -> None:
        old, memm = background.features, background.memm
        self.features = Features(old.name, [*old.tables, CaseTable.count(text)])
        self.method, self.seed, self.from_nothing = method, seed, not old.tables
        # The background's table stays as it is, and the new one enters through features of its
        # own. They start at weight 0, so the union is still exactly the background model.
        more = old.preset.templates_of_table(len(old.tables))
        memm = replace(memm, predicates=memm.predicates.with_templates(more))
        self.union, self.events = memm.extended(
            self.features.of(text, training=True),
            text.tags,
            old.preset.min_count if self.from_nothing else 1,
            event_counts(text, old.preset, seed),
        )

    def fit(self, sigma2: float, near: Capitalizer | None) -> Capitalizer:
        memm, events, union = near.memm if near else self.union, self.events, self.union
        if near is None and self.from_nothing and self.method == "lbfgs":
            # Two stochastic passes get further from zero than thirty steps of L-BFGS.
            head_start = {"method": "adagrad", "iterations": 2, "rate": 0.1, "seed": self.seed}
            memm = memm.fitted(events, union, sigma2=sigma2, **head_start)
        memm = memm.fitted(events, union, sigma2=sigma2, method=self.method, tolerance=_TOLERANCE)
        return Capitalizer(self.features, memm, sigma2)


def _withhold(text: Text) -> tuple[Text, Text] | None:
    """Text to fit and text to tune on. They are consecutive, so that they share few documents."""
    size, offsets = min(len(text), _TUNING_TOKENS), text.pieces.offsets
    start, cut = np.searchsorted(offsets, [len(text) - size, len(text) - size // 10]).tolist()
    if min(offsets[cut] - offsets[start], len(text) - offsets[cut]) < _FEWEST_WITHHELD:
        return None
    return text.select(slice(start, cut)), text.select(slice(cut, None))
