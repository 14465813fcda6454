"""WebVTT."""

from smt.documents.source import Source
from smt.documents.subtitles import read_cues
from smt.text.segment import Document


def read(source: Source) -> Document:
    return read_cues(source, is_vtt=True)
