"""Markdown, changed in place: markdown-it finds the prose, and the rest is left as it was typed."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from smt.documents.formats.html import CODE, Events, Markup, Page, tag_mark, tag_segments
from smt.documents.source import Edit, InputFile, TextFile, edited
from smt.text.segment import (
    Document,
    Kind,
    Mark,
    Piece,
    Segment,
    is_empty_pair,
    merged,
    partners,
    spelled,
    text_of,
)

_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)[ \t]*\n(?!\n).*?(?<=\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
# What common extensions add, and CommonMark would take for text.
_EXTENSION = re.compile(
    r"(?P<stop>(?<![^\n])(?:\[\^[^\]\s]{1,80}\]:|\[![A-Z]{1,20}\]"
    r"|\[[ xX]\](?= )|(?::::|!!!) ?[\w-]*|\[TOC\])"
    r"|\{[#:.][^{}\n]{1,200}\}|\{%[^{}]{0,500}%\}|\$\$[^$]{1,5000}\$\$)"
    r"|(?P<point>\[\^[^\]\s]{1,80}\])"
    r"|(?P<word>\{\{[^{}]{0,500}\}\}|\[\[[^\[\]\n]{1,200}\]\]|(?<![\w$])\$[^\s$](?:[^$\n]{0,300}[^\s$])?\$(?!\w)"
    r"|(?<!\w):[a-z_+\d-]{2,40}:(?!\w))"
)
_SPECIAL = re.compile(r"[\\`*_\[\]<~]|&(?=#?\w+;)|!$")
_BLOCK_START = re.compile(
    r"(?m)^(?:\d{1,9}(?=[.)](?: |$))|(?=(?:[-+*]|#{1,6})(?: |$)|>|[-=_*]+$|```|~~~))"
)
_EXTENSIONS: dict[str, Kind] = {"stop": "stop", "point": "point"}
_TAGS = {"em": "em", "strong": "strong", "s": "del"}


def read(source: InputFile) -> Document:
    file = TextFile(source)
    reader = _Reader(source, file)
    return Document(reader.segments, lambda: file.written(reader.edits))


@cache
def _parser() -> MarkdownIt:
    """Its inline tokens also say where they stand."""

    def traced(rule: Callable[[StateInline, bool], bool], state: StateInline, silent: bool) -> bool:
        start, first = state.pos, len(state.tokens)
        if is_match := rule(state, silent):
            for token in state.tokens[first:]:
                token.meta.setdefault("source", state.src[start : state.pos])
                is_link = token.type in ("link_close", "image") and token.markup != "autolink"
                if is_link and "label" not in token.meta:
                    opening = start + (token.type == "image")
                    token.meta["label"] = state.md.helpers.parseLinkLabel(state, opening) - start
        return is_match

    def extension(state: StateInline, silent: bool) -> bool:
        if match := _EXTENSION.match(state.src, state.pos, state.posMax):
            if not silent:
                state.push("extension", str(match.lastgroup), 0)
            state.pos = match.end()
        return bool(match)

    parser = (
        MarkdownIt("commonmark", {"maxNesting": 100})
        .enable(["table", "strikethrough"])
        .disable("text_join")
    )
    parser.inline.ruler.before("link", "extension", extension)
    for rule in parser.inline.ruler.__rules__:
        parser.inline.ruler.at(rule.name, partial(traced, rule.fn))
    return parser


class _Kept(Markup):
    """The start of an element that is not to be translated."""


class _Reader:
    def __init__(self, source: InputFile, file: TextFile) -> None:
        self.segments: list[Segment] = []
        self.edits: list[Edit] = []
        self._source, self._file, self._references = source, file, dict[str, Any]()
        front = _FRONT_MATTER.match(file.text)
        self._done = front.end() if front else 0
        body = "\n" * file.text.count("\n", 0, self._done) + file.text[self._done :]
        # A note of one word would pass for the definition of a link.
        body = re.sub(r"(?m)^(?=\[\^[^\]\s]{1,80}\]:)", "\u200b", body.replace("\r", " "))
        is_cell = False
        for token in _parser().parse(body, self._references):
            if token.map and token.content.strip() and token.type in ("inline", "html_block"):
                self._add(token, self._file.starts[token.map[0]], is_cell)
            is_cell = token.type in ("th_open", "td_open")

    def _add(self, token: Token, first: int, is_cell: bool) -> None:
        content = re.sub("(?m)^\u200b(?=\\[\\^)", "", token.content).strip()
        text, end, starts = self._file.text, max(first, self._done), list[int]()
        for line in content.split("\n"):
            line = (line.replace("|", "\\|") if is_cell else line).strip()
            if (start := text.find(line, end)) < 0:
                return
            starts, end = [*starts, start][:2], start + len(line)
        self._done, number = end, self._file.line(starts[0])
        # What the quotations and lists around it put before each line.
        margin = text[text.rfind("\n", 0, starts[-1]) + 1 : starts[-1]] if len(starts) > 1 else ""
        old = text[starts[0] : end]
        write: Callable[[], str]
        if token.type == "html_block":
            is_quoted = ">" in margin
            markup = content if is_quoted else old
            page = Page(self._source, markup, lambda _: number)
            self.segments += page.segments
            margin, write = margin * is_quoted, partial(edited, markup, page.edits)
        else:
            markup, write = content, self._inline(content, number, not is_cell)

        def written() -> str:
            if (new := write()) == markup:
                return old
            return (new.replace("|", "\\|") if is_cell else new).replace("\n", f"\n{margin}")

        self.edits.append((starts[0], end, written))

    def _tokens(self, content: str) -> list[Token]:
        return _parser().parseInline(content, self._references)[0].children or []

    def _inline(self, content: str, line: int, starts_line: bool = False) -> Callable[[], str]:
        tokens, first = self._tokens(content), len(self.segments)
        segment = Segment(merged(_kept(list(self._pieces(tokens, line)))), line, flows=True)
        self.segments.append(segment)
        own = self.segments[first:]
        escaped = {
            t.content: t.markup
            for t in tokens
            if t.type == "text_special" and not t.content.isalpha()
        }

        def written() -> str:
            if all(each.translation is None for each in own):
                return content
            pieces = _without_empty_emphasis(segment.final)
            # Escape as the author did, and more only if that would not read as the same text.
            as_typed = partial(re.sub, "(?s).", lambda match: escaped.get(match[0], match[0]))
            new = spelled(pieces, as_typed)
            if not self._reads_as(new, pieces):
                new = spelled(pieces, partial(_SPECIAL.sub, r"\\\g<0>"))
            if not self._reads_as(new, pieces):  # emphasis against punctuation
                new = spelled(map(_as_html, pieces), partial(_SPECIAL.sub, r"\\\g<0>"))
            return _BLOCK_START.sub(r"\g<0>\\", new) if starts_line else new

        return written

    def _reads_as(self, content: str, pieces: Sequence[Piece]) -> bool:
        count = len(self.segments)
        found = text_of(_kept(list(self._pieces(self._tokens(content), 0))))
        del self.segments[count:]
        return found.split() == text_of(pieces).split()

    def _pieces(self, tokens: Sequence[Token], line: int) -> Iterator[Piece]:
        for n, token in enumerate(tokens):
            source = token.meta.get("source", "")
            kind: Kind = "open" if token.nesting > 0 else "close"
            if token.markup == "autolink":
                yield Mark("word", source) if kind == "open" else ""
            elif token.type in ("text", "text_special"):
                is_address = n and (tokens[n - 1].markup, tokens[n - 1].nesting) == ("autolink", 1)
                yield "" if is_address else token.content
            elif token.type in ("softbreak", "hardbreak"):
                ending = "\\\n" if source[0] == "\\" else "  \n"
                yield Mark("wrap", "\n") if token.type == "softbreak" else Mark("line", ending)
            elif token.type == "link_open":
                yield Mark("open", "[", "link")
            elif token.type == "link_close":
                yield Mark("close", _target(token), "link")
            elif token.type == "image":
                alt = self._inline(source[2 : token.meta["label"]], line)
                yield Mark("point", Markup("", [(0, 0, "!["), (0, 0, alt), (0, 0, _target(token))]))
            elif token.type == "html_inline":
                event = Events(source).found[0]
                is_prose = event.translates is not False
                markup = (Markup if is_prose and event.name not in CODE else _Kept)(source)
                self.segments += tag_segments(event, markup, is_prose, line, self._source.languages)
                yield tag_mark(event, markup)
            elif token.nesting:
                yield Mark(kind, token.markup, (token.tag,))
            else:
                yield Mark(_EXTENSIONS.get(token.tag, "word"), source)


def _target(token: Token) -> str:
    """What follows a link's text. A reference that was its own label keeps that label."""
    source, end = token.meta["source"], token.meta["label"]
    label = source[source.index("[") : end + 1]
    return str("]" + label if source[end:] in ("]", "][]") else source[end:])


def _kept(pieces: list[Piece]) -> Iterator[Piece]:
    """An HTML element that is not to be translated is one word."""
    partner, n = partners(pieces), 0
    while n < len(pieces):
        piece, end = pieces[n], partner.get(n, n)
        if end > n and isinstance(piece, Mark) and isinstance(piece.value, _Kept):
            piece, n = (
                Mark("word", spelled(pieces[n : end + 1], partial(_SPECIAL.sub, r"\\\g<0>"))),
                end,
            )
        yield piece
        n += 1


def _without_empty_emphasis(pieces: Sequence[Piece]) -> list[Piece]:
    result: list[Piece] = []
    for piece in pieces:
        if result and is_empty_pair(result[-1], piece) and _as_html(piece) is not piece:
            result.pop()
        else:
            result.append(piece)
    return merged(result)


def _as_html(piece: Piece) -> Piece:
    if isinstance(piece, Mark) and isinstance(piece.name, tuple):
        return Mark(piece.kind, f"<{'/' * (piece.kind == 'close')}{_TAGS[piece.name[0]]}>")
    return piece
