"""The one wrapper of numba.

Kernels are serial, release the GIL, compile on first use and are cached on disk. They never use
`fastmath` or `prange`, which would make sums depend on the machine and the worker count.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.caching import FunctionCache
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys
from numba.core.types.containers import BaseNamedTuple
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
_INLINE = {"_nrt": False, "forceinline": True}


def kernel(function: Function) -> Function:
    """Compile a loop over flat arrays. Nothing checks its indices: validate before calling."""
    return _compile(function)


def inline(function: Function) -> Function:
    """Compile a step of a hot loop into its callers.

    It may not allocate, copy slices or return arrays. In exchange it counts no references, which
    otherwise costs more than the work itself when the arguments are tuples of arrays.
    """
    dispatcher: Any = _compile(function, **_INLINE, no_cpython_wrapper=True)
    if dispatcher is not function:
        dispatcher.__class__ = _Step
    return cast(Function, dispatcher)


def prefetch(array: Any, index: Any) -> None:
    """Start to load `array[index]` into the cache. Any index is safe, since nothing is read."""


@intrinsic  # type: ignore[untyped-decorator]
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        items = context.make_array(array)(context, builder, arguments[0]).data
        offset = context.cast(builder, arguments[1], index, numba.intp)
        address = builder.bitcast(builder.gep(items, [offset]), cgutils.voidptr_t)
        hints = [cgutils.int32_t(each) for each in (0, 3, 1)]  # to read, to keep, and data
        kind = ir.FunctionType(ir.VoidType(), [address.type, *(hint.type for hint in hints)])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, *hints])

    return numba.void(array, index), emit


if not numba.config.DISABLE_JIT:
    prefetch = _prefetch


class _Step(CPUDispatcher):  # type: ignore[misc]
    """Code to unpack Python's arguments takes longer to compile than most steps do.

    So a step has none, and a call from Python goes to a twin that has.
    """

    def __call__(self, *arguments: Any) -> Any:
        return self._twin(*arguments)

    @cached_property
    def _twin(self) -> Any:
        return _compile(self.py_func, **_INLINE)


def _compile(function: Function, **options: bool) -> Function:
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True, **options)(
        function
    )
    if dispatcher is not function:  # they are the same under NUMBA_DISABLE_JIT
        with suppress(RuntimeError):  # no folder is writable: compile in every run
            dispatcher._cache = _Cache(function, sorted(options))
    return cast(Function, dispatcher)


class _Cache(FunctionCache):  # type: ignore[misc]
    """numba's cache, but stale whenever a callee or a constant changes, in whatever module."""

    def __init__(self, function: Any, options: list[str]) -> None:
        super().__init__(function)
        self._options = tuple(options)

    def load_overload(self, signature: Any, context: Any) -> Any:
        ingredients = "\n".join(_ingredients(self._py_func, set()))
        self._cache_file._source_stamp = hashlib.sha256(ingredients.encode()).hexdigest()
        try:
            # numba would first import all its compiler, which takes a second and 50 MB.
            rtsys.initialize(context)
            return self._load_overload(signature, context)
        except Exception:  # cut short, or it names a class that is gone: start afresh
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(OSError):  # a full disk costs time, not the result
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _field_names(signature), self._options


def _field_names(types: Any) -> tuple[Any, ...]:
    """Named tuples compile to positions, so their field order belongs in the key."""
    return tuple(
        (each.fields, _field_names(each.types))
        for each in types
        if isinstance(each, BaseNamedTuple)
    )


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
        yield repr((code.co_code, code.co_names, constants, function.__defaults__))
        names += code.co_names
    values = [function.__globals__.get(name) for name in names]
    for value in values:
        if hasattr(value, "py_func"):
            yield repr(sorted(value.targetoptions.items()))
            yield from _ingredients(value.py_func, seen)
        elif isinstance(value, ModuleType) and value not in (np, numba):
            members = (vars(value).get(name) for name in names)
            values += [each for each in members if not isinstance(each, ModuleType)]
        elif isinstance(value, np.ndarray):
            yield value.tobytes().hex()
        elif isinstance(value, int | float | str | tuple | np.generic):
            yield repr(value)
        elif isinstance(value, type):
            yield repr(getattr(value, "_fields", None))
