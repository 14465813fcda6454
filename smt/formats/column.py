"""Find one column of a table, by its header's name or its number."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from smt.base.errors import InputError, warn_about
from smt.formats import table
from smt.formats.header import may_head, naming, no_such_column, top_row
from smt.formats.table import Row
from smt.store import FilePath
from smt.text.lines import read_blocks


@dataclass(frozen=True)
class Column:
    delimiter: str
    position: int  # from 0
    header: int  # the header's line, or 0; the data begins below it
    width: int

    def field(self, path: FilePath, row: Row) -> str | None:
        """A row's field in this column, or None if the row is no data or stops short."""
        if row.line <= self.header or len(row.fields) <= self.position:
            return None
        if len(row.fields) > self.width and any(row.cells[self.width :]):
            problem = (
                f"the row has {len(row.fields)} cells and the table {self.width}; "
                f"put quotes around text that contains {self.delimiter!r}"
            )
            raise InputError(path, problem, row.line)
        return row.fields[self.position]


def read_column(
    path: FilePath,
    wanted: str | int,
    delimiter: str | None = None,
    header: bool = True,
    encoding: str | None = None,
) -> Iterator[tuple[Column, list[Row]]]:
    """Yield all the rows in blocks, each with the place of the column. Numbers count from 1."""
    if delimiter is None and {".tsv", ".tab"} & set(Path(str(path).lower()).suffixes):
        delimiter = "\t"
    blocks, lines, column = read_blocks(path, encoding), [], None
    delimiters = [table.ONE_COLUMN]
    for block in blocks:
        lines += block
        delimiters = [delimiter] if delimiter else table.likely_delimiters(lines)
        if isinstance(wanted, str):
            column = next(filter(None, (_named(path, lines, d, wanted) for d in delimiters)), None)
        else:
            column = _numbered(path, lines, delimiters[0], wanted, header)
        if column or len(lines) >= table.SAMPLE:
            break
    if column:
        for rows in table.split_rows(path, chain([lines], blocks), column.delimiter):
            yield column, rows
    elif rows := table.sample_rows(lines, delimiters[0]):
        raise InputError(path, no_such_column(wanted, top_row(rows)))
    elif any(map(str.strip, lines)):
        raise InputError(path, "no whole row begins the file; check its quotes")


def _named(path: FilePath, lines: Sequence[str], delimiter: str, name: str) -> Column | None:
    rows, name = table.sample_rows(lines, delimiter), table.folded(name)
    if not (row := naming(rows, name)):
        return None
    names = [table.folded(cell) for cell in row.cells]
    if names.count(name) > 1:
        problem = f"{names.count(name)} columns are named {name!r}; give the column's number"
        raise InputError(path, problem, row.line)
    if len(names) == 1 and delimiter != "\t":  # under a lone name, a comma is punctuation
        delimiter = table.ONE_COLUMN
    return Column(delimiter, names.index(name), row.line, len(names))


def _numbered(
    path: FilePath, lines: Sequence[str], delimiter: str, number: int, header: bool
) -> Column | None:
    rows = table.sample_rows(lines, delimiter)
    if not rows or number > (width := max(len(top_row(rows).fields), table.usual_width(rows))):
        return None
    top, last = top_row(rows), int(bool(table.stated_delimiter(lines)))
    if header:
        last = top.line if may_head(top, number - 1) else top.line - 1
        if rows[0].line <= last:
            kept = "line 1 is" if last == 1 else f"lines 1 to {last} are"
            warn_about(path, f"{kept} kept as the header; --no-header translates every row")
    return Column(delimiter, number - 1, last, width)
