"""A digest of the code that goes into a kernel, so that its cache follows edits in other files."""

import hashlib
from collections.abc import Iterable, Iterator
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def digest_of_code(function: Any, argument_types: Iterable[Any]) -> str:
    seen: set[Any] = set()
    return digest([*_of_function(function, seen), *_of_classes(argument_types, seen)])


def _of_classes(types: Iterable[Any], seen: set[Any]) -> Iterator[str]:
    """Named tuples compile to positions, and their compiled methods are found by their class."""
    for each in types:
        if kind := getattr(each, "instance_class", None):
            yield repr((kind.__module__, getattr(kind, "_fields", None)))
            yield from (repr(v) for k, v in vars(kind).items() if k == "features")
            for method in vars(kind).values():
                if hasattr(method, "py_func"):
                    yield from _of_function(method.py_func, seen)
        yield from _of_classes(getattr(each, "types", ()), seen)


def _of_function(function: Any, seen: set[Any]) -> Iterator[str]:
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
    yield repr((function.__module__, function.__defaults__))
    # A function whose code is generated lists its generators as `ingredients`.
    values = [*map(function.__globals__.get, names), *getattr(function, "ingredients", ())]
    for value in values:
        if hasattr(value, "py_func"):
            yield type(value).__name__
            yield from _of_function(value.py_func, seen)
        elif isinstance(value, FunctionType) and value.__module__.startswith("smt."):
            yield from _of_function(value, seen)
        elif isinstance(value, ModuleType) and value not in (np, numba):
            members = (vars(value).get(name) for name in names)
            values += [each for each in members if not isinstance(each, ModuleType)]
        elif isinstance(value, np.ndarray):
            yield value.tobytes().hex()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield repr(value)
        elif isinstance(value, type):
            yield repr(getattr(value, "_fields", None))
