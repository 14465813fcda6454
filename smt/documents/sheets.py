"""A worksheet, streamed in slices of rows. Numbers are copied, and never parsed."""

import re
from collections.abc import Callable, Iterator
from string import digits
from typing import NamedTuple

from smt.documents.archive import Archive
from smt.documents.trees import Element, serialized

_HEAD = re.compile(rb"(?>(.*?<(\w+:|)worksheet\b[^>]*>)).*?<\2sheetData>", re.DOTALL)
_SIGNS_OF_TEXT = b'"s"', b"'s'", b'"str"', b"'str'", b"inlineStr", b"<f", b":f"  # or of a formula
# Cells of numbers in a row, if no cell after them counts on them for its address.
_NUMBERS = re.compile(
    rb'(?:<c r="\w++"(?: s="\d++"| t="n")*+>'
    rb"<v>-?[\d.]++(?:[Ee][-+]?\d++)?</v></c>(?=<c r=|</row>))++"
)
_HIDE, _END_HIDE = b"<!--numbers ", b" numbers-->"


class Cell(NamedTuple):
    row: int
    column: int  # from 1
    element: Element


class Slice(NamedTuple):
    """Some of a sheet's bytes. With `before` and `after` they are a worksheet of their own."""

    before: bytes
    data: bytes
    after: bytes
    rows_above: int  # for rows that do not give their number

    @property
    def is_numbers(self) -> bool:
        return bool(self.before and self.after) and not any(s in self.data for s in _SIGNS_OF_TEXT)

    def parsed(self, archive: Archive, part: str, numbers: bool = False) -> Element:
        """Unless they are wanted, numbers are put in comments, which cost the parser little."""
        data = self.data
        if not numbers and b"<!" not in data:
            data = _NUMBERS.sub(lambda cells: _HIDE + cells[0] + _END_HIDE, data)
        return archive.parse(self.before + data + self.after, part)

    def cells(self, root: Element, numbers: bool = False) -> Iterator[Cell]:
        number = self.rows_above
        for row in root.iterfind("{*}sheetData/{*}row"):
            number = int(row.get("r")) if is_index(row.get("r")) else number + 1
            address, step = "", 0
            for element in row.iterchildren("{*}c"):
                # A cell with no address is one step past the cell before it.
                address, step = (own, 0) if (own := element.get("r")) else (address, step + 1)
                if numbers or element.get("t", "n") != "n":
                    yield Cell(number, column_number(address.rstrip(digits)[:3]) + step, element)


def slices(archive: Archive, part: str) -> Iterator[Slice]:
    """Cut after a row. A comment or CDATA could hold `</row>`, so nothing is cut after one."""
    before, pending, rows_above, head = b"", list[bytes](), 0, None
    for n, block in enumerate(archive.blocks(part)):
        head = _HEAD.match(block) if n == 0 else head
        if b"<!" in block or (head and b"</%bsheetData>" % head[2] in block):
            head = None
        if head and (row_end := b"</%brow>" % head[2]) in block:
            rows, _, block = block.rpartition(row_end)
            data, prefix = b"".join([*pending, rows, row_end]), head[2]
            after = b"</%bsheetData></%bworksheet>" % (prefix, prefix)
            yield Slice(before, data, after, rows_above)
            before, pending = b"%b<%bsheetData>" % (head[1], prefix), []
            rows_above += data.count(b"<%brow" % prefix)
        pending.append(block)
    yield Slice(before, b"".join(pending), b"", rows_above)


def rewritten(
    archive: Archive, part: str, edit: Callable[[Element, Iterator[Cell]], None]
) -> Iterator[bytes]:
    """The sheet's bytes, once `edit` has changed each slice that is not only numbers."""
    for each in slices(archive, part):
        data = each.data
        if not each.is_numbers:
            root = each.parsed(archive, part)
            if each.before:
                root[0].text = root[0].text or ""  # so that an empty <sheetData> keeps both tags
            old = serialized(root)
            edit(root, each.cells(root))
            if (new := serialized(root)) != old:
                head = _HEAD.match(new) if each.before else None
                data = new[head.end() if head else 0 :].removesuffix(each.after)
                if b"<!" not in each.data:
                    data = data.replace(_HIDE, b"").replace(_END_HIDE, b"")
        yield data


def is_index(text: str | None) -> bool:
    return bool(text and len(text) < 10 and text.strip().isdecimal())


def column_number(letters: str) -> int:
    return sum((ord(letter) - ord("@")) * 26**n for n, letter in enumerate(reversed(letters)))
