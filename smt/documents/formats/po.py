"""gettext's catalogues, changed in place, so that a diff shows only the new translations."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from babel.messages.plurals import get_plural

from smt.documents.messages import Message
from smt.documents.source import Edit, InputFile, TextFile
from smt.text.language import language_code
from smt.text.segment import Document, Segment, text_of

_DECLARED = re.compile(rb"Content-Type:[^\n]{0,60}charset=([\w-]+)")
_LINE = re.compile(
    r'\s*+(msgctxt|msgid|msgid_plural|msgstr(?:\[\d{1,2}\])?)?\s*+"((?:[^"\\]|\\.)*+)"\s*'
)
_ESCAPED = re.compile(r'\\(?:[0-7]{1,3}|x[0-9a-fA-F]{1,2}|[abfnrtv\\"])')
_ESCAPES = {ord(c): f"\\{n}" for c, n in zip('\a\b\f\n\r\t\v\\"', 'abfnrtv\\"', strict=True)}
_SHORTCUT = re.compile(r"(?<!\S)(?:[A-ZÀ-Ý][a-zà-ÿ']*|[a-z]{1,2}')?([&_~])([^\W\d_])(?!\w*[;_])")
_LONGEST_LABEL = 80


class String(NamedTuple):
    start: int
    end: int
    text: str


@dataclass
class Entry:
    start: int | None = None  # where a line of flags would go
    flag_lines: list[String] = field(default_factory=list)
    strings: dict[str, String] = field(default_factory=dict)

    @property
    def flags(self) -> list[str]:
        return [flag for line in self.flag_lines for flag in line.text.replace(",", " ").split()]

    @property
    def translations(self) -> dict[str, String]:
        return {key: each for key, each in self.strings.items() if key.startswith("msgstr")}

    @property
    def is_header(self) -> bool:
        return not self.strings["msgid"].text and "msgctxt" not in self.strings


def read(source: InputFile) -> Document:
    file = TextFile(source, _DECLARED)
    entries = list(_entries(source, file))
    header = next((entry.strings.get("msgstr") for entry in entries if entry.is_header), None)
    entries = [entry for entry in entries if not entry.is_header]
    fields = _header(source, header.text if header else "", entries)
    forms = re.search(r"nplurals *= *(\d\d?)", fields)
    segments, edits = list[Segment](), list[Edit]()
    for entry in entries:
        old, strings = entry.translations, entry.strings
        is_plural = "msgid_plural" in strings
        keys = [f"msgstr[{n}]" for n in range(int(forms[1]) if forms else 2)]
        new: dict[str, str | tuple[Message, str]] = {}
        for n, key in enumerate(keys if is_plural else ["msgstr"]):
            if key in old and old[key].text:
                new[key] = file.text[old[key].start : old[key].end]
                continue
            french = strings["msgid_plural" if is_plural and (n or len(keys) == 1) else "msgid"]
            label, shortcut = _without_shortcut(french.text, entry.flags)
            new[key] = (message := Message([label], file.line(french.start), entry.flags)), shortcut
            segments.append(message.segment)
        if old and (messages := [each[0] for each in new.values() if isinstance(each, tuple)]):
            start, end = min(s.start for s in old.values()), max(s.end for s in old.values())
            edits += (start, end, partial(_translations, new)), _fuzzy_flag(entry, messages)
    if header is None:
        edits.insert(0, (0, 0, f'msgid ""\n{_string("msgstr", fields)}\n\n'))
    elif fields != header.text:
        edits.append((header.start, header.end, _string("msgstr", fields)))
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
            entry.flag_lines.append(String(start, end, line[2:].strip()))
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


def _header(source: InputFile, header: str, entries: list[Entry]) -> str:
    """The header, with the target's language and plural forms, and the new encoding."""
    old = {name: value.strip() for name, value in re.findall(r"(?m)^([\w-]+):(.*)", header)}
    language, target = old.get("Language", ""), source.languages.target
    texts = [(key, each.text) for entry in entries for key, each in entry.translations.items()]
    filled = {key for key, text in texts if text}
    if language_code(language) != source.languages.source or filled:
        source.check_pair(None, language if re.match(r"[a-z]{2,3}(?![a-z])", language) else None)
    is_target = language_code(language) == target
    new = {"Content-Type": "text/plain; charset=UTF-8"}
    if not all(text for _, text in texts):
        if not is_target:
            new["Language-Team"] = "none"
        new["Language"] = source.target_tag(language if is_target else None).replace("-", "_")
        # Plurals that a person has translated follow the file's own rule.
        has_rule = re.search(r"nplurals *= *\d", old.get("Plural-Forms", ""))
        if not (has_rule and is_target and filled - {"msgstr"}):
            new["Plural-Forms"] = get_plural(target).plural_forms
    for name, value in new.items():
        if name not in old:
            header = f"{header.rstrip()}\n{name}: {value}\n".lstrip()
        elif old[name].lower() != value.lower():
            header = re.sub(rf"(?m)^{name}:.*", f"{name}: {value}", header)
    return header


def _fuzzy_flag(entry: Entry, messages: list[Message]) -> Edit:
    """Flag an entry as fuzzy, under a comment if its source had to be kept."""
    start, end, flags = (entry.flag_lines or [String(entry.start or 0, entry.start or 0, "")])[-1]

    def lines() -> str:
        for message in messages:
            message.written()  # which may find a problem
        problems = dict.fromkeys(m.segment.problem for m in messages if m.segment.problem)
        if not problems and all(message.segment.is_reviewed for message in messages):
            return f"#, {flags}" * (start < end)
        line = flags if "fuzzy" in entry.flags else f"fuzzy, {flags}".rstrip(", ")
        comments = "".join(f"# Not translated: {' '.join(each.split())}\n" for each in problems)
        return f"{comments}#, {line}" + "\n" * (start == end)

    return start, end, lines


def _translations(forms: dict[str, str | tuple[Message, str]]) -> str:
    return "\n".join(
        form if isinstance(form, str) else _string(key, _with_shortcut(*form))
        for key, form in forms.items()
    )


def _string(key: str, text: str) -> str:
    lines = [f'"{line.translate(_ESCAPES)}"' for line in re.findall(r".*\n|.+", text)]
    return "\n".join([f'{key} ""', *lines] if len(lines) != 1 else [f"{key} {lines[0]}"])


def _without_shortcut(label: str, flags: list[str]) -> tuple[str, str]:
    """`&Fichier` is `Fichier`, and `&F`. The second is empty if there is no such key."""
    found = _SHORTCUT.search(label) if len(label) <= _LONGEST_LABEL else None
    if not found or label.count(found[1]) > 1 or {"lisp-format", "scheme-format"} & set(flags):
        return label, ""
    return label.replace(found[1], ""), found[1] + found[2]


def _with_shortcut(message: Message, shortcut: str) -> str:
    """The key is the same letter if a word has it, and else the first."""
    label = text_of(message.written())
    words = re.finditer(r"(?<!\S)[^\W\d_]++(?!<)(?![^{]*\})", label)
    letters = [n for word in words for n in range(*word.span())]
    if not (shortcut and letters):
        return label
    at = next((n for n in letters if label[n].lower() == shortcut[1].lower()), letters[0])
    return label[:at] + shortcut[0] + label[at:]
