"""A model folder: `model.json`, and one file of arrays for each part."""

import hashlib
import json
import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from tokenize import TokenError
from typing import Any, NamedTuple, NoReturn, TypeVar

from smt.base.errors import ModelError
from smt.store import cache
from smt.store.atomic import FilePath, check_replaceable, keep_access, recover, replacing
from smt.store.kinds import KINDS, TRANSLATION, kind_of
from smt.store.npz import is_packed, read_npz, write_npz
from smt.store.part import Arrays, Part

FORMAT = 3
BUNDLED = Path(__file__).resolve().parent.parent / "bundled"
MAX_MANIFEST = 10_000_000  # bytes
_MANIFEST = "model.json"
# What json, zipfile, zlib and numpy's reader of headers raise on a file that is not as it claims.
_UNREADABLE = (
    *(OSError, ValueError, TypeError, EOFError, OverflowError, RuntimeError, LookupError),
    *(SyntaxError, TokenError, zipfile.BadZipFile, zlib.error),
)


Result = TypeVar("Result")


class ModelFolder:
    """An opened folder. `info` is whatever its writer recorded beside the parts.

    Two folders with the same `fingerprint` hold the same model.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        manifest = self._between_swaps(self._read_manifest)
        self.fingerprint = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()
        self._parts: dict[str, dict[str, str]] = manifest.pop("parts")
        del manifest["format"]
        self.info: dict[str, Any] = manifest
        self._used: set[str] = set()

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    @property
    def names(self) -> list[str]:
        return list(self._parts)

    @property
    def tokenization(self) -> int:
        """The tokenization that cut the model's text. Format 1 knew only the first."""
        settings = self.info.get("settings")
        number = settings.get("tokenization", 1) if isinstance(settings, dict) else 1
        if type(number) is not int:
            raise ModelError(f"{self.path}: the tokenization in {_MANIFEST} is not a number")
        return number

    def part(self, name: str) -> Part:
        """A part's arrays, which stay as they are whatever then becomes of the folder."""
        arrays = self._between_swaps(lambda: self._read(name))
        self._used.add(name)
        return Part(arrays, str(self.path / f"{name}.npz"))

    def file(self, name: str) -> Path:
        """A part's file, once its checksum is confirmed."""
        with self._between_swaps(lambda: self._open(name)) as stream:
            self._check(name, stream)
        return self.path / f"{name}.npz"

    def copy(self, name: str, folder: Path) -> Path:
        """Copy a part's file into a working folder, for another model to take over."""
        folder.mkdir(parents=True, exist_ok=True)
        (file := folder / f"{name}.npz").unlink(missing_ok=True)  # it may be linked elsewhere
        return Path(shutil.copyfile(self.file(name), file))

    def reopened(self) -> "ModelFolder":
        """The folder as it is now. The parts that were used must still be the same."""
        now = ModelFolder(self.path)
        if any(now._parts.get(name) != self._parts[name] for name in list(self._used)):
            raise ModelError(f"{self.path} was replaced while in use; run this again")
        return now

    def _between_swaps(self, read: Callable[[], Result]) -> Result:
        """A folder is absent for a moment while another takes its place."""
        try:
            return read()
        except (ModelError, FileNotFoundError):
            recover(self.path)
        return read()

    def _read(self, name: str) -> Arrays:
        with self._open(name) as stream:
            wanted, status = self._parts[name]["sha256"], os.fstat(stream.fileno())
            if arrays := cache.load(wanted, status):
                return arrays
            try:
                is_cached = self._is_worth_caching(status.st_size, is_packed(stream))
                cached = cache.load(wanted) if is_cached else None
                arrays = cached or read_npz(stream)
            except _UNREADABLE as error:
                self._check(name, stream)
                self._refuse(name, f"is damaged ({error}); copy or train it again")
            self._check(name, stream)  # after the reading, to notice a copy made meanwhile
        if is_cached:
            arrays = cached or cache.save(wanted, arrays)
            cache.stamp(wanted, status)
        return arrays

    def _is_worth_caching(self, size: int, packed: bool) -> bool:
        """A copy outlives its model, so none is made of a user's text or of working files."""
        is_private = "user_text" in self.info or self.path.resolve().parent.name.startswith(".")
        if is_private or size < (cache.LEAST_PACKED if packed else cache.LEAST_PLAIN):
            return False
        return sum(each.stat().st_size for each in self.path.glob("*.npz")) <= cache.MAX_BYTES

    def _open(self, name: str) -> BufferedReader:
        if name not in self._parts:
            held = ", ".join(self._parts) or "nothing"
            raise ModelError(f"{self.path} has no {name} (it holds: {held}); name another model")
        if not (file := self.path / f"{name}.npz").is_file():
            self._refuse(name, "is missing; copy or train the model again")
        if file.resolve().parent != (self.path / _MANIFEST).resolve().parent:
            raise ModelError(f"{file} is a link to another folder; put the file itself there")
        return file.open("rb")

    def _check(self, name: str, stream: BufferedReader) -> None:
        if _checksum(stream) != self._parts[name]["sha256"]:
            self._refuse(name, "is damaged (wrong checksum); copy or train it again")

    def _refuse(self, name: str, problem: str) -> NoReturn:
        self._used.add(name)
        self.reopened()  # it raises if the true cause is that the model was replaced
        raise ModelError(f"{self.path / name}.npz {problem}")

    def _read_manifest(self) -> dict[str, Any]:
        file = self.path / _MANIFEST
        if not file.is_file():
            cause = f"it has no {_MANIFEST}" if self.path.exists() else "it does not exist"
            raise ModelError(f"{self.path} is not a model folder ({cause}); check the path")
        try:
            if file.stat().st_size > MAX_MANIFEST:
                raise ValueError(f"it has over {MAX_MANIFEST:,} bytes")
            manifest: dict[str, Any] = json.loads(file.read_bytes())
            _manifest_bytes(manifest)  # what is read can be written again
            if manifest["format"] > FORMAT:
                raise ModelError(
                    f"{self.path} has model format {manifest['format']}, and this version reads "
                    f"up to {FORMAT}; upgrade maxent-smt"
                )
            for name, entry in manifest["parts"].items():
                safe = re.fullmatch(r"[\w-]+", name) and entry["file"] == f"{name}.npz"
                if not (safe and isinstance(entry["sha256"], str)):
                    raise ValueError(f"the entry for {name!r} is not valid")
        except (*_UNREADABLE, AttributeError) as error:
            raise ModelError(f"{file} is damaged ({error}); copy or train it again") from error
        return manifest


class Contents(NamedTuple):
    """What a model folder is to hold. A part is arrays, or a part's file to take over."""

    parts: dict[str, Arrays | Path]
    info: dict[str, Any]


def check_destination(path: FilePath, part: str | None = None) -> None:
    """Refuse, before any work is done, a place where a model cannot or should not go.

    `part` tells the new model's kind, and it may not replace one of another.
    """
    recover(path)
    folder = Path(path)
    replaceable = folder.is_dir() and ((folder / _MANIFEST).is_file() or not any(folder.iterdir()))
    if folder.exists() and not replaceable:
        raise ModelError(f"{path} exists and is not a model folder; choose another name")
    for each in (folder, folder / _MANIFEST) if replaceable else ():
        check_replaceable(each)
    parent = next(each for each in folder.resolve().parents if each.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise ModelError(f"{path} cannot be written in {parent}; choose another place")
    if part in KINDS and (old := _part_names(folder)) and kind_of(old) != kind_of([part]):
        raise ModelError(f"{path} holds {kind_of(old)}, which would be lost; choose another name")


def _readable(path: Path) -> ModelFolder | None:
    try:
        return ModelFolder(path)
    except ModelError:  # there is no model, or it is past saving
        return None


def _part_names(path: Path) -> list[str]:
    return folder.names if (folder := _readable(path)) else []


def write_model(
    path: FilePath,
    parts: Mapping[str, Arrays | Path],
    info: Mapping[str, Any] | None = None,
    packed: bool = False,
) -> None:
    """Write a folder whole or not at all. A part is arrays, or a working file to take over.

    A `packed` model is smaller on disk, and is unpacked into the cache when first opened.
    """
    alone = next(iter(parts)) if len(parts) == 1 else None
    check_destination(path, TRANSLATION if TRANSLATION in parts else alone)
    with replacing(path) as draft:
        _fill(draft, Path(path), Contents(dict(parts), dict(info or {})), packed, link=True)


@contextmanager
def updating(
    path: FilePath, source: ModelFolder | None = None, packed: bool = False
) -> Iterator[Contents]:
    """Yield the latest contents of a model to change, and then write them to `path`.

    Other writers wait meanwhile, so no change is lost: do the long work first. `source` is the
    model that this work used, at `path` or elsewhere. Without it, `path` need not exist yet.
    """
    check_destination(path, TRANSLATION if source and TRANSLATION in source else None)
    with replacing(path) as draft:
        now = source.reopened() if source else _readable(Path(path))
        files = {name: now.path / f"{name}.npz" for name in now.names} if now else {}
        yield (contents := Contents({**files}, now.info if now else {}))
        for name, file in files.items():
            if now and contents.parts.get(name) is file:
                now.file(name)  # or a damaged part would get a new checksum
        # Two models never share a file, or a copy over one of them would change both.
        in_place = now is None or now.path.resolve() == Path(path).resolve()
        _fill(draft, Path(path), contents, packed, link=in_place)


def _fill(draft: Path, old: Path, contents: Contents, packed: bool, link: bool) -> None:
    draft.mkdir()
    entries = {}
    for name, content in contents.parts.items():
        file = draft / f"{name}.npz"
        if not isinstance(content, Path):
            write_npz(file, content, packed)
        elif link:
            _link_or_copy(content, file)
        else:
            shutil.copy(content, file)
        with file.open("rb") as stream:
            entries[name] = {"file": file.name, "sha256": _checksum(stream)}
    manifest = {"format": FORMAT, **contents.info, "parts": entries}
    (draft / _MANIFEST).write_bytes(_manifest_bytes(manifest))
    for file in draft.iterdir():
        keep_access(old / file.name, file)
    _keep_notes(old, draft)


def _manifest_bytes(manifest: Mapping[str, Any]) -> bytes:
    return f"{json.dumps(manifest, indent=1, ensure_ascii=False, allow_nan=False)}\n".encode()


def _keep_notes(old: Path, new: Path) -> None:
    """Carry over whatever a user keeps in the folder that is being replaced."""
    ours = {f"{name}.npz" for name in _part_names(old)}
    for entry in old.iterdir() if old.is_dir() else ():
        if entry.name not in ours and not (new / entry.name).exists():
            if entry.is_symlink():
                (new / entry.name).symlink_to(entry.readlink())
            elif entry.is_dir():
                shutil.copytree(entry, new / entry.name, True, copy_function=_link_or_copy)
            else:
                _link_or_copy(entry, new / entry.name)


def _link_or_copy(source: FilePath, target: FilePath) -> None:
    try:
        os.link(Path(source).resolve(), target)
    except OSError:
        shutil.copy(source, target)


def _checksum(stream: BufferedReader) -> str:
    stream.seek(0)
    return hashlib.file_digest(stream, "sha256").hexdigest()
