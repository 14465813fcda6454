"""Tables too large to hold: made in pieces, streamed through the disk, and then mapped.

Inside `budget`, whatever is put in a `Spool`, a `SpilledDict` or `zeros` moves to a nameless
temporary file once it is large. The system may then drop its pages at will, and frees the file
however the process ends. Outside, all of it stays in memory. Either way the values are the same.
"""

import mmap
import pickle
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from smt.base.arrays import Array, Longs, offsets_from, take_rows
from smt.base.errors import SmtError

Value = TypeVar("Value")

PIECE = 1 << 19  # the rows that are worked on at once
_TABLES = 256  # one table may have this fraction of the budget, as dozens are alive at once


class Limit(NamedTuple):
    most_held: int  # bytes of one table
    folder: Path | None


_limits: list[Limit] = []  # not a context variable, since all the threads share the memory


@contextmanager
def budget(memory: int, folder: Path | None) -> Iterator[None]:
    """Keep large tables in `folder`, or else the system's temporary one. `memory` is in bytes."""
    _limits.append(limit := Limit(memory // _TABLES, folder))
    try:
        yield
    finally:
        _limits.remove(limit)


def _limit() -> Limit:
    return (_limits or [Limit(sys.maxsize, None)])[-1]


class Spool:
    """An array that is written from its start to its end, and then read."""

    def __init__(self, dtype: DTypeLike, limit: Limit | None = None) -> None:
        self.size = 0  # bytes
        self._dtype, self._limit = np.dtype(dtype), limit or _limit()
        self._held = bytearray()
        self._file: IO[bytes] | None = None

    def add(self, values: Array) -> None:
        data = np.ascontiguousarray(values, self._dtype).reshape(-1).view(np.uint8).data
        self.size += len(data)
        try:
            if self._file is None and self.size > self._limit.most_held:
                self._file = tempfile.TemporaryFile(dir=self._limit.folder)  # noqa: SIM115
                self._file.write(self._held)
                self._held.clear()
            if self._file:
                self._file.write(data)
                self._file.flush()
            else:
                self._held += data
        except OSError as error:
            folder = self._limit.folder or tempfile.gettempdir()
            raise SmtError(
                f"cannot write working files in {folder} ({error.strerror}); "
                "free some space there, and run this again to resume"
            ) from error

    def finish(self) -> Array:
        if self._file is None:
            return np.frombuffer(self._held, self._dtype)
        with self._file:
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0), self._dtype)


class SpilledDict(Mapping[int, Value]):
    """Values pickled to a `Spool` as they come, and unpickled one at a time when looked up."""

    def __init__(self, items: Iterable[tuple[int, Value]]) -> None:
        spool, places = Spool(np.uint8), {}
        for key, value in items:
            start = spool.size
            spool.add(np.frombuffer(pickle.dumps(value, protocol=5), np.uint8))
            places[key] = slice(start, spool.size)
        self._places, self._bytes = dict(sorted(places.items())), spool.finish()

    def __getitem__(self, key: int) -> Value:
        value: Value = pickle.loads(self._bytes[self._places[key]].data)
        return value

    def __iter__(self) -> Iterator[int]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)


def zeros(size: int, dtype: DTypeLike, *row: int) -> Array:
    """An array to fill in any order. `row` is the rest of its shape."""
    cells = size * int(np.prod(row))
    if cells * np.dtype(dtype).itemsize <= _limit().most_held:
        return np.zeros((size, *row), dtype)
    # Written out, since a full disk would kill the process that filled a sparse file.
    blank = np.zeros(PIECE, dtype)
    return by_piece(lambda at: blank[: at.stop - at.start], cells, dtype).reshape(size, *row)


def kept(array: Array) -> Array:
    """The same values, on the disk if they are too many to hold."""
    is_large = array.nbytes > _limit().most_held
    return joined([[array]], array.dtype)[0].reshape(array.shape) if is_large else array


def joined(rows: Iterable[Sequence[Array]], *dtypes: DTypeLike) -> list[Array]:
    """Put end to end the first arrays of the rows, then the second ones, and so on."""
    spools = [Spool(dtype) for dtype in dtypes]
    for row in rows:
        for spool, values in zip(spools, row, strict=True):
            spool.add(values)
    return [spool.finish() for spool in spools]


def pieces(size: int) -> list[slice]:
    return [slice(start, min(start + PIECE, size)) for start in range(0, size, PIECE)]


def by_piece(values: Callable[[slice], Any], size: int, dtype: DTypeLike) -> Array:
    """`values(slice(0, size))`, with no whole temporary array."""
    return joined(((values(at),) for at in pieces(size)), dtype)[0]


def taken(table: Array, indices: Array) -> Array:
    """`table[indices]`."""
    return by_piece(lambda at: table.take(indices[at]), len(indices), table.dtype)


def rows_of(values: Array, offsets: Longs, rows: Array | slice) -> tuple[Array, Longs]:
    """Some rows of a ragged table, by number, mask or slice: their values and their offsets."""
    size = len(offsets) - 1
    numbers = np.arange(*rows.indices(size)) if isinstance(rows, slice) else np.arange(size)[rows]
    new = offsets_from(offsets[1:][numbers] - offsets[:-1][numbers])
    found = ([values[take_rows(offsets, numbers[at])[0]]] for at, _ in shards(new))
    return joined(found, values.dtype)[0], new


def tally(keys: Array, size: int, dtype: DTypeLike = np.int64) -> Array:
    """How often each key in `range(size)` occurs. Negative ones are not counted."""
    counts = zeros(size + 1, dtype)
    for at in pieces(len(keys)):
        np.add.at(counts, np.maximum(keys[at], -1, dtype=np.intp), counts.dtype.type(1))
    return counts[:size]


def offsets_of(lengths: Array, dtype: DTypeLike = np.int64) -> Array:
    """The offsets of rows of these lengths."""
    offsets = zeros(len(lengths) + 1, dtype)
    for at in pieces(len(lengths)):
        offsets[1:][at] = np.cumsum(lengths[at], dtype=np.int64) + offsets[at.start]
    return offsets


def shards(offsets: Array, size: int | None = None) -> list[tuple[slice, slice]]:
    """Cut a ragged table between rows, into runs of about `size` values: their rows and values."""
    marks = np.arange(0, offsets[-1], size or PIECE, dtype=offsets.dtype)
    cuts: Longs = np.unique([0, *np.searchsorted(offsets, marks), len(offsets) - 1])
    rows = map(slice, cuts.tolist(), cuts[1:].tolist())
    return [(at, slice(int(offsets[at.start]), int(offsets[at.stop]))) for at in rows]
