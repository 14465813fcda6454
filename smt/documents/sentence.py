"""A sentence with marks as a line for the translator, and its English with the marks again.

A pair is `<1>…</1>`, which the translator puts around the linked words. A point is an empty pair.
A word is the placeholder `{1}`. A line break, or half of a pair, is `<1/>`, which no word crosses.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count, groupby

from smt.documents.splitting import Held, hugging, is_space
from smt.documents.words import Word, whole_words, with_marks
from smt.text.language import Languages
from smt.text.segment import Mark, Piece, kind_of, partners, text_of

MAX_MARKS = 999  # in a sentence: the translator's tags have three digits
_TAG = re.compile(r"(</?\d+/?>|\{(?:nb)?\d+\})")
_EMPTY_PAIR = re.compile(r"(<\d+>)</\d+>")
_BLANKS = re.compile(r"[\0-\x20\x85\u2028\u2029\ufffe\uffff]+")
_WORTH = re.compile(r"[^\W\d_]|\d,\d|\d\s?[€$%]")  # a word, or a number that English respells
_PAUSES = tuple(",;:.?!…")
_PAUSE_BONUS = 0.2  # of the sentence's length: how far a line's end moves to fall at punctuation


class Sentence:
    def __init__(self, cells: list[Piece], languages: Languages) -> None:
        self._cells = cells
        self._marks: dict[str, Mark] = {}
        self._wraps: list[tuple[float, Mark]] = []  # each after its share of the text
        self.line = ""  # empty if there is nothing to translate
        if _WORTH.search(text_of(cells)):
            tagged = self._tagged(_points_joined(whole_words(cells, languages)))
            self.line = _BLANKS.sub(" ", "".join(tagged)).strip()

    @property
    def is_overfull(self) -> bool:
        return any(
            len(tag.strip("<>/")) > 3 for tag in self._marks if re.fullmatch(r"<\d+/?>", tag)
        )

    def translated(self, english: str) -> list[Piece]:
        """The cells of the translation. They are the sentence's own if nothing has changed."""
        english = _BLANKS.sub(" ", english).strip()
        if english == self.line or not english:
            return self._cells
        cells: list[Piece] = []
        for part in _TAG.split(_EMPTY_PAIR.sub(self._as_point, english)):
            cells += [self._marks[part]] if part in self._marks else part
        marks = list(self._marks.values())
        if _shape([cell for cell in cells if isinstance(cell, Mark)]) != _shape(marks):
            cells = [*text_of(cells), *marks]  # a file that opens matters more than their places
        return _wrapped(_words_marked(_spaced(cells)), self._wraps)

    def _as_point(self, pair: re.Match[str]) -> str:
        """A pair whose words were all dropped comes back empty too."""
        return pair[1] if kind_of(self._marks.get(pair[1], "")) == "point" else pair[0]

    def _tagged(self, cells: list[Piece]) -> Iterator[str]:
        used = set(re.findall(r"[<{/b](\d+)[/>}]", text := text_of(cells)))
        numbers = (n for n in count(1) if str(n) not in used)
        partner, closings, seen = partners(cells), dict[int, str](), 0
        for n, cell in enumerate(cells):
            if isinstance(cell, str):
                seen += 1
                yield cell
                continue
            if cell.kind == "wrap":
                self._wraps.append((seen / len(text), cell))
                yield " "
                continue
            if n in closings:
                tag = closings[n]
            elif n in partner:
                tag = f"<{next(numbers)}>"
                closings[partner[n]] = f"</{tag[1:]}"
            elif cell.kind == "word":  # the models see {nb1} as a number, and {1} as a name
                tag = f"{{{'nb' * str(cell.name).isdigit()}{next(numbers)}}}"
            else:
                tag = f"<{next(numbers)}{'/' * (cell.kind != 'point')}>"
            self._marks[tag] = cell
            yield {"line": f" {tag} ", "point": f"{tag}</{tag[1:]}"}.get(cell.kind, tag)


def _points_joined(cells: list[Piece]) -> list[Piece]:
    """Points in a row are one. With a space on each side, as an icon has, it is a word."""
    result: list[Piece] = []
    for is_point, run in groupby(cells, lambda cell: kind_of(cell) == "point"):
        held = Held(run)
        result += [Mark("point", held)] if is_point else held
    for n in range(1, len(result) - 1):
        if kind_of(result[n]) == "point" and is_space(result[n - 1]) and is_space(result[n + 1]):
            result[n] = Mark("word", Held([result[n]]))
    return result


def _shape(marks: Sequence[Mark]) -> tuple[int, dict[Mark, object]]:
    """What must not change: every mark once, each pair within its own, and the rest in order."""
    partner, within, walls = partners(marks), list[Mark](), 0
    shape: dict[Mark, object] = {}
    for n, mark in enumerate(marks):
        shape[mark] = None if mark.kind in ("word", "point") else (within[-1:], walls)
        if n not in partner:
            walls += shape[mark] is not None
        elif mark.kind == "open":
            within.append(mark)
        else:
            within.pop()
    return len(marks), shape


def _spaced(cells: list[Piece]) -> list[Piece]:
    """Marks take no room: around some, one space is enough, and a line break needs none."""
    result: list[Piece] = []
    for is_gap, run in groupby(cells, lambda c: c == " " or kind_of(c) not in ("text", "word")):
        gap = list(run)
        if is_gap and len(gap) > 1:
            is_break = any(kind_of(cell) == "line" for cell in gap)
            last = -1 if is_break else max((n for n, c in enumerate(gap) if c == " "), default=-1)
            gap = hugging(cell for n, cell in enumerate(gap) if cell != " " or n == last)
        result += gap
    return result


def _words_marked(cells: list[Piece]) -> list[Piece]:
    result, partner, n = list[Piece](), partners(cells), 0
    while n < len(cells):
        cell, end = cells[n], partner.get(n, n)
        if isinstance(cell, Mark) and isinstance(cell.value, Word):
            result += with_marks(cell.value, cells[n + 1 : end])
            n = end
        else:
            result.append(cell)
        n += 1
    return result


def _wrapped(cells: list[Piece], wraps: Sequence[tuple[float, Mark]]) -> list[Piece]:
    """Share the words out among the lines as the French was, but rather at punctuation."""
    spaces: list[tuple[int, float, bool]] = []
    size, seen, last = len(text_of(cells)) or 1, 0, ""
    for n, cell in enumerate(cells if wraps else ()):
        if cell == " ":
            spaces.append((n, seen / size, last in _PAUSES))
        if isinstance(cell, str):
            seen, last = seen + 1, cell
    bonus, first = _PAUSE_BONUS / max(len(wraps), 1), 0
    for k, (share, wrap) in enumerate(wraps):
        if first == len(spaces):
            cells.append(wrap)
            continue
        choices = range(first, max(len(spaces) - (len(wraps) - k - 1), first + 1))
        best = min(choices, key=lambda s: abs(spaces[s][1] - share) - bonus * spaces[s][2])
        cells[spaces[best][0]], first = wrap, best + 1
    return cells
