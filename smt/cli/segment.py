"""`smt segment`: show where the segmenter cuts."""

from collections.abc import Iterable
from typing import Annotated

import typer

from smt.cli.files import answer_lines, check_model
from smt.cli.options import Encoding, Input, Jobs, Model, Output, Tokenized
from smt.french import MAX_SEGMENT, Analyzer

app = typer.Typer()


@app.command()
def segment(
    file: Input = "-",
    model: Model = None,
    max_length: Annotated[
        int, typer.Option(min=1, help="The most tokens in a segment.")
    ] = MAX_SEGMENT,
    output: Output = None,
    tokenized: Tokenized = False,
    encoding: Encoding = None,
    jobs: Jobs = None,
) -> None:
    """Print tokenized French with ||| between its segments.

    Example: smt segment discours.txt --max-length 8
    """
    check_model(model, "segmenter")
    analyzer = Analyzer(model, tokenized)

    def show(lines: list[str]) -> Iterable[str]:
        for segments in analyzer.segment(lines, max_length):
            yield " ||| ".join(map(" ".join, segments))

    answer_lines(show, file, output, encoding, jobs)
