"""What a step returns, and the Markdown that shows it."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from .measure import Figures

Rows = dict[str, Figures]
Record = dict[str, Any]  # a step's entry in benchmark.json
_HEADINGS = {"cpu": "CPU s", "wall": "Wall s", "peak": "Peak MB", "speed": "Tokens a CPU s"}


class Finding(NamedTuple):
    """A ratio or a headline figure, with its target if it has one."""

    name: str
    value: float
    at_least: float | None = None
    at_most: float | None = None


class Result(NamedTuple):
    rows: Rows
    findings: list[Finding]


def faster(rows: Rows, ours: str, peer: str, target: float | None = None) -> list[Finding]:
    """The ratio of CPU times, if the peer ran."""
    if peer not in rows:
        return []
    return [Finding(f"Speed, {ours} over {peer}", rows[peer]["cpu"] / rows[ours]["cpu"], target)]


def section(step: str, record: Record) -> str:
    rows = record["rows"]
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    figures = _table(
        ["", *(_HEADINGS.get(column, column) for column in columns)],
        ([name, *(_number(row.get(column)) for column in columns)] for name, row in rows.items()),
    )
    blocks = [f"## {step}", record["about"], figures]
    if record["findings"]:
        blocks.append(_table(["", "Measured", "Target", "Met"], _verdicts(record["findings"])))
    return "\n\n".join([*blocks, "\n".join(f"- {note}" for note in record["notes"])]) + "\n"


def _verdicts(findings: list[Record]) -> Iterator[list[str]]:
    for name, value, least, most in (Finding(**finding) for finding in findings):
        if least is not None:
            yield [name, _number(value), f"≥ {least:,g}", "yes" if value >= least else "NO"]
        elif most is not None:
            yield [name, _number(value), f"≤ {most:,g}", "yes" if value <= most else "NO"]
        else:
            yield [name, _number(value), "", ""]


def _number(value: float | None) -> str:
    if value is None:
        return ""
    if isinstance(value, int) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.2f}" if abs(value) >= 0.1 else f"{value:.2g}"


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    """Padded, so that it also reads well on a terminal."""
    cells = [headings, *rows]
    first, *widths = (max(3, *map(len, column)) for column in zip(*cells, strict=True))
    cells.insert(1, ["-" * first, *("-" * (width - 1) + ":" for width in widths)])
    padded = ([name.ljust(first), *map(str.rjust, rest, widths)] for name, *rest in cells)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded)
