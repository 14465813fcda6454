"""A part's file: an `.npz` archive of plain arrays, which `numpy.load` also opens.

Plain members are aligned, so a large file can be memory-mapped and processes share its pages.
Packed members are deflated, with the array's bytes regrouped by significance, after differencing
if that is smaller. They are named `NAME@DTYPE@planes` or `NAME@DTYPE@deltas`.
"""

import math
import mmap
import struct
import threading
import zipfile
import zlib
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from tokenize import TokenError
from typing import IO, Any

import numpy as np
from zlib_ng import zlib_ng

from smt.base.arrays import Array

# Compressed data of any kind may unpack to ALWAYS_UNPACKED bytes, or MAX_EXPANSION times its size.
ALWAYS_UNPACKED = 100_000_000
MAX_EXPANSION = 200

_ALIGNMENT = 64
_BLOCK = 1 << 16  # bytes unpacked at once
_HEADER = 30  # bytes of a zip member's header before its name
_LONGEST_NPY_HEADER = 4096
_ZIP64 = 20  # bytes of its extra field for large sizes
# numpy reads a header with `ast`, which in Python 3.11 may fail if two threads are in it.
_PARSING = threading.Lock()


def write_npz(path: Path, arrays: Mapping[str, Array], packed: bool) -> None:
    with path.open("wb") as file, zipfile.ZipFile(file, "w") as archive:
        for name, array in arrays.items():
            array = np.ascontiguousarray(array)
            if packed:
                name, array = _pack(name, array)
            member = zipfile.ZipInfo(f"{name}.npy")  # dated 1980, so the bytes repeat
            member.create_system = 3
            if packed:
                member.compress_type = zipfile.ZIP_DEFLATED
            else:
                used = file.tell() + _HEADER + len(member.filename.encode()) + _ZIP64 + 4
                padding = -used % _ALIGNMENT
                member.extra = struct.pack("<HH", 0xD935, padding) + bytes(padding)
            with archive.open(member, "w", force_zip64=True) as stream:
                np.lib.format.write_array(stream, array, version=(1, 0), allow_pickle=False)


def read_npz(file: IO[bytes], mapped: bool) -> dict[str, Array]:
    arrays = {}
    file.seek(0)
    if mapped:  # copy-on-write, or numba would compile every kernel again for read-only arrays
        pages = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_COPY))
    else:
        pages = np.fromfile(file, np.uint8).data
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if expands_too_far(len(pages), unpacked):
            raise ValueError(f"it would unpack to over {MAX_EXPANSION} times its size")
        for member in archive.infolist():
            name = member.filename.removesuffix(".npy")
            sizes = struct.unpack_from("<HH", pages, member.header_offset + _HEADER - 4)
            start = member.header_offset + _HEADER + sum(sizes)
            content = pages[start : start + member.compress_size]
            if member.compress_type == zipfile.ZIP_STORED:
                arrays[name] = _view(content)
            elif member.compress_type == zipfile.ZIP_DEFLATED:
                arrays[name.partition("@")[0]] = _unpack(name, _Inflated(content), member.file_size)
            else:
                raise ValueError("it is packed in an unknown way")
    return arrays


def is_packed(file: IO[bytes]) -> bool:
    with zipfile.ZipFile(file) as archive:
        return any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist())


def expands_too_far(packed: int, unpacked: int) -> bool:
    return unpacked > max(ALWAYS_UNPACKED, MAX_EXPANSION * packed)


class _Inflated:
    """A deflated member as a stream. zlib-ng reads it twice as fast as `zipfile` would."""

    def __init__(self, content: memoryview) -> None:
        self._blocks = (content[at : at + _BLOCK] for at in range(0, len(content), _BLOCK))
        self._engine = zlib_ng.decompressobj(-zlib.MAX_WBITS)

    def read(self, size: int) -> bytes:
        pieces = []
        while size:
            block = self._engine.unconsumed_tail or next(self._blocks, b"")
            try:
                pieces.append(b"" if self._engine.eof else self._engine.decompress(block, size))
            except zlib_ng.error as error:  # type: ignore[misc]
                raise ValueError("an array cannot be unpacked") from error
            if not pieces[-1] and (self._engine.eof or not block):
                raise ValueError("an array is cut short")
            size -= len(pieces[-1])
        return b"".join(pieces)


def _view(content: memoryview) -> Array:
    stream = BytesIO(content[:_LONGEST_NPY_HEADER])
    shape, dtype = _read_header(stream, len(content))
    flat = np.frombuffer(content, dtype, math.prod(shape), stream.tell())
    return np.require(flat.reshape(shape), requirements="A")


def _read_header(stream: Any, size: int) -> tuple[tuple[int, ...], np.dtype[np.generic]]:
    np.lib.format.read_magic(stream)
    try:
        with _PARSING:
            shape, fortran_order, dtype = np.lib.format.read_array_header_1_0(stream)
    except (SyntaxError, TokenError, LookupError) as error:
        raise ValueError("an array's header makes no sense") from error
    if fortran_order or dtype.kind not in "biuf" or min(shape, default=-1) < 0:
        raise ValueError("it holds something other than plain arrays")
    if math.prod(shape) * dtype.itemsize > size:
        raise ValueError("an array is cut short")
    return shape, dtype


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


def _unpack(name: str, stream: _Inflated, size: int) -> Array:
    _, type_name, form = name.split("@")
    dtype, ((n_planes, *shape), plane_type) = np.dtype(type_name), _read_header(stream, size)
    if dtype.kind not in "biuf" or plane_type != np.uint8 or n_planes != dtype.itemsize:
        raise ValueError("it holds something other than plain arrays")
    array = np.empty(shape, dtype)
    for plane in array.reshape(-1, 1).view(np.uint8).T:
        for at in range(0, len(plane), _BLOCK):
            piece = plane[at : at + _BLOCK]
            piece[:] = np.frombuffer(stream.read(len(piece)), np.uint8)
    return np.cumsum(array, dtype=dtype, out=array) if form == "deltas" else array
