"""A user's glossary: on each line a term and its translation."""

import re
from itertools import pairwise

from smt.base.errors import InputError, warn_about
from smt.formats import header, table
from smt.formats.table import Row
from smt.store import FilePath
from smt.text.detection import looks_like_source
from smt.text.language import FR_EN, Languages
from smt.text.lines import read_lines

_ARROW = re.compile(r"\|\|\||[-=]>|→|=")
_TABS = re.compile(r"\t+")  # typed columns are lined up with several


def read_glossary(path: FilePath, languages: str | tuple[str, str] = FR_EN) -> dict[str, str]:
    """The translation of each term, by default from French to English.

    A tab, semicolon, comma, `=`, `->` or `|||` parts the two, and `#` starts a comment line.
    Further cells are notes. A header such as `French,English` may put the two in any columns.
    """
    pair = Languages.of(languages)
    source, target = pair.names
    form = (
        f"write {'an' if source[0] in 'AEIO' else 'a'} {source} term, then a tab, and its {target}"
    )
    lines = ["" if re.match(r"\s*#(?:\s|#|$)", line) else line for line in read_lines(path)]
    rows, delimiter = _rows(path, lines)
    top = header.of_pairs(rows, pair)
    f, e = (top and header.sides(top, pair)) or (0, 1)
    entries: dict[str, tuple[int, str, str]] = {}
    for row in rows[rows.index(top) + 1 :] if top else rows:
        cells = [" ".join(cell.split()) for cell in row.cells] + [""] * max(f, e)
        if not (cells[f] and cells[e]):
            lacking = target if cells[f] else source
            raise InputError(path, f"the entry has no {lacking}; {form}", row.line)
        has_notes = any(cells[len(top.fields) if top else 2 :])
        if has_notes and (cells[f].isdigit() or _is_cut_in_a_term(row, delimiter)):
            remedy = f"quote the term, or name the columns {pair.source} and {pair.target}"
            raise InputError(path, f"the entry has too many cells; {remedy}", row.line)
        line, _, english = entries.setdefault(
            table.folded(cells[f]), (row.line, cells[f], cells[e])
        )
        if english != cells[e]:
            problem = f"{cells[f]!r} is already {english!r} on line {line}; keep one of the two"
            raise InputError(path, problem, row.line)
    if not entries:
        raise InputError(path, f"the glossary has no entries; on each line, {form}")
    terms = {french: english for _, french, english in entries.values()}
    left, right = looks_like_source(terms, pair), looks_like_source(terms.values(), pair)
    if left is False or (right and not left):
        remedy = f"swap the columns, or head them {pair.target} and {pair.source}"
        warn_about(path, f"the {target} seems to come first; {remedy}")
    return terms


def _is_cut_in_a_term(row: Row, delimiter: str) -> bool:
    """Whether a delimiter looks like punctuation, as in `oui, merci` and `1,5 litre`."""
    return delimiter != "\t" and any(
        after[:1].isspace() or (before[-1:].isdigit() and after[:1].isdigit())
        for before, after in pairwise(row.fields)
    )


def _rows(path: FilePath, lines: list[str]) -> tuple[list[Row], str]:
    filled = [line for line in lines if line.strip()]
    delimiter = "\t"
    if all(_ARROW.search(line) and "\t" not in line for line in filled):
        rows = [Row.of(n, _ARROW.split(line, 1)) for n, line in enumerate(lines, 1)]
    elif all(len(_TABS.split(line.strip())) == 2 for line in filled):
        rows = [Row.of(n, _TABS.split(line.strip())) for n, line in enumerate(lines, 1)]
    else:
        if not all("\t" in line for line in filled):
            delimiter = next(d for d in table.likely_delimiters(filled) if d != table.ONE_COLUMN)
        rows = [row for block in table.split_rows(path, [lines], delimiter) for row in block]
    return [row for row in rows if any(row.cells)][
        bool(table.stated_delimiter(filled)) :
    ], delimiter
