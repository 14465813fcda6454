"""Write under a temporary name, then rename, so that a stopped run leaves the old output whole.

A temporary name tells which process made it. So the next run can tell a dead one's leavings from
work in progress.
"""

import os
import platform
import re
import shutil
import threading
import time
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from smt.base.errors import SmtError

FilePath = str | os.PathLike[str]

_HOST = f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"
_LEFT = re.compile(r"\.([0-9a-f]{8})-(\d{1,9})-[0-9a-f]{8}\.(partial|old)")
_ABANDONED = 7 * 24 * 3600  # seconds, where we cannot ask whether the writer lives
_drafts: set[Path] = set()
_renaming = threading.RLock()


@contextmanager
def replacing(path: FilePath) -> Iterator[Path]:
    """Yield a free name beside `path`. A file or folder made there replaces `path` on success."""
    target = Path(path).resolve()
    recover(target)
    draft = target.with_name(f".{target.name}.{_HOST}-{os.getpid()}-{uuid.uuid4().hex[:8]}.partial")
    _drafts.add(draft)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        yield draft
        with _renaming:
            if draft.is_dir() and target.is_dir():
                _swap_folder(draft, target)
            else:
                draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise SmtError(f"{path}: cannot write it ({cause}); nothing was changed") from error
    finally:
        _delete(draft)
        _drafts.discard(draft)


def recover(path: FilePath) -> None:
    """Tidy up after a writer of `path` that was killed, and undo a half-made swap of folders."""
    with suppress(OSError):
        target = Path(path).resolve()
        prefix = f".{target.name}"
        for name in sorted(os.listdir(target.parent)):  # noqa: PTH208 (it is far quicker)
            if name.startswith(prefix) and (match := _LEFT.fullmatch(name, len(prefix))):
                left, alive = target.with_name(name), _is_alive(match[1], int(match[2]))
                if alive:
                    continue
                if match[3] == "old" and not target.exists():
                    left.rename(target)
                elif alive is False or time.time() - left.stat().st_mtime > _ABANDONED:
                    _delete(
                        left.rename(left.with_suffix(".partial")) if match[3] == "old" else left
                    )


def abandon_drafts() -> None:
    """Delete whatever is half-written and allow no more renaming, as the process is to end."""
    _renaming.acquire()
    for draft in list(_drafts):
        _delete(draft)


def _swap_folder(draft: Path, target: Path) -> None:
    """Leave the old folder under the draft's name, so that an `.old` one is always whole."""
    old = draft.with_suffix(".old")
    try:
        target.rename(old)
        draft.rename(target)
    finally:
        if old.exists():
            old.rename(draft if target.exists() else target)


def _is_alive(host: str, pid: int) -> bool | None:
    if host != _HOST or os.name != "posix":  # on Windows, os.kill does more than ask
        return None
    try:
        os.kill(pid, 0)
    except OSError as error:
        return not isinstance(error, ProcessLookupError)
    return True


def _delete(path: Path) -> None:
    with suppress(OSError):
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink()
