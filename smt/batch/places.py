"""Choose the path and the format of each output, and refuse those that would destroy a file."""

import os
import sys
import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from smt.base.errors import InputError, SmtError
from smt.batch.ledger import Ledger
from smt.batch.passages import can_reread, document_format, read_passages
from smt.batch.reviewed import is_untouched
from smt.batch.settings import Settings
from smt.documents.choice import ARCHIVES, SUFFIXES, is_binary, suffix_of
from smt.explain.review import is_review
from smt.store import FilePath
from smt.text.detection import LanguageDetector
from smt.text.language import Languages
from smt.text.lines import split_packing
from smt.text.paths import check_outputs


def means_folder(inputs: Sequence[FilePath], output: FilePath) -> bool:
    """Whether `-o` names a folder. For several files, a new name with no extension does."""
    if Path(output).exists():
        return Path(output).is_dir()
    is_many = len(inputs) > 1 and not Path(output).suffix and str(output) != "-"
    return is_many or str(output).endswith(("/", os.sep)) or any(Path(p).is_dir() for p in inputs)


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


def pair_up(
    inputs: Sequence[FilePath], folder: Path, settings: Settings, outputs: Ledger
) -> list[tuple[Path, Path]]:
    """Each file to translate, with its target. Earlier `outputs` in a folder are left out."""
    if folder.exists() and not folder.is_dir():
        raise SmtError(f"{folder} is a file; name a folder for the translations")
    pairs: dict[str, tuple[Path, Path]] = {}
    languages = settings.languages
    for given in inputs:
        for source, name in _files(given, outputs):
            target = folder / name.with_name(_english_name(name.name, settings, languages))
            # macOS and Windows take names that differ only in case for one file.
            key = unicodedata.normalize("NFC", str(target)).casefold()
            other, _ = pairs.setdefault(key, (source, target))
            if other.resolve() != source.resolve():
                raise SmtError(
                    f"{other} and {source} would both be written to {target}; "
                    "rename one, or name a folder that holds both"
                )
    return list(pairs.values())


def _files(given: FilePath, outputs: Ledger) -> Iterator[tuple[Path, Path]]:
    path = Path(given)
    if can_reread(given):
        yield path, Path(path.name)
    elif path.is_dir():
        files = [file for file in _walk(path) if file not in outputs]
        if not files:
            raise InputError(given, "the folder has no files to translate; check the path")
        yield from ((file, file.relative_to(path)) for file in files)
    elif str(given) == "-" or path.exists():
        raise InputError(given, "a pipe has no name to give its translation; write it to a file")
    else:
        raise InputError(given, "no such file; check the path")


def _walk(folder: Path) -> Iterator[Path]:
    """Hidden files and those that Windows and Office leave about are not the user's text."""
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith((".", "~$")) or entry.name in ("Thumbs.db", "desktop.ini"):
            continue
        if entry.is_dir() and not entry.is_symlink():
            yield from _walk(entry)
        elif entry.is_file():
            yield entry


def _english_name(name: str, settings: Settings, languages: Languages) -> str:
    """`a.txt` keeps its name, `a.fr.gz` becomes `a.en.gz`, and as JSON lines `a.en.jsonl.gz`."""
    plain, packing = split_packing(name)
    stem, *suffixes = plain.split(".")
    suffixes = [languages.target if each.lower() == languages.source else each for each in suffixes]
    if settings.format != "text":
        suffixes.append(str(settings.format))
    return ".".join([stem, *suffixes]) + packing


def is_original(path: FilePath, settings: Settings, detector: LanguageDetector) -> bool:
    """Whether a file that is about to be replaced by a translation is in the source language."""
    if not can_reread(path) or settings.nbest or settings.explain:
        return False
    settings = replace(settings, encoding=None)
    with suppress(SmtError), warnings.catch_warnings(action="ignore"):
        is_bilingual = document_format(path, settings) in ("po", "xliff")
        if not is_bilingual and settings.format in (None, "text"):
            passages = next(read_passages(path, settings), [])
            lines = [each for passage in passages for each in passage.sentences]
            return bool(detector.looks_like_source(lines, min_votes=3))
    return False


def protect(
    inputs: Iterable[FilePath], outputs: Iterable[FilePath | None], settings: Settings
) -> None:
    """Refuse any output that is a file to read, by any name, or lies in the model."""
    model, outputs = settings.model_path.resolve(), list(outputs)
    if settings.review is not None:
        page = Path(settings.review).resolve()
        if any(Path(each).resolve().is_relative_to(page) for each in outputs if each is not None):
            raise SmtError(f"{settings.review} is also the output; give the review another name")
        outputs.append(settings.review)
    check_outputs(
        outputs,
        [*inputs, settings.glossary, settings.tm, settings.reviewed, *model.glob("*")],
        all_written=False,
    )
    for output in outputs:
        if output is not None and Path(output).resolve().is_relative_to(model):
            raise SmtError(f"{output} is inside the model; choose another place for the output")
    is_replaced = settings.review is not None and page.is_file() and not settings.force
    if is_replaced and not (is_review(page) or is_untouched(page)):
        is_page = ".htm" in page.suffix.lower()
        problem = "is no review page" if is_page else "may hold a reviewer's work"
        raise SmtError(f"{settings.review} {problem}; name another, or give --force")
