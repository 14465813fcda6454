"""The pieces of a result. They hold plain data, so a report can be rebuilt from JSON alone."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

Cell = str | int | float | None


@dataclass(frozen=True)
class Text:
    """A paragraph. Backticks mark code; nothing else is markup."""

    text: str


@dataclass(frozen=True)
class _Figure:
    """A block that is also saved as a file of its own."""

    name: str
    caption: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[a-z0-9_-]+", self.name):
            raise ValueError(f"{self.name!r} names a file: use a-z, 0-9, _ and -")


@dataclass(frozen=True)
class Table(_Figure):
    """Rows of numbers and words. None is an empty cell.

    `digits` is the decimals that floats show: one number, or one for each column named in it.
    """

    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    digits: int | Mapping[str, int] = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        for row in self.rows:
            if len(row) != len(self.columns):
                raise ValueError(f"{self.name} has {len(self.columns)} columns, but a row is {row}")

    def shown(self) -> list[list[str]]:
        """The cells as a reader sees them."""
        return [list(map(self._show, self.columns, row)) for row in self.rows]

    def numeric(self) -> list[bool]:
        """For each column, whether it holds numbers and so lines up on the right."""
        return [
            any(isinstance(row[column], int | float) for row in self.rows)
            for column in range(len(self.columns))
        ]

    def _show(self, column: str, cell: Cell) -> str:
        if cell is None or isinstance(cell, str):
            return cell or ""
        if isinstance(cell, bool):
            return "yes" if cell else "no"
        digits = self.digits if isinstance(self.digits, int) else self.digits.get(column, 2)
        number = f"{cell:,}" if isinstance(cell, int) else f"{cell:z,.{digits}f}"
        return number.replace("-", "−")


@dataclass(frozen=True)
class Series:
    """A curve. Draw published figures `dashed`, and lone measurements as `points`."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "dashed", "points"] = "line"


@dataclass(frozen=True)
class Plot(_Figure):
    """Curves, with labelled reference lines: `levels` at given y, and `marks` at given x."""

    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    levels: Mapping[str, float] = field(default_factory=dict)
    marks: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class DotPlot(_Figure):
    """Named things along one axis, a row each, in the order given."""

    x_label: str
    values: Mapping[str, float]
    marks: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Examples:
    """Sentences from the demo text. Each is one line, or several lines with their labels."""

    caption: str
    items: Sequence[str | Mapping[str, str]]


@dataclass(frozen=True)
class Claim:
    """What a paper says, beside what we measured. The verdict is computed from the measurement.

    `interval` is the uncertainty of `ours`. A claim is `inconclusive` if that is too wide to say
    either way. A bar that no paper set goes in `target`, and `paper` is then empty.
    """

    statement: str
    paper: str
    ours: str
    differences: str
    held: bool
    interval: str = ""
    inconclusive: bool = False
    target: str = ""

    def __post_init__(self) -> None:
        if self.held and self.inconclusive:
            raise ValueError(f"{self.statement!r} cannot be both held and inconclusive")

    @property
    def verdict(self) -> str:
        return "held" if self.held else "inconclusive" if self.inconclusive else "not held"

    def facts(self) -> list[tuple[str, str]]:
        """The labelled lines that it has."""
        labels = "Published", "Bar", "Ours", "Interval", "Differences"
        texts = self.paper, self.target, self.ours, self.interval, self.differences
        return [(label, text) for label, text in zip(labels, texts, strict=True) if text]


@dataclass(frozen=True)
class Extension:
    """The blocks after it are our own work, which the report sets apart under this title."""

    title: str


Block = Text | Table | Plot | DotPlot | Examples | Claim | Extension
_KINDS = {kind.__name__: kind for kind in Block.__args__}


def to_json(block: Block) -> dict[str, Any]:
    if not isinstance(block, Block):
        raise TypeError(f"a script yields {', '.join(_KINDS)}; this one gave {block!r}")
    return {"kind": type(block).__name__, **plain(block)}


def from_json(data: Mapping[str, Any]) -> Block:
    fields = {name: value for name, value in data.items() if name != "kind"}
    if "series" in fields:
        fields["series"] = [Series(**each) for each in fields["series"]]
    block: Block = _KINDS[data["kind"]](**fields)
    return block


def plain(value: Any) -> Any:
    """The same data in JSON's types, without numpy's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "__dataclass_fields__"):
        value = {name: getattr(value, name) for name in value.__dataclass_fields__}
    if isinstance(value, Mapping):
        return {str(key): plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(each) for each in value]
    return value
