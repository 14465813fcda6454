"""A package's names, each imported when it is first used.

So `smt lm` need not load the decoder, nor `smt translate` the aligner and the solvers.
"""

import ast
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any


def on_first_use(package: str) -> tuple[Callable[[str], Any], Callable[[], list[str]]]:
    """`__getattr__` and `__dir__` for a package that imports its `__all__` under TYPE_CHECKING."""
    names = vars(sys.modules[package])

    def get(name: str) -> Any:
        if name not in names["__all__"]:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        [(module, original)] = [
            (node.module, alias.name)
            for node in ast.walk(ast.parse(Path(names["__file__"]).read_bytes()))
            if isinstance(node, ast.ImportFrom) and node.module
            for alias in node.names
            if name == (alias.asname or alias.name)
        ]
        return names.setdefault(name, getattr(import_module(module), original))

    return get, lambda: sorted({*names, *names["__all__"]})
