"""Excel's workbooks. Only their strings are rewritten, so charts and all else stay as they are."""

import re
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import NamedTuple

from lxml import etree

from smt.base.errors import warn_about
from smt.documents.archive import Archive
from smt.documents.runs import Text, add_run, marked, set_text
from smt.documents.source import InputFile
from smt.documents.trees import Element, name_of, namespace_of
from smt.formats.header import find, may_head, top_row
from smt.formats.table import SAMPLE, Row, folded
from smt.text.segment import Document, Segment, merged, text_of

_ESCAPE = re.compile(r"_x([0-9A-Fa-f]{4})_")
_NEEDS_ESCAPE = re.compile(r"[\0-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ADDRESS = re.compile(r"([A-Z]{1,3})(\d{1,7})")
_FORMULAS = (
    "{*}f",
    "{*}formula",
    "{*}formula1",
    "{*}definedName",
    "{*}calculatedColumnFormula",
    "{*}totalsRowFormula",
)
_IN_FORMULA = re.compile(r'"((?:[^"]|"")*+)"|\[((?:[^\[\]\']|\'.)++)\]')  # a string or a column
_MAX_COLUMN = 16_384


class Cell(NamedTuple):
    row: int
    column: int  # from 1
    element: Element
    string: Element | None  # its <si> or <is>, if it holds text and no formula

    @property
    def text(self) -> str:
        if self.string is None:
            return self.element.findtext("{*}v") or ""
        return "".join(each.text for each in _texts(self.string))


def read(source: InputFile) -> Document:
    book = _Workbook(source)
    return Document([segment for segment, _ in book.strings.values()], book.written)


class _Workbook:
    def __init__(self, source: InputFile) -> None:
        self._source, self._archive = source, (archive := Archive(source, ".xlsx"))
        self._main = archive.main("workbook")
        tables = [
            archive.part(n)
            for n in archive.related(self._main, "sharedStrings").values()
            if n in archive
        ]
        self._shared = [string for table in tables[:1] for string in table.iterfind("{*}si")]
        self._sheets: dict[str, list[Cell]] = {}  # by part
        self._titles: dict[str, str] = {}
        parts = archive.related(self._main, "worksheet")
        for sheet in archive.part(self._main).iterfind("{*}sheets/{*}sheet"):
            if part := next((parts.get(v) for k, v in sheet.items() if k.endswith("}id")), None):
                self._sheets[part], self._titles[part] = (
                    list(self._cells(part)),
                    sheet.get("name", ""),
                )
        self.strings: dict[Element, tuple[Segment, Element | None]] = {}  # with the usual look
        self._chosen = set(self._choose())
        self._part_others_strings()
        for part, cells in self._sheets.items():
            for cell in cells:
                is_new = cell.string is not None and cell.string not in self.strings
                if is_new and cell.element in self._chosen and any(map(str.isalpha, cell.text)):
                    usual, pieces = marked(_texts(cell.string))
                    place = f"{self._titles[part]}!{cell.element.get('r') or cell.row}"
                    self.strings[cell.string] = Segment(merged(pieces), cell.row, place), usual

    def _cells(self, part: str) -> Iterator[Cell]:
        number = 0
        for row in self._archive.part(part).iterfind("{*}sheetData/{*}row"):
            number, column = int(row.get("r")) if _is_index(row.get("r")) else number + 1, 0
            for element in row.iterfind("{*}c"):
                address = _ADDRESS.fullmatch(element.get("r", ""))
                column, string = _column(address[1]) if address else column + 1, None
                if element.get("t") == "s" and (index := element.findtext("{*}v")):
                    if not _is_index(index) or int(index) >= len(self._shared):
                        raise self._source.fault("a cell's text is missing from it; save it again")
                    string = self._shared[int(index)]
                elif element.get("t") == "inlineStr" and element.find("{*}f") is None:
                    string = element.find("{*}is")
                if len(element):
                    yield Cell(number, column, element, string)

    def _choose(self) -> Iterator[Element]:
        """A named column is in every sheet that has it, and a numbered one in the first sheet."""
        wanted, source = self._source.column, self._source
        if wanted is None:
            yield from (cell.element for cells in self._sheets.values() for cell in cells)
            return
        tops = {part: rows for part, cells in self._sheets.items() if (rows := _top_rows(cells))}
        found: list[tuple[str, int, int]] = []  # the sheet, the header's row and the column
        name = folded(str(wanted))
        for part, rows in tops.items() if isinstance(wanted, str) else ():
            if row := find(rows, lambda row: name in map(folded, row.cells)):
                found += [
                    (part, row.line, n) for n, c in enumerate(row.cells, 1) if folded(c) == name
                ]
        number = (
            wanted
            if isinstance(wanted, int)
            else _column(wanted)
            if re.fullmatch("[A-Z]{1,2}", wanted)
            else 0
        )
        for part, rows in islice(tops.items(), 0 if found else 1):
            top = top_row(rows)
            if not 0 < number <= max(cell.column for cell in self._sheets[part]):
                names = ", ".join(f"{n} {cell[:30]!r}" for n, cell in enumerate(top.cells[:30], 1))
                raise source.fault(f"there is no column {wanted!r}; choose from {names}")
            last = top.line - (not may_head(top, number - 1)) if source.header else 0
            if rows[0].line <= last:
                warn_about(
                    source.name,
                    f"row {last} is kept as the header; --no-header translates every row",
                )
            found.append((part, last, number))
        for part, last, column in found:
            yield from (
                c.element for c in self._sheets[part] if c.row > last and c.column == column
            )

    def _part_others_strings(self) -> None:
        """The chosen cells get their own copy of each string that they share with others."""
        cells = [cell for cells in self._sheets.values() for cell in cells]
        kept = {cell.string for cell in cells if cell.element not in self._chosen} - {None}
        copies: dict[Element, int] = {}
        for sheet in self._sheets.values() if kept else ():
            for n, cell in enumerate(sheet):
                if cell.element in self._chosen and cell.string in kept:
                    if cell.string not in copies:
                        copies[cell.string] = len(self._shared)
                        self._shared.append(deepcopy(cell.string))
                        (table := self._shared[0].getparent()).append(self._shared[-1])
                        table.set("uniqueCount", str(len(self._shared)))
                    cell.element.find("{*}v").text = str(copies[cell.string])
                    sheet[n] = cell._replace(string=self._shared[copies[cell.string]])

    def written(self) -> bytes:
        changed = {s: each for s, each in self.strings.items() if each[0].translation is not None}
        renamed = self._rename_columns(changed)
        french = {text_of(segment.pieces).casefold() for segment, _ in changed.values()}
        for string, (segment, usual) in changed.items():
            _write(string, segment, usual)
        self._mend_formulas(renamed, french)
        return self._archive.written()

    def _tables(self, part: str) -> list[Element]:
        return [self._archive.part(name) for name in self._archive.related(part, "table").values()]

    def _rename_columns(self, changed: dict[Element, tuple[Segment, Element]]) -> dict[str, str]:
        """A table repeats its headings. No two may be the same, so then one stays French."""
        headings: list[tuple[Element, Element]] = []
        for part, cells in self._sheets.items():
            tables = self._tables(part)
            strings = {(cell.row, cell.column): cell.string for cell in cells} if tables else {}
            for table in tables:
                corner = _ADDRESS.match(table.get("ref", ""))
                if not corner or table.get("headerRowCount") == "0":
                    continue
                columns = table.findall("{*}tableColumns/{*}tableColumn")
                taken = {_decoded(column.get("name", "")).casefold() for column in columns}
                for n, column in enumerate(columns, _column(corner[1])):
                    if (string := strings.get((int(corner[2]), n))) in changed:
                        name = text_of(changed[string][0].final).casefold()
                        if name in taken:
                            del changed[string]
                        taken.add(name)
                        headings.append((column, string))
        renamed = {}
        for column, string in headings:
            if string in changed:
                name = text_of(changed[string][0].final)
                renamed[_decoded(column.get("name", "")).casefold()] = name
                column.set("name", _encoded(name).replace("\n", "_x000a_"))
        return renamed

    def _mend_formulas(self, renamed: dict[str, str], french: set[str]) -> None:
        """They follow a table's headings. One that looks for a French text no longer finds it."""
        stale: list[str] = []

        def mended(match: re.Match[str]) -> str:
            if match[2] is None:
                stale.extend(t for t in [match[1], *match[1].split(",")] if t.casefold() in french)
            elif name := renamed.get(re.sub("'(.)", r"\1", match[2]).casefold()):
                return "[{}]".format(re.sub(r"[\[\]#'@]", r"'\g<0>", name))
            return match[0]

        roots = [self._archive.part(part) for part in (self._main, *self._sheets)]
        for root in [*roots, *(table for part in self._sheets for table in self._tables(part))]:
            for formula in root.iter(*_FORMULAS):
                formula.text = formula.text and _IN_FORMULA.sub(mended, formula.text)
        if stale:
            problem = f"a formula or a list of choices has the text {stale[0][:40]!r}"
            warn_about(self._source.name, f"{problem}, which is now English in the cells; check it")


def _is_index(text: str | None) -> bool:
    return bool(text and len(text) < 10 and text.strip().isdecimal())


def _column(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**n for n, letter in enumerate(reversed(letters)))


def _top_rows(cells: list[Cell]) -> list[Row]:
    rows: dict[int, list[str]] = {}
    for cell in cells:
        if cell.row not in rows and len(rows) == SAMPLE:
            break
        if cell.column <= _MAX_COLUMN and (text := cell.text.strip()):
            row = rows.setdefault(cell.row, [])
            row += [*[""] * (cell.column - 1 - len(row)), text]
    return [Row(number, texts, texts) for number, texts in rows.items()]


def _decoded(text: str) -> str:
    return _ESCAPE.sub(lambda match: chr(int(match[1], 16)), text)


def _encoded(text: str) -> str:
    return _NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def _texts(string: Element) -> Iterator[Text]:
    for child in string:
        if name_of(child) == "t":
            yield Text(_decoded(child.text or ""), None)
        elif name_of(child) == "r":
            yield Text(_decoded(child.findtext("{*}t") or ""), child.find("{*}rPr"))


def _write(string: Element, segment: Segment, usual: Element | None) -> None:
    is_rich, look = string.find("{*}r") is not None, usual
    string[:] = []
    if not is_rich:
        set_text(
            etree.SubElement(string, f"{namespace_of(string)}t"), _encoded(text_of(segment.final))
        )
    for piece in segment.final if is_rich else ():
        if isinstance(piece, str):
            add_run(string, look, _encoded(piece))
        else:
            look = piece.value.properties if piece.kind == "open" else usual
