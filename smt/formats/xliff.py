"""XLIFF for a reviewer: write sentences as XLIFF 1.2, and read the units of any version back."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from zlib import crc32

from smt.base.errors import InputError
from smt.formats.tmx import elements, escaped, local_name, text_of
from smt.store import FilePath
from smt.text.language import Languages, language_code
from smt.text.segment import UNSHOWN, anchors

HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
"""
END_OF_FILE, FOOT = "</body>\n</file>\n", "</xliff>\n"
_LANGUAGES = ("source-language", "srcLang"), ("target-language", "trgLang")
_SIDES = dict.fromkeys(["bx", "bpt", "sc"], "open") | dict.fromkeys(["ex", "ept", "ec"], "close")
# What XLIFF's states, Trados and memoQ call a translation that a person has confirmed.
_CONFIRMED = re.compile("translated|signed-off|final|reviewed|Translated|Approved.*|.*Confirmed")


class Code(NamedTuple):
    """An inline code: one side of a pair, or a mark on its own."""

    id: str
    side: str = ""


class Side(NamedTuple):
    pieces: list[str | Code]
    text: str  # with what its placeholders show


class Unit(NamedTuple):
    source: Side
    target: Side
    is_reviewed: bool  # a person wrote, edited or approved its target
    is_ours: bool  # `unit` wrote it
    file: dict[str, str]  # the attributes of its <file> and of the root
    line: int


def start_of_file(name: str, source: str, target: str) -> str:
    languages = f'source-language="{source}" target-language="{target}"'
    return f'<file original={_quoted(name)} {languages} datatype="plaintext">\n<body>\n'


def unit(
    number: int,
    source: str,
    target: str,
    notes: Iterable[str],
    origin: str,
    match: tuple[float, str, str] | None,
) -> str:
    """`origin` is a state-qualifier. A checksum of the target will show whether it was edited."""
    lines = [
        f'<trans-unit id="{number}" xml:space="preserve" extradata="{_checksum(target)}">',
        f"<source>{_with_codes(source)}</source>",
        f'<target state="needs-review-translation" state-qualifier="{origin}">'
        f"{_with_codes(target)}</target>",
        *(f'<note from="smt">{escaped(note)}</note>' for note in notes),
    ]
    if match:
        old = f"<source>{escaped(match[1])}</source><target>{escaped(match[2])}</target>"
        lines.append(f'<alt-trans match-quality="{match[0]:.0%}" origin="tm">{old}</alt-trans>')
    return "\n  ".join(lines) + "\n</trans-unit>\n"


def read_units(path: FilePath, text: Iterable[str]) -> Iterator[Unit]:
    for element in elements(path, text, ("trans-unit", "unit"), "xliff"):
        holders = [e for e in element if local_name(e) in ("segment", "ignorable")] or [element]
        source, target = (_side(path, holders, name) for name in ("source", "target"))
        written = element.get("extradata", "")
        is_ours = written.startswith("smt:")
        is_edited = is_ours and written != _checksum(target.text)
        is_reviewed = bool(target.text) and (is_edited or _is_confirmed(element, holders))
        above = (e for e in element.iterancestors() if local_name(e) in ("file", "xliff"))
        file = {name: value for each in above for name, value in each.items()}
        yield Unit(source, target, is_reviewed, is_ours, file, element.sourceline)


def reviewed_pairs(
    path: FilePath, text: Iterable[str], languages: Languages
) -> Iterator[tuple[str, str] | None]:
    """Each unit's pair, or None if no person has written, edited or approved its target."""
    for source, target, is_reviewed, _, file, line in read_units(path, text):
        codes = [language_code(file.get(a) or file.get(b)) for a, b in _LANGUAGES]
        if not {*codes} <= {*languages, ""}:
            raise InputError(path, f"it is for {'-'.join(codes):.40}, not {languages}", line)
        step = -1 if codes[0] == languages.target != languages.source else 1
        french, english = (source.text, target.text)[::step]
        yield (french, english) if is_reviewed else None


def letters(text: str) -> str:
    """What is left of a text however a tool lays it out."""
    return "".join(escaped(text).split())


def _is_confirmed(element: Any, holders: list[Any]) -> bool:
    """A tool's own mark counts first. A target with no state at all is a person's."""
    if element.get("approved") == "yes":
        return True
    targets = [each for holder in holders for each in holder.findall("{*}target")]
    states = [each.get("conf") for each in element.iter("{*}seg")]
    states += [element.get("{MQXliff}status")]
    if not any(states):
        states = [each.get("state") for each in holders + targets]
        if "translated" in states and any("smt:" in h.get("subState", "") for h in holders):
            return False
    is_drafted = element.get("approved") == "no" or "smt:" in element.get("extradata", "")
    return all(map(_CONFIRMED.fullmatch, filter(None, states))) and (any(states) or not is_drafted)


def _side(path: FilePath, holders: list[Any], name: str) -> Side:
    def read(element: Any) -> Iterator[tuple[str | Code, str]]:
        yield (element.text or "",) * 2
        for child in element:
            kind = local_name(child)
            key = child.get("startRef") or child.get("rid") or child.get("id") or ""
            if kind in ("g", "pc"):
                yield from [(Code(key, "open"), ""), *read(child), (Code(key, "close"), "")]
            elif kind in _SIDES:
                yield Code(key, _SIDES[kind]), ""
            elif kind in ("x", "ph", "it"):
                yield Code(key), child.get("equiv-text", child.get("equiv", " "))
            elif kind == "mrk":
                yield from () if "deleted" in child.get("mtype", "") else read(child)
            else:
                yield (text_of(path, child),) * 2
            yield (child.tail or "",) * 2

    found = [p for holder in holders for e in holder.findall(f"{{*}}{name}") for p in read(e)]
    text = " ".join("".join(shown for _, shown in found).replace(UNSHOWN, " ").split())
    return Side([piece for piece, _ in found], text)


def _with_codes(text: str) -> str:
    parts, done, depth = list[str](), 0, 0
    for start, end, kind, mark, *_ in anchors(text):
        shown = " " if kind == "line" else text[start:end]
        codes = {"open": f'<g id="{mark + 1}">', "close": "</g>" * (depth > 0)}
        depth = max(depth + (kind == "open") - (kind == "close"), 0)
        single = f'<x id="{mark + 1}" equiv-text={_quoted(shown)}/>'
        parts += escaped(text[done:start]), codes.get(kind, single)
        done = end
    return "".join([*parts, escaped(text[done:]), "</g>" * depth])


def _checksum(text: str) -> str:
    return f"smt:{crc32(letters(text.replace(UNSHOWN, '')).encode()):08x}"


def _quoted(text: str) -> str:
    return '"' + escaped(text).replace('"', "&quot;") + '"'
