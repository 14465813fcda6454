"""What a scorer declares, and what it is given. `docs/decoder.md` shows how to write one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol, TypeVar

from numpy.typing import DTypeLike

from smt.base.arrays import Bytes, Doubles, Ints, Longs
from smt.languages.record import Rules
from smt.text.corpus import Vocabulary

Kind = TypeVar("Kind")
Weights = Mapping[str, float]
Links = list[tuple[int, int]]  # (French position, English position)


@dataclass(frozen=True)
class Scorer:
    """`tables` is a NamedTuple whose methods are the hooks of `hooks.py`, and these in Python:

    load(parts, weights)       makes it. A field named `scratch` is copied for each thread
    annotate(parts, batch)     its column: something for each French word
    load_for(self, parts, constraints, options)   fills the entries that one sentence needs
    constrain(constraints, column)   writes a sentence's constraints into its column
    begin(self, new)           its state at the start of a sentence, if not all zeros
    """

    tables: Any
    # Its features in each preset, with the weights that tuning starts from.
    paper: Weights = field(default_factory=dict)
    best: Weights = field(default_factory=dict)
    needs: Sequence[type] = ()  # parts of the model
    switches: Mapping[str, Collection[str]] = field(default_factory=dict)  # for `--without`
    tied: Mapping[str, str] = field(default_factory=dict)  # tuned in proportion to another feature
    is_always_used: bool = False  # even with none of its features: it forbids or estimates
    # Each feature in plain words, for explanations. Those with the same words are shown as one.
    meanings: Mapping[str, str] = field(default_factory=dict)
    # What it keeps with each French word, each option and each hypothesis.
    column: DTypeLike | None = None
    note: type | None = None
    state: type | None = None

    def __post_init__(self) -> None:
        self.tables.features = tuple({**self.paper, **self.best})  # the order of its `h`

    @property
    def name(self) -> str:
        return str(self.tables.__name__)

    @property
    def scores_hypotheses(self) -> bool:
        return bool(self.tables.features and {"place", "extend"} & {*dir(self.tables)})

    def is_used(self, features: Collection[str]) -> bool:
        return self.is_always_used or any(name in features for name in self.tables.features)


class Parts(Protocol):
    """A model's parts, by their class."""

    french: Vocabulary
    english: Vocabulary
    english_counts: Longs
    target: Rules

    def __getitem__(self, kind: type[Kind], /) -> Kind: ...


class Batch(NamedTuple):
    """A batch of French sentences before the search. The first four have an item a word."""

    words: list[str]
    ids: Ints
    tags: Bytes
    interchange: Doubles  # p(interchange) at the right noun of a NOUN de NOUN, and else 1/2
    offsets: Longs
