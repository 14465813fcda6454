"""The catalogue of public corpora, and the demo text."""

import shlex
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from smt.base.errors import SmtError
from smt.store import FilePath
from smt.text.lines import read_lines

# A wheel carries the folder inside this package. A checkout has it at the top.
_HERE = Path(__file__).resolve().parent
FOLDER = _HERE / "data" if (_HERE / "data").is_dir() else _HERE.parent.parent / "corpora"


@dataclass(frozen=True)
class Source:
    """A file to download."""

    address: str
    sha256: str | None

    @property
    def name(self) -> str:
        return self.address.rpartition("/")[2]


@dataclass(frozen=True)
class Entry:
    """A corpus: where it comes from, on what terms, and what is made of it."""

    name: str
    title: str
    credit: str
    terms: str
    preparation: str
    checked: str  # how far its addresses and checksums are confirmed
    files: list[str]  # what it adds to a data folder
    sources: list[Source]
    members: list[str]  # patterns for the files that its recipe reads, in or out of archives
    prepared: Mapping[str, str] = field(default_factory=dict)  # SHA-256 of uncompressed `files`
    split: Mapping[str, list[str]] = field(default_factory=dict)  # the documents of each part

    def has(self, name: str) -> bool:
        """Whether this file of a data folder, compressed or not, comes from this corpus."""
        return name.removesuffix(".xz") in {file.removesuffix(".xz") for file in self.files}


def catalogue() -> dict[str, Entry]:
    """The corpora that `get_corpus` can prepare, by name."""
    entries = {}
    for name, table in tomllib.loads((FOLDER / "catalogue.toml").read_text("utf-8")).items():
        sources = [
            Source(group["address"] + file, sha256 or None)
            for group in table.pop("sources", [])
            for file, sha256 in group["sha256"].items()
        ]
        table.setdefault("members", [source.name for source in sources])
        entries[name] = Entry(name, sources=sources, **table)
    return entries


def find(name: str) -> Entry:
    entries = catalogue()
    if name not in entries:
        raise SmtError(f"there is no corpus {name!r}; choose from {', '.join(entries)}")
    return entries[name]


def locate(data: FilePath | None, name: str) -> Path:
    """A file of a data folder, such as `hansards/train.fr`, whether or not it is compressed.

    If it is missing, the error gives the command that fetches it.
    """
    plain = name.removesuffix(".xz")
    for file in () if data is None else (Path(data, plain), Path(data, f"{plain}.xz")):
        if file.is_file():
            return file
    owner = next((entry.name for entry in catalogue().values() if entry.has(name)), None)
    if not owner:
        raise SmtError(f"{Path(data or '', name)} is missing, and no catalogued corpus has it")
    if data is None:
        raise SmtError(f"{name} is needed; run `smt corpus get {owner} -o DIR` and give --data DIR")
    command = f"smt corpus get {owner} -o {shlex.quote(str(data))}"
    raise SmtError(f"{Path(data, name)} is missing; fetch it with `{command}`")


def demo_text() -> list[tuple[str, str]]:
    """Sentences written for the project, as (French, English) pairs."""
    french, english = (read_lines(FOLDER / "demo" / f"demo.{each}") for each in ("fr", "en"))
    return list(zip(french, english, strict=True))
