"""Spare later runs the checking and reading of a large part, and let them share its memory.

The user's cache has a folder for each checksum. It holds the part's arrays as one record in a
`.npy` file, which numpy maps, and an empty stamp for each file that was found sound. A stamp is
named for the file's inode, size and times, so any change to the file voids it. A copy is only ever
replaced by renaming, which is safe while it is mapped. Without a cache, runs are slower.
"""

import hashlib
import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from smt.base.errors import SmtError
from smt.store.atomic import replacing
from smt.store.npz import LOADING
from smt.store.part import Arrays

MAX_BYTES = 2_000_000_000
MAX_IDLE = 30 * 24 * 3600  # seconds
LEAST_PACKED, LEAST_PLAIN = 100_000, 30_000_000  # bytes of a part's file that is worth a copy
_TICK = 2  # seconds: a file this new could change again without its times showing it
_COPY = "arrays.npy"
_UNUSABLE = OSError, ValueError, SmtError


def cache_folder() -> Path:
    try:
        return Path(os.environ.get("SMT_CACHE") or user_cache_path("maxent-smt"))
    except RuntimeError:
        raise SmtError("there is no home folder to keep a cache in; set SMT_CACHE") from None


def load(checksum: str, sound: os.stat_result | None = None) -> Arrays | None:
    """The arrays of the part with this checksum. With `sound`, only if that file is stamped."""
    with suppress(*_UNUSABLE):
        copy = _folder(checksum) / _COPY
        if all(_stamp(checksum, each).exists() for each in (copy.stat(), sound) if each):
            with LOADING:  # copy-on-write, or numba would compile again for read-only arrays
                record = np.asarray(np.load(copy, mmap_mode="c", max_header_size=10**6))
            with suppress(OSError):
                copy.parent.touch()
            return {name: record[name] for name in record.dtype.names or ()}
    return None


def save(checksum: str, arrays: Arrays) -> Arrays:
    """Return the arrays, mapped from their copy if it could be made."""
    with suppress(*_UNUSABLE):
        layout = np.dtype([(name, a.dtype, a.shape) for name, a in arrays.items()], align=True)
        _make_room(folder := _folder(checksum))
        with replacing(folder / _COPY) as draft, draft.open("wb") as file:
            np.save(file, np.array(tuple(arrays.values()), layout))
            file.flush()
            os.fsync(file.fileno())  # or a power cut could leave the stamp without the data
        _stamp(checksum, (folder / _COPY).stat()).touch()
    return load(checksum) or arrays


def stamp(checksum: str, sound: os.stat_result) -> None:
    if sound.st_ino and time.time() - sound.st_mtime > _TICK:
        with suppress(*_UNUSABLE):
            _stamp(checksum, sound).touch()


def _folder(checksum: str) -> Path:
    """A manifest may say anything, so its checksum cannot be a name as it is."""
    return cache_folder() / "parts" / hashlib.sha256(checksum.encode()).hexdigest()[:32]


def _stamp(checksum: str, s: os.stat_result) -> Path:
    return _folder(checksum) / f"{s.st_dev}-{s.st_ino}-{s.st_size}-{s.st_mtime_ns}-{s.st_ctime_ns}"


def _make_room(new: Path) -> None:
    """Drop the parts that were used longest ago. Others may not read a private model here."""
    new.parent.mkdir(0o700, parents=True, exist_ok=True)
    new.mkdir(exist_ok=True)
    new.touch()
    total = 0
    parts = ((each.stat().st_mtime, each) for each in new.parent.iterdir())
    for used, folder in sorted(parts, reverse=True):
        total += sum(file.stat().st_size for file in folder.glob("*.np?"))
        if folder != new and (total > MAX_BYTES or time.time() - used > MAX_IDLE):
            shutil.rmtree(folder, ignore_errors=True)
