"""Which features a system uses, and with what weights."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from math import isfinite

from smt.base.errors import ModelError, SmtError, check_choice, warn
from smt.channel.lexicon import Lexicon
from smt.channel.model import Channel
from smt.french.dictionary import Dictionary
from smt.phrases.table import PhraseTable
from smt.scorers import SCORERS
from smt.search.beam import Limits
from smt.search.decoder import Decoder, Outside
from smt.search.options import phrase_options, word_options
from smt.search.records import MAX_SPAN
from smt.search.scorer import Kind, Scorer, Weights
from smt.store import ModelFolder
from smt.translate.models import Models
from smt.translate.option_filter import OptionFilter
from smt.translate.parts import PART_OF, PARTS
from smt.translate.source import LookUp

DEFAULT_BEAM = {"paper": 250, "best": 50}  # for each preset
WINDOW = 7
MAX_WINDOW = MAX_SPAN  # future costs are kept for no longer a gap
MAX_WEIGHT = 1_000_000
FEATURES = [name for scorer in SCORERS for name in scorer.tables.features]
SWITCHES = sorted(set().union(*(p.switches for p in PARTS), *(s.switches for s in SCORERS)))


@dataclass(frozen=True)
class System:
    """A preset less some parts, plus the user's scorers. Tuned weights are kept by its `name`."""

    preset: str
    without: frozenset[str]
    scorers: tuple[str, ...] = ()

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
        parts = sorted(self.without - {"capitalizer", "confidence", "memory"})  # after the search
        name = f"{self.preset} without {', '.join(parts)}" if parts else self.preset
        return f"{name} with {', '.join(sorted(self.scorers))}" if self.scorers else name

    def nearest(self, names: Iterable[str]) -> str:
        """Of the stored systems: this one, else one with fewer scorers or switches, else none."""
        ranks, bases = {}, (self.preset, self.name.partition(" with ")[0])
        for name in names:
            base, _, rest = name.partition(" with ")
            if base in bases and (own := set(rest.split(", ")) - {""}) <= set(self.scorers):
                ranks[name] = len(own), len(base)
        return max(sorted(ranks), key=ranks.__getitem__, default="")

    def weights(self, folder: ModelFolder, tuned: bool = True) -> dict[str, float]:
        """The nearest system's, else the defaults. The user's scorers have no defaults here."""
        stored = _stored_weights(folder) if tuned else {}
        found = stored.get(self.nearest(stored), {})
        if unknown := sorted(found.keys() - {*FEATURES, *self.scorers}):
            warn(f"{folder.path}: no feature has the name of its weight {unknown[0]!r}; remove it")
        others = [name for name in stored if name.startswith(f"{self.preset} with ")]
        if others and not found:
            warn(f"{folder.path} is tuned only as {others[0]!r}; give those scorers, or tune it")
        return {
            feature: float(found.get(feature, default))
            for scorer in SCORERS
            for feature, default in getattr(scorer, self.preset).items()
            if self._keeps(folder, scorer, feature)
        } | {name: float(found[name]) for name in self.scorers if name in found}

    def has(self, folder: ModelFolder, kind: type) -> bool:
        """Whether it uses the part. A required one is used, and is an error if missing."""
        part = PART_OF[kind]
        return not part.switches or (part.name in folder and self.without.isdisjoint(part.switches))

    def part(self, models: Models, kind: type[Kind]) -> Kind | None:
        return models[kind] if self.has(models.folder, kind) else None

    def _keeps(self, folder: ModelFolder, scorer: Scorer, feature: str) -> bool:
        is_off = any(feature in scorer.switches.get(name, ()) for name in self.without)
        return not is_off and all(self.has(folder, kind) for kind in scorer.needs)

    def decoder(
        self,
        models: Models,
        weights: Weights,
        beam: int,
        window: int = WINDOW,
        outside: Outside | None = None,
    ) -> Decoder:
        models.open_together(kind for s in SCORERS if s.is_used(weights) for kind in s.needs)
        limits = Limits(beam, 2 + beam // 9, window)
        if self.preset == "best":
            offer = partial(phrase_options, models[PhraseTable], 2 * limits.keep)
        else:
            offer = partial(word_options, models[Channel].cepts)
        filtered = OptionFilter(models, self.lexicon(models), offer)
        # The search is compiled once for each preset, whatever is switched off.
        scorers = [s for s in SCORERS if getattr(s, self.preset) or s.is_always_used]
        return Decoder(models, scorers, weights, filtered, limits, outside)

    def lexicon(self, models: Models) -> Lexicon:
        return models[Lexicon] if self.preset == "best" else models[Channel].lexicon

    def look_up(self, models: Models) -> LookUp | None:
        dictionary = self.part(models, Dictionary)
        return dictionary and LookUp(dictionary, models.french, self.lexicon(models))


def overridden(weights: Weights, given: Weights) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise TypeError(f"give the weights by name, as in {{'words': 0.5}}, not {given!r:.40}")
    for name, weight in given.items():
        check_choice("weight", name, weights)
        if not _is_weight(weight):
            raise SmtError(
                f"the weight {name!r} must be a number between -{MAX_WEIGHT:,} and "
                f"{MAX_WEIGHT:,}, not {weight!r:.40}"
            )
    return {name: float(given.get(name, weight)) for name, weight in weights.items()}


def _is_weight(value: float) -> bool:
    try:
        return isfinite(value) and abs(value) < MAX_WEIGHT
    except (TypeError, OverflowError):
        return False


def _stored_weights(folder: ModelFolder) -> Mapping[str, Mapping[str, float]]:
    stored: Mapping[str, Mapping[str, float]] = folder.info.get("weights", {})
    with suppress(AttributeError):
        if all(_is_weight(w) for each in stored.values() for w in each.values()):
            return stored
    raise ModelError(f"{folder.path}: the weights in model.json are not numbers; tune it again")
