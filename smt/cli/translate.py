"""`smt translate`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from smt.base import progress
from smt.base.errors import SmtError, warn_if_idle
from smt.base.parallel import keeping_forks, workers
from smt.batch import Settings, translate_files, translate_to_folder
from smt.batch.places import means_folder
from smt.batch.settings import Format
from smt.cli import options
from smt.cli.files import check_model
from smt.documents.choice import InputFormat
from smt.store.kinds import TRANSLATION
from smt.translate.pipeline import MAX_BEAM, MAX_NBEST
from smt.translate.presets import MAX_WINDOW, WINDOW

app = Typer()


@app.command()
def translate(
    files: Annotated[
        list[str] | None,
        Argument(metavar="[FILE]...", help="Files or folders of French; - is standard input."),
    ] = None,
    model: options.Model = None,
    output: Annotated[
        str | None,
        Option("--output", "-o", metavar="PATH", help="A file, or a folder for a file each."),
    ] = None,
    force: Annotated[
        bool, Option("--force", help="Replace files that smt did not write, or that were edited.")
    ] = False,
    input_format: Annotated[
        InputFormat | None, Option(help="Overrides the format that a file's name implies.")
    ] = None,
    document: Annotated[
        bool, Option("--document", help="Read running text, and keep its paragraphs.")
    ] = False,
    column: Annotated[
        str | None,
        Option(metavar="C", help="Translate this CSV, TSV or XLSX column: name or number."),
    ] = None,
    delimiter: Annotated[
        str | None, Option(metavar="D", help="The table's delimiter, if detection gets it wrong.")
    ] = None,
    no_header: Annotated[
        bool, Option("--no-header", help="Translate the table's first row too.")
    ] = False,
    glossary: Annotated[
        Path | None, Option(metavar="FILE", help="French terms and their English, a pair a line.")
    ] = None,
    tm: Annotated[
        Path | None,
        Option(metavar="FILE.tmx", help="A translation memory, for its matches and its phrases."),
    ] = None,
    spelling: options.SpellingOption = None,
    format: Annotated[
        Format | None,
        Option(
            help="jsonl has scores, links and unknown words; html is the --explain page; "
            "moses is an n-best list for Moses's tuners; dot is the search graph, for Graphviz; "
            "tmx and xliff have each sentence beside its English."
        ),
    ] = None,
    preset: options.PresetOfModel = None,
    without: options.Without = None,
    beam: Annotated[
        int | None, Option(min=1, max=MAX_BEAM, help="Hypotheses a stack: wider is slower.")
    ] = None,
    window: Annotated[
        int | None,
        Option(
            min=0, max=MAX_WINDOW, help=f"How far words may move: {WINDOW}, or 0 for not at all."
        ),
    ] = None,
    weight: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="Override a feature's weight. May be repeated."),
    ] = None,
    nbest: Annotated[
        int | None, Option(min=1, max=MAX_NBEST, help="List so many, in Moses's format.")
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Show why each word was chosen; -o page.html draws it.")
    ] = False,
    review: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write a page to check (.html), or XLIFF to edit (.xlf)."),
    ] = None,
    reviewed: Annotated[
        Path | None,
        Option(metavar="FILE.xlf", help="Take the English from that XLIFF, once it is edited."),
    ] = None,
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
    cluster: options.Cluster = None,
    seed: Annotated[int | None, Option(min=0, help="Unused: translation is not random.")] = None,
) -> None:
    """Translate French into English, a line for a line.

    Example: echo "Où est la gare ?" | smt translate

    A document keeps its format: smt translate lettre.docx -o letter.docx

    A folder, which resumes if stopped: smt translate lettres -o letters --document
    """
    settings = Settings(
        model=model,
        preset=preset,
        without=without or (),
        beam=beam,
        window=window,
        weights=dict(map(_weight, weight or ())),
        glossary=glossary,
        tm=tm,
        spelling=spelling,
        tuned=not untuned,
        hard_swap=hard_swap,
        max_segment=max_segment,
        tokenized=tokenized,
        input_format=input_format,
        document=document,
        column=int(column) if column and column.isdecimal() else column,
        delimiter="\t" if delimiter in ("tab", r"\t") else delimiter,
        header=not no_header,
        encoding=encoding,
        format=format,
        nbest=nbest,
        explain=explain,
        review=review,
        reviewed=reviewed,
        force=force,
    )
    check_model(model, TRANSLATION)
    warn_if_idle("--seed", seed, "translation involves no chance")
    files = files or ["-"]
    with workers(jobs, cluster), keeping_forks():
        if output and means_folder(files, output):
            summary = translate_to_folder(files, output, settings)
        else:
            summary = translate_files(files, output or None, settings)
    if output or summary.sentences > 1:
        progress.say(*str(summary).split("\n"))
    if summary.failures:
        names = ", ".join(str(failure.path) for failure in summary.failures)
        raise SmtError(f"not translated: {names}; mend or remove them, and run this again")
    if summary.kept:
        raise SmtError(
            f"left {len(summary.kept):,} of your own files in {output} alone; "
            "choose another folder, or give --force to replace them"
        )


def _weight(given: str) -> tuple[str, float]:
    name, _, value = given.partition("=")
    try:
        return name.strip(), float(value)
    except ValueError:
        raise SmtError(f"--weight takes NAME=VALUE, such as words=0.5, not {given!r}") from None
