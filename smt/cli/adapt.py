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
from smt.cli.files import check_model, check_new_model, naming
from smt.formats.bitext import read_line_pairs
from smt.formats.moses import read_unescaped
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of
from smt.text.paths import check_inputs
from smt.training import adaptation

app = Typer()


@app.command()
def adapt(
    output: options.NewModel,
    model: Annotated[
        Path | None,
        Option("--model", "-m", help="The background. The default is the bundled model."),
    ] = None,
    french: options.French = None,
    english: options.English = None,
    source: options.Source = None,
    target: options.Target = None,
    pairs: options.Pairs = None,
    columns: options.Columns = None,
    dev_fr: options.DevFrench = None,
    dev_en: options.DevEnglish = None,
    dev_source: options.DevSource = None,
    dev_target: options.DevTarget = None,
    dev_pairs: options.DevPairs = None,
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
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    as_json: options.Json = False,
    force: Annotated[bool, Option("--force", help="Replace a model that is at -o.")] = False,
) -> None:
    """Teach a model a new field from a small translation memory, or from English alone.

    The new model holds your text, even with --no-memory: share it only as you would the text.

    Example: smt adapt --pairs memory.tmx -o model
    """
    check_model(model, TRANSLATION)
    languages, alone = languages_of(model), list(extra_en or ())
    own_source, own_target = options.by_role(french, english, languages)
    files = dev_files = None
    if own_source or source or pairs:
        files = options.parallel_files(french, english, pairs, "--", source, target, languages)
    else:
        alone += filter(None, (own_target, target))
    if not (files or alone):
        raise SmtError("give --fr and --en, or --pairs, or English alone with --en")
    if dev_fr or dev_en or dev_source or dev_target or dev_pairs:
        dev_files = options.parallel_files(
            dev_fr, dev_en, dev_pairs, "--dev-", dev_source, dev_target, languages
        )
    numbers = options.column_numbers(columns, pairs, dev_pairs)
    check_inputs(*files or (), *dev_files or (), *alone)
    check_new_model(output, TRANSLATION)
    adaptation.check_output(output, force)
    text, dev = (
        read_line_pairs(*each, encoding, numbers, tokenized, languages) if each else None
        for each in (files, dev_files)
    )
    sources, targets = text or (None, None)
    with (
        workers(jobs),
        naming(dev_files and dev_files[0], dev_pairs),
        progress.step(f"Wrote {output}"),
    ):
        done = adaptation.adapt(
            sources,
            targets,
            output,
            model=model,
            dev=dev,
            extra_english=(x for path in alone for x in read_unescaped(path, encoding, tokenized)),
            preset=preset,
            remember=not no_memory,
            frozen=freeze or (),
            rounds=rounds,
            max_length=max_length,
            keep_all_pairs=keep_all_pairs,
            tokenized=tokenized,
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
