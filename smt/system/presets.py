"""Which features a system uses, and with what weights."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from math import isfinite

from smt.base.errors import ModelError, SmtError, check_choice
from smt.search.features import DEFAULT_WEIGHTS, NAMES
from smt.search.models import PART_OF_FEATURE
from smt.store import ModelFolder

DEFAULT_BEAM = {"paper": 250, "best": 50}
_FRENCH_CONTEXT = ("french_context", "french_word", "french_other")
# What `--without` can switch off, and the features that go with each.
PARTS = {
    "context": ("context", *_FRENCH_CONTEXT),
    "segmenter": ("rifts",),
    "reorderer": ("interchange",),
    "capitalizer": (),
    "english-context": ("context",),
    "french-context": _FRENCH_CONTEXT,
    "class-lm": ("class_lm",),
    "operations": ("operation_lm",),
    "orientation": tuple(name for name in NAMES if name.endswith(("_before", "_after"))),
    "negation": ("negation",),
}


@dataclass(frozen=True)
class System:
    """A preset less some parts. A model keeps tuned weights under its `name`."""

    preset: str
    without: frozenset[str]

    @classmethod
    def choose(cls, folder: ModelFolder, preset: str | None, without: Collection[str]) -> "System":
        """The default preset is the best that the model holds."""
        without = [without] if isinstance(without, str) else without
        if preset is not None:
            check_choice("preset", preset, DEFAULT_WEIGHTS)
        if wrong := sorted(set(without) - set(PARTS)):
            raise SmtError(f"cannot do without {wrong[0]!r}; choose from {', '.join(PARTS)}")
        if preset == "best" and "phrases" not in folder:
            raise ModelError(
                f"{folder.path} has no phrases; use --preset paper, or train with --preset best"
            )
        return cls(preset or ("best" if "phrases" in folder else "paper"), frozenset(without))

    @property
    def name(self) -> str:
        parts = sorted(self.without - {"capitalizer"})  # which comes after the search
        return f"{self.preset} without {', '.join(parts)}" if parts else self.preset

    def weights(self, folder: ModelFolder, tuned: bool = True) -> dict[str, float]:
        """Those tuned for this very system, else for its preset, else the defaults."""
        dropped = {feature for part in self.without for feature in PARTS[part]}
        dropped |= {feature for feature, part in PART_OF_FEATURE.items() if part not in folder}
        stored = _stored_weights(folder) if tuned else {}
        found = stored.get(self.name) or stored.get(self.preset) or {}
        return {
            feature: float(found.get(feature, default))
            for feature, default in DEFAULT_WEIGHTS[self.preset].items()
            if feature not in dropped
        }


def _stored_weights(folder: ModelFolder) -> Mapping[str, Mapping[str, float]]:
    stored: Mapping[str, Mapping[str, float]] = folder.info.get("weights", {})
    try:
        if all(isfinite(w) and abs(w) < 1e6 for each in stored.values() for w in each.values()):
            return stored
    except (AttributeError, TypeError, OverflowError):
        pass
    raise ModelError(f"{folder.path}: the weights in model.json are not numbers; tune it again")
