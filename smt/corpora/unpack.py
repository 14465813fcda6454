"""Find a recipe's files among loose files, folders and archives."""

import hashlib
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path
from typing import IO

from smt.base.errors import InputError
from smt.corpora.entries import Entry
from smt.text.lines import read_bytes, split_packing

MAX_UNPACKED = 4 << 30  # bytes from one archive; Europarl's gives 0.7 GB
_DAMAGED = tarfile.TarError, zipfile.BadZipFile, EOFError, lzma.LZMAError, zlib.error, RuntimeError


def gather(entry: Entry, places: Sequence[Path], scratch: Path) -> dict[str, Path]:
    """The entry's members by name, in name order. Those in archives are copied to `scratch`.

    A name leaves out folders and any `.gz`, `.xz` or `.bz2`. A file named like one of the entry's
    sources must have its checksum.
    """
    checksums = {source.name: source.sha256 for source in entry.sources if source.sha256}
    found: dict[str, Path] = {}
    for file in _files(entry, places):
        name = _plain_name(file.name)
        _check(file, checksums.get(file.name) or checksums.get(name), str(file))
        if _is_member(entry, name):
            found.setdefault(name, file)
            continue
        for copy in _extract(entry, file, scratch):
            _check(copy, checksums.get(copy.name), f"{file} ({copy.name})")
            found.setdefault(copy.name, copy)
    missing = [each for each in entry.members if not any(fnmatchcase(n, each) for n in found)]
    if missing:
        more = f" and {len(missing) - 1} more" if missing[1:] else ""
        remedy = f"`smt corpus list {entry.name}` gives the addresses"
        raise InputError(places[0], f"{entry.name} also needs {missing[0]}{more}; {remedy}")
    return dict(sorted(found.items()))


def _files(entry: Entry, places: Iterable[Path]) -> Iterator[Path]:
    """The places that are files, and from each folder the files that the catalogue names."""
    sources = {source.name for source in entry.sources}
    for place in places:
        if place.is_file():
            yield place
        elif place.is_dir():
            for file in sorted(place.rglob("*")):
                named = file.name in sources or _is_member(entry, _plain_name(file.name))
                if named and file.is_file():
                    yield file
        else:
            raise InputError(place, "no such file or folder; check the path")


def _plain_name(path: str) -> str:
    return split_packing(re.split(r"[/\\:]", path)[-1])[0]


def _is_member(entry: Entry, name: str) -> bool:
    return any(fnmatchcase(name, pattern) for pattern in entry.members)


def _check(file: Path, sha256: str | None, shown: str) -> None:
    if sha256 is not None and sha256 not in _checksums(file):
        problem = "wrong checksum, so it is damaged, edited or another edition; get it again"
        raise InputError(shown, problem)


def _checksums(file: Path) -> Iterator[str]:
    """Of the file as it is, and of its content, in case it was compressed after downloading."""
    with file.open("rb") as stream:
        yield hashlib.file_digest(stream, "sha256").hexdigest()
    yield content_checksum(file)


def content_checksum(file: Path) -> str:
    """The SHA-256 of a file once it is decompressed."""
    content = hashlib.sha256()
    for block in read_bytes(file):
        content.update(block)
    return content.hexdigest()


def _extract(entry: Entry, archive: Path, scratch: Path) -> list[Path]:
    """Copy members out under their bare names, so that an archive chooses no path."""
    copies, room = [], MAX_UNPACKED
    try:
        for path, stream in _contents(archive):
            copy = scratch / _plain_name(path)
            if _is_member(entry, copy.name) and not copy.exists():
                with copy.open("wb") as output:
                    while block := stream.read(1 << 20):
                        if (room := room - output.write(block)) < 0:
                            problem = f"it unpacks to more than {MAX_UNPACKED:,} bytes; check it"
                            raise InputError(archive, problem)
                copies.append(copy)
    except (*_DAMAGED, OSError) as error:
        if getattr(error, "errno", None):  # the disk's fault, not the archive's
            raise
        problem = f"this is neither a file of {entry.name} nor a whole tar or zip; get it again"
        raise InputError(archive, problem) from error
    return copies


def _contents(archive: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if zipfile.is_zipfile(archive) and not tarfile.is_tarfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            for name in zipped.namelist():
                with zipped.open(name) as stream:
                    yield name, stream
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (content := tar.extractfile(member)):
                    yield member.name, content
            # Read on to the end, where the compression keeps its own checksum.
            while tar.fileobj.read(1 << 20):
                pass
