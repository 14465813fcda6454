"""`smt reorder`: show the NOUN de NOUN swaps."""

from collections.abc import Iterable
from typing import Annotated

import typer

from smt.cli.files import answer_lines, check_model
from smt.cli.options import Encoding, Input, Jobs, Model, Output, Tokenized
from smt.french import Analyzer

app = typer.Typer()


@app.command()
def reorder(
    file: Input = "-",
    model: Model = None,
    explain: Annotated[
        bool,
        typer.Option("--explain", help="After tabs, add each phrase and its p(interchange)."),
    ] = False,
    output: Output = None,
    tokenized: Tokenized = False,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Print tokenized French after the NOUN de NOUN swaps.

    Example: echo "Le bureau de poste est fermé." | smt reorder --explain
    """
    check_model(model, "reorderer")
    analyzer = Analyzer(model, tokenized)

    def show(lines: list[str]) -> Iterable[str]:
        for words, phrases in analyzer.reorder(lines):
            notes = [f"{phrase}: p(interchange) = {p:.3f}" for phrase, p in phrases if explain]
            yield "\t".join([" ".join(words), *notes])

    answer_lines(show, file, output, encoding, jobs)
