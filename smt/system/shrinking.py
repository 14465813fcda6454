"""A small copy of a translation model, such as the bundled one."""

from smt.store import FilePath, ModelFolder, write_model
from smt.system.models import Models
from smt.system.parts import PARTS, Sizes


def shrink(model: FilePath, output: FilePath, sizes: Sizes) -> None:
    """Write a pruned, rounded and packed copy. Its weights need tuning again."""
    models = Models(folder := ModelFolder(model))
    small = {r.name: r.shrink(models.read(r), sizes) for r in PARTS if r.name in folder}
    parts = {name: part.to_arrays() for name, part in small.items() if part is not None}
    write_model(output, parts, folder.info, packed=True)
