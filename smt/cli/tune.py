"""`smt tune`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from smt.base import progress
from smt.base.errors import SmtError
from smt.base.parallel import workers
from smt.cli import options
from smt.cli.files import check_model, check_new_model, naming
from smt.formats.bitext import read_line_pairs
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of
from smt.training.tuning import ROUNDS, learn_confidence, tune_model

app = Typer()


@app.command()
def tune(
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    french: options.French = None,
    english: options.English = None,
    source: options.Source = None,
    target: options.Target = None,
    pairs: options.Pairs = None,
    columns: options.Columns = None,
    preset: options.PresetOfModel = None,
    without: options.Without = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a new folder and leave MODEL as it is.")
    ] = None,
    rounds: Annotated[int, Option(min=1, help="Decode the text at most so often.")] = ROUNDS,
    confidence_only: Annotated[
        bool, Option("--confidence-only", help="Learn confidence, and keep the weights.")
    ] = False,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    cluster: options.Cluster = None,
    seed: options.Seed = 0,
    as_json: options.Json = False,
) -> None:
    """Tune the weights for BLEU and learn confidence, for another domain or without parts.

    Example: smt tune model --fr dev.fr --en dev.en --preset paper --without context
    """
    if confidence_only and (as_json or seed or rounds != ROUNDS):
        raise SmtError("--confidence-only finds no weights; drop --json, --rounds and --seed")
    check_model(model, TRANSLATION)
    pair = languages_of(model)
    files = options.parallel_files(french, english, pairs, "--", source, target, pair)
    check_new_model(output or model, TRANSLATION)
    text = read_line_pairs(
        *files, encoding, options.column_numbers(columns, pairs), tokenized, pair
    )
    system: dict[str, Any] = {"preset": preset, "without": without or (), "tokenized": tokenized}
    with workers(jobs, cluster), naming(files[0], pairs):
        if confidence_only:
            learn_confidence(model, *text, output=output, **system)
            progress.say(f"Wrote {output or model}")
            return
        tuned = tune_model(model, *text, output=output, seed=seed, rounds=rounds, **system)
    progress.say(f"Wrote {output or model}: BLEU {tuned.bleu:.2f} on the development set")
    if as_json:
        options.print_json(asdict(tuned))
