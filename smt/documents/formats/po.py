"""gettext's catalogues, changed in place, so that a diff shows only the new translations."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from babel.messages.plurals import get_plural

from smt.documents.messages import message, with_shortcut, without_shortcut
from smt.documents.source import Edit, InputFile, TextFile
from smt.text.segment import Document, Segment, spelled

_DECLARED = re.compile(rb"Content-Type:[^\n]{0,60}charset=([\w-]+)")
_LINE = re.compile(
    r'\s*+(msgctxt|msgid|msgid_plural|msgstr(?:\[\d{1,2}\])?)?\s*+"((?:[^"\\]|\\.)*+)"\s*'
)
_ESCAPED = re.compile(r'\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|[abfnrtv\\"])')
_ESCAPES = str.maketrans(
    {**{c: f"\\{n}" for c, n in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)}}
)


class String(NamedTuple):
    start: int
    end: int
    text: str


@dataclass
class Entry:
    start: int | None = None  # where a line of flags would go
    flags: String | None = None
    strings: dict[str, String] = field(default_factory=dict)


def read(source: InputFile) -> Document:
    file = TextFile(source, _DECLARED)
    segments, edits = list[Segment](), list[Edit]()
    for entry in _entries(source, file):
        strings = entry.strings
        if not strings["msgid"].text and "msgctxt" not in strings:
            edits += _header(source, file, strings.get("msgstr", strings["msgid"]))
            continue
        empty = [key for key, each in strings.items() if key.startswith("msgstr") and not each.text]
        for key in empty:
            french = strings[
                "msgid" if key == "msgstr[0]" or "msgid_plural" not in strings else "msgid_plural"
            ]
            label, shortcut = without_shortcut(french.text)
            segments.append(segment := Segment(message(label), file.line(french.start)))
            edits.append((*strings[key][:2], partial(_translation, key, segment, shortcut)))
        if empty and entry.flags is None:
            edits.append((entry.start or 0, entry.start or 0, "#, fuzzy\n"))
        elif empty and entry.flags and "fuzzy" not in entry.flags.text:
            edits.append((*entry.flags[:2], f"#, fuzzy, {entry.flags.text}".rstrip(", ")))
    return Document(segments, lambda: file.written(edits, may_have_bom=False))  # msgfmt takes none


def _entries(source: InputFile, file: TextFile) -> Iterator[Entry]:
    entry, key, end = Entry(), "", -1
    for number, line in enumerate([*file.text.split("\n"), "#"], 1):
        start, end = end + 1, end + 1 + len(line)
        is_comment, match = line.lstrip().startswith("#"), _LINE.fullmatch(line)
        if key.startswith("msgstr") and (
            is_comment or (match and match[1] in ("msgctxt", "msgid"))
        ):
            yield entry
            entry, key = Entry(), ""
        if line.startswith("#~"):  # an obsolete entry has used the flags
            entry = Entry()
        elif line.startswith("#,"):
            entry.flags = String(start, end, line[2:].strip())
        elif entry.start is None and (match or line.startswith("#|")):
            entry.start = start
        if not line.strip() or (is_comment and not key):
            continue
        keyword = match[1] if match else None
        is_orphan = keyword and keyword.startswith("msgstr") and "msgid" not in entry.strings
        if not match or not (keyword or key) or keyword in entry.strings or is_orphan:
            problem = "this is not as a PO file has it; check it with msgfmt"
            raise source.fault(problem, min(number, len(file.starts) - 1))
        key = keyword or key
        old = entry.strings.get(key, String(start, end, ""))
        text = _ESCAPED.sub(lambda m: codecs.decode(m[0], "unicode_escape"), match[2])
        entry.strings[key] = String(old.start, end, old.text + text)


def _header(source: InputFile, file: TextFile, header: String) -> Iterator[Edit]:
    """A template's blanks are filled, and the encoding is the new one."""
    target = source.languages.target
    named = re.search(r"(?m)^Language: *([a-z]{2,3}\b\S*|[a-z]{2,3}_\w+)", header.text)
    source.check_pair(None, named and named[1])
    blanks = {
        r"charset=((?!(?i:utf-8))[\w-]+)": "UTF-8",
        r'"Language:( *)\\n': f" {target}",
        r"Plural-Forms: *(nplurals=INTEGER; plural=EXPRESSION;)": get_plural(target).plural_forms,
    }
    for pattern, value in blanks.items():
        if found := re.compile(pattern).search(file.text, header.start, header.end):
            yield *found.span(1), value


def _translation(key: str, segment: Segment, shortcut: str) -> str:
    text = with_shortcut(spelled(segment.final), shortcut)
    lines = [f'"{line.translate(_ESCAPES)}"' for line in re.findall(r".*\n|.+", text)]
    return "\n".join([f'{key} ""', *lines] if len(lines) != 1 else [f"{key} {lines[0]}"])
