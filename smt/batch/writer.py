"""Translations in the output's format."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from smt.api.translator import Translator
from smt.base.errors import InputError, LineError
from smt.batch.reviewed import xliff_unit
from smt.batch.settings import Settings
from smt.explain import page
from smt.formats import tmx, xliff
from smt.formats.moses import dense_name, nbest_line
from smt.text.language import Languages, spelled_tag
from smt.text.passages import Passage
from smt.translate.translation import Translation

# JSON allows these in a string, but some readers of lines would cut there.
_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}
_EXPLAINED = "words", "regular", "inflections", "phrases"  # what JSON has of an `Explanation`


def place(name: str, line: int) -> str:
    return f"Line {line}" if name == "-" else f"{name}, line {line}"


class Writer:
    """Makes the text of one output, which may hold several inputs."""

    def __init__(self, translator: Translator, settings: Settings) -> None:
        self._translator, self._settings = translator, settings
        self._sentences = 0  # an n-best list numbers them
        source, target = translator.languages
        self.tags = Languages(source, spelled_tag(target, translator.spelling))
        self.head, self.end, self.foot = "", "", ""  # `end` follows each input
        if settings.format == "html":
            self.head, self.foot = page.HEAD, page.FOOT
        elif settings.format == "tmx":
            self.head, self.foot = tmx.head(self.tags), tmx.FOOT
        elif settings.format == "xliff":
            self.head, self.end, self.foot = xliff.HEAD, xliff.END_OF_FILE, xliff.FOOT

    def begin(self, name: str) -> str:
        return xliff.start_of_file(name, *self.tags) if self._settings.format == "xliff" else ""

    def text(self, name: str, passage: Passage, found: Sequence[list[Translation]]) -> str:
        """`found` has the translations of each of the passage's sentences, best first."""
        settings = self._settings
        if settings.format == "text" and not (settings.nbest or settings.explain):
            return passage.rebuild(each[0].text for each in found)
        pairs = zip(passage.sentences, found, strict=True)
        return "".join(f"{t}\n" for pair in pairs for t in self._details(name, passage.line, *pair))

    def _details(
        self, name: str, line: int, source: str, found: list[Translation]
    ) -> Iterator[str]:
        settings, format, best = self._settings, self._settings.format, found[0]
        if format == "jsonl":
            record = {"file": name, "line": line, "source": source, **self._record(best)}
            if settings.nbest:
                record["nbest"] = [self._record(each) for each in found]
            yield json.dumps(record, ensure_ascii=False).translate(_BREAKS)
        elif format in ("html", "tmx", "xliff") and not best.french:
            pass  # these have no place for an empty line
        elif format == "html":
            yield page.section(place(name, line), source, self._translator.explain(best))
        elif format == "tmx":
            yield tmx.as_xml(tmx.Unit(source, best.text, ""), self.tags)
        elif format == "xliff":
            yield xliff_unit(self._sentences + 1, place(name, line), source, best).rstrip()
        elif format == "dot":
            try:
                yield self._translator.search_graph(source).to_dot().rstrip()
            except LineError as error:
                raise InputError(name, error.problem, line) from None
        elif settings.explain:
            yield str(self._translator.explain(best))
        else:
            spell = dense_name if format == "moses" else str
            for each in found:
                features = {spell(feature): h for feature, h in each.features.items()}
                yield nbest_line(self._sentences, each.text, features, each.score)
        self._sentences += 1

    def _record(self, translation: Translation) -> dict[str, Any]:
        record = {name: value for name, value in vars(translation).items() if name != "_trail"}
        if self._settings.explain:
            explanation = self._translator.explain(translation)
            record |= {name: getattr(explanation, name) for name in _EXPLAINED}
        return {name: _with_names(value) for name, value in record.items()}


def _with_names(value: Any) -> Any:
    """Named tuples as objects, where JSON would write lists."""
    if hasattr(value, "_asdict"):
        return {name: _with_names(field) for name, field in value._asdict().items()}
    return list(map(_with_names, value)) if isinstance(value, list) else value
