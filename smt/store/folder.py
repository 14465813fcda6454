"""A model folder: `model.json`, and one file of arrays for each part."""

import hashlib
import json
import os
import re
import shutil
import struct
import weakref
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from smt.base.errors import ModelError
from smt.store.atomic import FilePath, check_replaceable, keep_access, recover, replacing
from smt.store.cache import CachedPart
from smt.store.kinds import KINDS, TRANSLATION, kind_of
from smt.store.npz import read_npz, write_npz
from smt.store.part import Arrays, Part

FORMAT = 2
BUNDLED = Path(__file__).resolve().parent.parent / "bundled"
MAX_MANIFEST = 10_000_000  # bytes
_MANIFEST = "model.json"
_LARGE = 30_000_000  # bytes: worth mapping, and too many to write within one tick of the clock
_checked: dict[tuple[int, ...], str] = {}
_UNREADABLE = (
    OSError,
    ValueError,
    TypeError,
    EOFError,
    OverflowError,
    RuntimeError,
    struct.error,
    zipfile.BadZipFile,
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
        self._mapped: dict[int, tuple[Path, tuple[int, ...]]] = {}  # by descriptor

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
        file = self.path / f"{name}.npz"
        with self._between_swaps(lambda: self._open(name)) as stream:
            # Windows could not replace a model while its files were mapped.
            mapped = os.name != "nt" and os.fstat(stream.fileno()).st_size >= _LARGE
            if mapped:
                weakref.finalize(self, os.close, descriptor := os.dup(stream.fileno()))
                self._mapped[descriptor] = file, _identity(descriptor)
            self._used.add(name)
            try:
                unpacked = CachedPart(stream, self._parts[name]["sha256"]).unpacked()
                return Part(unpacked or read_npz(stream, mapped), str(file))
            except _UNREADABLE as error:
                raise ModelError(f"{file} is damaged ({error}); copy or train it again") from error

    def file(self, name: str) -> Path:
        """A part's file, once its checksum is confirmed."""
        self._between_swaps(lambda: self._open(name)).close()
        return self.path / f"{name}.npz"

    def check_intact(self) -> None:
        """Call it before using the parts: mapped arrays change with their file, unchecked."""
        for descriptor, (file, identity) in list(self._mapped.items()):
            if _identity(descriptor) != identity:
                raise ModelError(
                    f"{file} was overwritten while in use; run this again. To change a model "
                    "that is in use, rename a new folder into its place"
                )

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

    def _open(self, name: str) -> BufferedReader:
        if name not in self._parts:
            held = ", ".join(self._parts) or "nothing"
            raise ModelError(f"{self.path} has no {name} (it holds: {held}); name another model")
        file, problem = self.path / f"{name}.npz", "is missing; copy or train the model again"
        if file.is_file():
            if file.resolve().parent != (self.path / _MANIFEST).resolve().parent:
                raise ModelError(f"{file} is a link to another folder; put the file itself there")
            stream, wanted = file.open("rb"), self._parts[name]["sha256"]
            if (cached := CachedPart(stream, wanted)).was_sound():
                return stream
            if _checksum(stream) == wanted:
                cached.note_sound()
                return stream
            stream.close()
            problem = "is damaged (wrong checksum); copy or train it again"
        self._used.add(name)
        self.reopened()
        raise ModelError(f"{file} {problem}")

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
        except (*_UNREADABLE, KeyError, AttributeError) as error:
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
    """Write a folder whole or not at all. A part is arrays, or a part's file to take over.

    A `packed` model is smaller on disk, and is unpacked into the cache when first opened.
    """
    alone = next(iter(parts)) if len(parts) == 1 else None
    check_destination(path, TRANSLATION if TRANSLATION in parts else alone)
    with replacing(path) as draft:
        _fill(draft, Path(path), Contents(dict(parts), dict(info or {})), packed)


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
        _fill(draft, Path(path), contents, packed)


def _fill(draft: Path, old: Path, contents: Contents, packed: bool) -> None:
    draft.mkdir()
    entries = {}
    for name, content in contents.parts.items():
        file = draft / f"{name}.npz"
        if not isinstance(content, Path):
            write_npz(file, content, packed)
        elif (old / file.name).exists() and _access(old / file.name) != _access(content):
            shutil.copyfile(content, file)  # a link would share its access with the source
        else:
            _link_or_copy(content, file)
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


def _access(file: Path) -> tuple[int, ...]:
    status = file.stat()
    return status.st_mode, status.st_uid, status.st_gid


def _identity(descriptor: int) -> tuple[int, ...]:
    status = os.fstat(descriptor)
    return status.st_ino, status.st_size, status.st_dev, status.st_mtime_ns


def _checksum(stream: BufferedReader) -> str:
    """A process reads a large file once for this, however often a script opens or retunes it."""
    inode, size, *_ = identity = _identity(stream.fileno())
    digest = _checked.get(identity) or hashlib.file_digest(stream, "sha256").hexdigest()
    if size >= _LARGE and inode:
        _checked[identity] = digest
    return digest
