"""XLIFF 1.2 and 2. Empty targets are filled, and marked as needing review."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lxml import etree

from smt.documents.messages import message
from smt.documents.source import InputFile
from smt.documents.trees import (
    XML,
    Element,
    around,
    fill,
    name_of,
    namespace_of,
    parse,
    pieces_of,
    serialized,
)
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged

_RANGES: dict[str, Kind] = {
    **dict.fromkeys(["bpt", "bx", "sc", "sm"], "open"),
    **dict.fromkeys(["ept", "ex", "ec", "em"], "close"),
}
_UNTRANSLATED = ("new", "needs-translation", "initial")


class Unit(NamedTuple):
    element: Element  # a <trans-unit>, or in XLIFF 2 a <segment>
    original: Element  # its <seg-source> or <source>
    parts: list[tuple[Element | None, Segment]]  # each with the element to fill, if there is one


def read(source: InputFile) -> Document:
    source.check_size(len(source.data))
    root = parse(source, source.data)
    if name_of(root) != "xliff":
        raise source.fault(
            f"this XML holds <{name_of(root)[:40]}>, not <xliff>; convert it to XLIFF"
        )
    space, is_new = namespace_of(root), not root.get("version", "1").startswith("1")
    names = ("srcLang", "trgLang") if is_new else ("source-language", "target-language")
    heads = [root] if is_new else root.findall(f"{space}file")
    for head in heads:
        source.check_pair(*map(head.get, names))
    units = list(_units(root.iter(f"{space}segment" if is_new else f"{space}trans-unit")))

    def write() -> bytes:
        for unit in units:
            _write(unit, is_new)
        for head in heads if units else ():
            head.set(names[1], head.get(names[1]) or source.languages.target)
        data = serialized(root) + b"\n"
        return data.replace(b"\n", b"\r\n") if b">\r\n" in source.data else data

    return Document([segment for unit in units for _, segment in unit.parts], write)


def _units(elements: Iterable[Element]) -> Iterator[Unit]:
    for element in elements:
        space = namespace_of(element)
        said = (each.get("translate") for each in (element, *element.iterancestors()))
        originals = [*element.findall(f"{space}seg-source"), *element.findall(f"{space}source")]
        if next(filter(None, said), "yes") == "no" or not originals or _is_blank(originals[0]):
            continue
        original, target = originals[0], element.find(f"{space}target")
        state = element.get("state") or (target is not None and target.get("state"))
        is_copy = state in _UNTRANSLATED and target is not None and _text(target) == _text(original)
        if target is None or is_copy or not _text(target):
            if target is None or _text(original) or _is_blank(target):
                yield Unit(element, original, [(None, _segment(original))])
            continue
        # A tool that cuts a unit into segments may have translated only some.
        french = {
            each.get("mid"): each
            for each in original.iter(f"{space}mrk")
            if each.get("mtype") == "seg"
        }
        empty = [
            each
            for each in target.iter(f"{space}mrk")
            if each.get("mid") in french and _is_blank(each)
        ]
        if empty:
            yield Unit(
                element, original, [(each, _segment(french[each.get("mid")])) for each in empty]
            )


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _is_blank(element: Element) -> bool:
    return not (len(element) or _text(element))


def _segment(element: Element) -> Segment:
    """Line ends are the file's own layout if they are indented, and nothing says otherwise."""
    said = next(
        filter(None, (e.get(f"{XML}space") for e in (element, *element.iterancestors()))), ""
    )
    flows = said != "preserve" and "\n " in "".join(element.itertext()).replace("\t", " ")
    pieces = (
        p
        for piece in pieces_of(element, _inline)
        for p in (message(piece) if isinstance(piece, str) else [piece])
    )
    return Segment(merged(pieces), element.sourceline, flows=flows)


def _inline(element: Element) -> Iterable[Piece]:
    name = name_of(element)
    if name in ("g", "pc", "mrk"):
        if element.get("mtype") != "protected" and element.get("translate") != "no":
            return around(element, pieces_of(element, _inline))
    elif name in _RANGES:
        key = element.get("startRef") or element.get("rid") or element.get("id")
        return [Mark(_RANGES[name], element, key)]
    elif name in ("it", ""):
        return [Mark("point", element)]
    # Angular writes an element's two tags as placeholders.
    side, _, tag = (element.get("id") or "").partition("_")
    if side in ("START", "CLOSE"):
        return [Mark("open" if side == "START" else "close", element, tag.rstrip("_0123456789"))]
    is_break = element.get("ctype") == "lb" or element.get("subType") == "xlf:lb"
    return [Mark("line" if is_break else "word", element)]


def _write(unit: Unit, is_new: bool) -> None:
    target = unit.element.find(f"{namespace_of(unit.element)}target")
    if target is None:
        target = etree.SubElement(unit.element, f"{namespace_of(unit.element)}target")
        unit.original.addnext(target)
        target.tail, unit.original.tail = unit.original.tail, unit.element.text
        if space := unit.original.get(f"{XML}space"):
            target.set(f"{XML}space", space)
    for element, segment in unit.parts:
        pieces = (
            p.value if isinstance(p, Mark) and isinstance(p.value, str) else p
            for p in segment.final
        )
        fill(target if element is None else element, pieces, copies=True)
    if is_new:
        unit.element.set("state", "translated")  # which comes before "reviewed"
        unit.element.set("subState", "smt:needs-review")
    else:
        target.set("state", "needs-review-translation")
        target.set("state-qualifier", "mt-suggestion")
