"""Safe XML parsing, and the way from elements with mixed content to segments and back."""

from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy
from typing import Any

from lxml import etree

from smt.documents.source import InputFile
from smt.text.segment import Mark, Piece, Segment, spelled

Element = Any  # lxml's stubs know too little of it
Slot = tuple[Segment, Callable[[], None]]  # a segment, and what writes its translation back
XML = "{http://www.w3.org/XML/1998/namespace}"
MAX_DEPTH = 256  # libxml2's own


def parse(source: InputFile, data: bytes, part: str = "") -> Element:
    """No entity is expanded, and no other file or address is opened."""
    parser = etree.XMLParser(resolve_entities=False, no_network=True, strip_cdata=False)
    what = f"its part {part[:80]}" if part else "this"
    try:
        root: Element = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = error.msg.partition(", line ")[0].strip()[:100]
        problem = f"is not well-formed XML ({cause}); save it again from its program"
        if "Excessive depth" in cause:
            problem = f"nests elements over {MAX_DEPTH} deep; check where it came from"
        raise source.fault(f"{what} {problem}", None if part else error.lineno) from None
    dtd = root.getroottree().docinfo.internalDTD
    if dtd is not None and (entities := [*dtd.entities(), *root.iter(etree.Entity)]):
        raise source.fault(f"{what} has the entity {entities[0].name[:40]!r}; write its text out")
    return root


def serialized(root: Element) -> bytes:
    tree = root.getroottree()
    standalone: Any = tree.docinfo.standalone or None
    data: Any = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=standalone)
    return bytes(data)


def name_of(element: Element) -> str:
    """Without its namespace. A comment has none."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def namespace_of(element: Element) -> str:
    return str(element.tag).removesuffix(name_of(element))


def attributes_of(element: Element) -> dict[str, str]:
    """By their names without a namespace."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def around(element: Element, inside: Iterable[Piece]) -> Iterator[Piece]:
    yield Mark("open", element, element)
    yield from inside
    yield Mark("close", None, element)


def pieces_of(element: Element, read: Callable[[Element], Iterable[Piece]]) -> Iterator[Piece]:
    """An element's text, with what `read` makes of each child."""
    yield element.text or ""
    for child in element:
        yield from read(child)
        yield child.tail or ""


def fill(element: Element, pieces: Iterable[Piece], copies: bool = False) -> None:
    """Make the pieces an element's content. The elements of their marks move, or are copied."""
    element.text, element[:] = None, []
    stack, last = [element], None
    for piece in pieces:
        if isinstance(piece, str) and last is None:
            stack[-1].text = (stack[-1].text or "") + piece
        elif isinstance(piece, str) and last is not None:
            last.tail = (last.tail or "") + piece
        elif isinstance(piece, Mark) and piece.value is None:
            last = stack.pop()
        elif isinstance(piece, Mark):
            stack[-1].append(last := deepcopy(piece.value) if copies else piece.value)
            last.tail = None
            if piece.name is piece.value:
                last.text, last[:] = None, []
                stack.append(last)
                last = None


def attribute(element: Element, name: str, place: str) -> Slot:
    segment = Segment([element.get(name)], 1, place)
    return segment, lambda: element.set(name, spelled(segment.final))


def element_text(element: Element, line: int, place: str) -> Slot:
    segment = Segment([element.text or ""], line, place)
    return segment, lambda: setattr(element, "text", spelled(segment.final))


def write_slots(slots: Iterable[Slot]) -> None:
    for segment, write in slots:
        if segment.translation is not None:
            write()
