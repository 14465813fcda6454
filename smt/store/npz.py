"""A part's file: an `.npz` archive of plain arrays, which numpy reads and writes.

A packed one is compressed, with each array's bytes regrouped by significance, after differencing
if that is smaller. Its members are named `NAME@DTYPE@planes` or `NAME@DTYPE@deltas`.
"""

import math
import os
import threading
import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

import numpy as np

from smt.base import spill
from smt.base.arrays import Array
from smt.store.part import Arrays

# Compressed data of any kind may unpack to ALWAYS_UNPACKED bytes, or MAX_EXPANSION times its size.
ALWAYS_UNPACKED = 100_000_000
MAX_EXPANSION = 200

# numpy reads a header with `ast`, which in Python 3.11 may fail if two threads are in it.
LOADING = threading.Lock()


def write_npz(path: Path, arrays: Arrays, packed: bool) -> None:
    if any(array.dtype.hasobject for array in arrays.values()):
        raise ValueError("an array of objects would need pickle")
    members: dict[str, Any] = {name: np.ascontiguousarray(each) for name, each in arrays.items()}
    if packed:
        members = dict(map(_pack, members, members.values()))
    with path.open("wb") as file:
        (np.savez_compressed if packed else np.savez)(file, **members)


def read_npz(file: IO[bytes]) -> Arrays:
    """The arrays are copies, never the file's own pages, so overwriting the file harms no one."""
    unpacked, arrays = sum(member.file_size for member in _members(file)), {}
    if expands_too_far(os.fstat(file.fileno()).st_size, unpacked):
        raise ValueError(f"it would unpack to over {MAX_EXPANSION} times its size")
    with np.lib.npyio.NpzFile(file) as archive:
        for name in archive.files:
            try:
                with LOADING:
                    array = _plain(archive[name])
            except MemoryError as error:  # numpy makes room for whatever a header claims
                if math.prod(getattr(error, "shape", ())) > unpacked:
                    raise ValueError("an array is cut short") from error
                raise
            array = _plain(_unpack(name, array)) if "@" in name else array
            arrays[name.partition("@")[0]] = spill.kept(array)
    return arrays


def is_packed(file: IO[bytes]) -> bool:
    return any(member.compress_type != zipfile.ZIP_STORED for member in _members(file))


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed)


def _members(file: IO[bytes]) -> list[zipfile.ZipInfo]:
    with zipfile.ZipFile(file) as archive:
        members = archive.infolist()
    if {each.compress_type for each in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
        raise ValueError("it is packed in an unknown way")
    return members


def _plain(member: object) -> Array:
    if not (isinstance(member, np.ndarray) and member.dtype.kind in "biuf"):
        raise ValueError("it holds something other than plain arrays")
    return np.ascontiguousarray(member)


def _pack(name: str, array: Array) -> tuple[str, Array]:
    forms = {"planes": array}
    if array.dtype.kind in "iu" and array.ndim == 1:
        forms["deltas"] = np.diff(array, prepend=array.dtype.type(0))
    planes = {
        form: np.ascontiguousarray(np.moveaxis(values[..., None].view(np.uint8), -1, 0))
        for form, values in forms.items()
    }
    best = min(planes, key=lambda form: len(zlib.compress(planes[form].tobytes(), 1)))
    return f"{name}@{array.dtype.name}@{best}", planes[best]


def _unpack(name: str, planes: Array) -> Array:
    _, dtype, form = name.split("@")
    if planes.dtype != np.uint8 or len(planes) != np.dtype(dtype).itemsize:
        raise ValueError("an array's bytes do not fit its type")
    array: Array = np.stack(list(planes), axis=-1).view(dtype).reshape(planes.shape[1:])
    return np.cumsum(array, dtype=dtype, out=array) if form == "deltas" else array
