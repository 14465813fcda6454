"""The `scripts/experiment` command."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from experiments.framework.lab import Lab, Scale
from experiments.framework.log import say
from experiments.framework.report import rebuild
from experiments.framework.runner import describe, discover, run_all
from smt import SmtError, show_progress, workers

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def experiment(
    names: Annotated[
        list[str] | None,
        Argument(metavar="[NAME]...", help="Names, prefixes or .py files. The default is all."),
    ] = None,
    data: Annotated[
        Path | None, Option(metavar="DIR", help="The folder that `smt corpus get` filled.")
    ] = None,
    out: Annotated[
        Path | None, Option("--output", "-o", metavar="OUT", help="Write the results here.")
    ] = None,
    quick: Annotated[bool, Option("--quick", help="Use a slice of the data.")] = False,
    tiny: Annotated[bool, Option("--tiny", help="Use just enough to test the scripts.")] = False,
    models: Annotated[
        list[Path] | None,
        Option("--model", "-m", help="A model already trained on the Hansards. May be repeated."),
    ] = None,
    cache: Annotated[
        Path | None, Option(help="Keep shared steps here instead of in OUT/cache.")
    ] = None,
    again: Annotated[bool, Option("--again", help="Also run what is up to date.")] = False,
    report: Annotated[bool, Option("--report", help="Run nothing: redraw what OUT holds.")] = False,
    listing: Annotated[bool, Option("--list", help="Name the experiments and stop.")] = False,
    seed: Annotated[int, Option(min=0, help="Fixes all chance.")] = 0,
    jobs: Annotated[
        int | None, Option("--jobs", "-j", min=1, help="Workers. The default is all cores.")
    ] = None,
) -> None:
    """Rerun the papers' tables and figures, and write OUT/report.md and OUT/report.html.

    Example: scripts/experiment berger --data data -o out --quick
    """
    scripts = discover(names or [])
    if listing:
        for script in scripts:
            print(f"{script.stem:28}{describe(script)[0]}")
        return
    if out is None:
        raise SmtError("name a folder for the results with -o")
    for model in models or ():
        if not (model / "model.json").is_file():  # now, not an hour in
            raise SmtError(f"{model} is not a model folder (it has no model.json); check the path")
    scale: Scale = "tiny" if tiny else "quick" if quick else "full"
    if report:
        rebuild(out)
    else:
        with workers(jobs):
            run_all(
                scripts, Lab(data, cache or out / "cache", scale, seed, models or ()), out, again
            )
    say(f"The report is {out / 'report.html'}")


def main(arguments: list[str] | None = None) -> None:
    try:
        with show_progress():
            app(arguments, prog_name="scripts/experiment")
    except (SmtError, OSError) as error:
        print(f"experiment: error: {error}", file=sys.stderr)
        sys.exit(1)
