"""The two ways to translate files: into one output, or each into its own."""

import os
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

from smt.base import progress
from smt.base.errors import InputError, SmtError, warn
from smt.batch.ledger import Ledger, NotOursError, checksum
from smt.batch.passages import can_reread
from smt.batch.places import format_to_keep, is_original, pair_up, protect
from smt.batch.reviewed import is_untouched
from smt.batch.run import Run
from smt.batch.settings import Settings
from smt.batch.summary import Summary
from smt.documents.choice import SUFFIXES, suffix_of
from smt.documents.heading_anchors import linked_anchors
from smt.store import FilePath
from smt.text.detection import LanguageDetector
from smt.text.paths import check_outputs


def translate_files(
    inputs: FilePath | Iterable[FilePath],
    output: FilePath | None = None,
    settings: Settings | None = None,
) -> Summary:
    """Translate files one after another into a file, or to standard output.

    `-` is standard input, whose lines are answered as they arrive. A file is written whole or not
    at all, and never over an input, the glossary or the model. One in the source language is
    replaced only with `force`.
    """
    files, output = _listed(inputs), None if str(output) == "-" else output
    if folder := next((path for path in files if Path(path).is_dir()), None):
        raise InputError(folder, "this is a folder; name a folder for its translations with -o")
    given = settings = settings or Settings()
    formats = [format for path in files if (format := format_to_keep(path, output, settings))]
    if formats and len(files) > 1:
        raise SmtError("a document cannot share its output with other files; name a folder with -o")
    settings = settings.for_output(None if formats else output)
    is_table = settings.column is not None and settings.format == "text" and not settings.explain
    if is_table and len(files) > 1:
        raise SmtError("several tables cannot share one output; name a folder with -o")
    protect(files, [output], settings)
    run = Run(settings)
    if output and not settings.force:
        if settings.format == "text" and is_original(output, given, run.translator.detector):
            problem = f"{output} is in {settings.languages.names[0]}, so it may be an original"
            raise SmtError(f"{problem}; choose another output, or give --force")
        if settings.format == "xliff" and can_reread(output) and not is_untouched(output):
            raise SmtError(f"{output} may hold a reviewer's work; name another, or give --force")
    with run.recording():
        run.write(files, formats[0] if formats else None, output)
    run.summary.files = len(files)
    return run.summary


def translate_to_folder(
    inputs: FilePath | Iterable[FilePath], folder: FilePath, settings: Settings | None = None
) -> Summary:
    """Translate files, and all the files under folders, each to its own file in `folder`.

    A file is skipped if an earlier run finished it from the same input, model and settings, and no
    review needs its sentences. One that cannot be read goes into the summary's `failures` with a
    warning, and the rest go on. Without `force`, a file in `folder` that `smt` did not write, or
    that has changed since, is left as it is with a warning.
    """
    from importlib.metadata import version

    given, ledger = settings or Settings(), Ledger(Path(folder))
    settings, pairs, failures = given.for_output(None), [], []
    for source, target in pair_up(_listed(inputs), Path(folder), settings, ledger):
        if problem := _unwritable(target):
            failures.append(error := InputError(source, problem))
            warn(str(error))
        else:
            pairs.append((source, target))
    protect((source for source, _ in pairs), (target for _, target in pairs), settings)
    run = Run(settings)
    summary, fingerprint = run.summary, f"{run.fingerprint} {version('maxent-smt')}"
    summary.failures += failures
    markdown = (path for path, _ in pairs if SUFFIXES.get(suffix_of(path)) == "markdown")
    run.anchors = linked_anchors(filter(Path.is_file, markdown))
    with run.recording():
        for source, target in progress.track(pairs, "Files", len(pairs)):
            try:
                format = format_to_keep(source, target, given)
                origin = f"{fingerprint} {checksum(source)} {format}"
                if format == "markdown" and run.anchors:
                    origin += f" {crc32(' '.join(sorted(run.anchors)).encode())}"
                if settings.format != "text":
                    origin += f" {source}"  # the output names it
                if not run.review and ledger.is_finished(target, origin):
                    summary.skipped += 1
                    continue
                with ledger.writing(target, origin, settings.force) as draft:
                    run.write([source], format, draft)
                summary.files += 1
            except NotOursError:
                if ledger.was_made_from(target, origin):  # only the user's edits are new
                    summary.skipped += 1
                else:
                    summary.kept.append(target)
                warn(_why_kept(target, ledger, given, run.translator.detector))
            except InputError as error:
                summary.failures.append(error)
                warn(f"{error} ({target} is out of date)" if target.exists() else str(error))
    return summary


def _unwritable(target: Path) -> str | None:
    """Why this one output cannot be written: its name is too long, say, or a folder has it."""
    try:
        check_outputs([target], all_written=False)
    except SmtError as error:
        return str(error)
    return f"{target} is no regular file" if target.exists() and not target.is_file() else None


def _why_kept(target: Path, ledger: Ledger, settings: Settings, detector: LanguageDetector) -> str:
    if target in ledger:
        return f"{target} has changed since smt wrote it, so it stays; --force replaces it"
    if is_original(target, settings, detector):
        language = settings.languages.names[0]
        return f"{target} is in {language}, so it stays; are the two folders swapped?"
    return f"{target} was not written by smt, so it stays; --force replaces it"


def _listed(inputs: FilePath | Iterable[FilePath]) -> list[FilePath]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else list(inputs)
