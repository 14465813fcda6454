"""`smt align`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from smt.align import Aligner, draw_links, read_gold, write_links
from smt.align.em import Method
from smt.align.lengths import GREATEST_MAX_LENGTH, MAX_LENGTH
from smt.align.page import check_pairs
from smt.align.symmetrize import THRESHOLD, Symmetrization, check_symmetrization
from smt.base import parallel, progress
from smt.base.errors import SmtError, warn_if_idle
from smt.cli import options
from smt.cli.files import check_model, check_new_model
from smt.cli.options import Jobs, Json, Output, print_json
from smt.cli.parallel_text import ParallelText, with_text_options
from smt.text.language import Languages
from smt.text.lines import write_lines
from smt.text.paths import check_inputs, check_outputs
from smt.text.tokenize import NEWEST

DRAWN = 20

app = typer.Typer()


@app.command()
@with_text_options
def align(
    text: ParallelText,
    languages: options.LanguagePair = "fr-en",
    tokenization: options.Tokenization = None,
    method: Annotated[Method | None, Option(help="The model to train. [default: hmm]")] = None,
    independent: Annotated[
        bool, Option("--independent", help="Train the two directions apart, not by agreement.")
    ] = False,
    unsmoothed: Annotated[
        bool, Option("--unsmoothed", help="Use the papers' plain maximum-likelihood estimates.")
    ] = False,
    iterations: Annotated[
        int | None,
        Option(
            min=1,
            max=options.MAX_PASSES,
            help="Full passes for each model, in place of the quick schedule.",
        ),
    ] = None,
    model: Annotated[
        Path | None, Option("--model", "-m", help="Use an aligner from --save instead of training.")
    ] = None,
    save: Annotated[Path | None, Option(help="Save the trained aligner in this folder.")] = None,
    symmetrize: Annotated[Symmetrization, Option(help="How links are chosen.")] = "posterior",
    threshold: Annotated[
        float | None, Option(help=f"The least posterior of a link. [default: {THRESHOLD}]")
    ] = None,
    max_length: Annotated[
        int, Option(min=1, max=GREATEST_MAX_LENGTH, help="Longer pairs get an empty line.")
    ] = MAX_LENGTH,
    gold: Annotated[
        Path | None, Option(help="Gold links of the last or first pairs; reports AER.")
    ] = None,
    gold_start: Annotated[
        int | None, Option(min=1, help="The line of the first gold pair, if it is elsewhere.")
    ] = None,
    draw: Annotated[Path | None, Option(help="Draw pairs as grids in this HTML file.")] = None,
    line: Annotated[
        list[int] | None,
        Option(
            min=1, help=f"A line to draw; repeat it. [default: the first {DRAWN} gold or other]"
        ),
    ] = None,
    output: Output = None,
    json: Json = False,
    jobs: Jobs = None,
) -> None:
    """Link the words of parallel text: a line of j-i for each pair, French first, from 0.

    Raw text is tokenized and lower-cased. With --json, links are written only to --output.

    Example: smt align --fr debates.fr --en debates.en -o debates.links
    """
    files = text.files(Languages.of(languages))
    if model and (method or independent or unsmoothed or iterations or save):
        raise SmtError("-m uses a trained aligner; drop --method and the other training options")
    if (line and not draw) or (gold_start and not gold):
        raise SmtError("--line needs --draw, and --gold-start needs --gold")
    if text.tokenized:
        warn_if_idle("--tokenization", tokenization, "the text is in tokens already")
    if symmetrize != "posterior":
        warn_if_idle("--threshold", threshold, f"--symmetrize {symmetrize} uses no posteriors")
    threshold = THRESHOLD if threshold is None else threshold
    check_symmetrization(symmetrize, threshold)
    check_inputs(*files.paths, gold)
    outputs = [output, draw] if draw else [output]
    check_outputs(outputs, [*files.paths, gold])
    if save:
        check_new_model(save, "aligner")
    written = [Path(path or "-").resolve() for path in (*outputs, *filter(None, [save]))]
    if len(set(written)) < len(written):
        raise SmtError("--output, --draw and --save need different names")
    check_model(model, "aligner")
    aligner = Aligner.load(model) if model else None
    tokenization = tokenization or (aligner.tokenization if aligner else NEWEST)
    reference = read_gold(gold, text.encoding) if gold else None

    with parallel.workers(jobs):
        french, english = files.corpora(tokenization)
        if not text.tokenized:
            french, english = french.lower(), english.lower()
        scored = slice(0, len(french))
        if reference:
            scored = reference.locate(french, english, gold_start and gold_start - 1)
        drawn = [n - 1 for n in line] if line else list(range(len(french))[scored][:DRAWN])
        if draw:
            check_pairs(french, english, drawn)
        aligner = aligner or Aligner.train(
            french,
            english,
            method or "hmm",
            agree=not independent,
            smooth=not unsmoothed,
            iterations=iterations,
            max_length=max_length,
        )
        if save:
            aligner.save(save)
        links = aligner.links(french, english, symmetrize, threshold, max_length)

    if output or not json:
        write_links(output, links)
    if draw:
        write_lines(draw, [draw_links(french, english, links, drawn, reference, scored.start)])
    figures: dict[str, float] = {"pairs": len(links), "links": len(links.j)}
    if reference:
        score = reference.score(links.select(scored))
        figures |= score._asdict()
        progress.say(
            f"AER {score.aer:.2f}, precision {score.precision:.2f}, recall {score.recall:.2f} "
            f"on lines {scored.start + 1:,} to {scored.stop:,}"
        )
    if json:
        print_json(figures)
