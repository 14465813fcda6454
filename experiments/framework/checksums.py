"""Checksums of data and of source files, which key the cached steps and the results."""

import hashlib
import inspect
import lzma
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FunctionType, MethodType
from typing import Any

import numpy as np

import smt
from smt.text import Vocabulary

_EXPERIMENTS = Path(__file__).resolve().parent.parent
_SCALARS = str | int | float | bytes | None


def checksum(path: Path) -> str:
    """The SHA-256 of a file. A model folder's manifest stands for all its parts."""
    file = path / "model.json" if path.is_dir() else path
    status = file.stat()
    return _checksum(file, status.st_size, status.st_mtime_ns)


@cache
def _checksum(file: Path, _size: int, _changed: int) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def unpacked_checksum(file: Path) -> str:
    """The SHA-256 of what an .xz file holds."""
    try:
        with lzma.open(file) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except (lzma.LZMAError, EOFError) as error:
        raise smt.InputError(file, f"it is damaged ({error}); get it again") from None


def digest(*values: Any) -> str:
    """Equal for equal content: of settings, files, arrays, corpora, models and functions.

    A function counts by its source file, its line, and the numbers and strings that it encloses.
    """
    total = hashlib.sha256()
    for piece in _pieces(values):
        total.update(hashlib.sha256(piece.encode() if isinstance(piece, str) else piece).digest())
    return total.hexdigest()


def _pieces(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        yield from (f"{value.dtype}{value.shape}", np.ascontiguousarray(value).data)
    elif isinstance(value, np.generic):
        yield repr(value.item())
    elif isinstance(value, _SCALARS):
        yield repr(value)
    elif isinstance(value, Path):
        yield checksum(value)
    elif isinstance(value, Vocabulary):
        yield repr(value.words)
    elif hasattr(value, "save") and not isinstance(value, type):
        with TemporaryDirectory() as scratch:
            value.save(folder := Path(scratch, "model"))
            yield checksum(folder)
    elif hasattr(value, "__dataclass_fields__") and not isinstance(value, type):
        yield from _pieces({name: getattr(value, name) for name in value.__dataclass_fields__})
    elif isinstance(value, Mapping):
        yield from _pieces(sorted(value.items(), key=lambda item: repr(item[0])))
    elif isinstance(value, list | tuple | range):
        yield f"[{len(value)}]"
        for each in value:
            yield from _pieces(each)
    elif isinstance(value, partial):
        yield from _pieces([value.func, value.args, value.keywords])
    elif isinstance(value, FunctionType | MethodType):
        code, around = value.__code__, inspect.getclosurevars(value).nonlocals
        numbers = {name: each for name, each in around.items() if isinstance(each, _SCALARS)}
        yield from _pieces([Path(code.co_filename), code.co_firstlineno, numbers])
    else:
        raise TypeError(f"a {type(value).__name__} cannot key a cache; give what it is made from")


@cache
def shared_code() -> str:
    """The digest of the library, the framework and the scripts' helpers."""
    library = sorted(Path(smt.__file__).parent.rglob("*.py"))
    return digest(library, *(sorted(_EXPERIMENTS.glob(x)) for x in ("_*.py", "framework/*.py")))
