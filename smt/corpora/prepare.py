"""From a catalogue entry to files in a data folder: download, unpack, prepare, check, rename."""

import filecmp
import hashlib
import lzma
from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from smt.base.errors import InputError, SmtError, listed
from smt.corpora import casing, hansards, recipes
from smt.corpora.download import download
from smt.corpora.entries import FOLDER, Entry, find
from smt.corpora.unpack import gather
from smt.store import FilePath
from smt.store.atomic import check_replaceable, keep_access

_RECIPES: dict[str, recipes.Recipe] = {
    "hansards": hansards.prepare,
    "naacl2003": recipes.naacl2003,
    "europarl": recipes.europarl,
    "flores": recipes.flores,
    "reuters": casing.reuters,
    "earnings": casing.earnings,
    "sotu": casing.sotu,
}


def get_corpus(
    corpus: str | Entry,
    folder: FilePath,
    copies: Sequence[FilePath] = (),
    cache: FilePath | None = None,
) -> list[Path]:
    """Prepare a corpus in a data folder and return its files. None appears unless all are right.

    `copies` are files, folders or archives to use instead of downloading. Downloads are kept in
    `cache`, by default the user's cache folder. No file with other content is replaced.
    """
    entry, target = find(corpus) if isinstance(corpus, str) else corpus, Path(folder)
    if target.exists() and not target.is_dir():
        raise SmtError(f"{folder} is a file; name a folder for the corpora")
    for name in entry.files:
        check_replaceable(target / name)
    target.mkdir(parents=True, exist_ok=True)
    if not entry.sources:
        return _prepare(entry, [FOLDER / entry.name], target)
    if copies:
        return _prepare(entry, [Path(each) for each in listed(copies, "paths")], target)
    downloads = [download(each, None if cache is None else Path(cache)) for each in entry.sources]
    try:
        return _prepare(entry, downloads, target)
    except InputError:
        # With no checksum, a cut download shows only now, and must not be taken next time.
        for source, file in zip(entry.sources, downloads, strict=True):
            if source.sha256 is None:
                file.unlink()
        raise


def _prepare(entry: Entry, places: list[Path], target: Path) -> list[Path]:
    with TemporaryDirectory(".partial", f".{entry.name}.", target) as work:
        unpacked = Path(work, "sources")
        unpacked.mkdir()
        members = gather(entry, places, unpacked)
        drafts = {}
        for name, content in _RECIPES.get(entry.name, recipes.unchanged)(entry, members):
            drafts[target / name] = draft = Path(work, Path(name).name)
            checksum = _write(draft, content)
            if checksum != entry.prepared.get(name, checksum):
                problem = f"{name} came out with the wrong checksum, so this copy is incomplete"
                raise InputError(places[0], f"{problem}, edited or another edition; get it again")
        for file, draft in drafts.items():
            if file.exists() and not filecmp.cmp(file, draft, shallow=False):
                raise SmtError(f"{file} holds something else; move it, or choose another folder")
        for file, draft in drafts.items():
            file.parent.mkdir(exist_ok=True)
            keep_access(file, draft)
            draft.replace(file)
    return list(drafts)


def _write(file: Path, content: Iterable[bytes]) -> str:
    """Write a file, and return the SHA-256 of what it holds."""
    checksum = hashlib.sha256()
    # xz's usual level makes the Hansards half the size, but takes minutes.
    with lzma.open(file, "wb", preset=0) if file.suffix == ".xz" else file.open("wb") as stream:
        for block in content:
            checksum.update(block)
            stream.write(block)
    return checksum.hexdigest()
