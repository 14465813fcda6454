"""Compiled kernels on disk, each in a file named for everything that went into it.

numba's own cache watches only the kernel's file, and finds the machine code through an index that
a failed write can leave pointing at old code.
"""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Any, options: list[str]) -> None:
        super().__init__(function)
        self._options = options

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = "".join(self._file_name(signature, context.codegen()))
        try:
            # numba would first import all its compiler, which takes a second and 50 MB.
            rtsys.initialize(context)
            return self._impl.rebuild(context, self._cache_file._load_data(name))
        except Exception:  # missing, cut short, or it names a class that is gone
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        variant, stamp = self._file_name(signature, compiled.codegen)
        with suppress(OSError):  # a full disk costs time, not the result
            if self._impl.check_cachable(compiled):
                self._impl.locator.ensure_cache_path()
                for stale in Path(self.cache_path).glob(f"{variant}*.nbc"):
                    stale.unlink()
                self._cache_file._save_data(variant + stamp, self._impl.reduce(compiled))

    def _file_name(self, signature: Any, codegen: Any) -> tuple[str, str]:
        """The halves of a file's name: what it was compiled for, and what from."""
        function, seen = self._py_func, set[Any]()
        target = signature, codegen.magic_tuple(), self._options, numba.config.BOUNDSCHECK
        code = [*_ingredients(function, seen), *_of_classes(signature, seen)]
        base = self._impl.filename_base.replace(f"-{function.__code__.co_firstlineno}.", ".")
        return f"{base}-{_digest(target)}-", f"{numba.__version__}-{_digest(code)}.nbc"


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _of_classes(types: Iterable[Any], seen: set[Any]) -> Iterator[str]:
    """Named tuples compile to positions, and their compiled methods are found by their class."""
    for each in types:
        if kind := getattr(each, "instance_class", None):
            yield repr((kind.__module__, getattr(kind, "_fields", None)))
            yield from (repr(v) for k, v in vars(kind).items() if k == "features")
            for method in vars(kind).values():
                if hasattr(method, "py_func"):
                    yield from _ingredients(method.py_func, seen)
        yield from _of_classes(getattr(each, "types", ()), seen)


def _ingredients(function: Any, seen: set[Any]) -> Iterator[str]:
    """Describe everything that numba freezes into a function's machine code."""
    if function in seen:
        return
    seen.add(function)
    names: list[str] = []
    codes = [function.__code__]
    for code in codes:
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
        constants = [each for each in code.co_consts if not isinstance(each, CodeType)]
        yield repr((code.co_name, code.co_code, code.co_names, code.co_varnames, constants))
        names += code.co_names
    yield repr(function.__defaults__)
    # One that is compiled from generated code lists what generates it.
    values = [*map(function.__globals__.get, names), *getattr(function, "ingredients", ())]
    for value in values:
        if hasattr(value, "py_func"):
            yield repr(sorted(value.targetoptions.items()))
            yield from _ingredients(value.py_func, seen)
        elif isinstance(value, FunctionType) and value.__module__.startswith("smt."):
            yield from _ingredients(value, seen)
        elif isinstance(value, ModuleType) and value not in (np, numba):
            members = (vars(value).get(name) for name in names)
            values += [each for each in members if not isinstance(each, ModuleType)]
        elif isinstance(value, np.ndarray):
            yield value.tobytes().hex()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield repr(value)
        elif isinstance(value, type):
            yield repr(getattr(value, "_fields", None))
