"""Which format a file's name implies."""

from pathlib import Path
from typing import Literal

from smt.base.errors import InputError
from smt.store import FilePath
from smt.text.lines import split_packing

InputFormat = Literal[
    "text", "docx", "odt", "xlsx", "html", "markdown", "srt", "vtt", "po", "xliff", "json"
]

SUFFIXES = {
    **{f".{name}": name for name in ("docx", "odt", "xlsx", "html", "srt", "vtt", "po", "json")},
    **dict.fromkeys([".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".xlf", ".xliff"], "xliff"),
    ".pot": "po",
}
ARCHIVES = ("docx", "odt", "xlsx")

_BINARY = {
    ".pdf": "export it as .docx, or its text as .txt",
    **dict.fromkeys(
        [".doc", ".dot", ".docm", ".dotx", ".ott", ".pages"], "save it as .docx or .odt"
    ),
    **dict.fromkeys([".xls", ".xlsb", ".xlsm", ".ods", ".numbers"], "save it as .xlsx"),
    **dict.fromkeys([".ppt", ".pptx", ".odp", ".epub"], "save its text as .docx, .html or .txt"),
    ".mo": "translate the .po file that it was made from",
}
_REMEDIES = {
    **_BINARY,
    **dict.fromkeys([".rtf", ".fodt"], "save it as .docx or .odt"),
    **dict.fromkeys(
        [".xml", ".tmx", ".svg", ".resx", ".rss", ".dita"],
        "convert it to XLIFF, or give --input-format (text reads it line by line)",
    ),
}


def suffix_of(name: FilePath) -> str:
    return Path(split_packing(str(name).lower())[0]).suffix


def is_binary(name: FilePath) -> bool:
    """Whether plain text under this name would pass for something that it is not."""
    return suffix_of(name) in _BINARY or SUFFIXES.get(suffix_of(name)) in ARCHIVES


def format_of(name: FilePath) -> str | None:
    """None is plain text. A format that cannot be written back is refused."""
    if (suffix := suffix_of(name)) in _REMEDIES:
        raise InputError(name, f"smt cannot write {suffix} files back; {_REMEDIES[suffix]}")
    return SUFFIXES.get(suffix)
