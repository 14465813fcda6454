"""A program's message, as PO, XLIFF and JSON hold it: with tags, ICU choices or a shortcut key."""

import re
from collections.abc import Iterator

from smt.text.segment import Kind, Mark, Piece, merged

_SYNTAX = re.compile(
    r"""(?P<code><(code|kbd|samp|tt)>[^<]{0,500}</\2>)"""
    r"""|<(?P<closes>/?)(?P<tag>[a-zA-Z][\w:-]{0,40})(?:\s+[\w:-]+=(?:"[^"<]*"|'[^'<]*'))*\s*/?>"""
)
_BLOCKS = frozenset(
    ["p", "div", "li", "ul", "ol", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"]
)
_CHOICE = r"\{\s*\w+\s*,\s*(?:plural|select|selectordinal)\s*,(?:\s*offset:\d+)?"
_ICU = re.compile(rf"(?P<choice>{_CHOICE})|(?P<word>\{{\s*\w+\s*(?:,[^{{}}]*)?\}}|#)|[{{}}]")
_CASE = re.compile(r"\s*=?\w+\s*\{")
_SHORTCUT = re.compile(r"(?<!\S)(?:[A-ZÀ-Ý][a-zà-ÿ']*|[a-z]{1,2}')?([&_~])([^\W\d_])(?!\w*[;_])")
_LONGEST_LABEL = 80


def message(text: str) -> list[Piece]:
    """The marks' values are their own text."""
    parts = _choices(text) if re.search(_CHOICE, text) else [text]
    return merged(p for part in parts for p in (_tags(part) if isinstance(part, str) else [part]))


def without_shortcut(label: str) -> tuple[str, str]:
    """`&Fichier` is `Fichier`, and `&F`. The second is empty if there is no such key."""
    found = _SHORTCUT.search(label) if len(label) <= _LONGEST_LABEL else None
    if not found or label.count(found[1]) > 1:
        return label, ""
    return label.replace(found[1], ""), found[1] + found[2]


def with_shortcut(label: str, shortcut: str) -> str:
    """The key is the same letter if a word has it, and else the first."""
    letters = [n for word in re.finditer(r"(?<!\S)[^\W\d_]+", label) for n in range(*word.span())]
    if not (shortcut and letters):
        return label
    at = next((n for n in letters if label[n].lower() == shortcut[1].lower()), letters[0])
    return label[:at] + shortcut[0] + label[at:]


def _tags(text: str) -> Iterator[Piece]:
    done = 0
    for match in _SYNTAX.finditer(text):
        name = (match["tag"] or "").lower()
        kind: Kind = "close" if match["closes"] else "open"
        if name in _BLOCKS or name == "br":
            kind = "line" if name == "br" else "stop"
        elif (
            not name
            or match[0].endswith("/>")
            or not (match["closes"] or f"</{name}" in text.lower())
        ):
            kind = "word"  # <fichier> is a placeholder
        yield from (text[done : match.start()], Mark(kind, match[0], name))
        done = match.end()
    yield text[done:]


def _choices(text: str) -> Iterator[Piece]:
    """Each case of `{n, plural, one {…} other {…}}` is a sentence of its own."""
    done, depth = 0, 0  # cases are awaited at odd depths
    while match := (depth % 2 and _CASE.match(text, done)) or _ICU.search(text, done):
        yield text[done : match.start()]
        if match.lastgroup == "word":
            yield Mark("word", match[0], "2" if match[0] == "#" else "")
        else:
            yield Mark("stop", match[0])
            depth += -1 if match[0] == "}" else 1
        done = match.end()
    yield text[done:]
