"""HTML's tokens with their positions, and the stack of open elements (WHATWG HTML, 13.2).

A parser's tree would not be written back as it came, so pages are edited token by token.
"""

import re
from collections import Counter
from dataclasses import dataclass, field
from html.parser import HTMLParser
from typing import NamedTuple


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


# Elements whose start tag closes an open <p>.
_BLOCKS = _names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption "
    "figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr li listing main menu nav ol p pre "
    "search section summary table tbody td tfoot th thead tr ul xmp"
)
# Elements that no sentence runs into or out of. Any other is inline, as it is in a browser.
_BOUNDARIES = _BLOCKS | _names(
    "area audio base body button canvas caption col colgroup datalist embed frame frameset head "
    "html iframe legend link map meta noframes noscript object optgroup option param script "
    "select style template textarea title track video"
)
_VOID = _names("area base br col embed frame hr img input link meta param source track wbr")
UNTRANSLATED = _names("code kbd listing math pre samp script style svg textarea tt var xmp")
# The open elements that a start tag closes, since their end tags are optional.
_ROW = "td th tr caption colgroup"
_CLOSES = {
    **{"li": "li", "dt": "dt dd", "dd": "dt dd", "option": "option", "optgroup": "option optgroup"},
    **{"td": "td th", "th": "td th", "tr": _ROW, "body": "head"},
    **dict.fromkeys(["thead", "tbody", "tfoot"], f"{_ROW} thead tbody tfoot"),
}
_PHP = re.compile(r"(?s)(?<=<\?)(?:php|=)(?:(?!<\?).)*?(?=\?>)")


@dataclass
class Token:
    kind: str  # start, end, text or other
    start: int  # it reaches to the start of the next token
    name: str = ""
    attributes: dict[str, str | None] = field(default_factory=dict)
    is_void: bool = False

    @property
    def translates(self) -> bool | None:
        """The element's own translate mode, or None if it inherits one."""
        if "notranslate" in (self.attributes.get("class") or "").split():
            return False
        mode = self.attributes.get("translate", "inherit") or "yes"
        return {"yes": True, "no": False}.get(mode.lower())

    @property
    def language(self) -> str | None:
        return self.attributes.get("xml:lang", self.attributes.get("lang"))


class Tokenizer(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ("script", "style", "textarea", "xmp")  # type: ignore[misc]

    def __init__(self, text: str) -> None:
        super().__init__()
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]
        self.tokens: list[Token] = []
        # HTMLParser would stop at Word's <![if …]>, and end PHP code at its first ">".
        self.feed(_PHP.sub(lambda code: code[0].replace(">", " "), text).replace("<![", "<!-"))
        self._add("other" if self.rawdata.startswith("<") or self.cdata_elem else "text")
        self.tokens.append(Token("other", len(text)))

    def _add(self, kind: str, name: str = "") -> Token:
        line, column = self.getpos()
        self.tokens.append(token := Token(kind, self._starts[line - 1] + column, name))
        return token

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        token = self._add("start", tag)
        token.attributes, token.is_void = dict(reversed(attrs)), tag in _VOID

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        self.tokens[-1].is_void = True

    def handle_endtag(self, tag: str) -> None:
        if tag == "input" and self.tokens and self.tokens[-1].name == tag:
            return  # XHTML's <input></input> is one token
        self._add("end", tag)

    def handle_data(self, data: str) -> None:
        if not (self.tokens and self.tokens[-1].kind == "text"):
            self._add("text")

    def handle_comment(self, data: str) -> None:
        self._add("other")

    handle_decl = handle_pi = handle_comment  # type: ignore[assignment]


class Element(NamedTuple):
    """An open element, with what its content inherits."""

    name: str = ""
    translates: bool = True
    language: str | None = None


class OpenElements:
    def __init__(self, language: str | None = None) -> None:
        self.stack = [Element(language=language)]
        self._counts = Counter[str]()

    def enter(self, token: Token) -> Element:
        """Update the stack. Return a tag's own element, or the one that any other token is in."""
        if token.kind == "end" and self._counts[token.name]:
            return self._close(token.name)
        if token.kind != "start":
            return self.stack[-1]
        if self.is_boundary(token):
            closed = _CLOSES.get(token.name, "").split() + ["p"] * (token.name in _BLOCKS)
            while (block := self._innermost_block()) in closed:
                self._close(block)
        parent = self.stack[-1]
        element = Element(
            token.name,
            parent.translates if token.translates is None else token.translates,
            parent.language if token.language is None else token.language,
        )
        if not token.is_void:
            is_code = token.name in UNTRANSLATED
            self.stack.append(element._replace(translates=False) if is_code else element)
            self._counts[token.name] += 1
        return element

    def is_boundary(self, token: Token) -> bool:
        return token.name in _BOUNDARIES and not (self._counts["svg"] or self._counts["math"])

    def _innermost_block(self) -> str:
        return next((each.name for each in reversed(self.stack) if each.name in _BOUNDARIES), "")

    def _close(self, name: str) -> Element:
        while True:
            element = self.stack.pop()
            self._counts[element.name] -= 1
            if element.name == name:
                return element
