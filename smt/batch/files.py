"""The two ways to translate files: into one output, or each into its own."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from smt.base import progress
from smt.base.errors import InputError, SmtError, warn
from smt.batch.documents import format_to_keep, write_document
from smt.batch.ledger import Ledger, checksum
from smt.batch.places import pair_up, protect
from smt.batch.settings import Settings
from smt.batch.stream import stream
from smt.batch.summary import Summary
from smt.batch.writer import reviewing
from smt.store import FilePath


def translate_files(
    inputs: FilePath | Iterable[FilePath],
    output: FilePath | None = None,
    settings: Settings | None = None,
) -> Summary:
    """Translate files one after another into a file, or to standard output.

    `-` is standard input, whose lines are answered as they arrive. A file is written whole or not
    at all, and never over an input, the glossary or the model.
    """
    start, summary, files = time.perf_counter(), Summary(), _listed(inputs)
    output = None if str(output) == "-" else output
    if folder := next((path for path in files if Path(path).is_dir()), None):
        raise InputError(folder, "this is a folder; name a folder for its translations with -o")
    settings = settings or Settings()
    formats = [format for path in files if (format := format_to_keep(path, output, settings))]
    if formats and len(files) > 1:
        raise SmtError("a document cannot share its output with other files; name a folder with -o")
    settings = settings.for_output(None if formats else output)
    is_table = settings.column is not None and settings.format == "text" and not settings.explain
    if is_table and len(files) > 1:
        raise SmtError("several tables cannot share one output; name a folder with -o")
    protect(files, [output], settings)
    with reviewing(settings) as review:
        translator, _ = settings.load()
        if formats:
            write_document(files[0], formats[0], output, translator, settings, summary, review)
        else:
            stream(files, output, translator, settings, summary, review)
    summary.seconds = time.perf_counter() - start
    return summary


def translate_to_folder(
    inputs: FilePath | Iterable[FilePath], folder: FilePath, settings: Settings | None = None
) -> Summary:
    """Translate files, and all the files under folders, each to its own file in `folder`.

    A file is skipped if an earlier run finished it from the same input, model and settings, and no
    review needs its sentences. One that cannot be read goes into the summary's `failures` with a
    warning, and the rest go on.
    """
    from importlib.metadata import version

    start, summary, ledger = time.perf_counter(), Summary(), Ledger(Path(folder))
    given = settings or Settings()
    settings = given.for_output(None)
    pairs = pair_up(_listed(inputs), Path(folder), settings, ledger)
    protect((source for source, _ in pairs), (target for _, target in pairs), settings)
    translator, fingerprint = settings.load()
    fingerprint += f" {version('maxent-smt')}"
    with reviewing(settings) as review:
        for source, target in progress.track(pairs, "Files", len(pairs)):
            try:
                format = format_to_keep(source, target, given)
                origin = f"{fingerprint} {checksum(source)} {format}"
                if settings.format != "text":
                    origin += f" {source}"  # the output names it
                if not review and ledger.is_finished(target, origin):
                    summary.skipped += 1
                    continue
                with ledger.writing(target, origin):
                    if format:
                        write_document(
                            source, format, target, translator, settings, summary, review
                        )
                    else:
                        stream([source], target, translator, settings, summary, review)
            except InputError as error:
                summary.failures.append(error)
                warn(f"{error} ({target} is out of date)" if target.exists() else str(error))
    summary.seconds = time.perf_counter() - start
    return summary


def _listed(inputs: FilePath | Iterable[FilePath]) -> list[FilePath]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
