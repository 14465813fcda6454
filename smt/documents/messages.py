"""A program's message, as PO, XLIFF and JSON hold it: text with placeholders, tags and choices."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import regex
from babel import Locale

from smt.documents.placeholders import COMMON, FORMATS, LIKELY_PRINTF, UNNUMBERED, is_printf
from smt.documents.source import edited
from smt.languages.verbatim import find_verbatim, stands_for_a_number
from smt.text.segment import OBJECT, Kind, Mark, Piece, Segment, flattened, kind_of, merged

_TAG = r"""</?(?P<name>\w[\w:-]*+)(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*+\s*/?>"""
_OPENING_TAG = regex.compile(r"(?<![A-Z])<\w[^<>]*>")
_POD = regex.compile("[A-Z]<")
_BLOCKS = regex.compile("p|div|li|[ou]l|t[rdh]|h[1-6]")
_LIMIT = r"-?[\d.∞]+[#<≤]"  # of a case in Java's ChoiceFormat
_CASE = regex.compile(r"\s*=?[\w-]+\s*\{")
_COUNT = "{#}"  # how ICU's `#` is shown to the translator, which would join a bare one to its noun
_NUMERIC = regex.compile(r"^#$|, *number|:[^{}]*[dfDFN]\d*\}$")
_CAPITAL = regex.compile(r"^\s*(?!I\b)\p{Lu}\p{Ll}*\b")
_UNIT = regex.compile(r"\s?[%€](?!\w)")
_UNNUMBERED = regex.compile(UNNUMBERED)


class Token(NamedTuple):
    start: int
    end: int
    text: str
    kind: Kind
    name: str  # of a tag


class Message:
    """A message's segment, and the way to write its translation. `flags` are a PO entry's."""

    def __init__(self, pieces: Iterable[Piece], line: int, flags: Collection[str] = ()) -> None:
        self._source = merged(pieces)
        formats = [flag.removesuffix("-format") for flag in flags if flag.endswith("-format")]
        formats = [format.removeprefix("possible-") for format in formats]
        if _POD.search(text := flattened(self._source)) and not _OPENING_TAG.search(text):
            formats.append("pod")
        if regex.search(FORMATS["substitution"], text):
            formats.append("substitution")
        self._syntax = _syntax(tuple(formats))
        # Characters that are written twice to stand for themselves.
        self._doubled = "%" * any(map(is_printf, formats))
        if "java" in formats or "''" in text:
            self._doubled += "'"
        self._unnumbered: dict[Mark, None] = {}  # in order
        self._spellings: dict[Piece, list[Piece]] = {}  # of the marks, which may hold elements
        self.segment = Segment(merged(self._parsed(self._source)), line)

    def written(self) -> list[Piece]:
        """The translation, or the source if the translation would not take the same arguments."""
        if (translation := self.segment.translation) is None:
            return self._source
        pieces = merged(self._escaped(self._continued(translation)))
        if [p for p in translation if p in self._unnumbered] != list(self._unnumbered):
            self.segment.keep_source("its placeholders have no numbers, and would change order")
        elif self._tokens(pieces) != self._tokens(self._source):
            self.segment.keep_source("its translation would not have the same placeholders")
        return self._source if self.segment.problem else pieces

    def _continued(self, translation: list[Piece]) -> list[Piece]:
        """Take the capital off each case of a choice, and the text after it, that had none."""
        lower = {
            mark
            for mark, text in pairwise(self.segment.pieces)
            if kind_of(mark) == "stop" and isinstance(text, str) and text.lstrip()[:1].islower()
        }
        return [
            _CAPITAL.sub(_lowered, piece) if before in lower and isinstance(piece, str) else piece
            for before, piece in pairwise(["", *translation])
        ]

    def _escaped(self, pieces: list[Piece]) -> Iterator[Piece]:
        for piece, after in zip(pieces, [*pieces[1:], ""], strict=True):
            if isinstance(piece, Mark):
                yield from self._spellings.get(piece, [piece])
                continue
            for character in self._doubled:
                piece = piece.replace(character, 2 * character)
            ends_a_case = isinstance(after, Mark) and after.value == "}"
            yield piece + "'" * (ends_a_case and piece.endswith("'") and "'" not in self._doubled)

    def _tokens(self, pieces: list[Piece]) -> Counter[str]:
        """The placeholders and tags, and the characters that would begin one."""
        text = flattened(pieces)
        found = Counter(token.text.strip("' ") for token in self._scan(text))
        return found + Counter(regex.findall("[{}@]", text))

    def _parsed(self, pieces: list[Piece]) -> Iterator[Piece]:
        text, done = flattened(pieces), 0  # OBJECT stands for each of XLIFF's inline elements
        elements = iter([piece for piece in pieces if isinstance(piece, Mark)])
        for start, end, group in _words(text, list(self._scan(text))):
            yield self._unescaped(text[done:start])
            kind, name, value, done = group[0].kind, group[0].name, text[start:end], end
            if value == OBJECT:
                yield next(elements, value)
                continue
            is_count = _NUMERIC.search(value) or stands_for_a_number(value)
            if kind == "word" and (is_count or _UNIT.match(text, end)):
                name = "2"  # the models see a word that shows digits as a number
            yield (mark := Mark(kind, _COUNT if value == "#" else value, name))
            parts = regex.split(f"({OBJECT})", value)
            self._spellings[mark] = [next(elements, p) if p == OBJECT else p for p in parts]
            if any(_UNNUMBERED.match(token.text) for token in group):
                self._unnumbered[mark] = None
        yield self._unescaped(text[done:])

    def _unescaped(self, text: str) -> str:
        for character in self._doubled:
            text = text.replace(2 * character, character)
        return text

    def _scan(self, text: str) -> Iterator[Token]:
        """Yield the syntax. Each case of `{n, plural, one {…} other {…}}` is a sentence."""
        done, within = 0, [""]  # the choices and POD codes that are open
        closed = set(regex.findall(r"</([\w:-]+)", text.lower()))
        while True:
            case = _CASE.match(text, done) if within[-1] == "choice" else None
            if not (match := case or self._syntax.search(text, done)):
                return
            token, group, done = match[0], match.lastgroup, match.end()
            kind: Kind = "stop"
            name = ""
            if token == "''" or (token == "%%" and "%" in self._doubled):
                continue
            if case or group in ("choice", "limits", "pod"):
                within.append(group or "case")
                kind = "open" if group == "pod" else "stop"
            elif group == "end":
                if len(within) == 1 or (token == ">") != (within[-1] == "pod"):
                    continue
                kind = "close" if within.pop() == "pod" else "stop"
            elif group == "tag":
                kind = _kind_of_tag(name := match["name"].lower(), token, closed)
            elif group == "count" and "case" not in within:
                continue
            elif group != "bar":
                kind = "point" if token == OBJECT else "word"
            yield Token(match.start(), done, token, kind, name)


@cache
def _syntax(formats: tuple[str, ...]) -> regex.Pattern[str]:
    own = [FORMATS[format] for format in formats if format in FORMATS]
    may_be_printf = not any(f.startswith("no-") or is_printf(f) for f in formats)
    patterns = [
        f"''|%%|{OBJECT}",
        r"(?P<choice>\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\s*\d+)?)",
        rf"(?P<limits>\{{\s*\w+\s*,\s*choice\s*,\s*{_LIMIT})",
        *own,
        *[LIKELY_PRINTF] * may_be_printf,
        COMMON,
        r"<(?P<code>code|kbd|samp|tt)>[^<]*</(?P=code)>",
        rf"(?P<tag>{_TAG})|(?P<end>[}}>])|(?P<count>#)",
        # The plurals of vue-i18n, Symfony and Laravel, and Java's cases.
        rf"(?P<bar>(?:^|\|\s*)[\[\]][-\d\s]+,[-+\s\d*Inf]+[\[\]]|\|(?:{_LIMIT})?)",
    ]
    return regex.compile("|".join(patterns))


def _lowered(word: regex.Match[str]) -> str:
    """Days, months and languages keep their capital."""
    english = Locale("en")
    names = english.days["format"]["wide"], english.months["format"]["wide"], english.languages
    return word[0] if any(word[0].strip() in each.values() for each in names) else word[0].lower()


def _kind_of_tag(name: str, tag: str, closed: set[str]) -> Kind:
    if name == "br" or _BLOCKS.fullmatch(name):
        return "line" if name == "br" else "stop"
    if tag.startswith("</"):
        return "close"
    return "open" if name in closed and not tag.endswith("/>") else "word"  # <fichier>


def _words(text: str, tokens: list[Token]) -> list[tuple[int, int, list[Token]]]:
    """Group the tokens. A placeholder takes in the path or address that it is part of."""
    masks = [(t.start, t.end, ("x" if t.kind == "word" else " ") * len(t.text)) for t in tokens]
    masked = edited(text, masks)
    copied = [f for f in find_verbatim(masked) if f.kind in ("address", "path", "code")]
    around = {n: found for found in copied for n in range(found.start, found.end)}
    groups: list[tuple[int, int, list[Token]]] = []
    for token in tokens:
        start, end, group = token.start, token.end, [token]
        found = around.get(start) if token.kind == "word" else None
        if found and " " not in masked[found.start : found.end]:
            start, end = min(start, found.start), max(end, found.end)
        if groups and start < groups[-1][1]:
            start, _, earlier = groups.pop()
            group = [*earlier, token]
        groups.append((start, end, group))
    return groups
