"""OpenDocument presentations. Their slides and speaker's notes hold the paragraphs of a text."""

from smt.documents.formats import odt
from smt.documents.source import InputFile
from smt.text.segment import Document


def read(source: InputFile) -> Document:
    return odt.read(source, ".odp", "presentation")
