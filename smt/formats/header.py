"""Which row of a table is its header, and what it says of the columns."""

import re
from collections.abc import Callable, Sequence

from smt.formats.table import Row, folded, is_number
from smt.text.language import Languages, language_named

_TOP = 6  # rows, among which a header may follow a title
_LONGEST_NAME = 4  # words
_ROLES = {
    **dict.fromkeys(["source", "src"], "source"),
    **dict.fromkeys(["target", "tgt", "trg", "cible", "translation", "traduction"], "target"),
}
# `French (Canada)`, or memoQ's `French_Canada`, whose definitions are in `French_Canada_Def`.
_REGIONAL = re.compile(r"(.+?)(?: \(.*|(?:_(?!Def|Note|Comment)[A-Z][A-Za-z]+)+)")
_FILLER = re.compile(r"(?:terme?|string|texte?|segment|sentence|phrase)s?|[\W_]")


def top_row(rows: Sequence[Row]) -> Row:
    """The table's first row, below any title."""
    return next((row for row in rows if sum(map(bool, row.cells)) > 1), rows[0])


def _find(rows: Sequence[Row], is_header: Callable[[Row], object]) -> Row | None:
    """The first row that is a header. The top row is tried first, since a title may pass too."""
    return next(filter(is_header, [top_row(rows), *rows]), None) if rows else None


def naming(rows: Sequence[Row], name: str) -> Row | None:
    """The header that has a column of this `folded` name."""
    return _find(rows, lambda row: name in map(folded, row.cells))


def no_such_column(wanted: object, header: Row) -> str:
    names = ", ".join(f"{n} {cell[:30]!r}" for n, cell in enumerate(header.cells[:30], 1))
    return f"there is no column {wanted!r}; choose from {names}"


def of_pairs(rows: Sequence[Row], pair: Languages) -> Row | None:
    """The header of a bilingual table. Below the top row, it must name both languages."""
    return _find(rows[:_TOP], lambda row: (sides if row is top_row(rows) else languages)(row, pair))


def languages(row: Row, pair: Languages) -> tuple[int, int] | None:
    """The columns that a row names by the two languages."""
    return sides(row, pair) if set(pair) <= {_meaning(c, pair) for c in row.cells} else None


def sides(row: Row, pair: Languages) -> tuple[int, int] | None:
    """The source and target columns, named by their languages or as "source" and "target"."""
    names = [_meaning(cell, pair) for cell in row.cells]
    spare = [names.index(role) for role in ("source", "target") if role in names]
    french = [c for c, name in enumerate(names) if name == pair.source][:1]
    english = [c for c, name in enumerate(names) if name == pair.target and [c] != french][:1]
    french, english = french or spare[:1], english or spare[-1:]
    # Each row of Tatoeba's `id fra text id eng text` names both languages.
    is_header = french and english and french != english and not row.cells[0].isdigit()
    return (french[0], english[0]) if is_header else None


def may_head(row: Row, position: int) -> bool:
    """Whether a row of any names could be a header: it has no number, and no sentence there."""
    cell = "".join(row.cells[position : position + 1])
    is_sentence = cell.endswith((".", "?", "!", "…")) or len(cell.split()) > _LONGEST_NAME
    return not is_sentence and not any(map(is_number, row.cells))


def _meaning(cell: str, pair: Languages) -> str | None:
    """What a heading names: `Terme français` is "fr", and `targetString` is "target"."""
    regional = _REGIONAL.fullmatch(cell)
    if language := language_named(regional[1] if regional else cell, pair):
        return language
    if (name := folded(cell)) in ("term", "terme"):
        return "source"
    words = _FILLER.sub(" ", name).split()
    named = {language_named(word, pair) or _ROLES.get(word) for word in words}
    named = named - {"source", "target"} or named  # Source (fr)
    return named.pop() if len(named) == 1 else None
