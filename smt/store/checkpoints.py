"""The finished steps of a long job, kept so that a stopped run can resume."""

import hashlib
import json
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from smt.base.errors import ModelError, SmtError
from smt.store.atomic import FilePath
from smt.store.folder import ModelFolder, write_model
from smt.store.part import Arrays, Part


def checksum(arrays: Arrays) -> str:
    digest = hashlib.sha256()
    for name, array in arrays.items():
        digest.update(f"{name} {array.dtype} {array.shape}".encode())
        digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


class Checkpoints:
    """A hidden folder beside the job's output, with a model folder for each step.

    A step counts as finished only if it is whole and was made from the same `inputs`.
    """

    def __init__(self, output: FilePath, inputs: Mapping[str, Any], job: str = "steps") -> None:
        target = Path(output).resolve()
        self.root = target.with_name(f".{target.name}.{job}")
        self._info = {"inputs": hashlib.sha256(json.dumps(inputs).encode()).hexdigest()}

    def __contains__(self, step: str) -> bool:
        with suppress(ModelError):
            folder = ModelFolder(self.root / step)
            return folder.info == self._info and bool(folder.file(step))
        return False

    def save(self, step: str, arrays: Arrays) -> None:
        write_model(self.cleared(step), {step: arrays}, self._info)

    def cleared(self, step: str) -> Path:
        """The place for a step's folder, without what a killed run may have left there."""
        shutil.rmtree(self.root / step, ignore_errors=True)
        return self.root / step

    def part(self, step: str) -> Part:
        return self._open(step).part(step)

    def file(self, step: str) -> Path:
        return self._open(step).path / f"{step}.npz"

    def _open(self, step: str) -> ModelFolder:
        folder = ModelFolder(self.root / step)
        if folder.info != self._info:
            raise SmtError(f"another run is using {self.root}; give each run its own output")
        return folder

    def remove(self) -> None:
        shutil.rmtree(self.root, ignore_errors=True)
