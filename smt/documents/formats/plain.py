"""Running text, as `--document` reads it."""

from smt.documents.source import InputFile, TextFile
from smt.text.paragraphs import join_lines
from smt.text.segment import Document, Segment, text_of


def read(source: InputFile) -> Document:
    file = TextFile(source)
    paragraphs = [each for block in join_lines([file.text.split("\n")]) for each in block]
    segments = [Segment([each.text], each.line, flows=True) for each in paragraphs]

    def whole() -> str:
        return "\n".join(
            p.lead + text_of(s.final) for p, s in zip(paragraphs, segments, strict=True)
        )

    return Document(segments, lambda: file.written([(0, len(file.text), whole)]))
