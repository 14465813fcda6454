"""`smt compare`: several systems, each with several runs of tuning, in one table."""

import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from smt.base.errors import SmtError, warn_if_idle
from smt.cli.options import Encoding, Json, Seed, print_json
from smt.cli.score import Lowercase, References, read_texts
from smt.evaluate import compare, draw_comparison
from smt.text.lines import read_lines, write_lines
from smt.text.paths import check_inputs, check_outputs, is_standard

app = typer.Typer()
_FORM = "NAME=FILE[,FILE...]"


@app.command("compare")
def compare_command(
    references: References,
    systems: Annotated[
        list[str],
        typer.Option(
            "--system", metavar=_FORM, help="A file a run. Repeat it, the baseline first."
        ),
    ],
    lowercase: Lowercase = False,
    metrics: Annotated[
        list[str] | None,
        typer.Option("--metric", help="bleu, chrf or ter; may be repeated. Default: bleu, chrf."),
    ] = None,
    latex: Annotated[bool, typer.Option("--latex", help="Print the table as LaTeX.")] = False,
    html: Annotated[Path | None, typer.Option(help="Write a page of where they differ.")] = None,
    training: Annotated[
        str | None, typer.Option(metavar="FILE", help="English in which the page counts words.")
    ] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    json: Json = False,
) -> None:
    """Compare systems, with tests that count the chance in tuning.

    Example: smt compare --ref test.en --system old=a1.en,a2.en --system new=b1.en,b2.en
    """
    if json + latex + (html is not None and is_standard(html)) > 1:
        raise SmtError("only one of --json, --latex and --html - can be printed; choose one")
    files = _files(systems)
    paths = [path for own in files.values() for path in own]
    check_inputs(*paths, *references, training)
    if html is None:
        warn_if_idle("--training", training, "only --html uses it")
    else:
        check_outputs([html], [*paths, *references, training])
    texts = read_texts(paths, references, encoding)
    result = compare(
        {name: [texts[path] for path in own] for name, own in files.items()},
        [texts[path] for path in references],
        metrics=[name.lower() for name in metrics or ("bleu", "chrf")],
        lowercase=lowercase,
        seed=seed,
    )
    if html is not None:
        lines = None if training is None else read_lines(training, encoding)
        write_lines(html, [draw_comparison(result, lines)])
    if json:
        scores = {m: {k: asdict(v) for k, v in own.items()} for m, own in result.scores.items()}
        print_json({**scores, "signatures": result.signatures})
    elif html is None or not is_standard(html):
        print(result.latex().rstrip() if latex else result)


def _files(systems: list[str]) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for system in systems:
        name, paths = _name_and_files(system)
        if name in files:
            raise SmtError(f"two systems are named {name!r}; join the runs of one with commas")
        if not name or not all(paths):
            raise SmtError(f"--system takes {_FORM}, as in new=1.en,2.en; got {system!r}")
        files[name] = paths
    return files


def _name_and_files(system: str) -> tuple[str, list[str]]:
    """A name or a path may hold "=", and a path ",", so prefer a reading whose files exist."""
    readings = [
        (system[:k].strip(), [*map(os.path.expanduser, paths)])  # no shell sees a ~ after a comma
        for k, sign in enumerate(system)
        if sign == "="
        for paths in ([path.strip() for path in system[k + 1 :].split(",")], [system[k + 1 :]])
    ]
    return max(readings, key=lambda each: sum(map(os.path.exists, each[1])), default=("", []))
