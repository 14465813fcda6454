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
from smt.base.errors import SmtError, warn
from smt.store import FilePath

_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class Cost(NamedTuple):
    """Bytes, as measured. The fixed part is for samples, which a small corpus does not fill."""

    fixed: int
    per_token: int  # of both languages

    def of(self, tokens: int) -> int:
        return min(self.fixed, 400 * tokens) + self.per_token * tokens


_PROGRAM = 400_000_000
_STEP = Cost(700_000_000, 25)  # the hungriest, on one thread
_THREAD = Cost(300_000_000, 4)  # each further one within a step
_DISK = Cost(0, 90)  # the finished steps, the working files and the model


def _bytes(memory: int | str | None) -> int:
    """From a size such as `4G`. The default is half of what the machine or container has."""
    if memory is None:
        import psutil

        total = int(psutil.virtual_memory().total)
        with suppress(OSError, ValueError):  # it is absent, or reads "max"
            total = min(total, int(_CONTAINER_LIMIT.read_text()))
        return total // 2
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


def check_disk(output: FilePath, tokens: int, steps: Path) -> None:
    """Refuse to start what cannot end. `steps` holds what an earlier run has done."""
    needed = _DISK.of(tokens) - sum(file.stat().st_size for file in steps.glob("*/*.npz"))
    if (free := shutil.disk_usage(folder := _folder_of(output)).free) < needed:
        raise SmtError(
            f"training needs about {needed / 1e9:.2g} GB on the disk of {folder}, which has "
            f"{free / 1e9:.2g} GB free; free some space, or choose another output"
        )


def _folder_of(output: FilePath) -> Path:
    return next(each for each in Path(output).resolve().parents if each.exists())


def give_back_memory() -> None:
    """glibc keeps what a thread has freed for that thread, so the next step would add to it."""
    gc.collect()
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).malloc_trim(0)
