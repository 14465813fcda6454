"""Choose a file's format by its name, or else by its first bytes."""

import codecs
import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Literal

from smt.base.errors import InputError
from smt.store import FilePath
from smt.text.lines import split_packing

InputFormat = Literal[
    "text", "docx", "odt", "xlsx", "pptx", "odp",
    "html", "markdown", "srt", "vtt", "po", "xliff", "json",
]  # fmt: skip

ARCHIVES = ("docx", "odt", "xlsx", "pptx", "odp")
SUFFIXES = {
    **{f".{name}": name for name in (*ARCHIVES, "html", "srt", "vtt", "po", "json")},
    **dict.fromkeys([".htm", ".xhtml"], "html"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff"], "xliff"),
    ".arb": "json",
    ".pot": "po",
}

_AS_TEXT, _AS_SLIDES = "save it as .docx or .odt", "save it as .pptx or .odp"
_BINARY = {
    ".pdf": "export it as .docx, or its text as .txt",
    **dict.fromkeys([".doc", ".dot", ".docm", ".dotx", ".ott", ".pages"], _AS_TEXT),
    **dict.fromkeys([".xls", ".xlsb", ".xlsm", ".ods", ".numbers"], "save it as .xlsx"),
    **dict.fromkeys([".ppt", ".pptm", ".pps", ".ppsx", ".potx", ".otp"], _AS_SLIDES),
    ".epub": "save its text as .docx, .html or .txt",
    ".mo": "translate the .po file that it was made from",
}
_XML_REMEDY = "convert it to XLIFF, or give --input-format (text reads it line by line)"
_REMEDIES = {
    **_BINARY,
    **dict.fromkeys([".rtf", ".fodt"], _AS_TEXT),
    **dict.fromkeys([".xml", ".tmx", ".svg", ".resx", ".rss", ".dita"], _XML_REMEDY),
}

_SAMPLE = 1 << 16  # bytes
_LONG = 4_000  # bytes: a sample of this size may stop short of the file's end
_JSON_COMMENTS = re.compile(r"(?s)(?:\s+|//[^\n]*|/\*.*?\*/)*+")
_JSON_START = re.compile(
    r'[\[\s]*+(?:\{\s*"(?:[^"\\\n]|\\.)*+"\s*:|(?<=[\[\s])"(?:[^"\\\n]|\\.)*+"\s*[,\]])'
)
_XML_PROLOG = re.compile(r"(?s)(?:\s+|<!--.*?-->|(<\?xml.*?\?>|<!(?i:doctype)[^>]*>))*+")
_ROOT = re.compile(r"<(?:[\w.-]+:)?([^\W\d][\w.-]*+)([^<>]*)>( *[\r\n]|\s*<)?")


def suffix_of(name: FilePath) -> str:
    return Path(split_packing(str(name).lower())[0]).suffix


def is_binary(name: FilePath) -> bool:
    """Whether plain text under this name would pass for something that it is not."""
    return suffix_of(name) in _BINARY or SUFFIXES.get(suffix_of(name)) in ARCHIVES


def format_of(name: FilePath, start: bytes = b"") -> str | None:
    """None is plain text. A format that cannot be written back is refused."""
    if (suffix := suffix_of(name)) in SUFFIXES:
        return SUFFIXES[suffix]
    format = format_of_content(start)
    if suffix in _REMEDIES and format != "xliff":
        raise InputError(name, f"smt cannot write {suffix} files back; {_REMEDIES[suffix]}")
    if format == "xml":
        raise InputError(name, f"smt cannot write this XML back; {_XML_REMEDY}")
    return format


def format_of_content(start: bytes) -> str | None:
    """What a file's first bytes are: "json", "xliff", "html", other "xml", or None for text."""
    is_utf16 = start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = start[:_SAMPLE].decode("utf-16" if is_utf16 else "utf-8-sig", "replace")
    return "json" if _is_json(text) else _markup(text, is_cut=len(start) >= _LONG)


def _is_json(text: str) -> bool:
    """Damaged JSON counts too. `[1] Voir` does not, nor does a value with words after it."""
    text = _JSON_COMMENTS.sub("", text, count=1)
    if not text.startswith(("[", "{")):
        return False
    with suppress(ValueError, RecursionError):
        rest = text[json.JSONDecoder().raw_decode(text)[1] :].strip()
        if not rest or not _JSON_START.match(rest):
            return not rest and '"' in text
    return bool(_JSON_START.match(text))


def _markup(text: str, is_cut: bool) -> str | None:
    """XML declares itself, or is one element that holds others. A sentence with tags is text."""
    prolog = next(_XML_PROLOG.finditer(text))
    if not (root := _ROOT.match(text, prolog.end())):
        return "xml" if prolog[1] else None
    if (name := root[1].lower()) in ("xliff", "html") and (root[2] or root[3]):
        return name
    from lxml.html.defs import tags

    if prolog[1]:
        return "html" if prolog[1].lower().startswith("<!doctype html") else "xml"
    end = re.search(rf"</(?:[\w.-]+:)?{re.escape(root[1])}\s*>", text)
    is_whole = not text[end.end() :].strip() if end else is_cut and "</" in text
    if "xmlns" in root[2] or (is_whole and root[3] and name not in tags):
        return "xml"
    return "html" if is_whole and root[3] and root[3].isspace() else None
