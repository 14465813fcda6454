"""Translating a document: read → split → translate the sentences → put them back → write."""

from collections.abc import Callable, Iterable
from importlib import import_module
from itertools import chain

from smt.base.errors import LineError
from smt.documents.choice import format_of
from smt.documents.foreign import foreign_languages, with_foreign_text_held
from smt.documents.sentence import Sentence
from smt.documents.source import InputFile, TextFile
from smt.documents.splitting import released, split
from smt.text.language import FR_EN, Languages
from smt.text.passages import running_text
from smt.text.segment import Approved, Document, Piece, Reviewed, Segment, merged
from smt.text.sentences import Units

Translate = Callable[[list[str]], Iterable[str]]
# Called as a document is split, with the characters to translate so far. It may raise to stop.
Watch = Callable[[int], None]


def translate_document(
    data: bytes,
    name: str,
    translate: Translate,
    languages: Languages = FR_EN,
    watch: Watch | None = None,
    units: Units = None,
) -> bytes:
    """The same document in English. `name` gives the format; any other file is running text.

    `translate` is called once, with the distinct sentences, and gives a line for each, as
    `Translator.translate_lines` does. A sentence with marks is a `MarkedText` on both sides.
    Sentences that are one of the `units`, such as `Translator.memory`, are given together.
    """
    return translate_file(InputFile(data, name, languages), translate, watch, units)


def translate_file(
    source: InputFile, translate: Translate, watch: Watch | None, units: Units
) -> bytes:
    if format := format_of(source.name, source.data):
        return Job(source, format, watch, units).run(translate)
    file = TextFile(source)
    passages = [*chain(*running_text([file.text.split("\n")], source.languages.source, units))]
    source.sentences += (each for passage in passages for each in passage.sentences)
    lines = list(dict.fromkeys(source.sentences))
    english = dict(zip(lines, translate(lines), strict=True))
    text = "".join(each.rebuild(map(english.__getitem__, each.sentences)) for each in passages)
    return file.written([(0, len(file.text), text.removesuffix("\n"))])


def translate_html(
    fragment: str,
    translate: Translate,
    languages: Languages = FR_EN,
    units: Units = None,
    spelling: str | None = None,
) -> str:
    """The same for a page, or a piece of one, that is a string."""
    source = InputFile(
        fragment.encode(errors="replace"), "the HTML", languages, "utf-8", spelling=spelling
    )
    return Job(source, "html", units=units).run(translate).decode()


class Job:
    """A document that has been read, and waits for the English of its `lines`."""

    def __init__(
        self, source: InputFile, format: str, watch: Watch | None = None, units: Units = None
    ) -> None:
        self.source = source
        self.document: Document = import_module(f"smt.documents.formats.{format}").read(source)
        self.lines: dict[str, Segment] = {}  # each with where it first stands
        self._parts: dict[Segment, list[Sentence | list[Piece]]] = {}
        foreign = foreign_languages(self.document.segments, source.languages)
        size = 0
        for segment in self.document.segments:
            if watch:
                watch(size)
            parts = self._parts[segment] = []
            pieces = with_foreign_text_held(segment, foreign, source.languages)
            for is_sentence, cells in split(pieces, segment.flows, source.languages.source, units):
                if is_sentence and (sentence := Sentence(cells, source.languages)).line:
                    size += len(sentence.line) * (sentence.line not in self.lines)
                    self.lines.setdefault(sentence.line, segment)
                    source.sentences.append(sentence.line)
                    parts.append(sentence)
                elif cells:
                    parts.append(cells)

    def run(self, translate: Translate) -> bytes:
        lines = list(self.lines)
        try:
            english = dict(zip(lines, translate(lines), strict=True))
        except LineError as error:
            segment = self.lines[lines[error.line - 1]]
            raise self.source.fault(*_placed(segment, error.problem)) from None
        for segment in self._parts:
            self._put_back(segment, english)
        written = self.document.write()  # which may find more problems
        for segment in self._parts:
            if segment.problem:
                self.source.warn(*_placed(segment, f"not translated: {segment.problem}"))
        return written

    def _put_back(self, segment: Segment, english: dict[str, str]) -> None:
        sentences = [part for part in self._parts[segment] if isinstance(part, Sentence)]
        kinds = {type(english[each.line]) for each in sentences}
        segment.is_approved, segment.is_reviewed = kinds == {Approved}, kinds == {Reviewed}
        if segment.problem or all(english[each.line] == each.line for each in sentences):
            return
        if not all(each.is_complete(english[each.line]) for each in sentences):
            segment.keep_source("its translation lost or repeated a placeholder or a mark")
            return
        cells: list[Piece] = []
        for part in self._parts[segment]:
            if not isinstance(part, Sentence):
                cells += part
                continue
            own, is_placed = part.translated(english[part.line])
            cells += own
            if not is_placed:
                start = english[part.line][:60]
                problem = f'formatting or a link may be on the wrong words in "{start}"'
                self.source.warn(*_placed(segment, problem))
        segment.translation = merged(released(cells))


def _placed(segment: Segment, problem: str) -> tuple[str, int | None]:
    """The problem and the line, as `InputFile.fault` and `warn` take them."""
    return (f"{segment.place}: {problem}", None) if segment.place else (problem, segment.line)
