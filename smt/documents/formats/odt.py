"""OpenDocument text: the body, headers, footers, notes, comments and frames."""

import re
from collections.abc import Hashable, Iterable, Iterator

from lxml import etree

from smt.documents.archive import Archive
from smt.documents.source import InputFile
from smt.documents.trees import Element, around, fill, name_of, pieces_of
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged

_TEXT, _STYLE, _OFFICE, _FO, _SVG = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "office", "xsl-fo-compatible", "svg-compatible")
)
_MANIFEST = "META-INF/manifest.xml"
_PARAGRAPHS = f"{_TEXT}p", f"{_TEXT}h", f"{_SVG}title", f"{_SVG}desc"
_HOLDERS = frozenset(f"{_TEXT}{name}" for name in ("span", "a", "meta"))
_KINDS: dict[str, Kind] = {"tab": "stop", "line-break": "line", "note": "point"}
_UNSEEN = re.compile(r"rsid|language|country|-asian$|-complex$")
_SPACES = re.compile(r"[ \t\r\n]+")
_LONGEST_GAP = 2  # spaces: more lay the text out


def read(source: InputFile) -> Document:
    archive = Archive(source, ".odt")
    if _MANIFEST in archive and archive.part(_MANIFEST).findall(".//{*}encryption-data"):
        raise source.fault("it has a password; save it with none")
    roots = [
        archive.part("content.xml"),
        *(archive.part(n) for n in ["styles.xml"] if n in archive),
    ]
    if roots[0].find(f"{_OFFICE}body/{_OFFICE}text") is None:
        raise source.fault("this is no .odt file; give it its own extension")
    paragraphs: dict[Segment, Element] = {}
    for root, where in zip(roots, ("", "header or footer, "), strict=False):
        reader = _Reader(root)
        for number, paragraph in enumerate(filter(_is_prose, root.iter(*_PARAGRAPHS)), 1):
            pieces = merged(_without_seams(reader, reader.pieces(paragraph)))
            paragraphs[Segment(pieces, number, f"{where}paragraph {number}", True)] = paragraph

    def write() -> bytes:
        changed = [segment for segment in paragraphs if segment.translation is not None]
        for segment in changed:
            fill(paragraphs[segment], segment.final)
        for root in roots if changed else ():
            _set_language(root, *source.languages)
        return archive.written()

    return Document(list(paragraphs), write)


def _is_prose(paragraph: Element) -> bool:
    """Deleted text is not, and nor is what a table's cell shows of its number or date."""
    is_deleted = next(paragraph.iterancestors(f"{_TEXT}tracked-changes"), None) is not None
    return (
        not is_deleted and paragraph.getparent().get(f"{_OFFICE}value-type", "string") == "string"
    )


def _set_language(root: Element, old: str, new: str) -> None:
    for properties in root.iter(f"{_STYLE}text-properties"):
        if properties.get(f"{_FO}language") == old:
            properties.set(f"{_FO}language", new)
            properties.set(f"{_FO}country", "US" if new == "en" else "none")


class _Reader:
    """LibreOffice makes a style for each sitting's edits. Those that look alike are one here."""

    def __init__(self, root: Element) -> None:
        self._looks = {
            style.get(f"{_STYLE}name"): frozenset(
                item
                for each in style.iter(etree.Element)
                for item in each.attrib.items()
                if item[0] not in (f"{_STYLE}name", f"{_STYLE}family")
                and not _UNSEEN.search(item[0])
            )
            for style in root.iterfind(f"{_OFFICE}automatic-styles/{_STYLE}style")
            if style.get(f"{_STYLE}family") == "text"
        }

    def look(self, element: Element) -> Hashable:
        if element.tag != f"{_TEXT}span":
            return id(element)
        name = element.get(f"{_TEXT}style-name")
        return self._looks.get(name, name)

    def pieces(self, element: Element) -> Iterator[Piece]:
        return (
            _SPACES.sub(" ", p) if isinstance(p, str) else p
            for p in pieces_of(element, self._child)
        )

    def _child(self, element: Element) -> Iterable[Piece]:
        name = name_of(element)
        if element.tag in _HOLDERS:
            return (
                around(element, self.pieces(element))
                if self.look(element)
                else self.pieces(element)
            )
        if name == "soft-page-break":  # it fits the French
            return []
        if name == "s":
            count = element.get(f"{_TEXT}c", "1")
            return [" " if count in map(str, range(_LONGEST_GAP)) else Mark("stop", element)]
        if name.endswith(("-start", "-end")) and name != "annotation-end":
            key = (
                name.rpartition("-")[0],
                *(element.get(_TEXT + a) for a in ("name", "change-id", "id")),
            )
            return [Mark("open" if name.endswith("-start") else "close", element, key)]
        if name == "annotation-end" or (name == "annotation" and element.get(f"{_OFFICE}name")):
            return [
                Mark(
                    "open" if name == "annotation" else "close",
                    element,
                    element.get(f"{_OFFICE}name"),
                )
            ]
        is_field = name and element.tag.startswith(_TEXT) and element.text
        return [Mark(_KINDS.get(name, "word" if is_field else "point"), element, element.text)]


def _without_seams(reader: _Reader, pieces: Iterable[Piece]) -> list[Piece]:
    """Join each span to the one before it, if they look alike."""
    result: list[Piece] = []
    first: dict[Hashable, Hashable] = {}
    for piece in filter(None, pieces):
        last = result[-1] if result else None
        if isinstance(piece, Mark) and piece.name is piece.value:
            if (
                isinstance(last, Mark)
                and last.value is None
                and reader.look(last.name) == reader.look(piece.name)
            ):
                first[piece.name] = last.name
                result.pop()
                continue
        elif isinstance(piece, Mark) and piece.name in first:
            piece = Mark("close", None, first[piece.name])
        result.append(piece)
    return result
