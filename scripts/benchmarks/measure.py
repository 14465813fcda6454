"""Measuring commands, keeping their figures, and printing them."""

import hashlib
import json
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

Figures = dict[str, float]
THREADS = "export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 MKL_NUM_THREADS=1"


class Failed(Exception):
    """A command ended in an error."""


def run(command: str, folder: Path) -> Figures:
    usage, log = folder / "usage", folder / "log"
    launcher = [sys.executable, "-I", "-S", Path(__file__).with_name("usage.py"), usage]
    with log.open("wb") as out:
        streams = {"stdin": subprocess.DEVNULL, "stdout": out, "stderr": out}
        done = subprocess.run([*launcher, f"{THREADS}; {command}"], cwd=folder, **streams)
    if done.returncode:
        raise Failed(f"`{command}` failed in {folder}:\n{log.read_text(errors='replace')[-2000:]}")
    return dict(zip(("cpu", "wall", "peak"), map(float, usage.read_text().split()), strict=True))


def digest(*inputs: str | Path) -> str:
    """A checksum of strings and of the contents of files."""
    parts = (each.read_bytes() if isinstance(each, Path) else each.encode() for each in inputs)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


def kept(file: Path, key: str, measure: Callable[[], Figures]) -> Figures:
    """The figures in the file if they were measured under this key, or else new ones."""
    if file.exists() and (record := json.loads(file.read_text()))["key"] == key:
        return record["figures"]
    file.unlink(missing_ok=True)
    figures = measure()
    file.write_text(json.dumps({"key": key, "figures": figures}, indent=2))
    return figures
