"""Keep the result of a slow step until its inputs change."""

from collections.abc import Callable
from pathlib import Path

from smt.base import progress
from smt.store import Arrays, Part
from smt.store.checkpoints import Checkpoints


def cached(folder: Path, name: str, inputs: object, make: Callable[[], Arrays]) -> Part:
    """It lies hidden beside the folder. `inputs` must have a form in JSON."""
    done = Checkpoints(folder, {name: inputs})
    if name not in done:
        with progress.step(f"Making {name}"):
            done.save(name, make())
    return done.part(name)
