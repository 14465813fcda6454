"""Word's documents: the body, headers, footers, notes, comments and text boxes."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from smt.documents.archive import Archive
from smt.documents.runs import Look, Text, add_run, marked
from smt.documents.source import InputFile
from smt.documents.trees import Element, attribute, name_of, namespace_of
from smt.text.segment import (
    Document,
    Kind,
    Mark,
    Piece,
    Segment,
    is_empty_pair,
    merged,
    partners,
)

_OTHER_TEXTS = "header", "footer", "footnotes", "endnotes", "comments"
_PLACES = {"hdr": "header, ", "ftr": "footer, ", **{name: f"{name}, " for name in _OTHER_TEXTS}}
_HOLDERS = frozenset(
    ["hyperlink", "ins", "moveTo", "smartTag", "customXml", "fldSimple", "sdt", "dir", "bdo"]
)
_DROPPED = frozenset(["proofErr", "lastRenderedPageBreak", "softHyphen"])  # they fit the French
_PROSE_FIELDS = frozenset(["HYPERLINK", "REF", "STYLEREF", "TOC", "FORMTEXT", "TITLE"])
_FIELD_STEPS: dict[str, Kind] = {"begin": "open", "end": "close"}
_KINDS: dict[str, Kind] = {
    **dict.fromkeys(["tab", "ptab", "oMathPara"], "stop"),
    **dict.fromkeys(["br", "cr"], "line"),
    **dict.fromkeys(["sym", "oMath", "object", "pgNum", "ruby", "fldSimple"], "word"),
}


class Child(NamedTuple):
    """An element of a paragraph, or with `run` an element of that run."""

    element: Element
    run: Element | None = None


class Holder(NamedTuple):
    """An element that holds runs, such as a link."""

    element: Element
    usual: Element | None


def read(source: InputFile) -> Document:
    archive = Archive(source, ".docx")
    main = archive.main("document")
    steps: list[tuple[Segment, Callable[[], None]]] = []
    names = dict.fromkeys([main, *archive.related(main, *_OTHER_TEXTS).values()])
    roots = [archive.part(name) for name in names if name in archive]
    for root in roots:
        where = _PLACES.get(name_of(root), "")
        for number, paragraph in enumerate(root.iter(f"{namespace_of(root)}p"), 1):
            place = f"{where}paragraph {number}"
            usual, pieces = _content(paragraph)
            segment = Segment(merged(pieces), number, place)
            steps.append((segment, partial(_write, Holder(paragraph, usual), segment)))
            for picture in paragraph.iterfind("{*}r/{*}drawing/*/{*}docPr"):
                steps += [
                    attribute(picture, a, number, place)
                    for a in ("title", "descr")
                    if picture.get(a)
                ]
    segments = [segment for segment, _ in steps]
    styles = [archive.part(n) for n in archive.related(main, "styles").values() if n in archive]

    def write() -> bytes:
        changes = [step for segment, step in steps if segment.translation is not None]
        for step in changes:
            step()
        for root in [*roots, *styles] if changes else ():
            _set_language(root, *source.languages)
        return archive.written()

    return Document(segments, write)


def _set_language(root: Element, old: str, new: str) -> None:
    """Or Word would underline every word."""
    space = namespace_of(root)
    for language in root.iter(f"{space}lang"):
        if language.get(f"{space}val", "").partition("-")[0] == old:
            language.set(f"{space}val", "en-US" if new == "en" else new)


def _inner(holder: Element) -> Element:
    content = holder.find("{*}sdtContent") if name_of(holder) == "sdt" else None
    return holder if content is None else content


def _children(holder: Element) -> list[Element]:
    """All but its properties."""
    return [child for child in _inner(holder) if not name_of(child).endswith("Pr")]


def _content(holder: Element) -> tuple[Element | None, list[Piece]]:
    nested: dict[Mark, list[Piece]] = {}
    usual, pieces = marked(_without_empty_ranges(_with_fields(list(_items(holder, nested)))))
    return usual, [
        each for p in pieces for each in (nested.get(p, [p]) if isinstance(p, Mark) else [p])
    ]


def _items(holder: Element, nested: dict[Mark, list[Piece]]) -> Iterator[tuple[Child, Text | Mark]]:
    for child in _children(holder):
        name, space = name_of(child), namespace_of(holder)
        if child.tag == f"{space}r":
            for each in _children(child):
                if name_of(each) in ("t", "noBreakHyphen"):
                    text = each.text or "" if name_of(each) == "t" else "\u2011"
                    yield Child(each, child), Text(text, child.find(f"{space}rPr"))
                elif name_of(each) not in _DROPPED:
                    yield Child(each, child), _mark(Child(each, child))
        elif name in _HOLDERS and (
            name != "fldSimple" or _is_prose(child.get(f"{space}instr", ""))
        ):
            usual, inside = _content(child)
            opening = Mark("open", Holder(child, usual), child)
            nested[opening] = [opening, *inside, Mark("close", None, child)]
            yield Child(child), opening
        elif name not in _DROPPED:
            yield Child(child), _mark(Child(child))


def _mark(child: Child) -> Mark:
    element, name = child.element, name_of(child.element)
    kind = _KINDS.get(name, "point")
    if name.endswith(("Start", "End")):  # of a bookmark, a comment or a move
        kind = "open" if name.endswith("Start") else "close"
    elif name == "fldChar":
        return Mark(_FIELD_STEPS.get(_step(element), kind), [child], "field")
    if kind == "word":
        return Mark(kind, [child], "".join(element.itertext()).strip())
    return Mark(kind, [child], (name.removesuffix("Start").removesuffix("End"), _id(element)))


def _id(element: Element) -> str | None:
    return element.get(f"{namespace_of(element)}id") if name_of(element) else None


def _step(element: Element) -> str:
    return str(element.get(f"{namespace_of(element)}fldCharType", ""))


def _is_prose(instruction: str) -> bool:
    return "".join(instruction.upper().split()[:1]) in _PROSE_FIELDS


def _with_fields(found: list[tuple[Child, Text | Mark]]) -> Iterator[Text | Mark]:
    """A field is a pair around its result if that is prose, as a link's is, and else one word."""
    items = [item for _, item in found]
    ends = partners([i if isinstance(i, Mark) and i.name == "field" else "" for i in items])
    n = 0
    while n < len(items):
        item, last = items[n], n
        if isinstance(item, Mark) and (item.kind, item.name) == ("open", "field"):
            last = _end_of_instruction(found, n, ends)
            head = [child for child, _ in found[n : last + 1]]
            code = "".join(c.element.text or "" for c in head if name_of(c.element) == "instrText")
            item = Mark("open", head, "field")
            if n in ends and (last == ends[n] or not _is_prose(code)):
                whole, last = found[n : ends[n] + 1], ends[n]
                shown = "".join(i.text for _, i in whole if isinstance(i, Text))
                item = Mark("word" if shown else "point", [child for child, _ in whole], shown)
        yield item
        n = last + 1


def _without_empty_ranges(items: Iterator[Text | Mark]) -> list[Text | Mark]:
    """One that holds nothing is a point, and does not cut a run in two."""
    result: list[Text | Mark] = []
    for item in items:
        last = result[-1] if result else None
        if isinstance(item, Mark) and isinstance(last, Mark) and is_empty_pair(last, item):
            result[-1] = Mark("point", last.value + item.value)
        else:
            result.append(item)
    return result


def _end_of_instruction(
    found: list[tuple[Child, Text | Mark]], start: int, ends: dict[int, int]
) -> int:
    n = start + 1
    while n < len(found):
        element = found[n][0].element
        step = _step(element) if name_of(element) == "fldChar" else ""
        if step in ("separate", "end"):
            return n
        n = (ends.get(n, n) if step == "begin" else n) + 1
    return len(found) - 1


def _write(paragraph: Holder, segment: Segment) -> None:
    stack = [paragraph]
    _empty(paragraph.element)
    for piece in segment.final:
        holder = stack[-1]
        parent = _inner(holder.element)
        if isinstance(piece, str):
            add_run(parent, holder.usual, piece)
        elif isinstance(piece.value, list):
            for element, run in piece.value:
                (parent if run is None else add_run(parent, run.find("{*}rPr"))).append(element)
        elif piece.kind == "close":
            stack.pop()
        elif isinstance(piece.value, Look):
            stack.append(Holder(holder.element, piece.value.properties))
        else:
            parent.append(piece.value.element)
            _empty(piece.value.element)
            stack.append(piece.value)


def _empty(holder: Element) -> None:
    for child in _children(holder):
        child.getparent().remove(child)
