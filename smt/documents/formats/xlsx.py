"""Excel's workbooks: the cells' strings, and whatever repeats them. Numbers are only copied."""

import re
from collections.abc import Hashable, Iterator
from copy import deepcopy
from functools import partial
from itertools import groupby, islice
from typing import NamedTuple

from lxml import etree

from smt.documents.archive import Archive
from smt.documents.drawingml import read_shapes
from smt.documents.references import References, decoded, encoded
from smt.documents.runs import Run, add_text, fill_runs, pieces_of_runs
from smt.documents.sheets import Cell, column_number, is_index, rewritten, slices
from smt.documents.source import InputFile
from smt.documents.trees import Element, Slot, name_of, write_slots
from smt.formats.header import may_head, naming, no_such_column, top_row
from smt.formats.table import SAMPLE, Row, folded
from smt.text.segment import Document, Segment, merged, text_of

_RANGE = re.compile(r"([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})")
_PARTS = (
    *("worksheet", "chartsheet", "table", "drawing", "chart"),
    *("pivotTable", "pivotCacheDefinition", "slicer", "slicerCache"),
)
_MAX_COLUMN = 16_384

Position = tuple[str, int, int]  # a sheet's part, a row and a column


class CellText(NamedTuple):
    segment: Segment
    base: Element | None  # its base formatting


def read(source: InputFile) -> Document:
    book = _Workbook(source)
    return Document(book.segments, book.written)


class _Workbook:
    """The sheets are streamed twice: to collect the distinct strings, and to write them back."""

    def __init__(self, source: InputFile) -> None:
        self._source, self._archive = source, (archive := Archive(source, ".xlsx"))
        main = archive.main("workbook")
        tables = archive.reachable(main, "sharedStrings")[:1]
        self._shared = [s for name in tables for s in archive.part(name).iterfind("{*}si")]
        sheets = archive.listed(main, "sheet", "worksheet")
        self._titles = {part: sheet.get("name", "") for part, sheet in sheets.items()}
        others = (part for part in archive.reachable(main, *_PARTS) if part not in sheets)
        self._parts = [main, *others]  # these are parsed whole, and the sheets streamed
        self._table_cells = dict(self._find_table_cells())
        self._columns = None if source.column is None else list(self._find_columns())
        self._references = References()
        self._texts: dict[tuple[Hashable, bool], CellText] = {}  # by string, and if it is chosen
        self._at: dict[Position, Segment] = {}  # of the table cells
        self._copies: dict[Element, int] = {}  # the index of a shared string's translated copy
        for part in self._titles:
            self._read_sheet(part)
        self._shapes: list[Slot] = []
        for part in self._parts:
            self._references.see(root := archive.part(part))
            if self._columns is None and name_of(root) in ("wsDr", "chartSpace"):
                self._shapes += read_shapes(root, "drawing", source.tags)
        labels = self._references.labels if self._columns is None else ()
        self._labels = [Segment([label], 1, "a list of choices or its prompt") for label in labels]
        chosen = [text.segment for (_, is_chosen), text in self._texts.items() if is_chosen]
        self.segments = [
            segment
            for segment in (*chosen, *self._labels, *(segment for segment, _ in self._shapes))
            if any(map(str.isalpha, text_of(segment.pieces)))
        ]

    def _find_table_cells(self) -> Iterator[tuple[Position, tuple[Element, str]]]:
        """A table repeats its headings and its totals' labels, each in an attribute of a column."""
        for part in self._titles:
            for table in map(self._archive.part, self._archive.reachable(part, "table")):
                if not (ref := _RANGE.match(table.get("ref", ""))):
                    continue
                for n, column in enumerate(table.iter("{*}tableColumn"), column_number(ref[1])):
                    if table.get("headerRowCount") != "0":
                        yield (part, int(ref[2]), n), (column, "name")
                    if table.get("totalsRowCount") == "1" and column.get("totalsRowLabel"):
                        yield (part, int(ref[3]), n), (column, "totalsRowLabel")

    def _find_columns(self) -> Iterator[Position]:
        """The header cell of each column to translate.

        A named column is in every sheet that has it, and a numbered one in the first sheet.
        """
        wanted, source = self._source.column, self._source
        tops = {part: rows for part in self._titles if (rows := self._top_rows(part))}
        name, is_found = folded(str(wanted)), False
        for part, rows in tops.items() if isinstance(wanted, str) else ():
            if row := naming(rows, name):
                is_found = True
                yield from (
                    (part, row.line, n) for n, c in enumerate(row.cells, 1) if folded(c) == name
                )
        number = wanted if isinstance(wanted, int) else 0
        if re.fullmatch("[A-Z]{1,2}", str(wanted)):
            number = column_number(str(wanted))
        for part, rows in islice(tops.items(), 0 if is_found else 1):
            top = top_row(rows)
            if number < 1 or all(cell.column < number for cell in self._cells(part)):
                raise source.fault(no_such_column(wanted, top))
            last = top.line - (not may_head(top, number - 1)) if source.header else 0
            if rows[0].line <= last:
                remedy = "--no-header translates every row"
                source.warn(f"row {last} is kept as the header; {remedy}")
            yield part, last, number

    def _cells(self, part: str) -> Iterator[Cell]:
        for each in slices(self._archive, part):
            cells = each.cells(each.parsed(self._archive, part, numbers=True), numbers=True)
            yield from (cell for cell in cells if len(cell.element))

    def _top_rows(self, part: str) -> list[Row]:
        rows: dict[int, list[str]] = {}
        for number, column, element in self._cells(part):
            if number not in rows and len(rows) == SAMPLE:
                break
            text = element.findtext("{*}v", "")
            if (string := self._string(element)) is not None:
                text = "".join(run.text for run in _runs(string))
            if column <= _MAX_COLUMN and (text := text.strip()):
                row = rows.setdefault(number, [])
                row += [*[""] * (column - 1 - len(row)), text]
        return [Row(number, texts, texts) for number, texts in rows.items()]

    def _string(self, cell: Element) -> Element | None:
        """A cell's <si> or <is>, if it holds text and no formula."""
        kind = cell.get("t")
        if kind == "s" and (index := cell.findtext("{*}v")):
            if not is_index(index) or int(index) >= len(self._shared):
                raise self._source.fault("a cell's text is missing from it; save it again")
            return self._shared[int(index)]
        return cell.find("{*}is") if kind == "inlineStr" and cell.find("{*}f") is None else None

    def _key(self, part: str, cell: Cell, string: Element) -> tuple[Hashable, bool]:
        is_chosen = self._columns is None or (
            any((p, n) == (part, cell.column) and cell.row > last for p, last, n in self._columns)
            and (part, cell.row, cell.column) not in self._table_cells
        )
        return string if name_of(string) == "si" else etree.tostring(string), is_chosen

    def _read_sheet(self, part: str) -> None:
        for each in slices(self._archive, part):
            if each.is_numbers:
                continue
            self._references.see(root := each.parsed(self._archive, part))
            for cell in each.cells(root):
                if (string := self._string(cell.element)) is None:
                    continue
                if (key := self._key(part, cell, string)) not in self._texts:
                    # A copy, so that the slice can be freed.
                    base, pieces = pieces_of_runs(_runs(deepcopy(string)))
                    place = f"{self._titles[part]}!{cell.element.get('r') or cell.row}"
                    self._texts[key] = CellText(Segment(merged(pieces), cell.row, place), base)
                segment = self._texts[key].segment
                self._references.columns[part, cell.column][segment] = None
                if (part, cell.row, cell.column) in self._table_cells:
                    self._at[part, cell.row, cell.column] = segment

    def written(self) -> bytes:
        archive, references = self._archive, self._references
        if all(segment.translation is None for segment in self.segments):
            return archive.written()
        headings = [at for at in self._at if self._table_cells[at][1] == "name"]
        tables = groupby(headings, lambda at: self._table_cells[at][0].getparent())
        references.settle(
            [*(text.segment for text in self._texts.values()), *self._labels],
            [[self._at[at] for at in table] for _, table in tables],
        )
        for at, segment in self._at.items():
            if segment.translation is not None:
                column, name = self._table_cells[at]
                column.set(name, encoded(text_of(segment.final)).replace("\n", "_x000a_"))
        write_slots(self._shapes)
        self._write_shared()
        for root in map(archive.part, self._parts):
            references.rewrite(root)
            # Cached results may be built from several texts, so Excel must compute them again.
            for settings in root.iter("{*}calcPr"):
                settings.set("fullCalcOnLoad", "1")
            if root.find("{*}cacheSource/{*}worksheetSource") is not None:
                root.set("refreshOnLoad", "1")
        for part in self._titles:
            archive.replace(part, rewritten(archive, part, partial(self._write_cells, part)))
        data = archive.written()
        if references.stale:
            problem = f"a formula, a filter or a list has the text {references.stale[0][:40]!r}"
            self._source.warn(f"{problem}, which is now English in cells; check it")
        return data

    def _write_shared(self) -> None:
        """A string that is also in cells which were not chosen is translated in a copy."""
        for string in self._shared:
            text = self._texts.get((string, True))
            if text is None or text.segment.translation is None:
                continue
            if (string, False) in self._texts:
                index = self._copies[string] = len(self._shared) + len(self._copies)
                (table := string.getparent()).append(string := deepcopy(string))
                table.set("uniqueCount", str(index + 1))
            _write(string, text)

    def _write_cells(self, part: str, root: Element, cells: Iterator[Cell]) -> None:
        self._references.rewrite(root)
        for cell in cells:
            if (string := self._string(cell.element)) is not None:
                _, is_chosen = key = self._key(part, cell, string)
                if is_chosen and string in self._copies:
                    cell.element.find("{*}v").text = str(self._copies[string])
                elif name_of(string) == "is" and self._texts[key].segment.translation is not None:
                    _write(string, self._texts[key])
            elif cell.element.get("t") == "str":
                for value in cell.element.iterfind("{*}v"):
                    self._references.rewrite_cached(value)


def _runs(string: Element) -> Iterator[Run]:
    for child in string:
        if name_of(child) == "t":
            yield Run(decoded(child.text or ""), None)
        elif name_of(child) == "r":
            yield Run(decoded(child.findtext("{*}t") or ""), child.find("{*}rPr"))


def _write(string: Element, text: CellText) -> None:
    is_rich = string.find("{*}r") is not None
    pieces = [encoded(p) if isinstance(p, str) else p for p in text.segment.final]
    string[:] = []
    if is_rich:
        fill_runs(string, pieces, text.base)
    else:
        add_text(string, text_of(pieces))
