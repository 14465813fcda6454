"""A user's glossary: a table, a workbook or a termbase of terms and their translations."""

import re
from io import BytesIO
from itertools import pairwise
from zipfile import ZipFile

from smt.base.errors import InputError, warn_about
from smt.formats import header, table
from smt.formats.table import Row
from smt.store import FilePath
from smt.text.detection import looks_like_source
from smt.text.language import FR_EN, Languages, language_named
from smt.text.lines import read_bytes, read_lines

MAX_WORKBOOK = 100_000_000  # bytes, unpacked
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE|(martif|tbx|mtf|tmx)\b)")
_CODE = re.compile(r"[A-Za-z]{2}(-[A-Za-z]{2,4})?")
_ARROW = re.compile(r"\|\|\||[-=]>|→|=")
_TABS = re.compile(r"\t+")  # typed columns are lined up with several


def read_glossary(path: FilePath, languages: str | tuple[str, str] = FR_EN) -> dict[str, str]:
    """The translation of each term, by default from French to English.

    A tab, semicolon, comma, `=`, `->` or `|||` parts the two, and `#` starts a comment line.
    Further cells are notes. A header such as `French,English` may put the two in any columns.
    DeepL's CSV, .xlsx workbooks, TBX, MultiTerm's XML and TMX are read too.
    """
    pair = Languages.of(languages)
    source, target = pair.names
    entries: dict[str, tuple[int, str, str]] = {}
    found, is_termbase = _entries(path, pair)
    for number, *sides in found:
        french, english = (" ".join(side.split()) for side in sides)
        if not (french and english):
            if is_termbase:
                continue
            lacking = target if french else source
            raise InputError(path, f"the entry has no {lacking}; {_form(pair)}", number)
        key = french if french.isupper() else table.folded(french)  # `CE` is not `ce`
        line, _, first = entries.setdefault(key, (number, french, english))
        if first != english:
            problem = f"{french!r} is already {first!r} on line {line}"
            if not is_termbase:
                raise InputError(path, f"{problem}; keep one of the two", number)
            warn_about(path, f"{problem}, so {english!r} is not used", number)
    if not entries:
        raise InputError(path, f"the glossary has no entries; on each line, {_form(pair)}")
    terms = {french: english for _, french, english in entries.values()}
    left, right = looks_like_source(terms, pair), looks_like_source(terms.values(), pair)
    if left is False or (right and not left):
        remedy = f"swap the columns, or head them {pair.target} and {pair.source}"
        warn_about(path, f"the {target} seems to come first; {remedy}")
    return terms


def _form(pair: Languages) -> str:
    source, target = pair.names
    article = "an" if source[0] in "AEIO" else "a"
    return f"write {article} {source} term, then a tab, and its {target}"


def _entries(path: FilePath, pair: Languages) -> tuple[list[tuple[int, str, str]], bool]:
    """Each entry's line, term and translation, and whether they come from a termbase.

    A termbase lists concepts, so it may have a term twice, or in one language only.
    """
    if str(path).lower().endswith((".xlsx", ".xlsm")):
        rows, delimiter = _sheet(path), "\t"
    else:
        lines = list(read_lines(path))
        if _XML.match("\n".join(lines[:5])):
            from smt.formats.termbase import read_terms

            return list(read_terms(path, ["\n".join(lines).lstrip()], pair)), True
        rows, delimiter = _rows(path, [re.sub(r"^\s*#(\s.*|#.*)?$", "", line) for line in lines])
    while rows and not any("".join(row.cells[:1]) for row in rows):  # an empty first column
        rows = [Row(row.line, row.fields[1:], row.cells[1:]) for row in rows]
    if (listed := _with_languages(path, rows, pair)) is not None:
        return listed, False
    top = header.of_pairs(rows, pair)
    f, e = (top and header.sides(top, pair)) or (0, 1)
    entries = []
    for row in rows[rows.index(top) + 1 :] if top else rows:
        cells = row.cells + [""] * max(f, e)
        has_notes = any(cells[len(top.fields) if top else 2 :])
        if has_notes and (cells[f].isdigit() or _is_cut_in_a_term(row, delimiter)):
            remedy = f"quote the term, or name the columns {pair.source} and {pair.target}"
            raise InputError(path, f"the entry has too many cells; {remedy}", row.line)
        entries.append((row.line, cells[f], cells[e]))
    return entries, bool(top and header.languages(top, pair) and len(top.cells) > 3)


def _with_languages(
    path: FilePath, rows: list[Row], pair: Languages
) -> list[tuple[int, str, str]] | None:
    """The entries of DeepL's table, whose rows name their languages: `devis,estimate,FR,EN`."""
    top = header.of_pairs(rows[:1], pair)
    # `id,note,fr,en` is a header, but only if no row below it names its languages.
    if top and _names_languages(top) and (not rows[1:] or any(map(_names_languages, rows[1:]))):
        top = None
    rows = rows[bool(top) :]
    if not any(map(_names_languages, rows)) or (top and header.sides(top, pair) != (0, 1)):
        return None
    odd = [row for row in rows if any(row.cells[2:]) and not _names_languages(row)]
    if 2 * len(odd) > len(rows):  # they are notes
        return None
    if odd:
        raise InputError(path, "its languages are not two codes, such as FR,EN", odd[0].line)
    forward, backward = [], []
    for line, _, cells in rows:
        codes = tuple(language_named(code, pair) for code in cells[2:4] if code)
        if codes in ((), tuple(pair)):
            forward.append((line, cells[0], "".join(cells[1:2])))
        elif codes[::-1] == tuple(pair):
            backward.append((line, cells[1], cells[0]))
    if not (forward or backward):
        raise InputError(path, f"no entry is for {pair}; check the glossary's languages")
    return forward or backward


def _names_languages(row: Row) -> bool:
    return len(row.cells) > 3 and all(map(_CODE.fullmatch, row.cells[2:4]))


def _sheet(path: FilePath) -> list[Row]:
    """The rows of a workbook's first sheet."""
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    data = BytesIO(b"".join(read_bytes(path)))
    try:
        if sum(part.file_size for part in ZipFile(data).infolist()) > MAX_WORKBOOK:
            raise ValueError(f"it unpacks to over {MAX_WORKBOOK:,} bytes")
        sheet = load_workbook(data, read_only=True, data_only=True).worksheets[0]
        sheet.reset_dimensions()  # some programs state a wrong size
        values = [["" if cell is None else str(cell) for cell in row] for row in sheet.values]
    except Exception as error:  # openpyxl raises whatever its parsers do
        raise InputError(path, f"cannot read this workbook ({error}); save it as CSV") from None
    rows = (Row(n, cells, [*map(str.strip, cells)]) for n, cells in enumerate(values, 1))
    return [row for row in rows if any(row.cells)]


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
    rows = [row for row in rows if any(row.cells)]
    return rows[1:] if table.stated_delimiter(filled) else rows, delimiter
