"""`smt tune`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option, Typer

from smt.base import progress
from smt.base.errors import SmtError
from smt.base.parallel import workers
from smt.cli import options
from smt.cli.files import check_model, check_new_model
from smt.cli.parallel_text import ParallelText, naming, with_text_options
from smt.store.kinds import TRANSLATION
from smt.text.language import languages_of
from smt.training.tuning import ROUNDS, learn_confidence, tune_model

app = Typer()


@app.command()
@with_text_options
def tune(
    text: ParallelText,
    model: Annotated[Path, Argument(metavar="MODEL", help="A model folder.")],
    preset: options.PresetOfModel = None,
    without: options.Without = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write a new folder and leave MODEL as it is.")
    ] = None,
    rounds: Annotated[int, Option(min=1, help="Decode the text at most so often.")] = ROUNDS,
    confidence_only: Annotated[
        bool, Option("--confidence-only", help="Learn confidence, and keep the weights.")
    ] = False,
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
    files = text.files(languages_of(model))
    check_new_model(output or model, TRANSLATION)
    lines, tokenized = files.lines(), text.tokenized
    system: dict[str, Any] = {"preset": preset, "without": without or (), "tokenized": tokenized}
    with workers(jobs, cluster), naming(files):
        if confidence_only:
            learn_confidence(model, *lines, output=output, **system)
            progress.say(f"Wrote {output or model}")
            return
        tuned = tune_model(model, *lines, output=output, seed=seed, rounds=rounds, **system)
    progress.say(f"Wrote {output or model}: BLEU {tuned.bleu:.2f} on the development set")
    if as_json:
        options.print_json(asdict(tuned))
