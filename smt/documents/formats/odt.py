"""OpenDocument text: the body, headers, footers, notes, comments and frames."""

import re
from collections.abc import Hashable, Iterable, Iterator

from lxml import etree

from smt.documents.archive import Archive
from smt.documents.drawingml import spelling_tag
from smt.documents.source import InputFile
from smt.documents.trees import Element, around, fill, name_of, pieces_of
from smt.text.language import language_code
from smt.text.segment import Document, Kind, Mark, Piece, Segment, merged

_TEXT, _STYLE, _OFFICE, _FO, _SVG, _SLIDES = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("text", "style", "office", "xsl-fo-compatible", "svg-compatible", "presentation")
)
_MANIFEST = "META-INF/manifest.xml"
_PARAGRAPHS = (
    *(f"{_TEXT}p", f"{_TEXT}h", f"{_SVG}title", f"{_SVG}desc"),
    *(f"{_TEXT}text-input", f"{_SLIDES}header-decl", f"{_SLIDES}footer-decl"),
)
_HOLDERS = frozenset(["span", "a", "meta", "content-control"])
_KINDS: dict[str, Kind] = {"tab": "stop", "line-break": "line", "note": "point"}
_INVISIBLE = re.compile(r"rsid|language|country|-asian$|-complex$|:style:1\.0\}(?:name|family)$")
_SPACES = re.compile(r"[ \t\r\n]+")
_LONGEST_GAP = 2  # spaces: a longer gap is layout, and ends a sentence
_SOURCE_STYLE = "SourceLanguage"


def read(source: InputFile, suffix: str = ".odt", body: str = "text") -> Document:
    archive = Archive(source, suffix)
    if _MANIFEST in archive and archive.part(_MANIFEST).findall(".//{*}encryption-data"):
        raise source.fault("it has a password; save it with none")
    roots = [archive.part("content.xml")]
    if "styles.xml" in archive:
        roots.append(archive.part("styles.xml"))
    if roots[0].find(f"{_OFFICE}body/{_OFFICE}{body}") is None:
        raise source.fault(f"this is no {suffix} file; give it its own extension")
    paragraphs: dict[Segment, Element] = {}
    for root, where in zip(roots, ("", "header or footer, "), strict=False):
        reader = _Reader(root, roots[-1], source.languages.source)
        for number, paragraph in enumerate(filter(_is_prose, root.iter(*_PARAGRAPHS)), 1):
            pieces = merged(_spans_joined(reader, reader.pieces(paragraph)))
            place = f"{where}paragraph {number}"
            paragraphs[Segment(pieces, number, place, True, reader.language(paragraph))] = paragraph

    def write() -> bytes:
        changed = [segment for segment in paragraphs if segment.translation is not None]
        for segment in changed:
            fill(paragraphs[segment], segment.final)
        for root in roots if changed else ():
            _set_language(root, *source.tags)
        for segment, paragraph in paragraphs.items():
            if segment.problem and name_of(paragraph) in ("p", "h"):
                _tag_as_source(paragraph, segment, source.languages.source)
        return archive.written()

    return Document(list(paragraphs), write)


def _is_prose(paragraph: Element) -> bool:
    """Not prose: deleted text, a cell's number or date, and the prompts on a master slide."""
    tags = {each.tag for each in paragraph.iterancestors()}
    kinds = {each.get(f"{_SLIDES}class") for each in paragraph.iterancestors()}
    is_prompt = f"{_STYLE}master-page" in tags and kinds - {None, "header", "footer"}
    is_value = paragraph.getparent().get(f"{_OFFICE}value-type", "string") != "string"
    return not (f"{_TEXT}tracked-changes" in tags or is_value or is_prompt)


def _set_language(root: Element, old: str, new: str) -> None:
    language, _, country = spelling_tag(new).partition("-")
    for properties in root.iter(f"{_STYLE}text-properties"):
        if properties.get(f"{_FO}language") == old:
            properties.set(f"{_FO}language", language)
            properties.set(f"{_FO}country", country or "none")


def _tag_as_source(paragraph: Element, segment: Segment, language: str) -> None:
    """Put the text of a paragraph that was not translated in spans of its own language."""
    root = paragraph.getroottree().getroot()
    if (styles := root.find(f"{_OFFICE}automatic-styles")) is None:
        root.insert(len(root) - 1, styles := etree.Element(f"{_OFFICE}automatic-styles"))
    if (style := styles.find(f"*[@{_STYLE}name='{_SOURCE_STYLE}']")) is None:
        names = {f"{_STYLE}name": _SOURCE_STYLE, f"{_STYLE}family": "text"}
        style = etree.SubElement(styles, f"{_STYLE}style", names)
        etree.SubElement(style, f"{_STYLE}text-properties")
    style[0].attrib.update({f"{_FO}language": language, f"{_FO}country": "none"})
    pieces: list[Piece] = []
    for piece in segment.pieces:
        span = etree.Element(f"{_TEXT}span", {f"{_TEXT}style-name": _SOURCE_STYLE})
        pieces += around(span, [piece]) if isinstance(piece, str) else [piece]
    fill(paragraph, pieces)


class _Reader:
    """LibreOffice makes a new style for each editing session. Those that look alike are joined."""

    def __init__(self, root: Element, common: Element, source: str) -> None:
        styles = [
            *common.iterfind(f"{_OFFICE}styles/*"),
            *root.iterfind(f"{_OFFICE}automatic-styles/*"),
        ]
        # A default style has no name.
        self._styles = {(s.get(f"{_STYLE}family"), s.get(f"{_STYLE}name")): s for s in styles}
        self._source = source
        defaults = (self._style_language(family, None) for family in ("paragraph", "graphic"))
        self._default = next(filter(None, defaults), None)
        automatic = f"{_OFFICE}automatic-styles/{_STYLE}style[@{_STYLE}family='text']"
        self._visible = {s.get(f"{_STYLE}name"): _visible(s) for s in root.iterfind(automatic)}

    def formatting(self, element: Element) -> Hashable:
        """What two spans that can be joined have in common. It is empty if a span does nothing."""
        if element.tag != f"{_TEXT}span":
            return id(element)
        name = element.get(f"{_TEXT}style-name")
        visible = self._visible.get(name, name)
        tags = self.language(element), self.language(element.getparent())
        own, outer = (None if language_code(tag) == self._source else tag for tag in tags)
        return visible if own == outer else (visible, own)

    def language(self, element: Element) -> str | None:
        for each in element, *element.iterancestors():
            family = "text" if name_of(each) in _HOLDERS else "paragraph"
            name = each.get(f"{_TEXT}style-name")
            if name and (language := self._style_language(family, name)):
                return language
            if family == "paragraph":
                break
        return self._default

    def _style_language(self, family: str, name: str | None) -> str | None:
        seen = set()
        while (family, name) in self._styles and name not in seen:
            seen.add(name)
            for properties in self._styles[family, name].iterfind(f"{_STYLE}text-properties"):
                if language := properties.get(f"{_FO}language"):
                    country = properties.get(f"{_FO}country", "none")
                    return f"{language}-{country}".removesuffix("-none")
            name = self._styles[family, name].get(f"{_STYLE}parent-style-name", name)
        return None

    def pieces(self, element: Element) -> Iterator[Piece]:
        return (
            _SPACES.sub(" ", p) if isinstance(p, str) else p
            for p in pieces_of(element, self._child)
        )

    def _child(self, element: Element) -> Iterable[Piece]:
        name = name_of(element)
        if name in _HOLDERS and "drawing" not in element.tag:
            if not self.formatting(element):
                return self.pieces(element)
            opening = Mark("open", element, element, self.language(element))
            return [opening, *self.pieces(element), Mark("close", None, element)]
        if name == "soft-page-break":  # where a page of the French ended
            return []
        if name == "s":
            count = element.get(f"{_TEXT}c", "1")
            return [" " if count in map(str, range(_LONGEST_GAP)) else Mark("stop", element)]
        if name.endswith(("-start", "-end")) and name != "annotation-end":
            what, _, side = name.rpartition("-")  # a bookmark, a reference or a tracked change
            ids = (element.get(_TEXT + each) for each in ("name", "change-id", "id"))
            return [Mark("open" if side == "start" else "close", element, (what, *ids))]
        comment = element.get(f"{_OFFICE}name")  # only a comment on a range has one
        if name == "annotation-end" or (name == "annotation" and comment):
            return [Mark("open" if name == "annotation" else "close", element, comment)]
        is_field = name and element.tag.startswith(_TEXT) and element.text
        return [Mark(_KINDS.get(name, "word" if is_field else "point"), element, element.text)]


def _visible(style: Element) -> Hashable:
    """What two styles that look the same have in common."""
    settings = (item for each in style.iter(etree.Element) for item in each.items())
    return frozenset(item for item in settings if not _INVISIBLE.search(item[0]))


def _spans_joined(reader: _Reader, pieces: Iterable[Piece]) -> list[Piece]:
    """Join each span to the one before it, if they look alike."""
    result: list[Piece] = []
    first: dict[Hashable, Hashable] = {}
    for piece in filter(None, pieces):
        last = result[-1] if result else None
        if isinstance(piece, Mark) and piece.name is piece.value:
            ended = last.name if isinstance(last, Mark) and last.value is None else None
            if ended is not None and reader.formatting(ended) == reader.formatting(piece.name):
                first[piece.name] = ended
                result.pop()
                continue
        elif isinstance(piece, Mark) and piece.name in first:
            piece = Mark("close", None, first[piece.name])
        result.append(piece)
    return result
