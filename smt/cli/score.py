"""`smt score`: how close translations are to their references."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Annotated, Any

import typer

from smt.base.errors import InputError
from smt.cli.options import Encoding, Json, Seed, print_json
from smt.evaluate import Interval, Score, score
from smt.evaluate.metrics import METRICS, NAMES
from smt.formats.bitext import common_length
from smt.text.lines import read_lines
from smt.text.paths import check_inputs

app = typer.Typer()
References = Annotated[
    list[str], typer.Option("--ref", help="Correct translations. Repeat it for several.")
]
Lowercase = Annotated[bool, typer.Option("--lowercase", help="Ignore letter case.")]


@app.command("score")
def score_command(
    hypotheses: Annotated[
        str, typer.Argument(metavar="HYP", help="Detokenized translations; - is standard input.")
    ],
    references: References,
    baseline: Annotated[
        str | None,
        typer.Option(help="Another system's translations. For several, use smt compare."),
    ] = None,
    lowercase: Lowercase = False,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", help="bleu, chrf or ter. Repeat it for several. Default: all."),
    ] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Score translations by BLEU, chrF and TER, with 95% confidence intervals.

    Example: smt score new.en --ref test.en --baseline old.en --lowercase
    """
    texts = read_texts([hypotheses, baseline], references, encoding)
    scores = score(
        texts[hypotheses],
        [texts[path] for path in references],
        None if baseline is None else texts[baseline],
        metrics=[name.lower() for name in metrics or METRICS],
        lowercase=lowercase,
        seed=seed,
    )
    if json:
        print_json(_figures(scores))
        return
    for name, result in scores.items():
        print(f"{NAMES[name]:<12}{_with_interval(result)}  {result.signature}")
        if result.baseline and (difference := result.difference):
            print(f"  baseline  {_with_interval(result.baseline)}")
            print(f"  change    {_with_interval(difference)}  p = {difference.p_value:.3f}")


def read_texts(
    others: Sequence[str | None], references: list[str], encoding: str | None
) -> dict[str, list[str]]:
    """The lines of files that must match line for line. None is an option left out."""
    paths = [path for path in (others[0], *references, *others[1:]) if path is not None]
    check_inputs(*paths)
    texts = {path: list(read_lines(path, encoding)) for path in dict.fromkeys(paths)}
    for path, lines in texts.items():
        if path in references and not any(line.strip() for line in lines):
            raise InputError(path, "it has no words; give the correct translations")
    size = common_length({path: [*map(str.strip, lines)] for path, lines in texts.items()})
    return {path: lines[:size] for path, lines in texts.items()}


def _with_interval(figure: Interval) -> str:
    return "{:>6}  [{}, {}]".format(*figure.shown())


def _figures(scores: dict[str, Score]) -> dict[str, Any]:
    values = {name: result.value for name, result in scores.items()}
    return {**values, "details": {name: asdict(result) for name, result in scores.items()}}
