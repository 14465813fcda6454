"""What every format gives: segments of text with inline marks, and a way to write them back."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Self

# open, close: around words, as a link is        word: stands for one, as code or a field does
# point: between words, as a picture is          stop: ends a sentence, as a tab does
# line: a line break, which may end a sentence   wrap: a space where a line happened to end
Kind = Literal["open", "close", "word", "point", "stop", "line", "wrap"]
OBJECT = "\ufffc"  # Unicode's object replacement character
UNSHOWN = "[…]"  # in a sentence, a word mark that has no text to show


@dataclass(frozen=True, eq=False, slots=True)
class Mark:
    kind: Kind
    value: Any  # whatever the format needs to write it
    name: Hashable = None  # what the two marks of a pair share; for a word, the text that it shows
    language: str | None = None  # the tag that an opening mark gives its words, such as "en-GB"


Piece = str | Mark


@dataclass(eq=False, slots=True)
class Segment:
    """A paragraph, a cell or a message. Its translation has the same marks, each once."""

    pieces: list[Piece]
    line: int  # or the number of its paragraph or row
    place: str = ""  # for people, where "line 3" would not do
    flows: bool = False  # whether any white space is just a space, as in HTML
    language: str | None = None  # as the file tags it, which may be wrong
    translation: list[Piece] | None = None  # None if it is the same as the pieces
    problem: str = ""  # why its source is kept: the format marks it, and the user is warned
    is_approved: bool = False  # whether all of its translation is exact matches from a memory
    is_reviewed: bool = False  # whether a reviewer has edited or approved all of it

    def keep_source(self, problem: str) -> None:
        """Give up a translation that would break the file."""
        self.translation, self.problem = None, problem

    @property
    def final(self) -> list[Piece]:
        return self.pieces if self.translation is None else self.translation


class Document(NamedTuple):
    segments: list[Segment]
    write: Callable[[], bytes]  # once, when the segments have their translations


class Anchor(NamedTuple):
    """Where a mark stands in a sentence's text. Only a word or a number covers any characters."""

    start: int
    end: int
    # half: of a pair that ends or begins in another sentence. No word moves past one, or a line.
    kind: Literal["open", "close", "word", "number", "point", "line", "half"]
    mark: int  # its number among the source sentence's marks
    partner: int | None = None  # the number of the other half of its pair
    is_misplaced: bool = False  # in a translation: the links did not show where it belongs


class MarkedText(str):
    """A sentence of a segment, or its translation: the text that a user reads, and its anchors.

    The marks stand beside the text and not in it, so no text can be mistaken for one. They hold
    nothing of the file, so a sentence can go to another process. A plain `str` has no marks.
    """

    anchors: tuple[Anchor, ...]

    def __new__(cls, text: str, anchors: Iterable[Anchor] = ()) -> Self:
        self = super().__new__(cls, text)
        self.anchors = tuple(anchors)
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, str) and (str(self), self.anchors) == (str(other), anchors(other))

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((str(self), self.anchors) if self.anchors else str(self))


class Approved(MarkedText):
    """A translation that a memory gave exactly as its translator wrote it."""


class Reviewed(MarkedText):
    """A translation that a reviewer has edited or approved."""


def anchors(text: str) -> tuple[Anchor, ...]:
    return text.anchors if isinstance(text, MarkedText) else ()


def without_word_marks(text: str) -> str:
    """With a space for each placeholder or the like, whose text is in no language."""
    for each in reversed(anchors(text)):
        text = f"{text[: each.start]}{' ' * (each.start < each.end)}{text[each.end :]}"
    return text


def partners(pieces: Sequence[Piece]) -> dict[int, int]:
    """Where each paired mark's partner is. Of two pairs that cross, the first to close is one."""
    found: dict[int, int] = {}
    stack: list[tuple[Hashable, int]] = []
    waiting = Counter[Hashable]()
    for n, piece in enumerate(pieces):
        if isinstance(piece, str):
            continue
        if piece.kind == "open":
            stack.append((piece.name, n))
            waiting[piece.name] += 1
        while piece.kind == "close" and n not in found and waiting[piece.name]:
            name, start = stack.pop()
            waiting[name] -= 1
            if name == piece.name:
                found[start], found[n] = n, start
    return found


def kind_of(piece: Piece) -> str:
    return "text" if isinstance(piece, str) else piece.kind


def text_of(pieces: Iterable[Piece]) -> str:
    return "".join(piece for piece in pieces if isinstance(piece, str))


def flattened(pieces: Iterable[Piece]) -> str:
    """The text, with the one character OBJECT for each mark."""
    return "".join(piece if isinstance(piece, str) else OBJECT for piece in pieces)


def merged(pieces: Iterable[Piece]) -> list[Piece]:
    """The same, with no two strings in a row and no empty one."""
    result: list[Piece] = []
    run: list[str] = []
    for piece in pieces:
        if isinstance(piece, str):
            run.append(piece)
        else:
            result += filter(None, ["".join(run), piece])
            run = []
    return [*result, *filter(None, ["".join(run)])]


def spelled(pieces: Iterable[Piece], escape: Callable[[str], str] = str) -> str:
    """For formats whose marks' values print as their source."""
    return "".join(escape(each) if isinstance(each, str) else str(each.value) for each in pieces)
