"""Keep links to a Markdown file's headings working, though translation changes their anchors."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import unquote

import regex

from smt.documents.source import InputFile

if TYPE_CHECKING:
    from markdown_it.token import Token

_CODE_SPAN = r"(?<!`)(`++).*?(?<!`)\1(?!`)"
_BEFORE_TARGET = r"""(?:\]\(|\]:|\bhref=)[ \t]*+[<"']?"""
_FRAGMENT = r"""([^\s"'()<>]+)"""
_LINK_TO_FILE = re.compile(rf"{_BEFORE_TARGET}[\w./%-]++#{_FRAGMENT}")
_EXPLICIT_ID = re.compile(r"""(?:\{:? ?#|\b(?:id|name)=["']?)([^\s"'}>]+)""")


def linked_anchors(files: Iterable[Path]) -> frozenset[str]:
    """The anchors that these files link to in other files, as `guide.md#les-prix` does."""
    found: set[str] = set()
    for path in files:
        # A file that cannot be read is reported when its turn comes to be translated.
        with suppress(OSError), path.open(encoding="utf-8", errors="replace") as lines:
            found.update(unquote(a).lower() for line in lines for a in _LINK_TO_FILE.findall(line))
    return frozenset(found)


def relinked(old: str, new: str, source: InputFile, parse: Callable[[str], list["Token"]]) -> str:
    """Return `new`, the translation of `old`, with its own links pointed at the new anchors.

    A heading that another file links to keeps its old anchor too, as an empty <a>.
    """
    own_file = rf"(?:(?:\./)?{re.escape(Path(source.name).name)})?"
    link = re.compile(rf"{_CODE_SPAN}|({_BEFORE_TARGET}{own_file}#){_FRAGMENT}")
    if not (source.linked_anchors or any(match[2] for match in link.finditer(new))):
        return new
    tokens, lines, explicit = parse(new), new.split("\n"), set(_EXPLICIT_ID.findall(old))
    changed: dict[str, str] = {}
    headings = zip(_headings(parse(old)), _headings(tokens).items(), strict=False)
    for french, (english, heading) in headings:
        for before, after in {_as_mkdocs(french): _as_mkdocs(english), french: english}.items():
            if before == after or before in explicit:
                continue
            if before == french or before not in changed:
                changed[before] = after
            if before in source.linked_anchors and heading.map:
                n, words = heading.map[0], heading.content.partition("\n")[0].strip()
                lines[n] = f'<a id="{before}"></a>{words}'.join(lines[n].rsplit(words or "\n", 1))

    def followed(match: re.Match[str]) -> str:
        anchor = changed.get(unquote(match[3] or "").lower())
        return match[2] + anchor if match[2] and anchor else match[0]

    blocks = (token.map for token in tokens if token.type in ("fence", "code_block"))
    code = {n for block in blocks if block for n in range(*block)}
    return "\n".join(
        line if n in code else link.sub(followed, line) for n, line in enumerate(lines)
    )


def _headings(tokens: Sequence["Token"]) -> dict[str, "Token"]:
    """Each heading by GitHub's anchor: lower case, no punctuation, and a number if repeated."""
    headings: dict[str, Token] = {}
    repeats = Counter[str]()
    for opening, inline in pairwise(tokens):
        if opening.type == "heading_open":
            shown = ("text", "text_special", "code_inline", "extension")
            text = "".join(each.content for each in inline.children or () if each.type in shown)
            anchor = slug = regex.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            while anchor in headings:
                repeats[slug] += 1
                anchor = f"{slug}-{repeats[slug]}"
            headings[anchor] = inline
    return headings


def _as_mkdocs(anchor: str) -> str:
    """The anchor as MkDocs writes it, with no accent and no doubled or trailing hyphen."""
    letters = unicodedata.normalize("NFKD", anchor).encode("ascii", "ignore").decode()
    return re.sub("-+", "-", letters).strip("-")
