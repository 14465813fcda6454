"""TMX translation memories: read two languages as a stream, or add a unit."""

import os
import re
import shutil
import time
from collections.abc import Container, Iterable, Iterator
from html import escape
from html.entities import html5
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

from lxml import etree

from smt.base.errors import InputError, SmtError, warn_about
from smt.store import FilePath
from smt.text.language import FR_EN, Languages, language_named
from smt.text.lines import MAX_LINE
from smt.text.normalize import key_of

# Codes hold the markup of the original. One that stands alone is often a line break, and so it
# reads as a space between two words, though not after l' or before a comma.
_CODES = {"bpt": "", "ept": "", "ph": "\0", "it": "\0", "ut": "\0"}
_GAP = re.compile(r"\0(?<=[^\s\0'’(\[«“/-]\0)\0*+(?=[\w(\[«“])")
# What XML forbids, and yet tools copy from documents: as a character, or by its number.
_FORBIDDEN = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_REFERENCE = re.compile(r"&#(?:x([0-9A-Fa-f]{1,8})|([0-9]{1,8}));")
LANG = "{http://www.w3.org/XML/1998/namespace}lang"
FOOT = "</body>\n</tmx>\n"
_HEAD = """<?xml version="1.0" encoding="UTF-8"?>
<tmx version="1.4">
<header creationtool="smt" creationtoolversion="{}" segtype="sentence" o-tmf="smt" adminlang="en" \
srclang="{}" datatype="plaintext"/>
<body>
"""
_TAIL = 1 << 16  # bytes, within which the body ends


class Unit(NamedTuple):
    source: str
    target: str
    date: str  # of its last change, as in 20240131T120000Z, or empty


def read_tmx(
    path: FilePath, text: Iterable[str], languages: Languages = FR_EN
) -> Iterator[tuple[str, str]]:
    """Yield a pair for each unit that has both languages, in whatever order and region."""
    units = (each[:2] for each in read_units(path, text, languages))
    if (first := next(units, None)) is None:
        raise _no_pairs(path, languages, set())
    yield from chain([first], units)


def read_units(path: FilePath, text: Iterable[str], languages: Languages) -> Iterator[Unit]:
    """The last unit with some source is its newest: an older one that follows it is left out."""
    units, pairs, codes, newest = 0, 0, set(), dict[int, str]()
    for unit in elements(path, text, ["tu"], "tmx"):
        sides: dict[int, str] = {}
        dates = [_date(unit)]
        for variant in (each for each in unit if local_name(each) == "tuv"):
            codes.add(code := variant.get(LANG) or variant.get("lang", ""))
            segment = "".join(text_of(path, each) for each in variant if local_name(each) == "seg")
            if len(segment) > MAX_LINE:
                problem = f"a segment is longer than {MAX_LINE:,} characters; split it"
                raise InputError(path, problem, variant.sourceline)
            segment = _GAP.sub(" ", segment.replace("\n", " ").replace("\r", " "))
            language = language_named(code.replace("_", "-"), languages)
            if free := [k for k in (0, 1) if languages[k] == language and k not in sides]:
                sides[free[0]] = segment.replace("\0", "").strip()
                dates.append(_date(variant))
        units += 1
        if len(sides) == 2:
            pairs += 1
            if (date := max(dates)) and sides[1]:
                if date < newest.get(key := hash(key_of(sides[0])), ""):
                    continue
                newest[key] = date
            yield Unit(sides[0], sides[1], date)
    if units and not pairs:
        raise _no_pairs(path, languages, codes)
    if pairs < units:
        warn_about(path, f"skipped {units - pairs:,} of {units:,} units, which lack a language")


def _no_pairs(path: FilePath, languages: Languages, codes: set[str]) -> InputError:
    held = ", ".join(code[:20] for code in sorted(codes)[:10]) or "none"
    wanted = " and ".join(languages.names)
    return InputError(path, f"no unit has both {wanted} (languages found: {held})")


def _date(element: Any) -> str:
    """Some tools write ISO's longer form, with dashes and colons."""
    date = re.sub("[-:]", "", element.get("changedate") or element.get("creationdate", ""))
    return f"{date[:15]}Z" if re.match(r"\d{8}T\d{6}", date) else ""


def new_unit(source: str, target: str, not_before: str) -> Unit:
    """The pair as it will be read back. It is dated now, unless another tool's clock was ahead."""
    sides = [re.sub("[\n\r\ufeff]", " ", _FORBIDDEN.sub(" ", x)).strip() for x in (source, target)]
    if not all(key_of(each) and len(each) <= MAX_LINE for each in sides):
        raise SmtError(f"each side of a pair needs 1 to {MAX_LINE:,} characters; nothing was added")
    return Unit(sides[0], sides[1], max(not_before, time.strftime("%Y%m%dT%H%M%SZ", time.gmtime())))


def head(languages: Languages) -> str:
    return _HEAD.format(version("maxent-smt"), languages.source)


def as_xml(unit: Unit, languages: Languages) -> str:
    dates = f' creationdate="{unit.date}" changedate="{unit.date}"' * bool(unit.date)
    sides = zip(languages, map(escaped, unit[:2]), strict=True)
    variants = "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in sides)
    return f"<tu{dates}>{variants}</tu>"


def escaped(text: str) -> str:
    """As the content of an element, with a space for each character that XML forbids."""
    return escape(_FORBIDDEN.sub(" ", text), quote=False)


def copy_with_unit(path: Path, copy: Path, unit: Unit, languages: Languages) -> None:
    """Copy a memory, or begin one, with a unit at the end of its body. No other byte changes."""
    if path.exists() and path.stat().st_size:
        shutil.copyfile(path, copy)
    else:
        copy.write_text(head(languages) + FOOT, "utf-8")
    added = f"{as_xml(unit, languages)}\n</body>"
    with copy.open("r+b") as file:
        top = file.read(100)
        wide = "utf-16-le" if top.startswith((b"\xff\xfe", b"<\0")) else "utf-16-be"
        encoding = wide if b"\0" in top else "utf-8" if b"utf-8" in top.lower() else "ascii"
        start = file.seek(max(copy.stat().st_size - _TAIL, 0))
        tail = file.read()
        for end, opening in ("</body>", ""), ("<body/>", "<body>"), ("<body />", "<body>"):
            before, found, after = tail.rpartition(end.encode(encoding))
            if found:
                file.seek(start + len(before))
                file.write((opening + added).encode(encoding, "xmlcharrefreplace") + after)
                file.flush()
                return os.fsync(file.fileno())
    raise InputError(path, "cannot find </body> to add a unit before; give a plain TMX file")


def _without_controls(path: FilePath, text: Iterable[str]) -> Iterator[str]:
    """The text with a space for each forbidden character, since one would stop the parser."""

    def nul_if_forbidden(reference: re.Match[str]) -> str:
        code = int(reference[1], 16) if reference[1] else int(reference[2])
        return "\0" if code > 0x10FFFF or _FORBIDDEN.match(chr(code)) else reference[0]

    held, line, first, count = "", 1, 0, 0
    for block in chain(text, [""]):
        ready = held + block
        cut = ready.rfind("&", -12) if block else -1  # a reference may end in the next block
        ready, held = (ready, "") if cut < 0 else (ready[:cut], ready[cut:])
        pieces = _FORBIDDEN.split(_REFERENCE.sub(nul_if_forbidden, ready))
        if len(pieces) > 1:
            first, count = first or line + pieces[0].count("\n"), count + len(pieces) - 1
        line += ready.count("\n")
        yield " ".join(pieces)
    if count:
        warn_about(path, f"read a control character as a space ({count:,} in the file)", first)


def elements(
    path: FilePath, text: Iterable[str], names: Container[str], root: str | None = None
) -> Iterator[Any]:
    """Yield the elements so named, and forget each. No entity or other file is loaded."""
    parser: Any = etree.XMLPullParser(encoding="utf-8", resolve_entities=False, no_network=True)
    tree = None
    try:
        for block in _without_controls(path, text):
            parser.feed(block.encode())
            for _, element in parser.read_events():
                if tree is None:
                    _check_head(path, tree := element.getroottree(), root)
                if local_name(element) in names:
                    yield element
                    while element.getprevious() is not None:
                        del element.getparent()[0]
            if fatal := parser.feed_error_log.filter_from_fatals():  # lxml lets some pass
                raise _malformed(path, fatal[0].message, fatal[0].line)
        parser.close()
    except etree.XMLSyntaxError as error:
        raise _malformed(path, error.msg.partition(", line ")[0], error.lineno) from None


def _malformed(path: FilePath, cause: str, line: int | None) -> InputError:
    problem = f"this is not well-formed XML ({cause.strip()[:100]}); export the file again"
    return InputError(path, problem, line)


def _check_head(path: FilePath, tree: Any, root: str | None) -> None:
    if root and (name := local_name(tree.getroot())) != root:
        problem = f"this XML holds <{name[:40]}>, not <{root}>"
        raise InputError(path, f"{problem}; export it as {root.upper()}")
    if (dtd := tree.docinfo.internalDTD) is not None and (declared := dtd.entities()):
        problem = f"it declares the entity {declared[0].name[:40]!r}; write its text out instead"
        raise InputError(path, problem)


def local_name(element: Any) -> str:
    """An element's name in lower case. Comments and entities have none."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def text_of(path: FilePath, element: Any) -> str:
    if element.tag is etree.Entity:
        if element.text[1:] not in html5:
            problem = f"the entity {element.text[:40]} is unknown; write its text out instead"
            raise InputError(path, problem, element.getparent().sourceline)
        return html5[element.text[1:]]
    if not (name := local_name(element)) or name in _CODES:
        return _CODES.get(name, "")
    inner = (text_of(path, each) + (each.tail or "") for each in element)
    return "".join([element.text or "", *inner])
