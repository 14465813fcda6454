"""Text as Word and Excel keep it: in runs, each with its own properties.

Word cuts a run wherever it was edited or checked. Runs that look alike are one here, the usual look
of a paragraph has no marks, and any other look is a pair.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from smt.documents.trees import XML, Element, name_of, namespace_of
from smt.text.segment import Mark, Piece

_UNSEEN = frozenset(["lang", "noProof", "webHidden", "bCs", "iCs", "szCs"])
_EMPHASIS = frozenset(
    [
        "b",
        "i",
        "u",
        "strike",
        "dstrike",
        "vertAlign",
        "highlight",
        "shd",
        "rStyle",
        "vanish",
        "rPrChange",
    ]
)


class Look(NamedTuple):
    properties: Element | None  # a run's <rPr>


class Text(NamedTuple):
    text: str
    properties: Element | None


def marked(items: Iterable[Text | Mark]) -> tuple[Element | None, list[Piece]]:
    """The usual look of some text, and its pieces."""
    keyed = [(_key(i.properties) if isinstance(i, Text) else None, i) for i in items]
    letters, looks = Counter[Hashable](), dict[Hashable, Element]()
    for key, item in keyed:
        if isinstance(item, Text):
            letters[key] += sum(map(str.isalpha, item.text))
            looks.setdefault(key, item.properties)

    def usualness(key: Hashable) -> tuple[bool, bool, int]:
        names = map(name_of, () if looks[key] is None else looks[key])
        return letters[key] > 0, _EMPHASIS.isdisjoint(names), letters[key]

    usual = max(letters, key=usualness, default=None)
    return looks.get(usual), list(_pieces(keyed, usual))


def _pieces(keyed: list[tuple[Hashable, Text | Mark]], usual: Hashable) -> Iterator[Piece]:
    """A look goes on across a point, such as the bookmark that Word leaves at the last edit."""
    current, points = usual, list[Mark]()
    for key, item in [*keyed, (usual, Text("", None))]:
        if isinstance(item, Mark) and item.kind == "point":
            points.append(item)
            continue
        key = key if isinstance(item, Text) else usual
        if current not in (key, usual):
            yield Mark("close", Look(None), Look)
        yield from points
        if isinstance(item, Text) and key not in (current, usual):
            yield Mark("open", Look(item.properties), Look)
        yield item.text if isinstance(item, Text) else item
        current, points = key, []


def add_run(parent: Element, properties: Element | None, text: str = "") -> Element:
    space = namespace_of(parent)
    run = etree.SubElement(parent, f"{space}r")
    if properties is not None:
        run.append(deepcopy(properties))
    if text:
        set_text(etree.SubElement(run, f"{space}t"), text)
    return run


def set_text(element: Element, text: str) -> None:
    element.text = text
    element.set(f"{XML}space", "preserve")


def _key(properties: Element | None) -> Hashable:
    shown = (e for e in (() if properties is None else properties) if name_of(e) not in _UNSEEN)
    described = (
        (e.tag, tuple(sorted(a for a in e.attrib.items() if not a[0].endswith("}hint"))))
        for each in shown
        for e in each.iter("{*}*")
    )
    return tuple(each for each in described if each[1] or not each[0].endswith("}rFonts"))
