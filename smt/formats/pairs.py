"""Parallel text in one file: `fr ||| en`, a table, or TMX. The content tells which."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

from smt.base import progress
from smt.base.errors import InputError, name_of
from smt.formats import table
from smt.store import FilePath
from smt.text.language import SAMPLE, language_named, looks_french
from smt.text.lines import read_text, split_lines

Columns = tuple[int, int]  # of the French and of the English, from 1
Row = tuple[int, list[str]]  # a line's number and its cells

_BARS = "|||"
_TOP = 6  # rows, among which a header may follow a title
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|tmx\b)", re.I)
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Ids, scores and dates; Tatoeba's language codes; the credit in its ManyThings copy.
_NOT_TEXT = re.compile(r"[\d\W]*|fra?|eng?|CC[- ]BY.*")
_HEADING = re.compile(r"(?i)source|target|src|tr?gt?|cible|translation|traduction|id")


def read_pairs(
    path: FilePath, encoding: str | None = None, columns: Columns | None = None
) -> Iterator[tuple[str, str]]:
    """Yield (French, English). An empty line is an empty pair. A header and title are left out.

    A table's `columns` are found by its header, or else by their words, unless they are given.
    """
    text, start = read_text(path, encoding), ""
    while len(start) < 100 and (block := next(text, None)) is not None:
        start += block
    if _XML.match(start):
        from smt.formats.tmx import read_tmx

        yield from read_tmx(path, chain([start.lstrip()], text))
        return
    lines = chain.from_iterable(split_lines(path, chain([start], text)))
    sample = list(islice(lines, SAMPLE))
    separator = _separator(path, [line for line in sample if line.strip()])
    rows = _rows(path, chain(sample, lines), separator, _is_quoted(sample, separator))
    first = list(islice(rows, SAMPLE))
    layout = _layout(path, [row for row in first if row[1]], separator, columns)
    for number, cells in chain(first, rows):
        if number <= layout.header:
            continue
        if not cells:
            yield "", ""
        elif len(cells) <= max(layout.french, layout.english) or any(cells[layout.width :]):
            found = f"expected {layout.width} fields parted by {separator!r}, found {len(cells)}"
            raise InputError(path, f"{found}; mend or remove the line", number)
        else:
            yield cells[layout.french], cells[layout.english]


def _separator(path: FilePath, lines: list[str]) -> str:
    for separator in (_BARS, "\t"):
        if 2 * sum(separator in line for line in lines) >= len(lines):
            return separator
    # Sentences are full of commas and semicolons, so a name or a header must vouch for them.
    likely = table.likely_delimiters(lines)[0]
    has_header = any(_names_both(row.cells) for row in table.sample_rows(lines[:_TOP], likely))
    if likely != table.ONE_COLUMN and (has_header or ".csv" in str(path).lower()[-8:]):
        return likely
    raise InputError(
        path, "this is not `fr ||| en`, TSV, TMX or a .csv file; give two files as --fr and --en"
    )


def _is_quoted(lines: list[str], separator: str) -> bool:
    """Whether quotation marks around cells are a spreadsheet's. In Tatoeba they are the text's."""
    if separator != "\t":
        return separator != _BARS
    cell = re.compile(rf"(?<![^\t\n]){_QUOTED.pattern}(?![^\t\n])")
    text = "\n".join(lines)
    quoted, rest = cell.findall(text), cell.sub("", text)
    if not quoted or '"' in (rest.rpartition("\n")[0] if len(lines) == SAMPLE else rest):
        return False
    inner = "".join(each[1:-1] for each in quoted)
    is_all = not any(map(str.isalpha, rest))
    return is_all or '"' in inner or "\n" in inner or ("," in inner and "," not in rest)


def _rows(path: FilePath, lines: Iterator[str], separator: str, is_quoted: bool) -> Iterator[Row]:
    """Number and split the lines. A row with nothing in it has no cells."""
    rows: Iterable[Row] = enumerate((line.split(separator) for line in lines), 1)
    if is_quoted:
        blocks = table.split_rows(path, iter(lambda: list(islice(lines, SAMPLE)), []), separator)
        rows = ((row.line, row.cells) for block in blocks for row in block)
    for number, cells in rows:
        cells = [cell.replace("\n", " ").strip() for cell in cells]
        yield number, cells if any(cells) else []


class _Layout(NamedTuple):
    width: int
    header: int  # its line, or 0
    french: int
    english: int


def _layout(path: FilePath, rows: list[Row], separator: str, columns: Columns | None) -> _Layout:
    if not rows:
        raise InputError(path, "it has no words; give some text")
    width = 2
    if separator != _BARS or columns:
        width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
    rows = [(number, cells) for number, cells in rows if len(cells) >= width] or rows
    header, top = next((row for row in rows[:_TOP] if _names_both(row[1])), rows[0])
    if not (_names_both(top) or all(language_named(c) or _HEADING.fullmatch(c) for c in top)):
        header = 0
    if columns:
        if columns[0] == columns[1] or not 1 <= min(columns) <= max(columns) <= width:
            raise InputError(path, f"--columns needs two different numbers from 1 to {width}")
        return _Layout(width, header, columns[0] - 1, columns[1] - 1)
    if _names_both(top):
        named = [language_named(cell) for cell in top]
        return _Layout(width, header, named.index("fr"), named.index("en"))
    if separator == _BARS:
        return _Layout(width, header, 0, 1)
    body = [cells for number, cells in rows if number > header] or [top]
    french, english = _text_columns(path, list(zip(*body, strict=False)))
    if (french, english) != (0, 1):
        found = f"French is in column {french + 1}, English in column {english + 1}"
        progress.say(f"{name_of(path)}: {found}")
    return _Layout(width, header, french, english)


def _text_columns(path: FilePath, columns: list[tuple[str, ...]]) -> tuple[int, int]:
    is_french = {
        c: looks_french(cells)
        for c, cells in enumerate(columns)
        if len(columns) == 2
        or 2 * sum(not _NOT_TEXT.fullmatch(cell) for cell in cells) >= len(cells)
    }
    if len(is_french) > 2:
        is_french = {c: verdict for c, verdict in is_french.items() if verdict is not None}
    if len(is_french) != 2:
        raise InputError(
            path, "cannot tell which columns are French and English; give --columns, such as 2,4"
        )
    (left, on_left), (right, on_right) = is_french.items()
    if on_left == on_right:  # ManyThings puts English first
        return (right, left) if columns[-1][0].startswith("CC") else (left, right)
    return (left, right) if on_left or on_right is False else (right, left)


def _names_both(cells: list[str]) -> bool:
    """Whether this is a header. Each row of Tatoeba's `id fra text id eng text` is not."""
    return {"fr", "en"} <= set(map(language_named, cells)) and not cells[0].isdigit()
