"""WebVTT."""

from smt.documents.source import InputFile
from smt.documents.subtitles import read_cues
from smt.text.segment import Document


def read(source: InputFile) -> Document:
    return read_cues(source, is_vtt=True)
