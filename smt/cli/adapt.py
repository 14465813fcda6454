"""`smt adapt`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from smt.align.lengths import GREATEST_MAX_LENGTH, MAX_LENGTH
from smt.base import progress
from smt.base.errors import SmtError
from smt.base.parallel import workers
from smt.cli import options
from smt.cli.files import check_model, check_new_model
from smt.cli.parallel_text import TrainingText, naming, with_text_options
from smt.formats.moses import read_unescaped
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of
from smt.text.paths import check_inputs
from smt.training import adaptation

app = Typer()


@app.command()
@with_text_options
def adapt(
    text: TrainingText,
    output: options.NewModel,
    model: Annotated[
        Path | None,
        Option("--model", "-m", help="The background. The default is the bundled model."),
    ] = None,
    extra_en: options.ExtraEnglish = None,
    no_memory: Annotated[
        bool, Option("--no-memory", help="Store no whole sentences. Their phrases stay readable.")
    ] = False,
    preset: options.PresetOfModel = None,
    rounds: Annotated[
        int, Option(min=0, help="Of tuning. With 0 the weights stay as they are.")
    ] = adaptation.ROUNDS,
    freeze: Annotated[
        list[str] | None, Option(metavar="PART", help="Do not adapt it. May be repeated.")
    ] = None,
    max_length: Annotated[
        int, Option(min=1, max=GREATEST_MAX_LENGTH, help="Pairs with more tokens get no links.")
    ] = MAX_LENGTH,
    keep_all_pairs: options.KeepAllPairs = False,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    force: Annotated[bool, Option("--force", help="Replace a model that is at -o.")] = False,
) -> None:
    """Teach a model a new field from a small translation memory, or from English alone.

    The new model holds your text, even with --no-memory: share it only as you would the text.

    Example: smt adapt --pairs memory.tmx -o model
    """
    check_model(model, TRANSLATION)
    languages = languages_of(model)
    given_sources, given_targets = text.sides(languages)
    files = text.files(languages) if given_sources or text.pairs else None
    alone = (extra_en or []) + ([] if files else given_targets)
    if not (files or alone):
        raise SmtError("give --fr and --en, or --pairs, or English alone with --en")
    dev_files = text.dev_files(languages)
    check_inputs(*(path for each in (files, dev_files) if each for path in each.paths), *alone)
    check_new_model(output, TRANSLATION)
    adaptation.check_output(output, force)
    sources, targets = files.lines() if files else (None, None)
    dev = dev_files.lines() if dev_files else None
    extra = (x for path in alone for x in read_unescaped(path, text.encoding, text.tokenized))
    with workers(jobs), naming(dev_files), progress.step(f"Wrote {output}"):
        done = adaptation.adapt(
            sources,
            targets,
            output,
            model=model,
            dev=dev,
            extra_english=extra,
            preset=preset,
            remember=not no_memory,
            frozen=freeze or (),
            rounds=rounds,
            max_length=max_length,
            keep_all_pairs=keep_all_pairs,
            tokenized=text.tokenized,
            force=force,
        )
    whole = f"{done.remembered:,} sentences word for word, and " if done.remembered else ""
    progress.say(
        f"{output} holds your text: {whole}its words, numbers and phrases. "
        "Share the model only with those who may read the text"
    )
    if as_json:
        options.print_json(asdict(done))
    elif done.held_out:
        also = ", which also chose the weights" if done.tuned else ""
        scores = f"{done.before:.2f} before, {done.after:.2f} after"
        print(f"BLEU on {done.held_out:,} held-out pairs{also}: {scores}")
    else:
        print("No BLEU before and after: too few pairs to hold any out; give --dev-fr and --dev-en")
