"""Translations in the output's format."""

import json
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from typing import Any

from smt.api.translator import Translator
from smt.base.errors import InputError, LineError
from smt.batch.reviewed import XliffReview, xliff_unit
from smt.batch.settings import Settings
from smt.documents.choice import suffix_of
from smt.explain import page
from smt.explain.review import Review
from smt.formats import tmx, xliff
from smt.formats.moses import dense_name, nbest_line
from smt.text.language import Languages, spelled_tag
from smt.text.lines import open_output
from smt.text.passages import Passage
from smt.translate.translation import Translation

# JSON allows these in a string, but some readers of lines would cut there.
_BREAKS = {code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}


def place(name: str, line: int) -> str:
    return f"Line {line}" if name == "-" else f"{name}, line {line}"


@contextmanager
def reviewing(settings: Settings) -> Iterator[Review | None]:
    """Collect the sentences, if a review is wanted, and write its page if all goes well."""
    if settings.review is None:
        yield None
        return
    review = Review() if suffix_of(settings.review).startswith(".htm") else XliffReview()
    with closing(review.rows), open_output(settings.review) as out:
        yield review
        out.writelines(review.page())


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
        if self._settings.format == "jsonl":
            record = {"file": name, "line": line, "source": source, **self._record(found[0])}
            if self._settings.nbest:
                record["nbest"] = [self._record(each) for each in found]
            yield json.dumps(record, ensure_ascii=False).translate(_BREAKS)
        elif self._settings.format == "html":
            if found[0].french:
                yield page.section(place(name, line), source, self._translator.explain(found[0]))
        elif self._settings.format == "tmx":
            if found[0].french:
                yield tmx.as_xml(tmx.Unit(source, found[0].text, ""), self.tags)
        elif self._settings.format == "xliff":
            if found[0].french:
                yield xliff_unit(self._sentences + 1, place(name, line), source, found[0]).rstrip()
        elif self._settings.format == "dot":
            try:
                yield self._translator.search_graph(source).to_dot().rstrip()
            except LineError as error:
                raise InputError(name, error.problem, line) from None
        elif self._settings.explain:
            yield str(self._translator.explain(found[0]))
        else:
            spell = dense_name if self._settings.format == "moses" else str
            for each in found:
                features = {spell(feature): h for feature, h in each.features.items()}
                yield nbest_line(self._sentences, each.text, features, each.score)
        self._sentences += 1

    def _record(self, translation: Translation) -> dict[str, Any]:
        record = {**vars(translation), "swaps": [swap._asdict() for swap in translation.swaps]}
        del record["_trail"]
        if self._settings.explain:
            explanation = self._translator.explain(translation)
            record["words"] = [
                {**word._asdict(), "fired": [feature._asdict() for feature in word.fired]}
                for word in explanation.words
            ]
            record["regular"] = explanation.regular
            record["inflections"] = [each._asdict() for each in explanation.inflections]
            record["phrases"] = [
                {**phrase._asdict(), "rivals": [rival._asdict() for rival in phrase.rivals]}
                for phrase in explanation.phrases
            ]
        return record
