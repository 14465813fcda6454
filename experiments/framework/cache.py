"""Steps that are computed once. An entry is a folder, which appears whole or not at all."""

import json
import re
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from experiments.framework.blocks import plain
from experiments.framework.files import drafted
from experiments.framework.log import timed
from smt.align import AlignedCorpus, Links
from smt.text import Corpus, Vocabulary

_RECORDS = {kind.__name__: kind for kind in (AlignedCorpus, Corpus, Links)}


def entry(cache: Path, name: str, key: str, write: Callable[[Path], object]) -> Path:
    """The folder that `write` makes, from an earlier run if one finished it."""
    folder = cache / f"{re.sub(r'[^A-Za-z0-9_.]+', '-', name)}-{key[:20]}"
    if not cache.exists():
        cache.mkdir(parents=True, exist_ok=True)
        (cache / ".gitignore").write_text("*\n")
    if not folder.is_dir():
        with timed(name), drafted(folder) as draft:
            write(draft)
    return folder


def store(value: Any, folder: Path) -> None:
    if hasattr(value, "save"):
        value.save(folder)
        return
    folder.mkdir()
    if isinstance(value, np.ndarray):
        np.save(folder / "array.npy", value, allow_pickle=False)
    elif isinstance(value, Vocabulary):
        words = value.words[len(Vocabulary([])) :]
        (folder / "words.json").write_text(json.dumps(words), "utf-8")
    elif type(value) in _RECORDS.values():
        (folder / "record").write_text(type(value).__name__)
        for field in fields(value):
            store(getattr(value, field.name), folder / field.name)
    else:
        (folder / "value.json").write_text(json.dumps(plain(value)), "utf-8")


def load(folder: Path, kind: Any = None) -> Any:
    if (file := folder / "value.json").is_file():
        return json.loads(file.read_bytes())
    if (file := folder / "array.npy").is_file():
        return np.asarray(np.load(file, mmap_mode="c"))
    if (file := folder / "words.json").is_file():
        return Vocabulary(json.loads(file.read_bytes()))
    if (file := folder / "record").is_file():
        record = _RECORDS[file.read_text()]
        return record(*(load(folder / field.name) for field in fields(record)))
    if kind is None:
        raise TypeError(f"{folder.name} holds a model: give its class to `cached` as `kind`")
    return kind.load(folder)
