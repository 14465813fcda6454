"""Text as Word, Excel and PowerPoint keep it: in runs, each with its own properties.

Word cuts a run wherever it was edited or checked, so neighbours with the same formatting are
joined. A paragraph's base formatting needs no marks. Any other, or another language, is a pair.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from smt.documents.trees import XML, Element, attributes_of, name_of, namespace_of
from smt.text.language import language_code
from smt.text.segment import Mark, Piece

# Properties that do not show on the page: Word's elements, then PowerPoint's attributes.
_INVISIBLE = frozenset(
    {"lang", "noProof", "webHidden", "bCs", "iCs", "szCs"}
    | {"hint", "altLang", "dirty", "err", "smtClean", "smtId"}
)
_EMPHASIS = frozenset(
    {"b", "i", "u", "strike", "dstrike", "vertAlign", "highlight", "shd", "rStyle", "vanish"}
    | {"rPrChange", "baseline", "hlinkClick"}
)
_OFF = "0", "false", "none", "noStrike"


class Formatting(NamedTuple):
    """The value of the marks around runs whose formatting is not the paragraph's."""

    properties: Element | None  # a run's <rPr>


class Run(NamedTuple):
    text: str
    properties: Element | None
    language: str | None = None


def main_language(runs: Iterable[Run], source: str) -> str | None:
    """A paragraph's tag: that of any word which may be in the source language, or the commonest."""
    letters = Counter[str | None]()
    for run in runs:
        letters[run.language] += sum(map(str.isalpha, run.text))
    tags = (tag for tag in letters if letters[tag])
    return max(
        tags, key=lambda t: (language_code(t) == source, t is None, letters[t]), default=None
    )


def pieces_of_runs(
    items: Iterable[Run | Mark], language: str | None = None
) -> tuple[Element | None, list[Piece]]:
    """The base formatting of a paragraph in this language, and its pieces."""
    keyed: list[tuple[Hashable, Run | Mark]] = []
    letters, first = Counter[Hashable](), dict[Hashable, Element]()
    foreign = ""
    for item in items:
        key = None
        if isinstance(item, Run):
            if count := sum(map(str.isalpha, item.text)):  # spaces follow the run before them
                code = language_code(item.language)
                foreign = "" if code == language_code(language) else code
            key = _visible(item.properties), foreign
            item = item._replace(language=item.language if foreign else None)
            if not foreign:
                letters[key] += count
                first.setdefault(key, item.properties)
        keyed.append((key, item))
    base = max(
        letters, key=lambda k: (letters[k] > 0, _is_plain(first[k]), letters[k]), default=None
    )
    return first.get(base), list(_with_pairs(keyed, base))


def _with_pairs(keyed: list[tuple[Hashable, Run | Mark]], base: Hashable) -> Iterator[Piece]:
    """A pair goes on across a point, such as the bookmark that Word leaves at the last edit."""
    current, points = base, list[Mark]()
    for key, item in [*keyed, (base, Run("", None))]:
        if isinstance(item, Mark) and item.kind == "point":
            points.append(item)
            continue
        key = key if isinstance(item, Run) else base
        if current not in (key, base):
            yield Mark("close", Formatting(None), Formatting)
        yield from points
        if isinstance(item, Run) and key not in (current, base):
            yield Mark("open", Formatting(item.properties), Formatting, item.language)
        yield item.text if isinstance(item, Run) else item
        current, points = key, []


def content_of(element: Element) -> list[Element]:
    """The children of a paragraph or a run, without its properties."""
    return [child for child in element if not name_of(child).endswith("Pr")]


def empty(element: Element) -> None:
    for child in content_of(element):
        element.remove(child)


def fill_runs(parent: Element, pieces: Iterable[Piece], base: Element | None) -> None:
    """Append the pieces as runs. A mark that is no `Formatting` holds an element to append."""
    properties = base
    for piece in pieces:
        if isinstance(piece, str):
            add_run(parent, properties, piece)
        elif isinstance(piece.value, Formatting):
            properties = piece.value.properties if piece.kind == "open" else base
        else:
            parent.append(piece.value)


def add_run(parent: Element, properties: Element | None, text: str = "") -> Element:
    run = etree.SubElement(parent, f"{namespace_of(parent)}r")
    if properties is not None:
        run.append(deepcopy(properties))
    if text:
        add_text(run, text)
    return run


def add_text(parent: Element, text: str) -> None:
    element = etree.SubElement(parent, f"{namespace_of(parent)}t")
    element.text = text
    if "drawingml" not in element.tag:  # whose schema keeps spaces, and forbids the attribute
        element.set(f"{XML}space", "preserve")


def _is_plain(properties: Element | None) -> bool:
    if properties is None:
        return True
    switched_on = (name for name, value in properties.items() if value not in _OFF)
    return _EMPHASIS.isdisjoint([*map(name_of, properties), *switched_on])


def _visible(properties: Element | None) -> Hashable:
    """What two runs that look the same have in common."""
    found = []
    for each in () if properties is None else properties.iter("{*}*"):
        settings = frozenset(a for a in attributes_of(each).items() if a[0] not in _INVISIBLE)
        if name_of(each) not in _INVISIBLE and (settings or name_of(each) not in ("rPr", "rFonts")):
            found.append((each.tag, settings))
    return tuple(found)
