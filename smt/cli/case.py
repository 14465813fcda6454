"""`smt case`: the capitalizer."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from smt.base import parallel, progress
from smt.base.errors import InputError, SmtError
from smt.casing import TAGS, Capitalizer, Evaluation
from smt.cli import options
from smt.cli.files import answer_lines, check_model, check_new_model
from smt.formats.moses import read_unescaped
from smt.text.paths import check_inputs

app = Typer(name="case", help="Restore capitals in uncased text, and adapt to a field.")

Cased = Annotated[
    str, Argument(metavar="TEXT", help="Cased text, a sentence or a paragraph to a line.")
]
Dev = Annotated[
    str | None,
    Option(
        "--dev", metavar="TEXT", help="Cased text to tune sigma2 on. The default is TEXT's end."
    ),
]
Sigma2 = Annotated[
    float | None,
    Option(
        "--sigma2", help="The prior's variance, for the summed log-likelihood, instead of tuning."
    ),
]
Solver = Annotated[Literal["lbfgs", "iis"], Option("--method", help="How to fit the weights.")]


@app.command()
def train(
    text: Cased,
    output: options.NewModel,
    dev: Dev = None,
    preset: Annotated[
        options.Preset, Option(help="The richer features, or those of Chelba and Acero.")
    ] = "best",
    sigma2: Sigma2 = None,
    method: Solver = "lbfgs",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
) -> None:
    """Train a capitalizer on cased text.

    Example: smt case train news.txt --dev news.dev.txt -o news
    """
    check_new_model(output, None)
    lines, tuning = _read_both(text, dev, sigma2, encoding)
    with parallel.workers(jobs), progress.step("trained"):
        model = Capitalizer.train(
            lines, tuning, preset=preset, sigma2=sigma2, method=method, seed=seed
        )
    _save(model, output)


@app.command()
def adapt(
    arguments: Annotated[
        list[str],
        Argument(
            metavar="[MODEL] TEXT",
            help="The model to start from (the bundled one by default), and cased text.",
        ),
    ],
    output: options.NewModel,
    dev: Dev = None,
    sigma2: Sigma2 = None,
    method: Solver = "lbfgs",
    seed: options.Seed = 0,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
) -> None:
    """Adapt a capitalizer to a little cased text from your own field.

    Example: smt case adapt news calls.txt -o calls
    """
    if len(arguments) > 2:
        raise SmtError(f"expected [MODEL] TEXT, not {len(arguments)} names; join the text files")
    start, text = [None, *arguments][-2], arguments[-1]
    check_new_model(output, None)
    check_model(start, "capitalizer")
    background = Capitalizer.load(start)
    if start is not None and output.exists() and output.samefile(start):
        raise SmtError(f"{output} is also the model to start from; choose another name")
    lines, tuning = _read_both(text, dev, sigma2, encoding)
    with parallel.workers(jobs), progress.step("adapted"):
        model = background.adapted(lines, tuning, sigma2=sigma2, method=method, seed=seed)
    _save(model, output)


@app.command()
def apply(
    file: options.Input = "-",
    model: options.Model = None,
    output: options.Output = None,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
) -> None:
    """Recase text, changing nothing but the case of its letters.

    Example: echo "we met mr. smith in ottawa" | smt case apply
    """
    check_model(model, "capitalizer")
    answer_lines(Capitalizer.load(model).apply, file, output, encoding, jobs)


@app.command("eval")
def evaluate(
    text: Cased,
    model: options.Model = None,
    as_json: options.Json = False,
    jobs: options.Jobs = None,
    encoding: options.Encoding = None,
) -> None:
    """Recase cased text, and count the errors.

    Example: smt case eval calls.test.txt -m calls
    """
    check_model(model, "capitalizer")
    with parallel.workers(jobs):
        evaluation = Capitalizer.load(model).evaluate(_read(text, encoding))
    if as_json:
        options.print_json(evaluation.to_json())
    else:
        _print(evaluation)


def _read(path: str, encoding: str | None) -> list[str]:
    lines = list(read_unescaped(path, encoding, tokenized=False))
    if all(line in (line.lower(), line.upper()) for line in lines):
        raise InputError(path, "no line has both capitals and small letters; give cased text")
    return lines


def _read_both(
    text: str, dev: str | None, sigma2: float | None, encoding: str | None
) -> tuple[list[str], list[str] | None]:
    if dev is not None and sigma2 is not None:
        raise SmtError("--dev is for tuning sigma2, and --sigma2 fixes it; give only one of them")
    check_inputs(text, dev)
    return _read(text, encoding), None if dev is None else _read(dev, encoding)


def _save(model: Capitalizer, output: Path) -> None:
    model.save(output)
    size = model.memm.model.n_features
    progress.say(f"wrote {output}: {size:,} features, sigma2 {model.sigma2:g}")


def _print(evaluation: Evaluation) -> None:
    for name, rate, unit in (
        ("tag error", evaluation.tag_error, "tokens"),
        ("word case error", evaluation.word_error, "words"),
    ):
        counts = f"{rate.errors.sum():,} of {rate.chances.sum():,} {unit}"
        print(f"{name:<16}{rate.percent:6.2f}% ± {rate.margin:.2f}  ({counts})")
    print("\ntrue \\ chosen" + "".join(f"{tag:>11}" for tag in TAGS))
    for tag, row in zip(TAGS, evaluation.confusion.tolist(), strict=True):
        print(f"{tag:<13}" + "".join(f"{count:>11,}" for count in row))
