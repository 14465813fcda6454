"""Point a Markdown file's links to its own headings at the anchors of the translated headings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import PurePath
from urllib.parse import unquote

import regex
from markdown_it.token import Token

_CODE_SPAN = r"(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)"
_BEFORE_TARGET = r"""(?:\]\(|\]:|\bhref=)[ \t]*+[<"']?"""
_EXPLICIT_ID = re.compile(r"""(?:\{:? ?#|\b(?:id|name)=["']?)([^\s"'}>]+)""")


def relinked(old: str, new: str, file_name: str, parse: Callable[[str], list[Token]]) -> str:
    """Return `new`, the translation of `old`, with each link to a heading following it."""
    own_file = rf"(?:(?:\./)?{re.escape(PurePath(file_name).name)})?"
    link = re.compile(rf"""{_CODE_SPAN}|({_BEFORE_TARGET}{own_file}#)([^\s"'()<>]+)""")
    if not any(match[2] for match in link.finditer(new)):
        return new
    tokens = parse(new)
    anchors = dict(zip(_anchors(parse(old)), _anchors(tokens), strict=False))
    anchors = {_in_ascii(a): _in_ascii(b) for a, b in anchors.items()} | anchors
    explicit = set(_EXPLICIT_ID.findall(old))

    def followed(match: re.Match[str]) -> str:
        fragment = unquote(match[3] or "")
        anchor = anchors.get(fragment.lower(), fragment)
        is_same = not fragment or fragment in explicit or anchor == fragment.lower()
        return match[0] if is_same or anchor == fragment else match[2] + anchor

    blocks = (token.map for token in tokens if token.type in ("fence", "code_block"))
    code = {n for block in blocks if block for n in range(*block)}
    lines = enumerate(new.split("\n"))
    return "\n".join(line if n in code else link.sub(followed, line) for n, line in lines)


def _anchors(tokens: Sequence[Token]) -> list[str]:
    """GitHub's anchor for each heading: lower case, no punctuation, and a number if repeated."""
    anchors: dict[str, None] = {}
    repeats = Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            shown = ("text", "text_special", "code_inline", "extension")
            text = "".join(each.content for each in inline.children or () if each.type in shown)
            anchor = slug = regex.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            while anchor in anchors:
                repeats[slug] += 1
                anchor = f"{slug}-{repeats[slug]}"
            anchors[anchor] = None
    return list(anchors)


def _in_ascii(anchor: str) -> str:
    """The anchor as MkDocs writes it, with no accent and no doubled or trailing hyphen."""
    letters = unicodedata.normalize("NFKD", anchor).encode("ascii", "ignore").decode()
    return re.sub("-+", "-", letters).strip("-")
