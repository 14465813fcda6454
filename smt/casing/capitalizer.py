"""The MaxEnt capitalizer of Chelba and Acero (2004), and its adaptation to a new domain."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from smt.base.arrays import Array
from smt.base.errors import check_choice
from smt.casing.features import PRESETS, Features
from smt.casing.recaser import Recaser
from smt.casing.table import CaseTable
from smt.casing.tags import TAGS
from smt.casing.text import CaseText
from smt.maxent.memm import Memm
from smt.store import BUNDLED, Arrays, FilePath, ModelFolder, Part, from_json, nested, updating
from smt.text.corpus import Corpus

PART = "capitalizer"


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
        from smt.casing.training import adapt

        return Capitalizer(*adapt(self.features, self.memm, text, dev, sigma2, method, seed))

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
            if isinstance(data := model.info.get("data"), dict):
                data["replaced_parts"] = [PART]  # so that `train` does not reuse it as its own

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

    def _tag(self, text: CaseText) -> Array:
        return self.memm.tag(self.features.of(text), self.features.allowed(text))
