"""Which files of an output folder are finished, and from what."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smt.base.errors import InputError
from smt.store import replacing


class Ledger:
    """A hidden folder with an entry for each output, made when the work on it begins.

    Once the output is whole, its entry holds the checksums of the settings, the input and the
    output. It is finished only while all three still match.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._entries = folder / ".smt-finished"

    def __contains__(self, file: Path) -> bool:
        """Whether this file is the output of some run."""
        return file.resolve().is_relative_to(self._folder) and self._entry(file).is_file()

    def is_finished(self, target: Path, origin: str) -> bool:
        entry = self._entry(target)
        return entry.is_file() and target.is_file() and entry.read_bytes() == _seal(target, origin)

    @contextmanager
    def writing(self, target: Path, origin: str) -> Iterator[None]:
        """Record the target as finished if the enclosed work succeeds."""
        entry = self._entry(target)
        if not entry.exists():
            _write(entry, b"")
        yield
        _write(entry, _seal(target, origin))

    def _entry(self, target: Path) -> Path:
        name = os.path.relpath(target.parent.resolve() / target.name, self._folder)
        return self._entries / hashlib.sha256(os.fsencode(name)).hexdigest()[:32]


def checksum(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(file, f"cannot read it ({error.strerror})") from None


def _seal(target: Path, origin: str) -> bytes:
    return os.fsencode(f"{origin} {checksum(target)}\n")


def _write(entry: Path, content: bytes) -> None:
    with replacing(entry) as draft:
        draft.write_bytes(content)
