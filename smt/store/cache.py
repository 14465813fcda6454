"""Spare later runs the checking and unpacking of a large part.

The user's cache has a folder for each checksum. It holds the part's arrays unpacked, ready to be
mapped, and an empty note for each file that was found sound. A note is named for the file's inode,
size and times, so any change to the file voids it. If the cache cannot be written, runs are slower.
"""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import IO

from platformdirs import user_cache_path

from smt.base.errors import SmtError
from smt.store.atomic import replacing
from smt.store.npz import is_packed, read_npz, write_npz
from smt.store.part import Arrays

MAX_BYTES = 2_000_000_000
MAX_IDLE = 30 * 24 * 3600  # seconds
_WORTH_IT = 500_000  # bytes of a part's file
_TICK = 2  # seconds: a file this new could change again without its times showing it


def cache_folder() -> Path:
    return Path(os.environ.get("SMT_CACHE") or user_cache_path("maxent-smt"))


class CachedPart:
    def __init__(self, stream: IO[bytes], checksum: str) -> None:
        self._stream, self._status = stream, os.fstat(stream.fileno())
        self._is_cached = self._status.st_size >= _WORTH_IT and self._status.st_ino != 0
        self._is_settled = time.time() - self._status.st_mtime > _TICK
        # A manifest may say anything, so its checksum cannot be a name as it is.
        self._folder = cache_folder() / "parts" / hashlib.sha256(checksum.encode()).hexdigest()[:32]

    def was_sound(self) -> bool:
        with suppress(OSError):
            if self._is_cached and self._note(self._status).exists():
                self._folder.touch()
                return True
        return False

    def note_sound(self) -> None:
        if self._is_cached and self._is_settled:
            with suppress(OSError):
                self._make_room()
                self._note(self._status).touch()

    def unpacked(self) -> Arrays | None:
        """A packed part's arrays, mapped from their copy, which is made if it is not there."""
        if not (self._is_cached and is_packed(self._stream)):
            return None
        copy = self._folder / "unpacked.npz"
        with suppress(OSError), copy.open("rb") as file:
            if self._note(os.fstat(file.fileno())).exists():
                return read_npz(file, mapped=True)
        arrays = read_npz(self._stream, mapped=False)
        with suppress(OSError, SmtError):
            self._make_room()
            with replacing(copy) as draft:
                write_npz(draft, arrays, packed=False)
            with copy.open("r+b") as file:
                os.fsync(file.fileno())  # or a power cut could leave the note without the data
                self._note(os.fstat(file.fileno())).touch()
                return read_npz(file, mapped=True)
        return arrays

    def _note(self, s: os.stat_result) -> Path:
        return self._folder / f"{s.st_dev}-{s.st_ino}-{s.st_size}-{s.st_mtime_ns}-{s.st_ctime_ns}"

    def _make_room(self) -> None:
        """Drop the parts that were used longest ago. Others may not read a private model here."""
        self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        self._folder.touch()
        total = 0
        parts = ((each.stat().st_mtime, each) for each in self._folder.parent.iterdir())
        for used, folder in sorted(parts, reverse=True):
            total += sum(file.stat().st_size for file in folder.glob("*.npz"))
            if folder != self._folder and (total > MAX_BYTES or time.time() - used > MAX_IDLE):
                shutil.rmtree(folder, ignore_errors=True)
