"""`smt translate`."""

from collections.abc import Iterator
from typing import Annotated

from typer import Argument, Option, Typer

from smt.cli import options
from smt.errors import InputError, LineError
from smt.parallel import workers
from smt.text.lines import open_output, read_blocks, refuse_overwrite
from smt.text.moses import nbest_line
from smt.translator import MAX_BEAM, MAX_NBEST, Translator

app = Typer()


@app.command()
def translate(
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="French, a sentence a line.")
    ] = None,
    model: options.Model = None,
    output: options.Output = None,
    preset: options.PresetOfModel = None,
    without: options.Without = None,
    beam: Annotated[
        int | None, Option(min=1, max=MAX_BEAM, help="Hypotheses a stack: wider is slower.")
    ] = None,
    nbest: Annotated[
        int | None, Option(min=1, max=MAX_NBEST, help="List so many, in Moses's format.")
    ] = None,
    explain: Annotated[bool, Option("--explain", help="Show why each word was chosen.")] = False,
    untuned: Annotated[
        bool, Option("--untuned", help="Use the preset's default weights: all 1 for paper.")
    ] = False,
    hard_swap: Annotated[
        bool, Option("--hard-swap", help="Swap NOUN de NOUN before the search, as the paper does.")
    ] = False,
    max_segment: Annotated[
        int | None, Option(min=1, help="The longest segment: 10 for paper, no limit for best.")
    ] = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 0,
) -> None:
    """Translate French into English, a line for a line.

    Example: echo "Où est la gare ?" | smt translate
    """
    files = files or ["-"]
    refuse_overwrite(output, *files)
    translator = Translator(
        model,
        preset=preset and preset.value,
        without=without or (),
        beam=beam,
        tuned=not untuned,
        hard_swap=hard_swap,
        max_segment=max_segment,
        tokenized=tokenized,
    )
    with workers(jobs), open_output(output) as out:
        for number, found in enumerate(_search(translator, files, nbest or 1, encoding)):
            for each in found:
                if nbest:
                    print(nbest_line(number, each.text, each.features, each.score), file=out)
                else:
                    print(translator.explain(each) if explain else each.text, file=out)
            out.flush()


def _search(translator: Translator, files: list[str], nbest: int, encoding: str | None) -> Iterator:
    for file in files:
        done = 0
        for lines in read_blocks(file, encoding):
            try:
                yield from translator.search(lines, nbest)
            except LineError as error:
                raise InputError(file, error.problem, done + error.line) from None
            done += len(lines)
