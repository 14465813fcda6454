"""`smt export`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

from smt import exporting
from smt.cli import options

app = Typer()


class Part(StrEnum):
    arpa = "arpa"
    phrases = "phrases"
    lexicon = "lexicon"


@app.command()
def export(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    part: Annotated[Part, Argument(help="The language model, phrase table or t(f|e).")],
    output: options.Output = None,
) -> None:
    """Write a part of a model in the field's text format.

    Example: smt export model phrases -o phrase-table.gz
    """
    exporting.export(model, part.value, output)
