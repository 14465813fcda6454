"""`smt export`."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Typer

from smt.cli import options
from smt.cli.files import check_model
from smt.store.kinds import TRANSLATION
from smt.system import exporting

app = Typer()


@app.command()
def export(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    part: Annotated[
        Literal["arpa", "phrases", "lexicon"],
        Argument(help="The language model, phrase table or t(f|e)."),
    ],
    output: options.Output = None,
) -> None:
    """Write a part of a model in the field's text format.

    Example: smt export model phrases -o phrase-table.gz
    """
    check_model(model, TRANSLATION)
    exporting.export(model, part, output)
