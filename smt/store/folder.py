"""A model folder: `model.json`, and one file of arrays for each part."""

import hashlib
import json
import os
import re
import shutil
import struct
import zipfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from smt.base.errors import ModelError
from smt.store.atomic import FilePath, recover, replacing
from smt.store.kinds import KINDS, TRANSLATION, kind_of
from smt.store.npz import read_npz, write_npz
from smt.store.part import Arrays, Part

FORMAT = 1
BUNDLED = Path(__file__).resolve().parent.parent / "bundled"
MAX_MANIFEST = 10_000_000  # bytes
_MANIFEST = "model.json"
_LARGE = 30_000_000  # bytes: too many to write twice within one tick of a file's clock
_checked: dict[tuple[int, int, int, int], str] = {}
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


class ModelFolder:
    """An opened folder. `info` is whatever its writer recorded beside the parts.

    Two folders with the same `fingerprint` hold the same model.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path)
        if not self.path.exists():
            recover(path)
        manifest = self._read_manifest()
        self.fingerprint = hashlib.sha256(json.dumps(manifest).encode()).hexdigest()
        self._parts: dict[str, dict[str, str]] = manifest.pop("parts")
        del manifest["format"]
        self.info: dict[str, Any] = manifest

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    @property
    def names(self) -> list[str]:
        return list(self._parts)

    def part(self, name: str) -> Part:
        file = self.file(name)
        try:
            return Part(read_npz(file), str(file))
        except _UNREADABLE as error:
            raise ModelError(f"{file} is damaged ({error}); copy or train it again") from error

    def file(self, name: str) -> Path:
        """A part's file, once its checksum is confirmed."""
        if name not in self._parts:
            held = ", ".join(self._parts) or "nothing"
            raise ModelError(f"{self.path} has no {name} (it holds: {held}); name another model")
        file = self.path / self._parts[name]["file"]
        if not file.is_file():
            raise ModelError(f"{file} is missing; copy or train the model again")
        if file.resolve().parent != (self.path / _MANIFEST).resolve().parent:
            raise ModelError(f"{file} is a link to another folder; put the file itself there")
        if _checksum(file) != self._parts[name]["sha256"]:
            raise ModelError(f"{file} is damaged (wrong checksum); copy or train it again")
        return file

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


def check_destination(path: FilePath, part: str | None = None) -> None:
    """Refuse, before any work is done, a place where a model cannot or should not go.

    `part` tells the new model's kind, and it may not replace one of another.
    """
    recover(path)
    folder = Path(path)
    replaceable = folder.is_dir() and ((folder / _MANIFEST).is_file() or not any(folder.iterdir()))
    if folder.exists() and not replaceable:
        raise ModelError(f"{path} exists and is not a model folder; choose another name")
    parent = next(each for each in folder.resolve().parents if each.exists())
    if not (parent.is_dir() and os.access(parent, os.W_OK)):
        raise ModelError(f"{path} cannot be written in {parent}; choose another place")
    if part in KINDS and (old := _part_names(folder)) and kind_of(old) != kind_of([part]):
        raise ModelError(f"{path} holds {kind_of(old)}, which would be lost; choose another name")


def _part_names(path: Path) -> list[str]:
    try:
        return ModelFolder(path).names
    except ModelError:  # there is no model, or it is past saving
        return []


def write_model(
    path: FilePath,
    parts: Mapping[str, Arrays | Path],
    info: Mapping[str, Any] | None = None,
    packed: bool = False,
) -> None:
    """Write a folder whole or not at all. A part is arrays, or a part's file to take over.

    A `packed` model is smaller on disk, but is read into memory instead of being mapped.
    """
    alone = next(iter(parts)) if len(parts) == 1 else None
    check_destination(path, TRANSLATION if TRANSLATION in parts else alone)
    with replacing(path) as draft:
        draft.mkdir()
        entries = {}
        for name, content in parts.items():
            file = draft / f"{name}.npz"
            if isinstance(content, Path):
                _link_or_copy(content, file)
            else:
                write_npz(file, content, packed)
            entries[name] = {"file": file.name, "sha256": _checksum(file)}
        manifest = {"format": FORMAT, **(info or {}), "parts": entries}
        (draft / _MANIFEST).write_bytes(_manifest_bytes(manifest))
        _keep_notes(Path(path), draft)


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
        shutil.copyfile(source, target)


def _checksum(file: Path) -> str:
    """A process reads a large file once for this, however often a script opens or retunes it."""
    with file.open("rb") as stream:
        status = os.fstat(stream.fileno())
        identity = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns
        digest = _checked.get(identity) or hashlib.file_digest(stream, "sha256").hexdigest()
    if status.st_size >= _LARGE and status.st_ino:
        _checked[identity] = digest
    return digest
