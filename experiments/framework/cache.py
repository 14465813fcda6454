"""Steps that are computed once. An entry is a folder, which appears whole or not at all."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from experiments.framework.blocks import plain
from smt import progress
from smt.store import ModelFolder, replacing, write_model


def entry(cache: Path, name: str, key: str, write: Callable[[Path], object]) -> Path:
    """The folder that `write` makes, from an earlier run if one finished it."""
    folder = cache / f"{re.sub(r'[^A-Za-z0-9_.]+', '-', name)}-{key[:20]}"
    if not cache.exists():
        cache.mkdir(parents=True, exist_ok=True)
        (cache / ".gitignore").write_text("*\n")
    if not folder.is_dir():
        with progress.step(name), replacing(folder) as draft:
            write(draft)
    return folder


def store(value: Any, folder: Path) -> None:
    if hasattr(value, "to_arrays"):
        write_model(folder, {"value": value.to_arrays()})
    elif isinstance(value, np.ndarray):
        write_model(
            folder, {"array": {"array": value}}, {"type": value.dtype.name, "axes": value.ndim}
        )
    else:
        folder.mkdir()
        (folder / "value.json").write_text(json.dumps(plain(value)), "utf-8")


def load(folder: Path, kind: Any) -> Any:
    if (folder / "value.json").is_file():
        return json.loads((folder / "value.json").read_bytes())
    model = ModelFolder(folder)
    if "array" in model:
        return model.part("array").array("array", model.info["type"], *[None] * model.info["axes"])
    if kind is None:
        raise TypeError(f"{folder.name} holds a model: give its class to `cached` as `kind`")
    return kind.from_part(model.part("value"))
