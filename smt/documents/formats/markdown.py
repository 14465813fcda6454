"""Markdown, edited in place: markdown-it finds the prose, and the rest is left as it was typed."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from smt.documents.formats.html import HtmlReader, Markup, joined, tag_mark
from smt.documents.heading_anchors import relinked
from smt.documents.html_tokens import UNTRANSLATED, Element, OpenElements, Tokenizer
from smt.documents.source import Edit, InputFile, TextFile, edited
from smt.documents.splitting import is_empty_pair, whole_pairs
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged, spelled, text_of

_FRONT_MATTER = re.compile(r"(?s)(---|\+\+\+)[ \t]*\n(?!\n).*?(?<=\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)")
# Inline syntax of common extensions, which CommonMark reads as text. Groups name the kind of mark.
_EXTENSION = re.compile(
    r"(?P<stop>(?<![^\n])(?:\[![A-Za-z]{1,20}\][+-]?"
    r"|\[[ xX]\](?= )|:{3,} ?[\w-]*|\[TOC\])"
    r"|\{[#:.][^{}\n]{1,200}\}|\{%[^{}]{0,500}%\}|\$\$[^$]{1,5000}\$\$)"
    r"|(?P<point>\[\^[^\]\s]{1,80}\])"
    r"|(?P<word>\{\{[^{}]{0,500}\}\}|\[\[[^\[\]\n]{1,200}\]\]|(?<![\w$])\$[^\s$](?:[^$\n]{0,300}[^\s$])?\$(?!\w)"
    r"|(?<!\w):[a-z_+\d-]{2,40}:(?!\w))"
)
_SPECIAL = re.compile(r"[\\`*_\[\]<~]|&(?=#?\w+;)|!$")
_BLOCK_START = re.compile(
    r"(?m)^(?:\d{1,9}(?=[.)](?: |$))|(?=(?:[-+*]|#{1,6})(?: |$)|>|[-=_*]+$|```|~~~))"
)
_SOFT_BREAK = re.compile(r"(?<!  )(?<!\\)\n")
_BLANK_LINE = re.compile(r"\n[ \t]*(?=\n)")
_MARK_KINDS: dict[str, Kind] = {"stop": "stop", "point": "point"}
_TAGS = {"em": "em", "strong": "strong", "s": "del"}


def read(source: InputFile) -> Document:
    file = TextFile(source)
    reader = _Reader(source, file)

    def whole() -> str:
        english = edited(file.text, reader.edits)
        return relinked(file.text, english, source, lambda text: _blocks(text, {}))

    return Document(reader.segments, lambda: file.written([(0, len(file.text), whole)]))


def _blocks(text: str, references: dict[str, Any]) -> list[Token]:
    """The block tokens after any front matter, numbered by the lines of the whole text."""
    start = front.end() if (front := _FRONT_MATTER.match(text)) else 0
    body = "\n" * text.count("\n", 0, start) + text[start:].replace("\r", " ")
    return _parser().parse(body, references)


@cache
def _parser() -> MarkdownIt:
    """A parser whose inline tokens hold their source text, and links the end of their label."""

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
                state.push("extension", str(match.lastgroup), 0).content = match[0]
            state.pos = match.end()
        return bool(match)

    parser = (
        MarkdownIt("commonmark", {"maxNesting": 100})
        .enable(["table", "strikethrough"])
        .use(footnote_plugin, inline=False, move_to_end=False)
        .use(admon_plugin)
        .use(deflist_plugin)
        .disable("text_join")
    )
    parser.inline.ruler.before("link", "extension", extension)
    for rule in parser.inline.ruler.__rules__:
        parser.inline.ruler.at(rule.name, partial(traced, rule.fn))
    return parser


class _Untranslated(Markup):
    """The start tag of an element that is not to be translated."""


class _Reader:
    def __init__(self, source: InputFile, file: TextFile) -> None:
        self._html = HtmlReader(source)
        self.segments = self._html.segments
        self.edits: list[Edit] = []
        self._file, self._references = file, dict[str, Any]()
        self._done = 0  # where the search for the next block's text starts
        is_cell = False
        for token in _blocks(file.text, self._references):
            if token.map:
                self._done = max(self._done, file.starts[token.map[0]])
            if token.type == "footnote_reference_open":
                self._done = file.text.index("]:", self._done)
            elif token.type == "admonition_open":  # its class is no prose, but its title is
                before_title = '"' if '"' in token.info else token.info.strip().split(" ")[0]
                self._done = file.text.index(before_title, self._done) + len(before_title)
            elif token.type in ("inline", "html_block") and token.map and token.content.strip():
                limit = file.starts[max(token.map[1], token.map[0] + 1)]
                self._add_block(token, limit, is_cell)
            for child in token.children or ():  # a paragraph may close an earlier HTML block
                if child.type == "html_inline" and child.content.startswith("</"):
                    self._html.elements.enter(Tokenizer(child.content).tokens[0])
            is_cell = token.type in ("th_open", "td_open")

    def _add_block(self, token: Token, limit: int, is_cell: bool) -> None:
        """Find a block's text in the file, line by line, and add the edit that replaces it."""
        text, content = self._file.text, token.content.strip()
        lines, starts, end = list(filter(str.strip, content.split("\n"))), list[int](), self._done
        for line in lines:
            line = (line.replace("|", "\\|") if is_cell else line).strip()
            if (start := text.find(line, end, limit)) < 0:
                return
            starts.append(start)
            end = start + len(line)
        self._done, old, number = end, text[starts[0] : end], self._file.line(starts[0])
        # What the block quotes and lists around it put before each line.
        margin = text[text.rfind("\n", 0, starts[1]) + 1 : starts[1]] if starts[1:] else ""
        if token.type == "html_block":
            if starts[1:]:  # its content holds its own indentation
                margin = margin.removesuffix(lines[1].removesuffix(lines[1].lstrip()))
            write = self._html_block(content, number)
        elif (parent := self._paragraph_element()).translates:
            write = self._inline(content, number, parent.language, starts_line=not is_cell)
        else:
            return

        def written() -> str:
            if (new := write()) == content:
                return old
            return (new.replace("|", "\\|") if is_cell else new).replace("\n", f"\n{margin}")

        self.edits.append((starts[0], end, written))

    def _paragraph_element(self) -> Element:
        """What a paragraph inherits from the HTML blocks that are open around it."""
        return self._html.elements.enter(Tokenizer("<p/>").tokens[0])

    def _html_block(self, content: str, line: int) -> Callable[[], str]:
        edits = self._html.read(content, lambda _: line)

        def written() -> str:
            # A new blank line would end the block, and what is indented after it would be code.
            new = edited(content, edits).strip()
            return new if _BLANK_LINE.search(content) else _BLANK_LINE.sub("", new)

        return written

    def _tokens(self, content: str) -> list[Token]:
        return _parser().parseInline(content, self._references)[0].children or []

    def _inline(
        self, content: str, line: int, language: str | None, starts_line: bool = False
    ) -> Callable[[], str]:
        """Add the segments of a paragraph, heading or cell, and return what writes it."""
        tokens, first = self._tokens(content), len(self.segments)
        pieces = merged(_untranslated_as_words(list(self._pieces(tokens, line, language))))
        segment = Segment(pieces, line, flows=True, language=language)
        self.segments.append(segment)
        own = self.segments[first:]
        specials = (token for token in tokens if token.type == "text_special")
        escaped = {token.content: token.markup for token in specials if not token.content.isalpha()}

        def written() -> str:
            if all(each.translation is None for each in own):
                return content
            pieces = _without_empty_emphasis(segment.final)
            # Escape as the author did, and more only if that would not read as the same text.
            as_typed = partial(re.sub, "(?s).", lambda match: escaped.get(match[0], match[0]))
            new = spelled(pieces, as_typed)
            if not self._reads_as(new, pieces):
                new = spelled(pieces, _escaped)
            if not self._reads_as(new, pieces):  # emphasis against punctuation
                new = spelled(map(_as_html, pieces), _escaped)
            if starts_line:
                new = _BLOCK_START.sub(r"\g<0>\\", new.lstrip(" \t"))
                if "\n" in new and len(_parser().parse(new)) != 3:  # no longer one paragraph
                    new = _SOFT_BREAK.sub(" ", new)
            return new

        return written

    def _reads_as(self, content: str, pieces: Sequence[Piece]) -> bool:
        """Whether parsing `content` gives the text of `pieces` back."""
        count = len(self.segments)
        found = text_of(_untranslated_as_words(list(self._pieces(self._tokens(content), 0, None))))
        del self.segments[count:]  # those of its pictures and attributes
        return found.split() == text_of(pieces).split()

    def _pieces(self, tokens: Sequence[Token], line: int, language: str | None) -> Iterator[Piece]:
        elements = OpenElements(language)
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
                alt = self._inline(source[2 : token.meta["label"]], line, language)
                yield Mark("point", joined(["![", alt, _target(token)]))
            elif token.type == "html_inline":
                element = elements.enter(tag := Tokenizer(source).tokens[0])
                is_prose = element.translates and tag.name not in UNTRANSLATED
                markup = (Markup if is_prose else _Untranslated)(source)
                if tag.kind == "start":
                    self._html.add_attributes(tag, markup, element, line)
                yield tag_mark(tag, markup)
            elif token.nesting:
                yield Mark(kind, token.markup, (token.tag,))
            else:
                yield Mark(_MARK_KINDS.get(token.tag, "word"), source)


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", text)


def _target(token: Token) -> str:
    """What follows a link's text. A reference that was its own label keeps that label."""
    source, end = token.meta["source"], token.meta["label"]
    label = source[source.index("[") : end + 1]
    return str("]" + label if source[end:] in ("]", "][]") else source[end:])


def _untranslated_as_words(pieces: list[Piece]) -> Iterator[Piece]:
    """An HTML element that is not to be translated is one word."""
    for first, *rest in whole_pairs(pieces, _Untranslated):
        yield Mark("word", spelled([first, *rest], _escaped)) if rest else first


def _without_empty_emphasis(pieces: Sequence[Piece]) -> list[Piece]:
    result: list[Piece] = []
    for piece in pieces:
        if result and is_empty_pair(result[-1], piece) and _as_html(piece) is not piece:
            result.pop()
        else:
            result.append(piece)
    return merged(result)


def _as_html(piece: Piece) -> Piece:
    """Emphasis as an HTML tag, which is valid next to any character. Other pieces are kept."""
    if isinstance(piece, Mark) and isinstance(piece.name, tuple):
        return Mark(piece.kind, f"<{'/' * (piece.kind == 'close')}{_TAGS[piece.name[0]]}>")
    return piece
