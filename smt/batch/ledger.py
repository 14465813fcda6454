"""The record of what `smt` wrote in an output folder, so that it replaces only its own files."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from smt.base.errors import InputError
from smt.store import replacing
from smt.text.lines import split_packing


class NotOursError(Exception):
    """The target is a file that `smt` did not write, or one that has changed since."""


class Ledger:
    """A hidden folder with an entry for each output.

    Each line of an entry is one version of the output: its origin (the checksums of the settings
    and the input), a space, and its own checksum.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder.resolve()
        self._entries = folder / ".smt-finished"

    def __contains__(self, file: Path) -> bool:
        """Whether this file is the output of some run."""
        return file.resolve().is_relative_to(self._folder) and self._entry(file).is_file()

    def is_finished(self, target: Path, origin: str) -> bool:
        return target.is_file() and _version(origin, target) in self._versions(target)

    def was_made_from(self, target: Path, origin: str) -> bool:
        """Whether the target was last written from this origin, whatever it holds now."""
        return any(each.startswith(os.fsencode(origin)) for each in self._versions(target)[-1:])

    @contextmanager
    def writing(self, target: Path, origin: str, force: bool) -> Iterator[Path]:
        """Yield a draft, which replaces the target if the enclosed work succeeds."""
        self._own_versions(target, force)
        with replacing(target) as draft:
            yield (named := draft.with_suffix(split_packing(target.name)[1]))  # as in .gz
            # Check again, as the user may have saved the file meanwhile. Record both versions
            # before the rename, so that whichever a killed run leaves is known to be ours.
            versions = [*self._own_versions(target, force), _version(origin, named)]
            with replacing(self._entry(target)) as entry:
                entry.write_bytes(b"".join(versions))
            named.rename(draft)

    def _own_versions(self, target: Path, force: bool) -> list[bytes]:
        if force or not target.exists():
            return []
        ending = _version("", target)
        if own := [each for each in self._versions(target) if each.endswith(ending)]:
            return own[-1:]
        raise NotOursError

    def _versions(self, target: Path) -> list[bytes]:
        entry = self._entry(target)
        return entry.read_bytes().splitlines(keepends=True) if entry.is_file() else []

    def _entry(self, target: Path) -> Path:
        name = os.path.relpath(target.parent.resolve() / target.name, self._folder)
        return self._entries / hashlib.sha256(os.fsencode(name)).hexdigest()[:32]


def checksum(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise InputError(file, f"cannot read it ({error.strerror})") from None


def _version(origin: str, file: Path) -> bytes:
    return os.fsencode(f"{origin} {checksum(file)}\n")
