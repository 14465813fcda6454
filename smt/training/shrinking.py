"""A small copy of a translation model, such as the bundled one."""

from collections.abc import Callable, Iterable
from typing import Any

from smt.store import FilePath, ModelFolder, write_model
from smt.training.recipes import RECIPE_OF, Recipe, Sizes
from smt.training.resources import check_output
from smt.translate.models import Models
from smt.translate.parts import PARTS


def shrink(
    model: FilePath,
    output: FilePath,
    sizes: Sizes,
    new: Iterable[Any] = (),
    functions: Iterable[Callable[..., Any]] = (),
) -> None:
    """Write a pruned, rounded and packed copy. Its weights need tuning again.

    The parts in `new` join the model's, or replace those of their kind. `functions` are the
    user's own templates and steps of analysis, if it was trained with any.
    """
    check_output(output, model)
    models = Models(folder := ModelFolder(model), functions)
    given, parts = {type(part): part for part in new}, {}
    for name, kind, *_ in PARTS:
        if kind in given or name in folder:
            whole = given[kind] if kind in given else models.read(kind)
            if (small := RECIPE_OF.get(kind, Recipe(kind)).shrink(whole, sizes)) is not None:
                parts[name] = small.to_arrays()
    write_model(output, parts, folder.info, packed=True)
