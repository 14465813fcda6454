"""WebVTT, whose cues are read as SRT's are."""

from smt.documents.formats import srt
from smt.documents.source import InputFile
from smt.text.segment import Document


def read(source: InputFile) -> Document:
    return srt.read(source, is_vtt=True)
