"""What a step is given: its input, its folder, and its peers."""

import fcntl
import hashlib
import json
import shutil
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.util import find_spec
from pathlib import Path
from typing import Final

from smt import SmtError
from smt.text.lines import read_lines, write_lines

from .measure import Figures

SLICE = 100_000  # pairs, for the steps that do not need the whole corpus
LANGUAGES: Final = ("fr", "en")


@dataclass
class Bench:
    data: Path
    out: Path
    model: str | None  # to translate with; None is the bundled one
    pairs: int | None
    lines: int | None
    beams: Sequence[int]
    again: Sequence[str]
    released: Path | None = None  # a checkout of another release, to compare start-up with
    notes: list[str] = field(default_factory=list)

    @property
    def slice(self) -> int:
        return min(self.pairs or SLICE, SLICE)

    def folder(self, name: str) -> Path:
        folder = self.out / "work" / name
        folder.mkdir(parents=True, exist_ok=True)
        return folder

    def file(self, name: str) -> Path:
        """A file of the corpora, compressed or not."""
        for file in self.data / name, self.data / f"{name}.xz":
            if file.exists():
                return file
        raise SmtError(f"{self.data} has no {name}; `smt corpus get` fetches it")

    def training(self, language: str, pairs: int | None) -> list[str]:
        """One side of the last so many training pairs."""
        return list(deque(read_lines(self.file(f"hansards/train.{language}")), pairs))

    def write_training(self, folder: Path, name: str, pairs: int | None) -> None:
        for language in LANGUAGES:
            write_lines(folder / f"{name}.{language}", self.training(language, pairs))

    def held_out(self, name: str) -> list[str]:
        """The lines of test.fr, dev.en and their like."""
        return list(read_lines(self.file(f"hansards/{name}")))[: self.lines]

    def has(self, peer: str, programs: Sequence[str] = (), module: str | None = None) -> bool:
        """Whether a peer is installed. If not, the report says so."""
        missing = [program for program in programs if not shutil.which(program)]
        missing += [module] if module and not find_spec(module) else []
        if missing:
            self.notes.append(f"{peer} was skipped: {', '.join(missing)} not found.")
        return not missing

    def kept(self, peer: str, file: Path, key: str, measure: Callable[[], Figures]) -> Figures:
        """A peer's figures: those in the file if they were measured under this key, or new ones."""
        if file.exists() and peer not in self.again:
            record = json.loads(file.read_text())
            if record["key"] == key:
                self.notes.append(f"Figures kept from an earlier run were used for {peer}.")
                return dict(record["figures"])
        file.unlink(missing_ok=True)
        print(f"{peer}: {file.stem}", file=sys.stderr, flush=True)
        figures = measure()
        write_lines(file, [json.dumps({"key": key, "figures": figures})])
        return figures


def digest(*inputs: str | Path) -> str:
    """A checksum of strings and of the contents of files."""
    parts = (each.read_bytes() if isinstance(each, Path) else each.encode() for each in inputs)
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).hexdigest()


@contextmanager
def alone_in(folder: Path) -> Iterator[None]:
    """Wait for any other run that is at work in the folder."""
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
