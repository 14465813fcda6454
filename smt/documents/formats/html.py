"""HTML, changed in place, since a parser's tree would not be written back as it came."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from html import escape, unescape
from html.parser import HTMLParser
from itertools import pairwise

from smt.documents.source import Edit, InputFile, TextFile, edited
from smt.text.language import Languages
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged, spelled

MAX_DEPTH = 1000
CODE = frozenset(["code", "kbd", "samp", "tt", "var"])
_INLINE = CODE.union(
    [
        "a",
        "abbr",
        "acronym",
        "b",
        "bdi",
        "bdo",
        "big",
        "br",
        "cite",
        "data",
        "del",
        "dfn",
        "em",
        "font",
        "i",
        "img",
        "input",
        "ins",
        "label",
        "mark",
        "math",
        "nobr",
        "o:p",
        "picture",
        "q",
        "rb",
        "rp",
        "rt",
        "ruby",
        "s",
        "small",
        "source",
        "span",
        "strike",
        "strong",
        "sub",
        "sup",
        "svg",
        "time",
        "u",
        "wbr",
    ]
)
_VOID = frozenset(
    [
        "area",
        "base",
        "br",
        "col",
        "embed",
        "hr",
        "img",
        "input",
        "link",
        "meta",
        "param",
        "source",
        "track",
        "wbr",
    ]
)
_KEPT = CODE | {"script", "style", "pre", "textarea", "svg", "math", "xmp"}
_CELLS = {"td", "th"}
# The open elements that a start tag closes, besides a paragraph.
_ENDS = {
    **{name: {name} for name in ("li", "option")},
    **{name: {"dt", "dd"} for name in ("dt", "dd")},
    **dict.fromkeys(_CELLS, _CELLS),
    **dict.fromkeys(["tr", "tbody", "tfoot"], _CELLS | {"tr"}),
    "body": {"head"},
}
_IN_PARAGRAPH = _INLINE | {"script", "button", "select", "option", "textarea", "iframe", "video"}
_PROSE = ("alt", "title", "placeholder", "aria-label", "label", "summary")
_DESCRIBES = re.compile(r"(?i)(?:og:|twitter:)?(?:description|title|keywords)")
_ATTRIBUTE = re.compile(r"""(?<=[\s"'/])([^\s"'/=>]++)\s*+=\s*+("[^"]*"|'[^']*'|[^\s>]*)""")
_CHARSET = r"""(?:charset|encoding)\s{0,9}=\s{0,9}["']?([\w-]+)"""
_DECLARED = re.compile(rf"(?i)<(?:meta|\?xml)\b[^<>]{{0,200}}?{_CHARSET}".encode())
_TEMPLATE = re.compile(r"(\{\{[^{}]{0,500}\}\}|\{%[^{}]{0,500}%\})")


def read(source: InputFile) -> Document:
    file = TextFile(source, _DECLARED)
    page = Page(source, file.text, file.line)
    return Document(page.segments, lambda: file.written(page.edits))


@dataclass
class Markup:
    """Source text, which prints with the translations of its attributes."""

    text: str
    edits: list[Edit] = field(default_factory=list)

    def __str__(self) -> str:
        return edited(self.text, self.edits)


@dataclass
class Event:
    kind: str  # start, end, text or other
    start: int
    name: str = ""
    attributes: dict[str, str | None] = field(default_factory=dict)
    is_empty: bool = False

    @property
    def translates(self) -> bool | None:
        """What the element says of itself, if anything."""
        said = (self.attributes.get("translate") or "").lower()
        if said == "no" or "notranslate" in (self.attributes.get("class") or "").split():
            return False
        return True if said == "yes" else None


class Events(HTMLParser):
    """The tokens of some HTML. Each reaches to the start of the next."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.found: list[Event] = []
        self.feed(text.replace("<![", "<!-"))  # it would stop at Word's <![if …]>
        self._add("other" if self.rawdata.startswith("<") or self.cdata_elem else "text")
        self.found.append(Event("other", len(text)))

    def _add(self, kind: str, name: str = "") -> Event:
        line, column = self.getpos()
        self.found.append(event := Event(kind, self._starts[line - 1] + column, name))
        return event

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        event = self._add("start", tag)
        event.attributes, event.is_empty = dict(reversed(attrs)), tag in _VOID

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        self.found[-1].is_empty = True

    def handle_endtag(self, tag: str) -> None:
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        if not (self.found and self.found[-1].kind == "text"):
            self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    def handle_decl(self, decl: str) -> None:
        self._add("other")

    handle_pi = handle_comment


class Page:
    """Finds the segments of some HTML, and the edits that write their translations."""

    def __init__(self, source: InputFile, text: str, line: Callable[[int], int]) -> None:
        self.segments: list[Segment] = []
        self.edits: list[Edit] = []
        self._source, self._text, self._line = source, text, line
        self._open: list[tuple[str, bool]] = []  # each element, and whether its text is translated
        self._counts = Counter[str]()
        self._run: list[tuple[Event, Markup, bool]] = []
        for event, following in pairwise(Events(text).found):
            markup = Markup(text[event.start : following.start])
            is_prose = self._enter(event)
            if event.kind == "start" or markup.text.startswith("<?xml"):
                line_number = line(event.start)
                self.segments += tag_segments(
                    event, markup, is_prose, line_number, source.languages
                )
                is_prose = is_prose and event.name not in _KEPT
            if event.name and event.name not in _INLINE and not self._is_drawing():
                self._flush()
                self.edits.append((event.start, following.start, markup.__str__))
                continue
            if (event.kind, event.name) == ("start", "a") and self._is_after_link():
                self._flush()
            self._run.append((event, markup, is_prose))
        self._flush()

    def _enter(self, event: Event) -> bool:
        """Keep track of the open elements. Say whether the event is in text to translate."""
        if event.kind == "start" and not self._is_drawing():
            ends = _ENDS.get(event.name, set()) | (
                {"p"} if event.name not in _IN_PARAGRAPH else set()
            )
            while self._innermost_block() in ends:
                self._close(self._innermost_block())
        is_prose = self._open[-1][1] if self._open else True
        if event.kind == "start":
            is_prose = is_prose if event.translates is None else event.translates
            if not event.is_empty:
                self._open.append((event.name, is_prose and event.name not in _KEPT))
                self._counts[event.name] += 1
            if len(self._open) > MAX_DEPTH:
                problem = f"its elements nest over {MAX_DEPTH:,} deep; close those left open"
                raise self._source.fault(problem, self._line(event.start))
        elif event.kind == "end" and self._counts[event.name]:
            self._close(event.name)
        return is_prose

    def _is_drawing(self) -> bool:
        return bool(self._counts["svg"] or self._counts["math"])

    def _innermost_block(self) -> str:
        return next((name for name, _ in reversed(self._open) if name not in _INLINE), "")

    def _close(self, name: str) -> None:
        closed = None
        while closed != name:
            closed, _ = self._open.pop()
            self._counts[closed] -= 1

    def _is_after_link(self) -> bool:
        """Links with no word between them are a menu, not a sentence."""
        shown = (event for event, markup, _ in reversed(self._run) if markup.text.strip())
        return (last := next(shown, None)) is not None and (last.kind, last.name) == ("end", "a")

    def _flush(self) -> None:
        run, self._run = self._run, []
        if not run:
            return
        segment = Segment(merged(_pieces(run)), self._line(run[0][0].start), flows=True)
        self.segments.append(segment)

        def written() -> str:
            if segment.translation is None:
                return "".join(str(markup) for _, markup, _ in run)
            return spelled(segment.translation, partial(escape, quote=False))

        self.edits.append((run[0][0].start, run[-1][0].start + len(run[-1][1].text), written))


def tag_mark(event: Event, markup: Markup) -> Mark:
    kind: Kind = "point"
    if event.name == "br":
        kind = "line"
    elif event.name and not event.is_empty:
        kind = "open" if event.kind == "start" else "close"
    return Mark(kind, markup, event.name)


def tag_segments(
    event: Event, markup: Markup, is_prose: bool, line: int, languages: Languages
) -> list[Segment]:
    """The segments of a tag's attributes. It also gets its new language and encoding."""
    attributes, segments = event.attributes, []
    names = set(_PROSE)
    if _DESCRIBES.fullmatch(attributes.get("name") or attributes.get("property") or ""):
        names.add("content")
    if event.name == "input" and (attributes.get("type") or "").lower() in (
        "submit",
        "button",
        "reset",
    ):
        names.add("value")
    for match in _ATTRIBUTE.finditer(markup.text):
        name, value = match[1].lower(), unescape(re.sub(r"""(?s)^(["'])(.*)\1$""", r"\2", match[2]))
        if name in ("lang", "xml:lang"):
            is_source = value.lower().partition("-")[0] == languages.source
            if event.name == "html" or (is_prose and is_source):
                markup.edits.append((*match.span(2), f'"{languages.target}"'))
        elif name in names and is_prose:
            segments.append(segment := Segment(list(_text(value)), line, flows=True))
            markup.edits.append((*match.span(2), partial(_attribute, segment, match[2])))
    if event.name == "html" and "lang" not in attributes:
        markup.edits.append((len("<html"), len("<html"), f' lang="{languages.target}"'))
    stated = _DECLARED.match(markup.text.encode()) and re.search(f"(?i){_CHARSET}", markup.text)
    if stated and stated[1].lower() != "utf-8" and not segments:
        markup.edits.append((*stated.span(1), "utf-8"))
    return segments


def _attribute(segment: Segment, old: str) -> str:
    return old if segment.translation is None else f'"{spelled(segment.translation, escape)}"'


def _text(source: str, decode: Callable[[str], str] = str) -> Iterator[Piece]:
    """The tags of a template stay as they are."""
    for n, part in enumerate(_TEMPLATE.split(source)):
        yield Mark("word" if part[1] == "{" else "stop", part) if n % 2 else decode(part)


def _pieces(run: list[tuple[Event, Markup, bool]]) -> Iterator[Piece]:
    """All that is not to be translated, from its start tag to its end tag, is one word."""
    kept: list[Markup] = []
    for event, markup, is_prose in [*run, (Event("text", 0), Markup(""), True)]:
        if not is_prose:
            kept.append(markup)
            continue
        if kept:
            yield Mark("word", Markup("", [(0, 0, each.__str__) for each in kept]))
            kept = []
        if event.kind == "text":
            yield from _text(markup.text, unescape)
        else:
            yield tag_mark(event, markup)
