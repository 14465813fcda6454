"""French and English from a TMX translation memory, read as a stream."""

from collections.abc import Iterable, Iterator
from html.entities import html5
from xml.parsers import expat

from smt.base.errors import InputError, warn_about
from smt.store import FilePath
from smt.text.language import language_named
from smt.text.lines import MAX_LINE

_CODES = frozenset(["bpt", "ept", "it", "ph", "ut"])  # they hold the markup of the original
_MAX_DEPTH = 100


def read_tmx(path: FilePath, text: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield a pair for each unit that has both languages, in whatever order and region."""
    reader = _Reader(path)
    for block in text:
        yield from reader.feed(block)
    yield from reader.feed("", is_last=True)
    if reader.lacking == reader.units:
        held = ", ".join(sorted(reader.languages)[:10]) or "none"
        raise InputError(path, f"no unit has both French and English (languages found: {held})")
    if reader.lacking:
        warn_about(
            path, f"skipped {reader.lacking:,} of {reader.units:,} units, which lack a language"
        )


class _Reader:
    def __init__(self, path: FilePath) -> None:
        self.path = path
        self.units = self.lacking = 0
        self.languages: set[str] = set()
        self.pairs: list[tuple[str, str]] = []
        self.unit: dict[str | None, str] = {}
        self.open: list[str] = []
        self.language: str | None = None
        self.segment = ""
        self.parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._declared  # entities can name files, or grow without end
        parser.SkippedEntityHandler = self._entity

    def feed(self, text: str, is_last: bool = False) -> list[tuple[str, str]]:
        self.pairs = []
        try:
            self.parser.Parse(text, is_last)
        except expat.ExpatError as error:
            problem = f"this is not well-formed XML ({expat.ErrorString(error.code)})"
            raise self._error(f"{problem}; export the TMX file again") from None
        return self.pairs

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        name = name.rpartition(":")[2].lower()
        if not self.open and name != "tmx":
            raise self._error(f"this XML holds <{name[:40]}>, not <tmx>; export it as TMX")
        if len(self.open) == _MAX_DEPTH:
            raise self._error(f"elements are nested over {_MAX_DEPTH} deep; export it again")
        self.open.append(name)
        if name == "tu":
            self.unit = {}
        elif name == "tuv":
            code = attributes.get("xml:lang") or attributes.get("lang", "")
            self.languages.add(code[:20])
            self.language, self.segment = language_named(code), ""

    def _end(self, _: str) -> None:
        name = self.open.pop()
        if name == "tuv":
            self.unit.setdefault(self.language, self.segment.strip())
        elif name == "tu":
            self.units += 1
            if "fr" in self.unit and "en" in self.unit:
                self.pairs.append((self.unit["fr"], self.unit["en"]))
            else:
                self.lacking += 1

    def _text(self, text: str) -> None:
        if "seg" in self.open and _CODES.isdisjoint(self.open):
            self.segment += text.replace("\n", " ").replace("\r", " ")
            if len(self.segment) > MAX_LINE:
                raise self._error(f"a segment is longer than {MAX_LINE:,} characters; split it")

    def _declared(self, name: str, *_: object) -> None:
        raise self._error(f"it declares the entity {name[:40]!r}; write its text out instead")

    def _entity(self, name: str, _: bool) -> None:
        if f"{name};" not in html5:
            raise self._error(f"the entity &{name[:40]}; is unknown; write its text out instead")
        self._text(html5[f"{name};"])

    def _error(self, problem: str) -> InputError:
        return InputError(self.path, problem, self.parser.CurrentLineNumber)
