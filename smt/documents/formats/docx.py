"""Word's documents: the body, headers, footers, notes, comments and text boxes."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from smt.documents import runs, trees
from smt.documents.archive import Archive
from smt.documents.formats.pptx import read_figures
from smt.documents.runs import Formatting, Run
from smt.documents.source import InputFile
from smt.documents.splitting import is_empty_pair
from smt.documents.trees import Element, Slot, attributes_of, name_of, namespace_of
from smt.documents.wordml import LanguageTags, has_own_text, write_bound_values
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged, partners

_OTHER_TEXTS = "header", "footer", "footnotes", "endnotes", "comments", "glossaryDocument"
_PLACES = {"hdr": "header, ", "ftr": "footer, ", **{name: f"{name}, " for name in _OTHER_TEXTS}}
_HOLDERS = {"hyperlink", "ins", "moveTo", "smartTag", "customXml", "fldSimple", "sdt", "dir", "bdo"}
# These record the spelling and the layout of the French, so they would be wrong in the English.
_DROPPED = frozenset(["proofErr", "lastRenderedPageBreak", "softHyphen"])
_LABELS = {"docPr": ("title", "descr"), "listItem": ("displayText",), "listEntry": ("val",)}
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
    base: Element | None  # the formatting of its unmarked text


def read(source: InputFile) -> Document:
    archive = Archive(source, ".docx")
    main = archive.main("document")
    tags = LanguageTags([archive.part(name) for name in archive.reachable(main, "styles")])
    names = [main, *archive.reachable(main, *_OTHER_TEXTS)]
    roots = [archive.part(name) for name in names]
    slots: list[Slot] = []
    holders: dict[Segment, Element] = {}
    for name, root in zip(names, roots, strict=True):
        where, space = _PLACES.get(name_of(root), ""), namespace_of(root)
        for number, paragraph in enumerate(root.iter(f"{space}p"), 1):
            place = f"{where}paragraph {number}"
            for holder in paragraph, *filter(has_own_text, _own(paragraph, f"{space}sdt")):
                own = _own(holder, f"{space}r")
                tagged = (Run(run.findtext("{*}t", ""), None, tags.of(run)) for run in own)
                language = runs.main_language(tagged, source.languages.source)
                base, pieces = _content(holder, tags, language)
                segment = Segment(merged(pieces), number, place, language=language)
                holders[segment] = holder
                slots.append((segment, partial(_write, Holder(holder, base), segment)))
        for element in root.iter(*(f"{{*}}{tag}" for tag in _LABELS)):
            for key, value in element.items():
                if value and key.rpartition("}")[2] in _LABELS[name_of(element)]:
                    slots.append(trees.attribute(element, key, f"{where}a description or a choice"))
        slots += read_figures(source, archive, name, "document")

    def write() -> bytes:
        if any(segment.translation is not None for segment, _ in slots):
            trees.write_slots(slots)
            write_bound_values(archive, main, [h for s, h in holders.items() if s.translation])
            tags.retag(roots, source.tags, [h for s, h in holders.items() if s.problem])
        return archive.written()

    return Document([segment for segment, _ in slots], write)


def _own(holder: Element, tag: str) -> Iterator[Element]:
    """The elements with this tag in a paragraph, but not those in its text boxes."""
    for child in _children(holder):
        if child.tag == tag:
            yield child
        if name_of(child) in _HOLDERS:
            yield from _own(child, tag)


def _inner(holder: Element) -> Element:
    content = holder.find("{*}sdtContent") if name_of(holder) == "sdt" else None
    return holder if content is None else content


def _children(holder: Element) -> list[Element]:
    return runs.content_of(_inner(holder))


def _content(
    holder: Element, tags: LanguageTags, language: str | None
) -> tuple[Element | None, list[Piece]]:
    """A holder's base formatting, and its pieces with those of the holders inside it."""
    items = _without_empty_ranges(_with_fields(list(_items(holder, tags))))
    base, outer = runs.pieces_of_runs(items, language)
    pieces: list[Piece] = []
    for piece in outer:
        if isinstance(piece, Mark) and isinstance(piece.value, Holder):
            inner_base, inside = _content(inner := piece.value.element, tags, language)
            pieces += Mark("open", Holder(inner, inner_base), inner), *inside
            pieces.append(Mark("close", None, inner))
        else:
            pieces.append(piece)
    return base, pieces


def _items(holder: Element, tags: LanguageTags) -> Iterator[tuple[Child, Run | Mark]]:
    for child in _children(holder):
        name, space = name_of(child), namespace_of(holder)
        if child.tag == f"{space}r":
            for each in _children(child):
                if name_of(each) in ("t", "noBreakHyphen"):
                    text = each.text or "" if name_of(each) == "t" else "\u2011"
                    yield Child(each, child), Run(text, child.find(f"{space}rPr"), tags.of(child))
                elif name_of(each) not in _DROPPED:
                    yield Child(each, child), _mark(Child(each, child))
        elif has_own_text(child):
            yield Child(child), Mark("word", [Child(child)], "".join(child.itertext()).strip())
        elif name in _HOLDERS and (
            name != "fldSimple" or _is_prose(child.get(f"{space}instr", ""))
        ):
            yield Child(child), Mark("open", Holder(child, None), child)
        elif name not in _DROPPED:
            yield Child(child), _mark(Child(child))


def _mark(child: Child) -> Mark:
    element, name = child.element, name_of(child.element)
    kind = _KINDS.get(name, "point")
    if name.endswith(("Start", "End")):  # of a bookmark, a comment or a move
        kind = "open" if name.endswith("Start") else "close"
    elif name == "fldChar":
        return Mark(_FIELD_STEPS.get(_field_step(element), kind), [child], "field")
    if kind == "word":
        return Mark(kind, [child], "".join(element.itertext()).strip())
    range_id = attributes_of(element).get("id")
    return Mark(kind, [child], (name.removesuffix("Start").removesuffix("End"), range_id))


def _field_step(element: Element) -> str:
    """Of a <fldChar>: "begin", "separate" or "end". Of any other element, nothing."""
    return attributes_of(element).get("fldCharType", "")


def _is_prose(instruction: str) -> bool:
    return "".join(instruction.upper().split()[:1]) in _PROSE_FIELDS


def _with_fields(found: list[tuple[Child, Run | Mark]]) -> Iterator[Run | Mark]:
    """A field is a pair around its result if that is prose, as a link's is, and else one word."""
    children, items = [child for child, _ in found], [item for _, item in found]
    ends = partners([i if isinstance(i, Mark) and i.name == "field" else "" for i in items])
    n = 0
    while n < len(items):
        item, last = items[n], n
        if isinstance(item, Mark) and (item.kind, item.name) == ("open", "field"):
            last = _end_of_instruction(children, n, ends)
            head = children[n : last + 1]
            code = "".join(c.element.text or "" for c in head if name_of(c.element) == "instrText")
            item = Mark("open", head, "field")
            if n in ends and (last == ends[n] or not _is_prose(code)):
                last = ends[n]
                shown = "".join(i.text for i in items[n : last + 1] if isinstance(i, Run))
                item = Mark("word" if shown else "point", children[n : last + 1], shown)
        yield item
        n = last + 1


def _without_empty_ranges(items: Iterator[Run | Mark]) -> list[Run | Mark]:
    """A bookmark or another range that holds nothing becomes a point, so that it cuts no run."""
    result: list[Run | Mark] = []
    for item in items:
        last = result[-1] if result else None
        if isinstance(item, Mark) and isinstance(last, Mark) and is_empty_pair(last, item):
            result[-1] = Mark("point", last.value + item.value)
        else:
            result.append(item)
    return result


def _end_of_instruction(children: list[Child], start: int, ends: dict[int, int]) -> int:
    n = start + 1
    while n < len(children):
        if (step := _field_step(children[n].element)) in ("separate", "end"):
            return n
        n = (ends.get(n, n) if step == "begin" else n) + 1
    return len(children) - 1


def _write(paragraph: Holder, segment: Segment) -> None:
    stack = [paragraph]
    runs.empty(_inner(paragraph.element))
    for piece in segment.final:
        holder = stack[-1]
        parent = _inner(holder.element)
        if isinstance(piece, str):
            runs.add_run(parent, holder.base, piece)
        elif isinstance(piece.value, list):
            for element, run in piece.value:
                home = parent if run is None else runs.add_run(parent, run.find("{*}rPr"))
                home.append(element)
        elif piece.kind == "close":
            stack.pop()
        elif isinstance(piece.value, Formatting):
            stack.append(Holder(holder.element, piece.value.properties))
        else:
            parent.append(piece.value.element)
            runs.empty(_inner(piece.value.element))
            stack.append(piece.value)
