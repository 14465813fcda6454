"""Write under a temporary name, then rename, so that a stopped run leaves the old output whole.

The writers of an output take turns, by a lock that ends with its process. So a draft that the
holder of the lock finds was left by a killed run.
"""

import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from smt.base import progress
from smt.base.errors import SmtError

FilePath = str | os.PathLike[str]

_held: set[Path] = set()
_renaming = threading.RLock()


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a free name. What is made there replaces `path` on success, with the same access."""
    target = Path(path).resolve()
    try:
        with _turn(target) as work:
            check_replaceable(path)
            yield (draft := work / "new")
            keep_access(target, draft)
            with _renaming:
                if draft.is_dir() and target.is_dir():
                    target.rename(work / "old")
                draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise SmtError(f"{path}: cannot write it ({cause}); nothing was changed") from error


def check_replaceable(path: FilePath) -> None:
    """A rename asks only for the folder's permission, and the superuser is asked for none."""
    with suppress(FileNotFoundError):
        if not (Path(path).stat().st_mode & 0o222 and os.access(path, os.W_OK)):
            raise SmtError(f"{path} is read-only; make it writable, or choose another output")


def keep_access(old: Path, new: Path) -> None:
    """Pass on the group, the owner and the mode, as far as the user and the file system may."""
    if old.exists():
        status = old.stat()
        if os.name == "posix":
            with suppress(OSError):
                os.chown(new, -1, status.st_gid)
                os.chown(new, status.st_uid, -1)
        with suppress(OSError):
            new.chmod(status.st_mode)


def recover(path: FilePath) -> None:
    """Wait for a swap of folders that is under way, or undo that of a killed writer."""
    target = Path(path).resolve()
    with suppress(OSError):
        if (_beside(target, "partial") / "old").exists():
            with _turn(target):
                pass


def abandon_drafts() -> None:
    """Delete whatever is half-written and allow no more renaming, as the process is to end."""
    _renaming.acquire()
    for target in list(_held):
        _leave(target)


@contextmanager
def _turn(target: Path) -> Iterator[Path]:
    """Hold the lock of an output, and yield an empty, private folder beside it."""
    from filelock import FileLock, Timeout

    lock, work = FileLock(_beside(target, "lock")), _beside(target, "partial")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        progress.say(f"Waiting for another run that is writing {target}")
        lock.acquire()
    try:
        _held.add(target)
        _clear(target)
        work.mkdir(0o700)
        yield work
    finally:
        _leave(target)
        lock.release()


def _leave(target: Path) -> None:
    with _renaming, suppress(OSError):
        _held.discard(target)
        _clear(target)
        _beside(target, "lock").unlink()  # filelock notices, and a waiter makes another


def _clear(target: Path) -> None:
    work = _beside(target, "partial")
    if (work / "old").exists():  # under that name it is always whole
        (work / "old").rename(work / "replaced" if target.exists() else target)
    shutil.rmtree(work, ignore_errors=True)


def _beside(target: Path, what: str) -> Path:
    name = os.fsencode(target.name)  # most file systems allow 255 bytes
    short = target.name if len(name) <= 200 else hashlib.sha256(name).hexdigest()
    return target.parent / f".{short}.smt.{what}"
