"""The settings of a training run."""

from dataclasses import dataclass
from typing import Any, get_args

from smt.base.errors import SmtError, check_choice
from smt.channel.model import Estimate
from smt.french.analysis import BUILT_IN
from smt.french.decision import Preset
from smt.french.regular import Step
from smt.lm.trie import MAX_ORDER
from smt.maxent.fitting import METHODS
from smt.maxent.own_templates import Template, part_for
from smt.text.language import FR_EN, Languages
from smt.translate.parts import PARTS

ORDER = 5
# The `best` search does not read the channel, and EM would lengthen its training by a fifth.
CHANNEL: dict[str, Estimate] = {"paper": "em", "best": "viterbi"}
LINKS: dict[str, Any] = {"how": "posterior", "threshold": 0.1}  # chosen by development BLEU
OPTIONAL = [*sorted({name for part in PARTS for name in part.switches}), *BUILT_IN]


@dataclass(frozen=True)
class Settings:
    """As `train` describes them. A wrong one is refused here, before any work is done."""

    preset: Preset
    order: int
    seed: int
    max_length: int
    tokenization: int
    channel: Estimate
    method: str | None  # the MaxEnt solver, or None for each part's own
    keep_all_pairs: bool
    keep_all_phrases: bool
    languages: Languages
    tokenized: bool
    without: frozenset[str]
    own_steps: tuple[Step, ...]
    templates: tuple[Template, ...]

    def __post_init__(self) -> None:
        check_choice("preset", self.preset, CHANNEL)
        check_choice("channel estimate", self.channel, get_args(Estimate))
        if self.method is not None:
            check_choice("method", self.method, METHODS)
        for name in sorted(self.without):
            check_choice("part to leave out", name, OPTIONAL)
        if not 1 <= self.order <= MAX_ORDER:
            raise SmtError(f"the order must be from 1 to {MAX_ORDER}, not {self.order}")
        for name in {getattr(each, "__name__", "") for each in self.own_steps}:
            if any(each.__name__ == name for each in self.templates):
                raise SmtError(f"a step of analysis and a template are named {name}; rename one")

    def templates_of(self, part: str) -> list[Template]:
        return [each for each in self.templates if part_for(each) == part]

    def to_json(self) -> dict[str, Any]:
        """What `model.json` records."""
        unrecorded = "languages", "tokenized", "without", "own_steps", "templates"
        record = {name: value for name, value in vars(self).items() if name not in unrecorded}
        for each in self.templates:
            record.setdefault("templates", {}).setdefault(part_for(each), []).append(each.__name__)
        return record if self.languages == FR_EN else record | {"languages": str(self.languages)}
