"""What training may use of the machine: its memory, its cores and its disk."""

import ctypes
import gc
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from smt.base import parallel, spill
from smt.base.errors import ModelError, SmtError, warn
from smt.store import FilePath, ModelFolder, check_destination
from smt.store.kinds import TRANSLATION

_OWN_CGROUPS = Path("/proc/self/cgroup")
_CGROUPS = Path("/sys/fs/cgroup")


class Cost(NamedTuple):
    """Bytes, as measured. The fixed part is for samples, which a small corpus does not fill."""

    fixed: int
    per_token: int  # of both languages

    def of(self, tokens: int) -> int:
        return min(self.fixed, 400 * tokens) + self.per_token * tokens


_PROGRAM = 400_000_000
_STEP = Cost(700_000_000, 25)  # the step that needs most, on one thread
_THREAD = Cost(300_000_000, 4)  # each further thread within a step
_DISK = Cost(0, 90)  # the finished steps, the working files and the model


def _cgroup_limits() -> Iterator[int]:
    """The memory limits, as Docker or Slurm set them, of this process's cgroups and parents."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controllers, path = line.split(":", 2)
        if not controllers:  # version 2
            root, name = _CGROUPS, "memory.max"
        elif "memory" in controllers.split(","):
            root, name = _CGROUPS / "memory", "memory.limit_in_bytes"
        else:
            continue
        for group in (own := Path(path.lstrip("/")), *own.parents):
            with suppress(OSError, ValueError):  # the file is absent, or reads "max"
                yield int((root / group / name).read_text())


def _bytes(memory: int | str | None) -> int:
    """From a size such as `4G`. The default is half of what the machine or container has."""
    if memory is None:
        import psutil

        return min([int(psutil.virtual_memory().total), *_cgroup_limits()]) // 2
    size = re.fullmatch(r"(\d{1,15}(?:\.\d+)?) ?(?:([kmgt])(i?))?b?", str(memory).strip().lower())
    number, unit, binary = size.groups() if size else ("0", None, None)
    scale = (1024 if binary else 1000) ** ("kmgt".index(unit) + 1) if unit else 1
    if float(number) * scale < 1e6:
        raise SmtError(f"{memory!r} is no memory budget; give 1M or more, such as 800M or 4G")
    return int(float(number) * scale)


class Budget(NamedTuple):
    memory: int
    limits: ExitStack  # they last as long as the budget does

    def share_out(self, tokens: int) -> int:
        """Use no more threads than fit from here on. Return how many steps fit side by side."""
        room = self.memory - _PROGRAM
        if (spare := room - _STEP.of(tokens)) < 0:
            warn(
                f"this text needs about {(self.memory - spare) / 1e9:.1f} GB of memory, which is "
                f"over the budget of {self.memory / 1e9:.3g}; training uses as little as it can"
            )
        threads = min(1 + max(spare, 0) // _THREAD.of(tokens), parallel.worker_count())
        self.limits.enter_context(parallel.workers(threads))
        return max(min(room // _STEP.of(tokens), threads), 1)


@contextmanager
def within(memory: int | str | None, output: FilePath) -> Iterator[Budget]:
    """Keep large tables on the output's disk. The system's temporary folder may be memory."""
    size = _bytes(memory)
    with spill.budget(size, _folder_of(output)), ExitStack() as limits:
        yield Budget(size, limits)


def check_output(output: FilePath, source: FilePath | None = None) -> None:
    """Refuse to replace an adapted model, whose memory may be the only copy of its translations.

    It may be updated in place, as its own `source`.
    """
    check_destination(output, TRANSLATION)
    with suppress(ModelError):
        is_adapted = "user_text" in ModelFolder(output).info
        if is_adapted and not (source and Path(source).resolve() == Path(output).resolve()):
            raise SmtError(
                f"{output} holds an adapted model, which would be lost with any memory in it; "
                "choose another output, or delete it first"
            )


def check_disk(output: FilePath, tokens: int, steps: Path) -> None:
    """Refuse to start if the disk is too small. `steps` holds what an earlier run has done."""
    needed = _DISK.of(tokens) - sum(file.stat().st_size for file in steps.glob("*/*.npz"))
    if (free := shutil.disk_usage(folder := _folder_of(output)).free) < needed:
        raise SmtError(
            f"training needs about {needed / 1e9:.2g} GB on the disk of {folder}, which has "
            f"{free / 1e9:.2g} GB free; free some space, or choose another output"
        )


def _folder_of(output: FilePath) -> Path:
    return next(each for each in Path(output).resolve().parents if each.exists())


def give_back_memory() -> None:
    """Return freed memory to the system between steps, since glibc keeps it for each thread."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)
