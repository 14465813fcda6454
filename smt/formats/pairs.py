"""Parallel text in one file: `fr ||| en`, a table, TMX, XLIFF or PO. The content tells which."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice

from smt.base import progress
from smt.base.errors import InputError, name_of, warn_about
from smt.formats import header, table
from smt.formats.table import Row
from smt.store import FilePath
from smt.text.detection import looks_like_source
from smt.text.language import FR_EN, SAMPLE, Languages, language_code, language_named
from smt.text.lines import read_text, split_lines

Columns = tuple[int, int]  # of the source and of the target, from 1

_BARS = "|||"
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|!--|tmx\b)", re.I)
_XLIFF = re.compile(r"(?s)(?:\s+|<!--.*?-->|<[?!][^>]*>)*+<(\w+:)?xliff\b")
_PO = re.compile(r'(?:\s+|#.*)*+msg(id|ctxt) +"')
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')
# Ids, scores and dates, and the credit in Tatoeba's ManyThings copy.
_NOT_TEXT = re.compile(r"[\d\W]*|CC[- ]BY.*")


def read_pairs(
    path: FilePath,
    encoding: str | None = None,
    columns: Columns | None = None,
    languages: Languages = FR_EN,
) -> Iterator[tuple[str, str]]:
    """Yield (source, target). An empty line is an empty pair. A header and title are left out.

    A table's `columns` are found by its header, or else by their words, unless they are given.
    """
    text, start = read_text(path, encoding), ""
    while len(start) < 100 and (block := next(text, None)) is not None:
        start += block
    if _XLIFF.match(start):
        from smt.formats.xliff import reviewed_pairs

        yield from _reviewed(path, reviewed_pairs(path, chain([start.lstrip()], text), languages))
        return
    if _PO.match(start):
        yield from _reviewed(path, _messages(path, "".join([start, *text]), languages))
        return
    if _XML.match(start):
        from smt.formats.tmx import read_tmx

        yield from read_tmx(path, chain([start.lstrip()], text), languages)
        return
    blocks, lines = split_lines(path, chain([start], text)), list[str]()
    while len(lines) < SAMPLE and (more := next(blocks, None)):
        lines += more
    sample = lines[:SAMPLE]
    separator = _separator(path, [line for line in sample if line.strip()], languages)
    rows = _rows(path, chain([lines], blocks), separator, _is_quoted(sample, separator))
    first = list(islice(rows, SAMPLE))
    if not (filled := [row for row in first if any(row.cells)]):
        raise InputError(path, "it has no words; give some text")
    width = 2 if separator == _BARS and not columns else table.usual_width(filled)
    whole = [row for row in filled if len(row.cells) >= width or header.sides(row, languages)]
    filled = whole or filled  # without any title
    top = header.of_pairs(filled, languages)
    if columns and (columns[0] == columns[1] or not 1 <= min(columns) <= max(columns) <= width):
        raise InputError(path, f"--columns needs two different numbers from 1 to {width}")
    if columns:
        f, e = columns[0] - 1, columns[1] - 1
    elif top and (named := header.languages(top, languages)):
        f, e = named
    else:
        f, e = (0, 1) if separator == _BARS else _by_words(path, filled, top, languages)
    for number, _, cells in chain(first[first.index(top) + 1 :] if top else first, rows):
        if not any(cells):
            yield "", ""
        elif len(cells) <= max(f, e) or any(cells[width:]):
            found = f"expected {width} fields parted by {separator!r}, found {len(cells)}"
            raise InputError(path, f"{found}; mend or remove the line", number)
        else:
            yield cells[f].replace("\n", " "), cells[e].replace("\n", " ")


def _reviewed(path: FilePath, pairs: Iterable[tuple[str, str] | None]) -> Iterator[tuple[str, str]]:
    """A machine's drafts are left out, since learning from them would repeat its mistakes."""
    counts = Counter[bool]()
    for pair in pairs:
        counts[pair is not None] += 1
        yield from filter(None, [pair])
    remedy = "confirm them in a CAT tool, set their state to translated, or remove the fuzzy flag"
    if not counts[True]:
        raise InputError(path, f"none of its translations has been reviewed; {remedy}")
    if counts[False]:
        share = f"{counts[False]:,} of {counts.total():,}"
        warn_about(path, f"skipped {share} translations, which are empty or not reviewed")


def _messages(path: FilePath, text: str, languages: Languages) -> Iterator[tuple[str, str] | None]:
    """A catalogue's pairs, whichever way it translates. None is one that is fuzzy or empty."""
    from babel.messages.pofile import PoFileError, read_po

    try:
        catalogue = read_po(StringIO(text), abort_invalid=True)
    except (PoFileError, ValueError, IndexError):
        raise InputError(path, "this is not as a PO file has it; check it with msgfmt") from None
    is_reversed = language_code(catalogue.locale_identifier) == languages.source
    for message in (each for each in catalogue if each.id):
        ids, strings = (
            [x] if isinstance(x, str) else x or () for x in (message.id, message.string)
        )
        for sides in zip(ids, strings, strict=False):
            first, second = (" ".join(side.split()) for side in sides)
            pair = (second, first) if is_reversed else (first, second)
            yield pair if second and not message.fuzzy else None


def _separator(path: FilePath, lines: list[str], languages: Languages) -> str:
    for separator in (_BARS, "\t"):
        if 2 * sum(separator in line for line in lines) >= len(lines):
            return separator
    # Sentences are full of commas and semicolons, so CSV needs a header or a .csv name.
    likely = table.likely_delimiters(lines)[0]
    has_header = header.of_pairs(table.sample_rows(lines, likely), languages)
    if likely != table.ONE_COLUMN and (has_header or ".csv" in str(path).lower()[-8:]):
        return likely
    problem = f"this is not `{' ||| '.join(languages)}`, TSV, TMX or a .csv file"
    raise InputError(path, f"{problem}; give two files as {side_options(languages)}")


def side_options(languages: Languages) -> str:
    return "--fr and --en" if languages == FR_EN else "--source and --target"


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


def _rows(
    path: FilePath, blocks: Iterator[list[str]], separator: str, is_quoted: bool
) -> Iterator[Row]:
    if is_quoted:
        return chain.from_iterable(table.split_rows(path, blocks, separator))
    split = enumerate((line.split(separator) for line in chain.from_iterable(blocks)), 1)
    return (Row(number, fields, [*map(str.strip, fields)]) for number, fields in split)


def _by_words(
    path: FilePath, rows: list[Row], top: Row | None, languages: Languages
) -> tuple[int, int]:
    """Tell the source's column from the target's by their words."""

    def is_text(cell: str) -> bool:
        is_code = len(cell) <= 3 and cell.islower() and language_named(cell, languages)
        return not (is_code or _NOT_TEXT.fullmatch(cell))

    source, target = languages.names
    body = [row for row in rows if not top or row.line > top.line] or rows
    columns = list(zip(*(row.cells for row in body), strict=False))
    is_french = {
        c: looks_like_source(cells, languages)
        for c, cells in enumerate(columns)
        if len(columns) == 2 or 2 * sum(map(is_text, cells)) >= len(cells)
    }
    if len(is_french) > 2:
        is_french = {c: verdict for c, verdict in is_french.items() if verdict is not None}
    if len(is_french) != 2 and top:
        is_french = {
            c: looks_like_source(columns[c], languages)
            for c in header.sides(top, languages) or ()
            if c < len(columns)
        }
    if len(is_french) != 2:
        problem = f"cannot tell which columns are {source} and {target}"
        raise InputError(path, f"{problem}; give --columns, such as 2,4")
    (f, on_left), (e, on_right) = is_french.items()
    if on_left == on_right:  # ManyThings puts English first
        f, e = (e, f) if columns[-1][0].startswith("CC") and languages.source != "en" else (f, e)
    elif on_left is False or on_right:
        f, e = e, f
    if (f, e) != (0, 1):
        progress.say(f"{name_of(path)}: {source} is in column {f + 1}, {target} in column {e + 1}")
    return f, e
