"""Check the paths of inputs and outputs, before any work is done."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from smt.base.errors import InputError, SmtError
from smt.store import FilePath
from smt.store.atomic import check_replaceable


def is_standard(path: FilePath | None) -> bool:
    """Whether an output is standard output."""
    return path is None or str(path) == "-"


def check_inputs(*paths: FilePath | None) -> None:
    """Refuse a missing file, and reading standard input twice. None is an option left out."""
    names = [str(path) for path in paths if path is not None]
    if names.count("-") > 1:
        raise SmtError("only one text can come from standard input; name files for the others")
    for name in names:
        if name != "-" and not Path(name).exists():
            raise InputError(name, "no such file; check the path")


def check_outputs(
    outputs: Iterable[FilePath | None],
    inputs: Iterable[FilePath | None] = (),
    all_written: bool = True,
) -> None:
    """Refuse an output that cannot be written, or is a model's file or an input by any name.

    With `all_written` false, an output may be read-only, since it may be left alone.
    """
    read = {_identity(path, sys.stdin) for path in inputs if path is not None} - {None}
    for output in outputs:
        if not is_standard(output):
            _check_place(Path(str(output)))
            if all_written:
                check_replaceable(str(output))
        if _identity(output or "-", sys.stdout) in read:
            name = "the output" if is_standard(output) else output
            raise SmtError(f"{name} is also an input; choose another name for the output")


def _check_place(output: Path) -> None:
    try:
        mode = output.stat().st_mode
    except FileNotFoundError:
        mode = stat.S_IFREG
    except OSError as error:
        raise SmtError(f"{output}: cannot write it ({error.strerror}); check the path") from None
    if stat.S_ISDIR(mode):
        raise SmtError(f"{output}: this is a folder; name a file to write")
    if not stat.S_ISREG(mode):  # a device or a pipe is written in place
        return
    target = output.resolve()
    if _is_of_a_model(target):
        raise SmtError(f"{output} is part of a model; choose another name for the output")
    folder = next(each for each in target.parents if each.exists())
    if not os.access(folder, os.W_OK):
        raise SmtError(f"{output}: cannot write it ({folder} is read-only); choose another place")


def _is_of_a_model(file: Path) -> bool:
    if file.name == "model.json":
        return file.exists() and any(file.parent.glob("*.npz"))
    return file.suffix == ".npz" and file.with_name("model.json").exists()


def _identity(path: FilePath, standard: TextIO) -> tuple[int, int] | None:
    """A regular file's device and inode, whatever its name. `-` is the `standard` stream."""
    with suppress(OSError, ValueError):
        status = os.fstat(standard.fileno()) if str(path) == "-" else Path(path).stat()
        if stat.S_ISREG(status.st_mode):
            return status.st_dev, status.st_ino
    return None
