"""Read a file as passages: lines, paragraphs, a table's rows or a document's sentences."""

import sys
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from smt.base.errors import InputError
from smt.batch.settings import BILINGUAL, Settings
from smt.documents.choice import SUFFIXES, format_of, format_of_content, is_binary, suffix_of
from smt.documents.source import MAX_FILE, InputFile
from smt.documents.translating import Job
from smt.formats import table
from smt.formats.column import Column, read_column
from smt.store import FilePath
from smt.text.lines import NOT_TEXT, read_blocks, read_bytes
from smt.text.passages import Passage, line_passage, running_text
from smt.text.sentences import Units

_BLOCK = 4096  # lines in hand at once


def read_passages(
    path: FilePath, settings: Settings, units: Units = None
) -> Iterator[list[Passage]]:
    """Yield the passages in blocks, each as soon as it has arrived."""
    if format := document_format(path, settings):
        lines = Job(read_file(path, settings), format, units=units).lines
        return iter([[line_passage(each.line, line) for line, each in lines.items()]])
    if settings.column is not None:
        return _table(path, settings.column, settings, units)
    blocks = read_blocks(path, settings.encoding)
    if not (settings.input_format or can_reread(path)):
        blocks = _unless_markup(path, blocks)
    pieces = (lines[n : n + _BLOCK] for lines in blocks for n in range(0, len(lines), _BLOCK))
    return _text(pieces, settings.document, settings.languages.source, units)


def document_format(path: FilePath, settings: Settings) -> str | None:
    """None is text. Options about lines of text make it so, but not for JSON, XML or an archive."""
    if settings.input_format:
        return None if settings.input_format == "text" else settings.input_format
    is_running_text = settings.document and suffix_of(path) not in SUFFIXES
    options = is_running_text, settings.tokenized, settings.nbest, settings.explain
    is_about_lines = any(options) or settings.column is not None
    is_about_lines |= settings.format not in (None, *BILINGUAL)
    start = _first_bytes(path)
    is_text = not (format_of_content(start) or (is_binary(path) and NOT_TEXT.match(start)))
    return None if is_about_lines and is_text else format_of(path, start)


def _first_bytes(path: FilePath) -> bytes:
    """The start of a file, if it can be seen and still be read afterwards."""
    if str(path) == "-" and not sys.stdin.isatty() and hasattr(sys.stdin.buffer, "peek"):
        return bytes(sys.stdin.buffer.peek())
    return next(read_bytes(path), b"") if can_reread(path) else b""


def _unless_markup(path: FilePath, blocks: Iterator[list[str]]) -> Iterator[list[str]]:
    """Refuse JSON or XML that a pipe brings too late to choose its reader."""
    first = next(blocks, [])
    if format := format_of_content("\n".join(first).encode()):
        remedy = "text" if format == "xml" else format
        raise InputError(path, f"this is {format.upper()}; give --input-format {remedy}")
    yield from chain([first], blocks)


def read_file(path: FilePath, settings: Settings) -> InputFile:
    if settings.tokenized:
        raise InputError(path, "a document is raw text; drop --tokenized")
    options = settings.languages, settings.encoding, settings.column, settings.header
    source, data = InputFile(b"", str(path), *options, spelling=settings.spelling), bytearray()
    for block in read_bytes(path):
        data += block
        source.check_size(len(data), MAX_FILE)
    source.data = bytes(data)
    return source


def can_reread(path: FilePath) -> bool:
    """A pipe can be read only once, and on some systems so can /dev/stdin."""
    return str(path) != "-" and Path(path).is_file() and Path(path).parts[1:2] != ("dev",)


def _text(
    blocks: Iterable[list[str]], document: bool, language: str, units: Units
) -> Iterator[list[Passage]]:
    if document:
        yield from running_text(blocks, language, units)
        return
    done = 0
    for lines in blocks:
        yield [line_passage(number, line) for number, line in enumerate(lines, done + 1)]
        done += len(lines)


def _table(
    path: FilePath, wanted: str | int, settings: Settings, units: Units
) -> Iterator[list[Passage]]:
    bom, ending = table.conventions(path) if can_reread(path) else ("", "\n")
    language = settings.languages.source

    def passage(column: Column, row: table.Row) -> Passage:
        field = column.field(path, row)
        cell = table.unquote(field or "")
        # Numbers and dates stay as the spreadsheet wrote them.
        lines = cell.split("\n") if any(map(str.isalpha, cell)) else []
        parts = list(chain(*_text([lines], settings.document, language, units)))

        def rebuild(english: Iterator[str]) -> str:
            fields = row.fields.copy()
            if field:
                text = "".join(part.rebuild(english) for part in parts)[:-1] if parts else cell
                fields[column.position] = table.as_field(text, field, column.delimiter)
            return bom * (row.line == 1) + column.delimiter.join(fields) + ending

        return Passage(row.line, [each for part in parts for each in part.sentences], rebuild)

    blocks = read_column(path, wanted, settings.delimiter, settings.header, settings.encoding)
    return ([passage(column, row) for row in rows] for column, rows in blocks)
