"""DrawingML: the text of slides, and of the shapes, diagrams and charts in any Office file."""

from collections.abc import Iterator
from functools import partial

from smt.documents.runs import Run, content_of, empty, fill_runs, main_language, pieces_of_runs
from smt.documents.trees import Element, Slot, attribute, name_of, namespace_of
from smt.text.language import Languages, language_code
from smt.text.segment import Kind, Mark, Segment, merged

_KINDS: dict[str, Kind] = {"br": "line", "fld": "word", "AlternateContent": "word"}  # an equation


def read_shapes(root: Element, place: str, languages: Languages) -> Iterator[Slot]:
    """The paragraphs under an element, and the descriptions of its pictures."""
    paragraphs = (p for p in root.iter("{*}p") if "drawingml" in namespace_of(p))
    for number, paragraph in enumerate(paragraphs, 1):
        items = [_item(child) for child in content_of(paragraph)]
        language = main_language((i for i in items if isinstance(i, Run)), languages.source)
        base, pieces = pieces_of_runs(items, language)
        segment = Segment(merged(pieces), number, f"{place}, paragraph {number}", language=language)
        yield segment, partial(_write, paragraph, segment, base, languages)
    for picture in root.iter("{*}cNvPr"):
        yield from (attribute(picture, a, place) for a in ("title", "descr") if picture.get(a))


def spelling_tag(language: str) -> str:
    """The tag for a translation. Under its old tag, Office would underline every word."""
    return "en-US" if language == "en" else language


def _item(element: Element) -> Run | Mark:
    text, properties = element.findtext("{*}t") or "", element.find("{*}rPr")
    if name_of(element) == "r":
        return Run(text, properties, None if properties is None else properties.get("lang"))
    return Mark(_KINDS.get(name_of(element), "point"), element, text)


def _write(
    paragraph: Element, segment: Segment, base: Element | None, languages: Languages
) -> None:
    empty(paragraph)
    fill_runs(paragraph, segment.final, base)
    paragraph.extend(paragraph.findall("{*}endParaRPr"))  # which must come last
    for properties in paragraph.iter("{*}rPr", "{*}endParaRPr"):
        if language_code(properties.get("lang")) == languages.source:
            properties.set("lang", spelling_tag(languages.target))
            properties.attrib.pop("err", None)  # a French spelling mistake
