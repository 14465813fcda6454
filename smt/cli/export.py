"""`smt export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from smt.base.errors import warn_if_idle
from smt.cli import options
from smt.cli.files import check_model
from smt.store.kinds import TRANSLATION
from smt.training import exporting

app = Typer()


@app.command()
def export(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    part: Annotated[
        Literal["arpa", "phrases", "lexicon"],
        Argument(help="The language model, phrase table or t(f|e)."),
    ],
    output: options.Output = None,
    unsorted: Annotated[
        bool, Option("--unsorted", help="List phrases commonest first, not as Moses needs them.")
    ] = False,
) -> None:
    """Write a part of a model in the field's text format.

    Example: smt export model phrases -o phrase-table.gz
    """
    check_model(model, TRANSLATION)
    if part != "phrases":
        warn_if_idle("--unsorted", unsorted or None, "only phrases are sorted")
    exporting.export(model, part, output, sort=not unsorted)
