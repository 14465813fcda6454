"""A file to translate, and the editing in place of one that is text."""

import codecs
import re
from bisect import bisect_right
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from smt.base.errors import InputError, warn_about
from smt.text.encoding import decode
from smt.text.language import FR_EN, Languages, language_code, spelled_tag, spelling_of
from smt.text.lines import HAS_NUL, NOT_TEXT

MAX_FILE = 500_000_000  # bytes
MAX_MARKUP = 100_000_000  # bytes that are parsed, which leaves out an archive's pictures
_BOMS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE

Edit = tuple[int, int, str | Callable[[], str]]  # characters start:end, and what replaces them


@dataclass(eq=False)
class InputFile:
    data: bytes
    name: str
    languages: Languages = FR_EN
    encoding: str | None = None
    column: str | int | None = None  # of a workbook
    header: bool = True
    linked_anchors: frozenset[str] = frozenset()  # the fragments that other files link to
    spelling: str | None = None  # the translation's. Reading a bilingual file may settle it
    sentences: list[str] = field(default_factory=list)  # once it is split: in order, with repeats
    warnings: list[str] = field(default_factory=list)  # for the server, whose user has no terminal

    @property
    def tags(self) -> Languages:
        """The two languages as a file tags them, such as fr and en-GB."""
        return self.languages._replace(target=spelled_tag(self.languages.target, self.spelling))

    def target_tag(self, old: str | None) -> str:
        """A bilingual file's own tag stays, unless it names another spelling."""
        return old if old and spelling_of(old) == self.spelling else self.tags.target

    def fault(self, problem: str, line: int | None = None) -> InputError:
        return InputError(self.name, problem, line)

    def warn(self, problem: str, line: int | None = None) -> None:
        self.warnings.append(str(self.fault(problem, line)))
        warn_about(self.name, problem, line)

    def check_size(self, size: int, limit: int = MAX_MARKUP) -> None:
        if size > limit:
            raise self.fault(f"it holds over {limit:,} bytes; split it into smaller files")

    def check_pair(self, source: str | None, target: str | None) -> None:
        """Refuse a bilingual file that says it is for other languages, and follow its spelling."""
        pair = self.languages
        self.spelling = self.spelling or spelling_of(target)
        for side, tag, own in ("from", source, pair.source), ("into", target, pair.target):
            if not tag or language_code(tag) == own:
                continue
            problem = f"it is for translating {side} {tag[:20]}, and the model is {pair}"
            if language_code(tag) != pair.source:
                raise self.fault(f"{problem}; check the file's languages")
            self.warn(problem)  # some tools give the source language as the target


class TextFile:
    """The characters of a file, with LF ending its lines. `declared` finds a stated encoding."""

    def __init__(self, source: InputFile, declared: re.Pattern[bytes] | None = None) -> None:
        data, encoding = source.data, source.encoding
        source.check_size(len(data))
        if NOT_TEXT.match(data):
            raise source.fault("this is a zip, PDF or Office file; give it its own extension")
        stated = declared.search(data) if declared else None
        # Editors save as UTF-8 and leave the old declaration, so it counts only for other bytes.
        is_utf8 = data.decode(errors="ignore").encode() == data
        if stated and not (encoding or is_utf8 or data.startswith(_BOMS)):
            encoding = _codec(stated[1].decode())
        text = "".join(decode(source.name, filter(None, [data]), encoding))
        if "\0" in text:
            raise source.fault(HAS_NUL)
        self._ending = next((each for each in ("\r\n", "\n", "\r") if each in text), "\n")
        self.had_bom = data.startswith(codecs.BOM_UTF8)
        self._needs_bom = self.had_bom or not (is_utf8 or stated)
        self.text = text.replace(self._ending, "\n")

    @cached_property
    def starts(self) -> list[int]:
        """Where each line begins, and where the text ends."""
        return [0, *(match.end() for match in re.finditer("\n", self.text)), len(self.text)]

    def line(self, position: int) -> int:
        return bisect_right(self.starts, position, hi=len(self.starts) - 1)

    def written(self, edits: Iterable[Edit], may_have_bom: bool = True) -> bytes:
        """The edited file in UTF-8. It gets a BOM if it had one, or an undeclared old encoding."""
        bom = "\ufeff" * (self._needs_bom and may_have_bom)
        return (bom + edited(self.text, edits).replace("\n", self._ending)).encode()


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, done = list[str](), 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        parts += text[done:start], new if isinstance(new, str) else new()
        done = end
    return "".join([*parts, text[done:]])


def _codec(name: str) -> str | None:
    try:
        codec = codecs.lookup(name).name
    except LookupError:
        return None
    return "cp1252" if codec in ("iso8859-1", "ascii") else codec  # as browsers read them
