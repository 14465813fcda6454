"""Translating a document: read → split → translate the sentences → put them back → write."""

from collections.abc import Callable, Iterable
from importlib import import_module

from smt.base.errors import InputError, LineError
from smt.documents.choice import format_of
from smt.documents.sentence import MAX_MARKS, Sentence
from smt.documents.source import Source
from smt.documents.splitting import released, split
from smt.text.language import FR_EN, Languages
from smt.text.segment import Document, Piece, Segment, merged

Translate = Callable[[list[str]], Iterable[str]]


def translate_document(
    data: bytes, name: str, translate: Translate, languages: Languages = FR_EN
) -> bytes:
    """The same document in English. `name` gives the format; any other file is running text.

    `translate` is called once, with the distinct sentences, and gives a line for each, as
    `Translator.translate_lines` does.
    """
    return Job(Source(data, name, languages), format_of(name) or "plain").run(translate)


def translate_html(fragment: str, translate: Translate, languages: Languages = FR_EN) -> str:
    """The same for a page, or a piece of one, that is a string."""
    source = Source(fragment.encode(errors="replace"), "the HTML", languages, "utf-8")
    return Job(source, "html").run(translate).decode()


class Job:
    """A document that has been read, and waits for the English of its `lines`."""

    def __init__(self, source: Source, format: str) -> None:
        self._name = source.name
        self.document: Document = import_module(f"smt.documents.formats.{format}").read(source)
        self.lines: dict[str, Segment] = {}  # each with where it first stands
        self._parts: dict[Segment, list[Sentence | list[Piece]]] = {}
        for segment in self.document.segments:
            parts = self._parts[segment] = []
            for is_sentence, cells in split(segment, source.languages.source):
                if is_sentence and (sentence := Sentence(cells, source.languages)).line:
                    if sentence.is_overfull:
                        problem = f"a sentence has over {MAX_MARKS} marks; clear its formatting"
                        raise self._fault(segment, problem)
                    self.lines.setdefault(sentence.line, segment)
                    parts.append(sentence)
                elif cells:
                    parts.append(cells)

    def run(self, translate: Translate) -> bytes:
        lines = list(self.lines)
        try:
            english = dict(zip(lines, translate(lines), strict=True))
        except LineError as error:
            raise self._fault(self.lines[lines[error.line - 1]], error.problem) from None
        for segment, parts in self._parts.items():
            if any(english[p.line] != p.line for p in parts if isinstance(p, Sentence)):
                runs = (
                    p.translated(english[p.line]) if isinstance(p, Sentence) else p for p in parts
                )
                segment.translation = merged(cell for run in runs for cell in released(run))
        return self.document.write()

    def _fault(self, segment: Segment, problem: str) -> InputError:
        if segment.place:
            return InputError(self._name, f"{segment.place}: {problem}")
        return InputError(self._name, problem, segment.line)
