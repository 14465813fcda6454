"""Every use of numba's private parts. `pyproject.toml` caps its version at the last one tested.

Each does what numba's public options cannot:

- `_nrt=False` stops reference counting in the inner loops.
- `_Cache` notices an edit to any function that a kernel calls, where numba's own cache watches
  only the kernel's file. It also loads a kernel without importing the whole compiler.
- `_Library` and `_InlineLibrary` halve the compile time. numba would optimize every inline
  function fully and make machine code of it, and then do so again in each of its callers.
"""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numba
from llvmlite import binding as llvm
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher
from numba.core.runtime import rtsys

from smt.base.kernel_digest import digest, digest_of_code

_OPTIONS = {"nopython": True, "nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


class _Library(JITCodeLibrary):  # type: ignore[misc]
    """A function's LLVM code. Only light passes run on it until its callees are linked in."""

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if function.name.startswith("_ZN7cpython"):  # it only unpacks Python's arguments
                function.attributes.add("noinline")
                function.attributes.add("optnone")
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes = llvm.create_new_function_pass_manager()
                passes.add_sroa_pass()
                passes.add_instruction_combine_pass()
                passes.add_simplify_cfg_pass()
                passes.run(function, self._codegen._pass_builder())


class _InlineLibrary(_Library):
    """LLVM code that is only linked into callers, and so needs no machine code or address."""

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        self._ensure_finalized()
        return 0


class _Compiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> Any:
        state = self.state
        kind = _InlineLibrary if state.flags.no_cpython_wrapper else _Library
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        return super().define_pipelines()


INLINE_OPTIONS = _OPTIONS | {"_nrt": False, "forceinline": True, "no_cpython_wrapper": True}


class Kernel(CPUDispatcher):  # type: ignore[misc]
    """A compiled function that Python calls."""

    def __init__(self, function: Any, _: Any = None, old: Any = None, **options: Any) -> None:
        """numba passes the `old` options when it unpickles one, as on a cluster."""
        super().__init__(function, {}, _OPTIONS | (old or options), _Compiler)

    def compile(self, signature: Any) -> Any:
        if not isinstance(self._cache, _Cache):  # opened on first use, since that touches the disk
            with suppress(RuntimeError):  # no folder is writable: compile in every run
                self._cache: Any = _Cache(self)
        return super().compile(signature)


class InlineFunction(CPUDispatcher):  # type: ignore[misc]
    """A function that is compiled into its callers. A call from Python compiles a `Kernel`."""

    def __init__(self, function: Any, _: Any = None, old: Any = None, **options: Any) -> None:
        super().__init__(function, {}, INLINE_OPTIONS | (old or options), _Compiler)

    def get_call_template(self, types: Any, keywords: Any) -> Any:
        """numba would compile it again for each constant, and each width of integer."""
        plain = map(numba.types.unliteral, types)
        wide = tuple(numba.int64 if each == numba.int32 else each for each in plain)
        return super().get_call_template(wide, keywords)

    def __call__(self, *arguments: Any) -> Any:
        return self._kernel(*arguments)

    @cached_property
    def _kernel(self) -> Kernel:
        return Kernel(self.py_func, _nrt=False)


OVERLOAD_OPTIONS = INLINE_OPTIONS | {"pipeline_class": _Compiler}  # an inline `numba.overload`


class _Cache(FunctionCache):  # type: ignore[misc]
    """Keeps each compiled kernel in a file whose name is a digest of all that went into it.

    There is no index, since a failed write could leave one pointing at old code.
    """

    def __init__(self, kernel: Kernel) -> None:
        super().__init__(kernel.py_func)
        self._options = sorted(kernel.targetoptions)

    def load_overload(self, signature: Any, context: Any) -> Any:
        name = "".join(self._file_name(signature, context.codegen()))
        try:
            rtsys.initialize(context)
            return self._impl.rebuild(context, self._cache_file._load_data(name))
        except Exception:  # missing, cut short, or it names a class that is gone
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        variant, version = self._file_name(signature, compiled.codegen)
        with suppress(OSError):  # a full disk costs time, not the result
            if self._impl.check_cachable(compiled):
                self._impl.locator.ensure_cache_path()
                for stale in Path(self.cache_path).glob(f"{variant}*.nbc"):
                    stale.unlink()
                self._cache_file._save_data(variant + version, self._impl.reduce(compiled))

    def _file_name(self, signature: Any, codegen: Any) -> tuple[str, str]:
        """The halves of a file's name: what it was compiled for, and from what code."""
        function = self._py_func
        target = signature, codegen.magic_tuple(), self._options, numba.config.BOUNDSCHECK
        base = self._impl.filename_base.replace(f"-{function.__code__.co_firstlineno}.", ".")
        code = digest_of_code(function, signature)
        return f"{base}-{digest(target)}-", f"{numba.__version__}-{code}.nbc"
