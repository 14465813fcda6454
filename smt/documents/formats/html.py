"""HTML: the text between block tags, and the attributes that people read, are edited in place."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from html import escape, unescape
from itertools import groupby, pairwise
from typing import NamedTuple

from smt.documents.html_tokens import UNTRANSLATED, Element, OpenElements, Token, Tokenizer
from smt.documents.source import Edit, InputFile, TextFile, edited
from smt.text.language import language_code
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged, spelled

MAX_DEPTH = 1000
_SPACE = " \t\n\f\r"  # what HTML collapses; a no-break space is text
_PROSE_ATTRIBUTE = re.compile(
    "abbr|alt|label|placeholder|summary|title"
    "|aria-(?:label|placeholder|(?:role)?description|valuetext)"
)
_PROSE_META = re.compile(r"(?i)(?:og:|twitter:)?(?:description|title|keywords|image:alt)")
_ATTRIBUTE = re.compile(r"""(?<=[\s"'/])([^\s"'/=>]++)\s*+=\s*+("[^"]*"|'[^']*'|[^\s>]*)""")
_INPUT_END = re.compile(r"""(?i)(?:(?<=[\s"'])/)?>(?:</input[^>]*>)?\Z|\Z""")
_CHARSET = r"""(?:charset|encoding)\s{0,9}=\s{0,9}["']?([\w-]+)"""
_DECLARED = re.compile(rf"(?i)<(?:meta|\?xml)\b[^<>]{{0,200}}?{_CHARSET}".encode())
_TEMPLATE = re.compile(
    r"(\{\{[^{}]{0,500}\}\}|\$\{[^{}]{0,500}\}|<%=[^%]{0,500}%>)"  # prints a value
    r"|\{%[^{}]{0,500}%\}|\{#[^{}]{0,500}#\}|<%[^%]{0,500}%>"
)


def read(source: InputFile) -> Document:
    file = TextFile(source, _DECLARED)
    # An ASCII page is right under any encoding that its server announces, so it stays ASCII.
    stays_ascii = source.data.isascii() and source.encoding != "utf-8"
    reader = HtmlReader(source, declares_utf8=not stays_ascii)
    edits = reader.read(file.text, file.line)

    def write() -> bytes:
        data = file.written(edits)
        return data.decode().encode("ascii", "xmlcharrefreplace") if stays_ascii else data

    return Document(reader.segments, write)


@dataclass
class Markup:
    """A token's source text. It prints with its edits, such as translated attributes."""

    text: str
    edits: list[Edit] = field(default_factory=list)

    def __str__(self) -> str:
        return edited(self.text, self.edits)


def joined(parts: Iterable[str | Callable[[], str]]) -> Markup:
    return Markup("", [(0, 0, part) for part in parts])


class _Item(NamedTuple):
    token: Token
    markup: Markup
    translates: bool


class HtmlReader:
    """Collects the segments of a page, or of the pieces of HTML in a Markdown file."""

    def __init__(self, source: InputFile, declares_utf8: bool = False) -> None:
        self.segments: list[Segment] = []
        self.elements = OpenElements()
        self._source, self._declares_utf8 = source, declares_utf8

    def read(self, text: str, line_at: Callable[[int], int]) -> list[Edit]:
        """Add the segments of `text`, and return the edits that write their translations."""
        edits: list[Edit] = []
        run: list[_Item] = []  # the text and inline tags since the last boundary
        parent, boundary = self.elements.stack[-1], None

        def end_run(end: int) -> None:
            if run:
                start = run[0].token.start
                edits.append((start, end, self._add_run(run[:], parent, boundary, line_at(start))))
                run.clear()

        for token, following in pairwise(Tokenizer(text).tokens):
            markup, line = Markup(text[token.start : following.start]), line_at(token.start)
            outer, element = self.elements.stack[-1], self.elements.enter(token)
            if len(self.elements.stack) > MAX_DEPTH + 1:
                problem = f"its elements nest over {MAX_DEPTH:,} deep; close those left open"
                raise self._source.fault(problem, line)
            if token.kind == "start" or markup.text.startswith("<?xml"):
                self.add_attributes(token, markup, element, line)
            item = _Item(token, markup, element.translates and token.name not in UNTRANSLATED)
            if self.elements.is_boundary(token):
                end_run(token.start)
                edits.append((token.start, following.start, markup.__str__))
                boundary = item
                continue
            if _starts_new_label(run, item):
                end_run(token.start)
            if not run:
                parent = outer
            run.append(item)
        end_run(len(text))
        return edits

    def _add_run(
        self, run: list[_Item], parent: Element, boundary: _Item | None, line: int
    ) -> Callable[[], str]:
        pieces = _with_indentation_in_marks(merged(_pieces(run)))
        segment = Segment(pieces, line, flows=True, language=parent.language)
        self.segments.append(segment)
        if parent.name == "option" and boundary and boundary.token.kind == "start":
            _keep_submitted_value(boundary, run, segment)
        can_hold_span = parent.name not in ("option", "title")

        def source_of(item: _Item) -> str:
            is_prose = item.token.kind == "text" and item.translates and item.markup.text.strip()
            if segment.problem and is_prose and can_hold_span:
                return f'<span lang="{self._source.languages.source}">{item.markup}</span>'
            return str(item.markup)

        def written() -> str:
            if segment.translation is None:
                return "".join(map(source_of, run))
            return spelled(segment.translation, partial(escape, quote=False))

        return written

    def add_attributes(self, token: Token, markup: Markup, element: Element, line: int) -> None:
        """Add the segments of a start tag, and edit the language and encoding that it declares."""
        source, target = self._source.tags
        can_declare = "name" not in token.attributes and _DECLARED.match(markup.text.encode())
        if can_declare and (declared := re.search(_CHARSET, markup.text, re.I)):
            if self._declares_utf8 and declared[1].lower() != "utf-8":
                markup.edits.append((*declared.span(1), "utf-8"))
            return
        if not element.translates:
            return
        is_language_meta = (token.attributes.get("http-equiv") or "").lower() == "content-language"
        for match in _ATTRIBUTE.finditer(markup.text):
            name, old = match[1].lower(), match[2]
            value = old[1:-1] if old.startswith(("'", '"')) else old
            if name in ("lang", "xml:lang") or (is_language_meta and name == "content"):
                if language_code(value) == source:
                    markup.edits.append((*match.span(2), f'"{target}"'))
                elif token.name == "html":
                    markup.edits.append((*match.span(2), partial(self._page_language, value, old)))
            elif _is_prose_attribute(token, name):
                segment = Segment(merged(_text(value)), line, flows=True, language=element.language)
                self.segments.append(segment)
                is_sent = _input_type(token) == "submit" and token.attributes.get("name")
                if name == "value" and is_sent:
                    markup.edits += _as_button(markup.text, segment)
                else:
                    markup.edits.append((*match.span(2), partial(_attribute, segment, old)))
        if token.name == "html" and "lang" not in token.attributes:
            markup.edits.append((len("<html"), len("<html"), f' lang="{target}"'))

    def _page_language(self, tag: str, old: str) -> str:
        """A page's tag for a third language is replaced only if its text proved to be French."""
        target = self._source.tags.target
        is_wrong = any(each.translation and each.language == tag for each in self.segments)
        is_kept = (
            not is_wrong or tag.lower().startswith(language_code(target)) or _TEMPLATE.search(tag)
        )
        return old if tag and is_kept else f'"{target}"'


def _is_prose_attribute(token: Token, name: str) -> bool:
    if name == "content":
        meta = token.attributes.get("name") or token.attributes.get("property") or ""
        return bool(_PROSE_META.fullmatch(meta))
    if name == "value":
        return _input_type(token) in ("button", "reset", "submit")
    return bool(_PROSE_ATTRIBUTE.fullmatch(name))


def _input_type(token: Token) -> str:
    return (token.attributes.get("type") or "").lower() if token.name == "input" else ""


def _as_button(tag: str, label: Segment) -> list[Edit]:
    """A named submit <input> sends its label. A <button> shows English, and sends the French."""
    end = _INPUT_END.findall(tag)[0]

    def ending() -> str:
        return f">{spelled(label.translation, escape)}</button>" if label.translation else end

    return [
        (0, len("<input"), lambda: "<button" if label.translation else tag[: len("<input")]),
        (len(tag) - len(end), len(tag), ending),
    ]


def _attribute(segment: Segment, old: str) -> str:
    return old if segment.translation is None else f'"{spelled(segment.translation, escape)}"'


def _keep_submitted_value(option: _Item, run: list[_Item], segment: Segment) -> None:
    """An <option> with no value submits its text, so the French text becomes its value."""
    if option.token.name != "option" or "value" in option.token.attributes:
        return
    text = "".join(m.text for token, m, _ in run if token.kind == "text" or m.text[:2] == "<?")
    value = re.sub(f"[{_SPACE}]+", " ", text).strip(" ").replace('"', "&quot;")
    at = len("<option")
    option.markup.edits.append((at, at, lambda: f' value="{value}"' if segment.translation else ""))


def _starts_new_label(run: list[_Item], item: _Item) -> bool:
    """Whether `item` starts a new segment, though no block tag says so.

    Links with no word between them are a menu. A custom element may be styled as a block, and is
    taken for one if it starts the run and another follows it, or a capital letter.
    """
    token, text = item.token, item.markup.text.lstrip()
    last = next((each for each in reversed(run) if each.markup.text.strip()), None)
    if not (text and last and last.token.kind == "end"):
        return False
    following = token.name if token.kind == "start" else ""
    if "-" in last.token.name and last.translates:
        first = next(each for each in run if each.markup.text.strip())
        return first.token.kind != "text" and ("-" in following or text[0].isupper())
    return last.token.name == following == "a"


def tag_mark(token: Token, markup: Markup) -> Mark:
    kind: Kind = "point"
    if token.name == "br":
        kind = "line"
    elif token.name and not token.is_void:
        kind = "open" if token.kind == "start" else "close"
    return Mark(kind, markup, token.name, token.language)


def _text(source: str) -> Iterator[Piece]:
    """The characters of some text, with each tag of a template language as a mark."""
    done = 0
    for match in _TEMPLATE.finditer(source):
        yield unescape(source[done : match.start()])
        yield Mark("word" if match[1] else "stop", match[0])
        done = match.end()
    yield unescape(source[done:])


def _pieces(run: list[_Item]) -> Iterator[Piece]:
    """A run as text and marks. An element that is not to be translated is one word."""
    for translates, items in groupby(run, lambda item: item.translates):
        if not translates:
            kept = list(items)
            shown = unescape("".join(m.text for token, m, _ in kept if token.kind == "text"))
            yield Mark("word", joined(each.markup.__str__ for each in kept), shown)
            continue
        for token, markup, _ in items:
            yield from _text(markup.text) if token.kind == "text" else [tag_mark(token, markup)]


def _with_indentation_in_marks(pieces: list[Piece]) -> list[Piece]:
    """A line break just inside a pair of tags is layout if there is a space outside too.

    It is kept with its tag, so that the page stays indented as it was.
    """
    result = list(pieces)
    padded: list[Piece] = [" ", *pieces, " "]
    for n in range(len(pieces)):
        before, mark, after = padded[n : n + 3]
        if not (isinstance(mark, Mark) and isinstance(before, str) and isinstance(after, str)):
            continue
        if not (before[-1].isspace() and after[0].isspace()):
            continue
        if mark.kind == "open" and "\n" in (gap := after.removesuffix(after.lstrip(_SPACE))):
            mark = replace(mark, value=joined([mark.value.__str__, gap]))
            result[n : n + 2] = mark, after.removeprefix(gap)
        elif mark.kind == "close" and n:
            text = str(result[n - 1])  # an opening tag may have taken its space already
            if "\n" in (gap := text.removeprefix(text.rstrip(_SPACE))):
                mark = replace(mark, value=joined([gap, mark.value.__str__]))
                result[n - 1 : n + 1] = text.removesuffix(gap), mark
    return merged(result)
