"""CSV and TSV as spreadsheets save them.

The `csv` module forgets how a field was written. Here each stays as it came, so that one column
can be changed and the rest written back untouched.
"""

import codecs
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from smt.base.errors import InputError
from smt.store import FilePath
from smt.text.lines import MAX_LINE, read_bytes
from smt.text.normalize import normalize

DELIMITERS = ("\t", ";", ",")  # the least likely in French text comes first
ONE_COLUMN = "\n"  # the delimiter of a table with one column
SAMPLE = 50  # lines that decide the delimiter and may hold the header

_INSIDE = r'(?:[^"]++|"")*+'
_QUOTED = re.compile(rf' *"({_INSIDE})" *')
_OPEN = re.compile(rf' *"{_INSIDE}')
_NUMBER = re.compile(r"[-+]?\d[\d\s.,]*[%$€£]?")


class Row(NamedTuple):
    line: int  # where it starts
    fields: list[str]  # as written, quotes and all
    cells: list[str]  # unquoted and stripped

    @classmethod
    def of(cls, line: int, fields: list[str]) -> "Row":
        return cls(line, fields, [unquote(field).strip() for field in fields])


def split_rows(path: FilePath, blocks: Iterable[list[str]], delimiter: str) -> Iterator[list[Row]]:
    """Yield the rows that each block of lines completes."""
    text, line = "", 1
    for block in chain(blocks, [None]):
        text += "".join(f"{each}\n" for each in block or ())
        rows, start = [], 0
        while start < len(text):
            may_wait = block is not None and len(text) - start <= MAX_LINE
            fields = _fields(text, start, delimiter, may_wait)
            if fields is None and may_wait:
                break
            if fields is None:
                problem = "a quote opens a cell and is not closed; close it, or quote the cell"
                raise InputError(path, problem, line)
            rows.append(Row.of(line, fields))
            end = start + sum(map(len, fields)) + len(fields)
            line, start = line + text.count("\n", start, end), end
        text = text[start:]
        if rows:
            yield rows


def _fields(text: str, start: int, delimiter: str, may_wait: bool) -> list[str] | None:
    """The row that begins at `start`, or None if a quote leaves it open."""
    fields, plain = [], re.compile(f"[^{re.escape(delimiter)}\n]*")
    while True:
        quoted, opened = _QUOTED.match(text, start), _OPEN.match(text, start)
        runs_on = opened is not None and "\n" in opened[0]
        # Programs write TSV with no quoting at all, and there a quote is only a character.
        is_bare = opened is not None and runs_on and delimiter == "\t" and "\t" in opened[0]
        if quoted and text[quoted.end()] in (delimiter, "\n") and not is_bare:
            fields.append(quoted[0])
        elif runs_on and not is_bare and (delimiter != "\t" or (may_wait and not quoted)):
            return None
        else:
            fields.append(next(plain.finditer(text, start))[0])
        start += len(fields[-1]) + 1
        if text[start - 1] == "\n":
            return fields


def sample_rows(lines: Sequence[str], delimiter: str) -> list[Row]:
    """The rows of a file's first lines that are not blank, as far as they can be read."""
    rows: list[Row] = []
    # The sample may end inside a quoted cell. Real errors are raised when the file is read.
    with suppress(InputError):
        rows += chain.from_iterable(split_rows("", [list(lines[:SAMPLE])], delimiter))
    return [row for row in rows if any(row.cells)][bool(stated_delimiter(lines)) :]


def usual_width(rows: Sequence[Row]) -> int:
    widths = Counter(len(row.fields) for row in rows)
    return max(widths, key=lambda width: (widths[width], width), default=1)


def likely_delimiters(lines: Sequence[str]) -> list[str]:
    """The delimiters and ONE_COLUMN, ranked by how many of the first rows they cut alike."""
    if stated := stated_delimiter(lines):
        return [stated]

    def regularity(delimiter: str) -> float:
        if delimiter == ONE_COLUMN:
            return 0.55  # a delimiter has to fit more than half of the rows
        rows = sample_rows(lines, delimiter)
        width = usual_width(rows)
        if width == 1 or any(_is_miscut(field, delimiter) for row in rows for field in row.fields):
            return 0.0
        # Skip any title above the table. A row of another width counts for half.
        widths = [len(row.fields) for row in rows]
        widths = widths[widths.index(width) :] if widths.count(width) > 1 else widths
        return sum(1 if w == width else 0.5 * (w > 1) for w in widths) / len(widths)

    return sorted([*DELIMITERS, ONE_COLUMN], key=regularity, reverse=True)


def _is_miscut(field: str, delimiter: str) -> bool:
    """Whether the cut fell inside a cell that another delimiter's quotes hold together."""
    return delimiter != "\t" and field.count('"') == 1 and bool(re.search(r'[\t;,]"', field))


def stated_delimiter(lines: Sequence[str]) -> str | None:
    """Excel obeys a first line such as `sep=;`."""
    match = re.fullmatch(r'"?sep=([^"\w ])"?', lines[0], re.IGNORECASE) if lines else None
    return match[1] if match else None


def folded(name: str) -> str:
    """A header's name, whatever its case, spacing and typography."""
    return " ".join(normalize(name).casefold().split())


def unquote(field: str) -> str:
    match = _QUOTED.fullmatch(field)
    return match[1].replace('""', '"') if match else field


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def as_field(text: str, like: str, delimiter: str) -> str:
    """Write a cell in the place of the field `like`, so that a spreadsheet takes it as text."""
    if text.lstrip().startswith(("=", "+", "-", "@")) and not is_number(text):
        text = f"'{text}"
    # Quote both , and ; since a spreadsheet's delimiter depends on its locale.
    special = r'[\t\r\n]|^ *"' if delimiter == "\t" else rf'[\t\r\n",;{re.escape(delimiter)}]'
    if _QUOTED.fullmatch(like) or re.search(special, text):
        return '"{}"'.format(text.replace('"', '""'))
    return text


def conventions(path: FilePath) -> tuple[str, str]:
    """The BOM and line ending that a UTF-8 copy needs to open as this file does."""
    blocks = read_bytes(path)
    start = next(blocks, b"")
    needs_bom = start.startswith(codecs.BOM_UTF8)
    try:
        deque(codecs.iterdecode(chain([start], blocks), "utf-8"), 0)  # check the whole file
    except UnicodeDecodeError:
        needs_bom = True
    return "\ufeff" * needs_bom, "\r\n" if re.search(rb"\r\0*\n", start) else "\n"
