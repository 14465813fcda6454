"""Read, translate and write a block at a time, so that pipes flow and memory stays flat."""

import os
import warnings
from collections.abc import Generator, Iterable, Sequence
from contextlib import closing, nullcontext
from itertools import islice
from pathlib import Path

from smt.api.translator import Translator
from smt.base import progress
from smt.base.errors import InputError, LineError, SmtWarning, warn_about
from smt.batch.language import LanguageWatch
from smt.batch.passages import can_reread, read_passages
from smt.batch.reviewed import ReviewedTargets
from smt.batch.settings import Settings
from smt.batch.summary import Summary
from smt.batch.writer import Writer, place
from smt.explain.review import Review
from smt.store import FilePath
from smt.text.lines import open_output
from smt.text.passages import Passage
from smt.translate.translation import Translation


def stream(
    inputs: Sequence[FilePath],
    output: FilePath | None,
    translator: Translator,
    settings: Settings,
    summary: Summary,
    review: Review | None,
) -> None:
    """Translate the inputs one after another into one output."""
    totals = [_count_passages(path, settings) for path in inputs]
    writer = Writer(translator, settings)
    is_awaited = output is None or (Path(output).exists() and not Path(output).is_file())
    # The transaction keeps the sentences of an output that fails out of the review.
    with review.rows if review else nullcontext(), open_output(output) as out:
        out.write(writer.head)
        for path, total in zip(inputs, totals, strict=True):
            name = os.fsencode(path).decode(errors="replace")
            before = summary.sentences
            targets = settings.reviewed and ReviewedTargets(settings.reviewed, name, translator)
            passages = read_passages(path, settings, targets or translator.memory)
            search = _search(path, passages, targets or translator, settings.nbest or 1)
            out.write(writer.begin(name))
            if review:
                review.begin(name, writer.tags)
            with closing(search):
                # On a terminal the translations themselves show the progress.
                for passage, found in (
                    search if out.isatty() else progress.track(search, Path(name).name, total)
                ):
                    out.write(writer.text(name, passage, found))
                    if is_awaited:
                        out.flush()
                    for source, (best, *_) in zip(passage.sentences, found, strict=True):
                        summary.count(best)
                        if review:
                            review.add(place(name, passage.line), source, best)
            out.write(writer.end)
            if settings.column is not None and summary.sentences == before:
                warn_about(path, f"column {settings.column!r} has no text to translate")
        out.write(writer.foot)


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
