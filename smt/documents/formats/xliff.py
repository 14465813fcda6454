"""XLIFF 1.2 and 2. Empty targets are filled, and marked as needing review."""

from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import NamedTuple

from lxml import etree

from smt.documents import trees
from smt.documents.messages import Message
from smt.documents.source import InputFile
from smt.documents.trees import XML, Element, name_of, namespace_of
from smt.text.segment import Document, Kind, Mark, Piece

_RANGES: dict[str, Kind] = {
    **dict.fromkeys(["bpt", "bx", "sc", "sm"], "open"),
    **dict.fromkeys(["ept", "ex", "ec", "em"], "close"),
}
_SDL = "{http://sdl.com/FileTypes/SdlXliff/1.0}"
_MEMOQ = "{MQXliff}"
_UNTRANSLATED = ("new", "needs-translation", "initial")


class Unit(NamedTuple):
    element: Element  # a <trans-unit>, or in XLIFF 2 a <segment>
    original: Element  # its <seg-source> or <source>
    parts: dict[str | None, Message]  # by the `mid` of a tool's segment, or None for the whole


def read(source: InputFile) -> Document:
    source.check_size(len(source.data))
    root = trees.parse(source, source.data)
    if name_of(root) != "xliff":
        problem = f"this XML holds <{name_of(root)[:40]}>, not <xliff>"
        raise source.fault(f"{problem}; convert it to XLIFF")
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
            head.set(names[1], source.target_tag(head.get(names[1])))
        data = trees.serialized(root) + b"\n"
        return data.replace(b"\n", b"\r\n") if b">\r\n" in source.data else data

    return Document([each.segment for unit in units for each in unit.parts.values()], write)


def _units(elements: Iterable[Element]) -> Iterator[Unit]:
    for element in elements:
        space = namespace_of(element)
        originals = [*element.findall(f"{space}seg-source"), *element.findall(f"{space}source")]
        is_closed = _inherited(element, "translate") == "no" or _is_locked(element)
        if is_closed or not originals or _is_blank(originals[0]):
            continue
        original, target = originals[0], element.find(f"{space}target")
        state = element.get("state") or (target is not None and target.get("state"))
        is_copy = state in _UNTRANSLATED and target is not None and _text(target) == _text(original)
        if french := _segments(original):  # a tool may have translated or locked only some
            english = {} if target is None or is_copy else _segments(target)
            if not english and not is_copy and target is not None and _text(target):
                continue
            locked = {each.get("id") for each in element.iter(f"{_SDL}seg") if _is_locked(each)}
            parts: dict[str | None, Message] = {
                mid: _message(each)
                for mid, each in french.items()
                if mid not in locked and (not english or _awaits(english.get(mid), each))
            }
        else:
            is_due = target is None or is_copy or _awaits(target, original)
            parts = {None: _message(original)} if is_due else {}
        if parts:
            yield Unit(element, original, parts)


def _inherited(element: Element, name: str) -> str | None:
    """An attribute of the element, or else of the nearest ancestor that has it."""
    values = (each.get(name) for each in (element, *element.iterancestors()))
    return next(filter(None, values), None)


def _segments(element: Element) -> dict[str | None, Element]:
    return {m.get("mid"): m for m in element.iter("{*}mrk") if m.get("mtype") == "seg"}


def _awaits(target: Element | None, original: Element) -> bool:
    """Whether a target lacks its translation. Some tools put only the source's tags there."""
    return target is not None and not _text(target) and bool(_text(original) or _is_blank(target))


def _is_locked(element: Element) -> bool:
    """Trados, memoQ and Phrase each have a `locked` attribute of their own."""
    return trees.attributes_of(element).get("locked") in ("true", "locked")


def _text(element: Element) -> str:
    return "".join(element.itertext()).strip()


def _is_blank(element: Element) -> bool:
    return not (len(element) or _text(element))


def _message(element: Element) -> Message:
    """Line ends are the file's own layout if they are indented, and nothing says otherwise."""
    message = Message(trees.pieces_of(element, _inline), element.sourceline)
    is_indented = "\n " in "".join(element.itertext()).replace("\t", " ")
    message.segment.flows = is_indented and _inherited(element, f"{XML}space") != "preserve"
    return message


def _inline(element: Element) -> Iterable[Piece]:
    name = name_of(element)
    if name in ("g", "pc", "mrk"):
        if element.get("mtype") != "protected" and element.get("translate") != "no":
            return trees.around(element, trees.pieces_of(element, _inline))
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
    if None not in unit.parts and not _segments(target):
        target.text, target[:] = unit.original.text, [*map(deepcopy, unit.original)]
    holders = {None: target} | _segments(target)
    for mid, message in unit.parts.items():
        trees.fill(holders[mid], message.written(), copies=True)
    _set_state(unit, target, is_new)


def _set_state(unit: Unit, target: Element, is_new: bool) -> None:
    """Mark a unit as needing review, or as needing translation if its source had to be kept."""
    done = {mid for mid, message in unit.parts.items() if not message.segment.problem}
    exact = {mid for mid in done if unit.parts[mid].segment.is_approved}
    is_done, is_exact = len(done) == len(unit.parts), len(exact) == len(unit.parts)
    if is_done and all(each.segment.is_reviewed for each in unit.parts.values()):
        (unit.element if is_new else target).set("state", "reviewed" if is_new else "translated")
    elif is_new:
        unit.element.set("state", "translated" if is_done else "initial")
        done_as = "smt:exact-match" if is_exact else "smt:needs-review"
        unit.element.set("subState", done_as if is_done else "smt:source-kept")
    else:
        target.set("state", "needs-review-translation" if is_done else "needs-translation")
        if is_done:
            target.set("state-qualifier", "exact-match" if is_exact else "mt-suggestion")
    # Trados and memoQ read only their own marks.
    for each in unit.element.iter(f"{_SDL}seg"):
        if each.get("id") in done:
            each.attrib.update({"conf": "Draft", "origin": "mt"})
        if each.get("id") in exact:
            each.attrib.update({"origin": "tm", "percent": "100"})
    if is_done and unit.element.get(f"{_MEMOQ}status"):
        unit.element.set(f"{_MEMOQ}status", "PreTranslated" if is_exact else "MachineTranslated")
