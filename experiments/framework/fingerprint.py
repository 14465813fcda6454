"""Digests of data and of code, so that nothing stale is taken for finished."""

import ast
import hashlib
import inspect
import lzma
import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

import smt
from smt.text import Vocabulary

_ROOTS = {
    "smt": Path(smt.__file__).resolve().parent.parent,
    "experiments": Path(__file__).resolve().parent.parent.parent,
}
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
    """Equal for equal content: of settings, files, arrays, corpora, models and functions."""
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
    elif callable(value):
        yield from _code(value, set())
    else:
        raise TypeError(f"a {type(value).__name__} cannot key a cache; give what it is made from")


def _code(value: Any, seen: set[int]) -> Iterator[str]:
    """A function's instructions, with the constants, functions and library modules it names."""
    value = getattr(value, "__func__", value)
    if id(value) in seen:
        return
    seen.add(id(value))
    module = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "")
    if str(module).partition(".")[0] == "smt":
        yield module_digest(module)
    elif isinstance(value, FunctionType) and "site-packages" not in value.__code__.co_filename:
        for code in _nested(value.__code__):
            constants = [each for each in code.co_consts if not inspect.iscode(each)]
            yield f"{code.co_code.hex()} {code.co_names} {_literal(constants)}"
            for name in code.co_names:
                if name.partition(".")[0] == "smt":  # imported inside the function
                    yield module_digest(name)
                elif name in value.__globals__:
                    yield _literal(value.__globals__[name])
                    yield from _code(value.__globals__[name], seen)
        yield _literal(value.__defaults__)
        for cell in value.__closure__ or ():
            if isinstance(cell.cell_contents, _SCALARS):  # a setting, even if it was not listed
                yield repr(cell.cell_contents)
            yield from _code(cell.cell_contents, seen)


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in filter(inspect.iscode, code.co_consts):
        yield from _nested(constant)


def _literal(value: Any) -> str:
    """A constant's spelling, the same in every process."""
    if isinstance(value, set | frozenset):
        return str(sorted(map(_literal, value)))
    if isinstance(value, dict):
        return _literal(list(value.items()))
    if isinstance(value, list | tuple):
        return str([_literal(each) for each in value])
    return repr(value) if isinstance(value, _SCALARS | range) else ""


def script_digest(script: Path) -> str:
    """A script's source, and that of the project's modules that it imports."""
    return digest(script, [module_digest(module) for module in _imports(script)])


@cache
def module_digest(module: str) -> str:
    """The source of one of the project's modules, and of all those it imports."""
    files: dict[str, Path] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        if name not in files and (file := _source(name)):
            files[name] = file
            waiting += _imports(file, name)
    return digest(files)


def _source(module: str) -> Path | None:
    if (root := _ROOTS.get(module.partition(".")[0])) is None:
        return None
    stem = root.joinpath(*module.split("."))
    files = [stem.with_suffix(".py"), stem / "__init__.pyi", stem / "__init__.py"]
    return next(filter(Path.is_file, files), None)  # a lazy package's imports are in its stub


@cache
def _imports(file: Path, package: str = "") -> list[str]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.Constant) and re.fullmatch(r"smt(\.\w+)+", str(node.value)):
            names.append(str(node.value))  # as in the list of scorers
        elif isinstance(node, ast.ImportFrom) and node.module:
            module = f"{package}.{node.module}" if node.level else node.module
            for alias in node.names:  # `from smt import parallel` needs no other part of smt
                inner = f"{module}.{alias.name}"
                names.append(inner if _source(inner) else module)
    return names
