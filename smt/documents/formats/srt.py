"""SubRip's subtitles."""

from smt.documents.segments import Document
from smt.documents.source import Source
from smt.documents.subtitles import read_cues


def read(source: Source) -> Document:
    return read_cues(source, is_vtt=False)
