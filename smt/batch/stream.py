"""Read, translate and write a block at a time, so that pipes flow and memory stays flat."""

import os
import warnings
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

from smt import progress
from smt.batch.language import LanguageWatch
from smt.batch.passages import Passage, can_reread, read_passages
from smt.batch.settings import Settings
from smt.batch.summary import Summary
from smt.batch.writer import Writer
from smt.decode.translation import Translation
from smt.errors import InputError, LineError, SmtWarning
from smt.store import FilePath
from smt.text.lines import open_output
from smt.translator import Translator


def stream(
    inputs: Sequence[FilePath],
    output: FilePath | None,
    translator: Translator,
    settings: Settings,
    summary: Summary,
) -> None:
    """Translate the inputs one after another into one output."""
    totals = [_count_passages(path, settings) for path in inputs]
    writer = Writer(translator, settings)
    is_awaited = output is None or (Path(output).exists() and not Path(output).is_file())
    with open_output(output) as out:
        out.write(writer.head)
        for path, total in zip(inputs, totals, strict=True):
            name = os.fsencode(path).decode(errors="replace")
            done = _search(path, read_passages(path, settings), translator, settings.nbest or 1)
            if not out.isatty():  # there the translations show the progress
                done = progress.track(done, Path(name).name.replace("[", r"\["), total)
            for passage, found in done:
                out.write(writer.text(name, passage, found))
                if is_awaited:
                    out.flush()
                for translations in found:
                    summary.count(translations[0])
        out.write(writer.foot)
    summary.files += len(inputs)


def _count_passages(path: FilePath, settings: Settings) -> int | None:
    """Reading is quick beside translating, and a fault on the last line is best found first."""
    if not can_reread(path) and (str(path) == "-" or Path(path).exists()):
        return None
    with warnings.catch_warnings(action="ignore", category=SmtWarning):
        return sum(map(len, read_passages(path, settings)))


def _search(
    path: FilePath, blocks: Iterable[list[Passage]], translator: Translator, nbest: int
) -> Iterator[tuple[Passage, list[list[Translation]]]]:
    """A block is whatever has arrived: one line from a person, or enough for every worker."""
    language = LanguageWatch(path)
    for block in blocks:
        found = translator.search((each for p in block for each in p.sentences), nbest)
        try:
            for passage in block:
                translations = list(islice(found, len(passage.sentences)))
                for source, (best, *_) in zip(passage.sentences, translations, strict=True):
                    language.see(source, best)
                yield passage, translations
            next(found, None)  # lets the workers go
        except LineError as error:
            lines = [passage.line for passage in block for _ in passage.sentences]
            raise InputError(path, error.problem, lines[error.line - 1]) from None
        language.pause()
