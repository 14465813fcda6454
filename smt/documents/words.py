"""Marks inside a word or a number, as in `1<sup>er</sup> mai`, which is translated whole."""

import re
from collections.abc import Iterator

from smt.documents.splitting import ZERO_WIDTH, Held, whole_pairs
from smt.languages.line import read_line
from smt.text.language import Languages
from smt.text.segment import Mark, Piece, flattened, kind_of, partners, text_of

_SHORTENED = re.compile(r"(?:\d|\b[A-Z]+|\bn)$")  # what stands before a raised ending
_ORDINAL = re.compile(r"(?<=\d)(?:st|nd|rd|th)\b")
_PLAIN_WORD = re.compile(r"[^\W\d_]{3}$|\W$|\d{4}$")  # what a footnote's number may follow
_LONGEST_ENDING = 4


class Word(tuple[Piece, ...]):
    """A word's cells with their marks. While it is translated, one pair around it holds them."""


def whole_words(cells: list[Piece], languages: Languages) -> list[Piece]:
    """The cells of a sentence, with no mark left inside a token or a span."""
    seen = [n for n, cell in enumerate(cells) if kind_of(cell) not in ZERO_WIDTH]
    if len(seen) == len(cells):
        return cells
    result, done, partner = list[Piece](), 0, partners(cells)
    for a, b in _units(flattened([cells[n] for n in seen]), languages):
        start, end = seen[a], seen[b - 1] + 1
        if not _PLAIN_WORD.search(text_of(cells[start:end])):  # km², 10³: the exponent stays on it
            end += any(map(_is_exponent, cells[end : end + 1]))
        if end - start == b - a or any(isinstance(cells[n], Mark) for n in seen[a:b]):
            continue
        edges = range(max(seen[a - 1] + 1 if a else 0, done), [*seen[b : b + 1], len(cells)][0])
        reach = [partner[n] for n in range(start, end) if partner.get(n, -1) in edges]
        start, end = min([start, *reach]), max([end - 1, *reach]) + 1
        result += [*cells[done:start], *_cleared(cells[start:end])]
        done = end
    return result + cells[done:]


def with_marks(word: Word, english: list[Piece]) -> list[Piece]:
    """Put a word's own marks on its translation."""
    old, new = text_of(word), flattened(english)
    if same := re.search(rf"(?<!\w){re.escape(old)}(?!\w)", new):
        return [*english[: same.start()], *word, *english[same.end() :]]
    result, done, offset = list[Piece](), 0, 0
    for group in whole_pairs(word):
        text = text_of(group)
        if isinstance(group[0], Mark):
            start, end = _counterpart(old, offset, text, new)
            start, end = max(start, done), max(end, done)
            first = next((k for k, cell in enumerate(group) if isinstance(cell, str)), 0)
            result += [*english[done:start], *group[:first], *english[start:end]]
            result += [cell for cell in group[first:] if isinstance(cell, Mark)]
            done = end
        offset += len(text)
    return result + english[done:]


def _is_exponent(cell: Piece) -> bool:
    """Whether this is a point that holds text, as a picture or a subtitle's line end does not."""
    return isinstance(cell, Mark) and cell.kind == "point" and isinstance(cell.value, Held)


def _units(text: str, languages: Languages) -> Iterator[tuple[int, int]]:
    line, t = read_line(text, *languages), 0
    ends = {span.start: span.end for span in line.spans}
    while t < len(line.tokens):
        first, t = t, ends.get(t, t + 1)
        start, end = line.places[first][0], line.places[t - 1][1]
        if start < end:
            yield start, end


def _cleared(cells: list[Piece]) -> list[Piece]:
    """Take the marks out of a word. A half of a pair moves to an edge, so that the pair grows."""
    partner = partners(cells)
    loose = [n for n, c in enumerate(cells) if kind_of(c) in ("open", "close") and n not in partner]
    sides = {kind_of(cells[n]) for n in loose}
    cut = len(cells) if sides == {"open"} else 0 if sides == {"close"} else len(cells) / 2
    taken = set(loose)
    word = [cell for n, cell in enumerate(cells) if n not in taken]
    if any(isinstance(cell, Mark) for cell in word):
        value, name = Word(word), object()
        word = [Mark("open", value, name), *text_of(word), Mark("close", value, name)]
    return [*(cells[n] for n in loose if n < cut), *word, *(cells[n] for n in loose if n >= cut)]


def _counterpart(old: str, start: int, text: str, new: str) -> tuple[int, int]:
    """Which part of `new` corresponds to the `text` at `start` in `old`."""
    nothing, end = (len(new), len(new)), start + len(text)
    if not text:
        return nothing
    if text.islower() and len(text) <= _LONGEST_ENDING and _SHORTENED.search(old[:start]):
        return ordinal.span() if (ordinal := _ORDINAL.search(new)) else nothing
    if start == 0 and len(text) == 1 and text.isalpha():
        return 0, min(1, len(new))
    if same := re.search(rf"(?<!\w){re.escape(text)}(?!\w)", new):
        return same.span()
    is_whole = not (old[start - 1 : start].isalnum() or old[end : end + 1].isalnum())
    return (0, len(new)) if is_whole or 2 * len(text) >= len(old) else nothing
