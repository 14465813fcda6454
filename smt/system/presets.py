"""Which features a system uses, and with what weights."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial
from math import isfinite

from smt.base.errors import ModelError, SmtError, check_choice
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.french.dictionary import Dictionary
from smt.phrases.table import PhraseTable
from smt.scorers import SCORERS
from smt.search.beam import Limits
from smt.search.decoder import Decoder
from smt.search.options import phrase_options, word_options
from smt.search.scorer import Scorer, Weights
from smt.store import ModelFolder
from smt.system.models import Models
from smt.system.parts import PART_OF, PARTS
from smt.system.reading import LookUp
from smt.system.screen import Screen

DEFAULT_BEAM = {"paper": 250, "best": 50}  # for each preset
WINDOW = 7
SWITCHES = sorted(set().union(*(p.switches for p in PARTS), *(s.switches for s in SCORERS)))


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
            check_choice("preset", preset, DEFAULT_BEAM)
        if wrong := sorted(set(without) - set(SWITCHES)):
            raise SmtError(f"cannot do without {wrong[0]!r}; choose from {', '.join(SWITCHES)}")
        if preset == "best" and "phrases" not in folder:
            raise ModelError(
                f"{folder.path} has no phrases; use --preset paper, or train with --preset best"
            )
        return cls(preset or ("best" if "phrases" in folder else "paper"), frozenset(without))

    @property
    def name(self) -> str:
        parts = sorted(self.without - {"capitalizer", "confidence"})  # which come after the search
        return f"{self.preset} without {', '.join(parts)}" if parts else self.preset

    def weights(self, folder: ModelFolder, tuned: bool = True) -> dict[str, float]:
        """Those tuned for this very system, else for its preset, else the defaults."""
        stored = _stored_weights(folder) if tuned else {}
        found = stored.get(self.name) or stored.get(self.preset) or {}
        return {
            feature: float(found.get(feature, default))
            for scorer in SCORERS
            for feature, default in getattr(scorer, self.preset).items()
            if self._keeps(folder, scorer, feature)
        }

    def has(self, folder: ModelFolder, kind: type) -> bool:
        """Whether it uses the part. A required one is used, and is an error if missing."""
        part = PART_OF[kind]
        return not part.switches or (part.name in folder and self.without.isdisjoint(part.switches))

    def _keeps(self, folder: ModelFolder, scorer: Scorer, feature: str) -> bool:
        is_off = any(feature in scorer.switches.get(name, ()) for name in self.without)
        return not is_off and all(self.has(folder, kind) for kind in scorer.needs)

    def decoder(self, models: Models, weights: Weights, beam: int, window: int = WINDOW) -> Decoder:
        models.open_together(kind for s in SCORERS if s.is_used(weights) for kind in s.needs)
        limits = Limits(beam, 2 + beam // 9, window)
        if self.preset == "best":
            offer = partial(phrase_options, models[PhraseTable], 2 * limits.keep)
        else:
            offer = partial(word_options, models[Channel].cepts)
        screen = Screen(models, self.lexicon(models), offer)
        return Decoder(models, SCORERS, weights, screen, limits)

    def lexicon(self, models: Models) -> Lexicon:
        return models[Lexicon] if self.preset == "best" else models[Channel].lexicon

    def look_up(self, models: Models) -> LookUp | None:
        if not self.has(models.folder, Dictionary):
            return None
        return LookUp(models[Dictionary], models.french, self.lexicon(models))


def _stored_weights(folder: ModelFolder) -> Mapping[str, Mapping[str, float]]:
    stored: Mapping[str, Mapping[str, float]] = folder.info.get("weights", {})
    try:
        if all(isfinite(w) and abs(w) < 1e6 for each in stored.values() for w in each.values()):
            return stored
    except (AttributeError, TypeError, OverflowError):
        pass
    raise ModelError(f"{folder.path}: the weights in model.json are not numbers; tune it again")
