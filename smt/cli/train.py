"""`smt train`."""

from pathlib import Path
from typing import Annotated

from typer import Option, Typer

from smt import progress, training
from smt.cli import options
from smt.errors import SmtError
from smt.parallel import workers
from smt.store import check_destination
from smt.text.bitext import read_bitext, read_line_pairs

app = Typer()


@app.command()
def train(
    french: options.French,
    english: options.English,
    output: options.NewModel,
    dev_fr: Annotated[Path | None, Option(help="French to tune the weights on.")] = None,
    dev_en: Annotated[Path | None, Option(help="Its English.")] = None,
    preset: Annotated[options.Preset, Option(help="best also serves paper.")] = options.Preset.best,
    order: Annotated[int, Option(min=1, max=6, help="Of the language model.")] = training.ORDER,
    tagger: Annotated[Path | None, Option(help="A tagger from `smt tag train`.")] = None,
    tokenized: options.Tokenized = False,
    encoding: options.Encoding = None,
    jobs: options.Jobs = None,
    seed: options.Seed = 0,
) -> None:
    """Learn a translation model from parallel text.

    Example: smt train --fr train.fr --en train.en --dev-fr dev.fr --dev-en dev.en -o model
    """
    if (dev_fr is None) != (dev_en is None):
        raise SmtError("a development set needs both --dev-fr and --dev-en")
    check_destination(output)
    dev = read_line_pairs(dev_fr, dev_en, encoding) if dev_fr and dev_en else None
    with workers(jobs), progress.step(f"Wrote {output}"):
        with progress.step("Reading and tokenizing"):
            text = read_bitext(french, english, tokenized, encoding)
        training.train(
            *text,
            output,
            dev=dev,
            preset=preset.value,
            order=order,
            tagger=tagger,
            seed=seed,
            tokenized=tokenized,
        )
