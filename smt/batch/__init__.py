"""Translating files: lines, documents and tables, to one output or to a folder."""

from smt.batch.files import translate_files, translate_to_folder
from smt.batch.settings import Settings
from smt.batch.summary import Summary
from smt.formats.glossary import read_glossary

__all__ = ["Settings", "Summary", "read_glossary", "translate_files", "translate_to_folder"]
