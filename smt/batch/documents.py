"""Translating a document into a file of its own format."""

import os
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

from smt.api.translator import Translator
from smt.base import progress
from smt.base.errors import InputError, warn_about
from smt.batch.language import LanguageWatch
from smt.batch.passages import document_format, read_document
from smt.batch.reviewed import ReviewedTargets
from smt.batch.settings import Settings
from smt.batch.summary import Summary
from smt.batch.writer import place
from smt.documents.choice import ARCHIVES, SUFFIXES, is_binary, suffix_of
from smt.explain.review import Review
from smt.store import FilePath
from smt.text.lines import open_output


def format_to_keep(path: FilePath, output: FilePath | None, settings: Settings) -> str | None:
    """The format that a file is written back in, or None if its translation is lines of text.

    `settings` are as they were given. An output whose name belies its content is refused.
    """
    suffix = suffix_of(output or "")
    is_xliff = suffix in (".xlf", ".xliff") and document_format(path, settings) != "xliff"
    if is_xliff or suffix in (".jsonl", ".tmx"):
        settings = settings.for_output(output)
    format = document_format(path, settings)
    if settings.format not in (None, "text") or settings.nbest or settings.explain:
        format = None
    if format is None and is_binary(output or ""):
        raise InputError(path, f"its translation is plain text; end the name of {output} in .txt")
    is_named = suffix in SUFFIXES or is_binary(output or "") or (format in ARCHIVES and suffix)
    if format and is_named and SUFFIXES.get(suffix) != format and suffix != suffix_of(path):
        own = next(each for each, named in SUFFIXES.items() if named == format)
        raise InputError(path, f"a document keeps its format; end the name of {output} in {own}")
    if format in ARCHIVES and output is None and sys.stdout.isatty():
        raise InputError(path, f"its translation is a .{format} file; name one with -o")
    return format


def write_document(
    path: FilePath,
    format: str,
    output: FilePath | None,
    translator: Translator,
    settings: Settings,
    summary: Summary,
    review: Review | None,
    anchors: frozenset[str] = frozenset(),
) -> None:
    name = os.fsencode(path).decode(errors="replace")
    targets = settings.reviewed and ReviewedTargets(settings.reviewed, name, translator)
    spelling = targets.translator.spelling if targets else None
    job = read_document(path, format, settings, targets or translator.memory, anchors, spelling)
    search = (targets or translator.with_spelling(job.source.spelling)).search

    def translate(lines: list[str]) -> Iterator[str]:
        language = LanguageWatch(path, translator.detector)
        found = progress.track(search(lines), Path(name).name, len(lines))
        for line, (best, *_) in zip(lines, found, strict=True):
            language.see(line, best)
            summary.count(best)
            if review:
                where = job.lines[line]
                review.add(
                    f"{name}, {where.place}" if where.place else place(name, where.line), line, best
                )
            yield best.text
        language.pause()

    if settings.column is not None and format != "xlsx":
        warn_about(path, "it is no table, so --column does nothing and all of it is translated")
    if not job.lines:
        warn_about(path, "it has no text that needs translating")
    # The transaction keeps the sentences of an output that fails out of the review.
    with review.rows if review else nullcontext(), open_output(output) as out:
        if review:
            review.begin(name, job.source.tags)
        out.buffer.write(job.run(translate))
