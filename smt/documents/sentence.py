"""One sentence of a segment: its `MarkedText` for the translator, and its English as cells."""

import re
from collections.abc import Sequence
from itertools import groupby

from smt.documents.splitting import Held, is_space, released, spaces_moved_out, whole_pairs
from smt.documents.words import Word, whole_words, with_marks
from smt.text import segment
from smt.text.language import Languages
from smt.text.segment import Anchor, Mark, MarkedText, Piece, anchors, kind_of, partners, text_of

_BLANK = re.compile(r"[\0-\x20\x85\u2028\u2029\ufffe\uffff]")
_TO_TRANSLATE = re.compile(r"[^\W\d_]|\d,\d|\d\s?[€$%]")  # a word, or a number to respell
# Placeholders with their separators and units, as in `%H:%M` and `%ds`. \0 is a placeholder.
_COMPOUND = re.compile(r"(?:\b[a-zA-Z])?\0(?:[-/:.=_x,]?\0)*(?:[a-zA-Z]{1,2}\b)?")
_LONGEST_SHOWN = 80  # characters of a word mark
_PAUSES = tuple(",;:.?!…")
_PAUSE_BONUS = 0.2  # of the sentence's length: how far a line's end moves to fall at punctuation


class Sentence:
    def __init__(self, cells: list[Piece], languages: Languages) -> None:
        self._cells = cells
        self._marks: list[Mark] = []  # by the numbers in their anchors
        self._wraps: list[tuple[float, Mark]] = []  # each after its share of the text
        self.line = ""  # empty if there is nothing to translate
        cells = _compounds_joined(cells)
        if _TO_TRANSLATE.search(text_of(cells)):
            self.line = self._marked(_points_joined(whole_words(cells, languages)))

    def is_complete(self, english: str) -> bool:
        """Whether a translation has each of the sentence's marks once."""
        return sorted(each.mark for each in anchors(english)) == list(range(len(self._marks)))

    def translated(self, english: str) -> tuple[list[Piece], bool]:
        """The cells of a complete translation, and whether every mark found its place."""
        if english == self.line or not english.strip():
            return self._cells, True
        cells, text, done = list[Piece](), _BLANK.sub(" ", english), 0
        for anchor in anchors(english):
            cells += [*text[done : anchor.start], self._marks[anchor.mark]]
            done = anchor.end
        cells += text[done:]
        marks = [each for each in cells if isinstance(each, Mark)]
        is_nested = _nesting(marks) == _nesting(self._marks)
        if not is_nested:  # the file would not open, so the formatting goes to the end
            cells = [each for each in cells if kind_of(each) in ("text", "word")]
            cells += [mark for mark in self._marks if mark.kind != "word"]
        is_placed = is_nested and not any(each.is_misplaced for each in anchors(english))
        return _wrapped(_words_marked(_spaced(cells)), self._wraps), is_placed

    def _marked(self, cells: list[Piece]) -> MarkedText:
        self._marks = [each for each in cells if isinstance(each, Mark) and each.kind != "wrap"]
        text, found = list[str](), list[Anchor]()
        partner, size, seen = partners(self._marks), len(text_of(cells)), 0
        for cell in cells:
            start, n = len(text), len(found)
            if isinstance(cell, str) and not _BLANK.match(cell):
                text.append(cell)
            elif kind_of(cell) in ("text", "wrap", "line") and text[-1:] != [" "]:
                text.append(" ")
            if isinstance(cell, str):
                seen += 1
            elif cell.kind == "wrap":
                self._wraps.append((seen / size, cell))
            elif cell.kind == "word":
                text += _shown(cell)
                is_number = str(cell.name).isdigit()
                found.append(Anchor(start, len(text), "number" if is_number else "word", n))
            elif cell.kind == "point" or (cell.kind in ("open", "close") and n in partner):
                found.append(Anchor(start, start, cell.kind, n, partner.get(n)))
            elif cell.kind == "line":
                found.append(Anchor(len(text), len(text), "line", n))
            else:
                found.append(Anchor(start, start, "half", n))
        return MarkedText("".join(text), found)


def _shown(word: Mark) -> str:
    """What stands for a word mark in warnings and reviews: its source, or the text it displays."""
    cells = (cell for cell in released([word]) if kind_of(cell) in ("text", "word"))
    choices = ([cell] if isinstance(cell, str) else [cell.value, cell.name] for cell in cells)
    parts = (next((text for text in each if isinstance(text, str)), "") for each in choices)
    shown = "".join(filter(str.isprintable, " ".join("".join(parts).split()))).strip()
    if not 0 < len(shown) <= _LONGEST_SHOWN:
        return segment.UNSHOWN
    # In brackets, the detokenizer does not take it for punctuation.
    is_punctuation = shown.endswith(".") or (len(shown) == 1 and not shown.isalnum())
    return f"[{shown}]" if is_punctuation else shown


def _compounds_joined(cells: list[Piece]) -> list[Piece]:
    """Placeholders that are written as one word go through the translator as one."""
    text = "".join(c if isinstance(c, str) else "\0" if c.kind == "word" else " " for c in cells)
    result, done = list[Piece](), 0
    for match in _COMPOUND.finditer(text):
        held = Held(cells[match.start() : match.end()])
        if len(held) > 1 and (words := [each for each in held if isinstance(each, Mark)]):
            result += [*cells[done : match.start()], Mark("word", held, words[0].name)]
            done = match.end()
    return result + cells[done:]


def _points_joined(cells: list[Piece]) -> list[Piece]:
    """Points in a row become one. One with a space on each side, as an icon has, is a word."""
    result: list[Piece] = []
    for is_point, run in groupby(cells, lambda cell: kind_of(cell) == "point"):
        held = Held(run)
        result += [Mark("point", held)] if is_point else held
    for n in range(1, len(result) - 1):
        if kind_of(result[n]) == "point" and is_space(result[n - 1]) and is_space(result[n + 1]):
            result[n] = Mark("word", Held([result[n]]))
    return result


def _nesting(marks: Sequence[Mark]) -> dict[Mark, object]:
    """What a translation must keep: each mark's parent, and the walls before it."""
    partner, within, walls = partners(marks), list[Mark](), 0
    nesting: dict[Mark, object] = {}
    for n, mark in enumerate(marks):
        nesting[mark] = None if mark.kind in ("word", "point") else (within[-1:], walls)
        if n not in partner:
            walls += nesting[mark] is not None
        elif mark.kind == "open":
            within.append(mark)
        else:
            within.pop()
    return nesting


def _spaced(cells: list[Piece]) -> list[Piece]:
    """Leave one space around a run of marks, outside their pairs, and none at a line break."""
    result: list[Piece] = []
    for is_gap, run in groupby(cells, lambda c: c == " " or kind_of(c) not in ("text", "word")):
        gap = list(run)
        if is_gap and len(gap) > 1:
            is_break = any(kind_of(cell) == "line" for cell in gap)
            last = -1 if is_break else max((n for n, c in enumerate(gap) if c == " "), default=-1)
            gap = spaces_moved_out(cell for n, cell in enumerate(gap) if cell != " " or n == last)
        result += gap
    return result


def _words_marked(cells: list[Piece]) -> list[Piece]:
    """Put back the marks that `whole_words` took out of words."""
    result: list[Piece] = []
    for first, *rest in whole_pairs(cells, Word):
        word = first.value if isinstance(first, Mark) else None
        result += with_marks(word, rest[:-1]) if isinstance(word, Word) else [first]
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
