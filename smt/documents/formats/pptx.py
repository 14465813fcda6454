"""PowerPoint's presentations: slides, speaker's notes, comments, diagrams and charts."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from smt.base.errors import InputError
from smt.documents.archive import Archive
from smt.documents.drawingml import read_shapes
from smt.documents.formats import xlsx
from smt.documents.source import InputFile
from smt.documents.trees import Element, Slot, element_text, write_slots
from smt.text.segment import Document

_TEMPLATES = "slideMaster", "slideLayout", "notesMaster", "handoutMaster"


def read(source: InputFile) -> Document:
    archive = Archive(source, ".pptx")
    main, languages = archive.main("presentation"), source.tags
    slots: list[Slot] = []
    for number, slide in enumerate(archive.listed(main, "sldId", "slide"), 1):
        place = f"slide {number}"
        slots += read_shapes(archive.part(slide), place, languages)
        slots += read_figures(source, archive, slide, place)
        for name in archive.unread(slide, "notesSlide", "comments"):
            root, where = archive.part(name), f"notes of {place}"
            slots += read_shapes(root, where, languages)
            slots += (element_text(text, number, where) for text in root.iterfind("{*}cm/{*}text"))
    for name in archive.unread(main, *_TEMPLATES):
        for shape in filter(_is_shown, archive.part(name).iter("{*}sp")):
            slots += read_shapes(shape, "slide master", languages)

    def write() -> bytes:
        write_slots(slots)
        return archive.written()

    return Document([segment for segment, _ in slots], write)


def _is_shown(shape: Element) -> bool:
    """In a template, a placeholder holds only a prompt, unless it is a header or a footer."""
    placeholder = shape.find(".//{*}ph")
    return placeholder is None or placeholder.get("type") in ("hdr", "ftr")


def read_figures(source: InputFile, archive: Archive, part: str, place: str) -> Iterator[Slot]:
    """The diagrams and charts that a slide or a Word document refers to."""
    for name in archive.unread(part, "diagramData", "diagramDrawing", "chart", "chartUserShapes"):
        root, where = archive.part(name), f"{place}, figure"
        yield from read_shapes(root, where, source.tags)
        labels = (v for v in root.iter("{*}v") if not [*v.iterancestors("{*}numRef", "{*}numLit")])
        yield from (element_text(label, 1, where) for label in labels)
        for book in archive.unread(name, "package"):
            if book.lower().endswith(".xlsx"):
                yield from _read_workbook(source, archive, book)


def _read_workbook(source: InputFile, archive: Archive, name: str) -> Iterator[Slot]:
    """A chart's labels are a copy of this workbook's cells, and are read again at each edit."""
    inner = replace(source, data=archive.embedded(name), name=f"{source.name}: {name}", column=None)
    try:
        book = xlsx.read(inner)
    except InputError:  # the chart is still drawn from its copy
        return
    write_once = cache(lambda: archive.replace(name, [book.write()]))
    yield from ((segment, write_once) for segment in book.segments)
