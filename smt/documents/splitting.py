"""A segment as its sentences, and what lies between them.

The work is done on cells: a list of single characters and marks.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from smt.text.segment import Mark, Piece, kind_of, partners, text_of
from smt.text.sentences import Units, sentence_spans

ZERO_WIDTH = ("open", "close", "point")  # these take no room in the text
_SPACES = re.compile(r"(\s+)")
_LAYOUT = re.compile(r"\s{3,}|\s?[\t\n]\s?")
_REFERENCE = re.compile(r"\d{1,3}|\[\d{1,3}\]|\(\d\)|[*†‡®™]{1,3}")
_BEFORE_REFERENCE = re.compile(r"[\w.,;:!?»”)]")
_FORMULA = re.compile(r"\b(?:[HCNOSPFBK]|[A-Z][a-z]|\d)+$")  # a digit after it is a subscript
_LONGEST_REFERENCE = 12  # cells
_MOST_MARKS = 200  # a "sentence" with more is a list, such as a menu of links


class Held(tuple[Piece, ...]):
    """The value of a mark that stands for some cells while their sentence is translated."""


def released(cells: Iterable[Piece]) -> Iterator[Piece]:
    """The cells, with each mark that stands for others replaced by those."""
    for cell in cells:
        if isinstance(cell, Mark) and isinstance(cell.value, Held):
            yield from released(cell.value)
        else:
            yield cell


def is_space(cell: Piece) -> bool:
    return isinstance(cell, str) and cell.isspace()


def is_empty_pair(first: object, second: object) -> bool:
    if not (isinstance(first, Mark) and isinstance(second, Mark)):
        return False
    return (first.kind, second.kind, first.name) == ("open", "close", second.name)


def whole_pairs(pieces: Sequence[Piece], kind: type = object) -> Iterator[Sequence[Piece]]:
    """Each piece alone, but a pair whose value is of this kind together with all that it holds."""
    partner, n = partners(pieces), 0
    while n < len(pieces):
        is_whole = isinstance(piece := pieces[n], Mark) and isinstance(piece.value, kind)
        end = max(partner.get(n, n), n) + 1 if is_whole else n + 1
        yield pieces[n:end]
        n = end


def split(
    pieces: list[Piece], flows: bool, language: str, units: Units = None
) -> Iterator[tuple[bool, list[Piece]]]:
    """Yield all of a segment's cells in runs, each with whether it is a sentence."""
    cells = _with_points(spaces_moved_out(cells_of(pieces if flows else _with_layout(pieces))))
    partner, done = partners(cells), 0
    sentences = _sentences(cells, language, units)
    for start, end in (item for each in sentences for item in _items(cells, *each)):
        # A mark at the edge belongs to the sentence only if its partner does.
        inside, n = range(start, end), start - 1
        while n >= done and kind_of(cells[n]) in ZERO_WIDTH:
            start, n = n if partner.get(n, -1) in inside else start, n - 1
        n = end
        while n < len(cells) and kind_of(cells[n]) in ZERO_WIDTH:
            end, n = n + 1 if partner.get(n, -1) in inside else end, n + 1
        yield False, cells[done:start]
        yield True, cells[start:end]
        done = end
    yield False, cells[done:]


def spaces_moved_out(cells: Iterable[Piece]) -> list[Piece]:
    """Spaces move out of the pairs that begin or end with them."""
    result: list[Piece] = []
    for is_gap, run in groupby(cells, lambda c: is_space(c) or kind_of(c) in ("open", "close")):
        gap = list(run)
        if is_gap and len(gap) > 1:
            marks = [cell for cell in gap if isinstance(cell, Mark)]
            paired = partners(marks)
            ends = (n + 1 for n, m in enumerate(marks) if m.kind == "close" and n not in paired)
            cut = max(ends, default=0)
            gap = [*marks[:cut], *filter(is_space, gap), *marks[cut:]]
        result += gap
    return result


def cells_of(pieces: Iterable[Piece]) -> list[Piece]:
    return [cell for piece in pieces for cell in (piece if isinstance(piece, str) else [piece])]


def _with_layout(pieces: list[Piece]) -> Iterator[Piece]:
    """The white space that lays text out becomes marks: tabs, line ends and wide gaps."""
    for piece in pieces:
        for part in _SPACES.split(piece) if isinstance(piece, str) else [piece]:
            if isinstance(part, str) and _LAYOUT.fullmatch(part):
                yield Mark("line" if part.count("\n") == 1 else "stop", Held([part]))
            else:
                yield part


def _with_points(cells: list[Piece]) -> list[Piece]:
    """An empty pair is a point, and so is one around a footnote's reference or an exponent."""
    result: list[Piece] = []
    partner, n, before = partners(cells), 0, " "
    while n < len(cells):
        cell, end = cells[n], partner.get(n, n)
        if n < end < n + _LONGEST_REFERENCE:
            inside = [each for each in cells[n:end] if kind_of(each) not in ZERO_WIDTH]
            text = "".join(each if isinstance(each, str) else "?" for each in inside)
            word = text_of(cells[max(n - _LONGEST_REFERENCE, 0) : n])
            is_subscript = text.isdigit() and before.isalpha() and _FORMULA.search(word)
            is_reference = _REFERENCE.fullmatch(text) and _BEFORE_REFERENCE.match(before)
            if not text or (is_reference and not is_subscript):
                result.append(Mark("point", Held(cells[n : end + 1])))
                n = end + 1
                continue
        is_glued = isinstance(cell, str) and cell.isupper() and before.islower()
        if is_glued and kind_of(result[-1]) in ("open", "close") and _is_word(cells[n + 1 : n + 3]):
            result.append(Mark("stop", Held()))  # two labels, kept apart only by a style sheet
        if kind_of(cell) not in ZERO_WIDTH:
            before = cell if isinstance(cell, str) else " "
        result.append(cell)
        n += 1
    return result


def _is_word(cells: Sequence[Piece]) -> bool:
    return all(isinstance(cell, str) and cell.isalpha() for cell in cells)


def _sentences(cells: Sequence[Piece], language: str, units: Units) -> Iterator[tuple[int, int]]:
    seen = [n for n, cell in enumerate(cells) if kind_of(cell) not in ZERO_WIDTH]
    signs = {"word": "9", "wrap": " ", "line": "\1", "stop": "\0"}
    text = "".join(c if isinstance(c := cells[n], str) else signs[c.kind] for n in seen)
    # A sentence runs on past a line break only into lower case.
    text = re.sub(r"\x01(?= ?(.?))", lambda m: " " if m[1].islower() else "\0", text)
    done = 0
    for stretch in text.split("\0"):
        for start, end in sentence_spans(stretch, language, units):
            yield seen[done + start], seen[done + end - 1] + 1
        done += len(stretch) + 1


def _items(cells: Sequence[Piece], start: int, end: int) -> Iterator[tuple[int, int]]:
    """A sentence, or if it is a list, each stretch of text between its marks."""
    if sum(isinstance(cell, Mark) for cell in cells[start:end]) <= _MOST_MARKS:
        yield start, end
        return
    marks = *ZERO_WIDTH, "line"
    for is_mark, run in groupby(range(start, end), lambda n: kind_of(cells[n]) in marks):
        filled = [n for n in run if not (is_space(cells[n]) or kind_of(cells[n]) == "wrap")]
        if filled and not is_mark:
            yield filled[0], filled[-1] + 1
