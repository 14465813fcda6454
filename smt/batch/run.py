"""One run over some files: a document is translated whole, and text a block at a time.

The blocks keep pipes flowing and memory flat.
"""

import os
import time
import warnings
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from itertools import islice
from pathlib import Path

from smt.api.translator import Translator
from smt.base import progress
from smt.base.errors import InputError, LineError, SmtWarning, warn_about
from smt.batch.language import LanguageWatch
from smt.batch.passages import can_reread, read_file, read_passages
from smt.batch.reviewed import ReviewedTargets, XliffReview
from smt.batch.settings import Settings
from smt.batch.summary import Summary
from smt.batch.writer import Writer, place
from smt.documents.choice import suffix_of
from smt.documents.translating import Job
from smt.explain.review import Review
from smt.store import FilePath
from smt.text.lines import open_output
from smt.text.passages import Passage
from smt.translate.translation import Translation


class Run:
    """A translator, with the summary and the review that all of the run's files add to."""

    def __init__(self, settings: Settings) -> None:
        self._start, self._settings = time.perf_counter(), settings
        self.translator, self.fingerprint = settings.load()
        self.summary = Summary()
        self.review: Review | None = None
        self.anchors = frozenset[str]()  # the headings that its Markdown files link to

    @contextmanager
    def recording(self) -> Iterator[None]:
        """Time the run. Collect its review, if one is wanted, and write that if all goes well."""
        if (path := self._settings.review) is None:
            yield
        else:
            self.review = Review() if suffix_of(path).startswith(".htm") else XliffReview()
            with closing(self.review.rows), open_output(path) as out:
                yield
                out.writelines(self.review.page())
        self.summary.seconds = time.perf_counter() - self._start

    def write(self, inputs: Sequence[FilePath], format: str | None, to: FilePath | None) -> None:
        """Write one output: a document in its `format`, or else the inputs one after another."""
        # The transaction keeps the sentences of an output that fails out of the review.
        with self.review.rows if self.review else nullcontext():
            if format:
                self._write_document(inputs[0], format, to)
            else:
                self._write_text(inputs, to)

    def _write_document(self, path: FilePath, format: str, output: FilePath | None) -> None:
        name, targets = self._open(path)
        source = read_file(path, self._settings)
        source.linked_anchors = self.anchors
        if targets:
            source.spelling = targets.translator.spelling
        job = Job(source, format, units=targets or self.translator.memory)
        search = (targets or self.translator.with_spelling(source.spelling)).search

        def translate(lines: list[str]) -> Iterator[str]:
            language = LanguageWatch(path, self.translator.detector)
            found = progress.track(search(lines), Path(name).name, len(lines))
            for line, (best, *_) in zip(lines, found, strict=True):
                language.see(line, best)
                at = job.lines[line]
                self._count(f"{name}, {at.place}" if at.place else place(name, at.line), line, best)
                yield best.text
            language.pause()

        if self._settings.column is not None and format != "xlsx":
            warn_about(path, "it is no table, so --column does nothing and all of it is translated")
        if not job.lines:
            warn_about(path, "it has no text that needs translating")
        if self.review:
            self.review.begin(name, source.tags)
        with open_output(output) as out:
            out.buffer.write(job.run(translate))

    def _write_text(self, inputs: Sequence[FilePath], output: FilePath | None) -> None:
        settings, translator = self._settings, self.translator
        totals = [_count_passages(path, settings) for path in inputs]
        writer = Writer(translator, settings)
        is_awaited = output is None or (Path(output).exists() and not Path(output).is_file())
        with open_output(output) as out:
            out.write(writer.head)
            for path, total in zip(inputs, totals, strict=True):
                (name, targets), before = self._open(path), self.summary.sentences
                passages = read_passages(path, settings, targets or translator.memory)
                search = _search(path, passages, targets or translator, settings.nbest or 1)
                out.write(writer.begin(name))
                if self.review:
                    self.review.begin(name, writer.tags)
                with closing(search):
                    # On a terminal the translations themselves show the progress.
                    for passage, found in (
                        search if out.isatty() else progress.track(search, Path(name).name, total)
                    ):
                        out.write(writer.text(name, passage, found))
                        if is_awaited:
                            out.flush()
                        for source, (best, *_) in zip(passage.sentences, found, strict=True):
                            self._count(place(name, passage.line), source, best)
                out.write(writer.end)
                if settings.column is not None and self.summary.sentences == before:
                    warn_about(path, f"column {settings.column!r} has no text to translate")
            out.write(writer.foot)

    def _open(self, path: FilePath) -> tuple[str, ReviewedTargets | None]:
        """An input's name as outputs give it, and the reviewer's English for it."""
        name, reviewed = os.fsencode(path).decode(errors="replace"), self._settings.reviewed
        return name, ReviewedTargets(reviewed, name, self.translator) if reviewed else None

    def _count(self, place: str, source: str, translation: Translation) -> None:
        self.summary.count(translation)
        if self.review:
            self.review.add(place, source, translation)


def _count_passages(path: FilePath, settings: Settings) -> int | None:
    """Read the file once ahead, for the progress bar and to report its faults before any work."""
    if not can_reread(path) and (str(path) == "-" or Path(path).exists()):
        return None
    with warnings.catch_warnings(action="ignore", category=SmtWarning):
        return sum(map(len, read_passages(path, settings)))


def _search(
    path: FilePath,
    blocks: Iterable[list[Passage]],
    translator: Translator | ReviewedTargets,
    nbest: int,
) -> Generator[tuple[Passage, list[list[Translation]]], None, None]:
    """Translate each block as it arrives, whether it is one typed line or thousands."""
    language = LanguageWatch(path, translator.detector)
    for block in blocks:
        found = translator.search((each for p in block for each in p.sentences), nbest)
        try:
            for passage in block:
                translations = list(islice(found, len(passage.sentences)))
                for source, (best, *_) in zip(passage.sentences, translations, strict=True):
                    language.see(source, best)
                yield passage, translations
            next(found, None)  # finish the generator, which frees the workers
        except LineError as error:
            lines = [passage.line for passage in block for _ in passage.sentences]
            raise InputError(path, error.problem, lines[error.line - 1]) from None
        language.pause()
