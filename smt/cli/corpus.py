"""`smt corpus`: list and fetch public corpora."""

from dataclasses import asdict
from pathlib import Path
from textwrap import fill
from typing import Annotated

from typer import Argument, Option, Typer

from smt.base import progress
from smt.base.errors import warn_if_idle
from smt.cli.options import print_json
from smt.corpora import Entry, catalogue, get_corpus
from smt.corpora.entries import find

app = Typer(name="corpus", help="List and fetch public corpora.")


@app.command("list")
def list_corpora(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Describe this corpus.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the entries as one object.")] = False,
) -> None:
    """Name the corpora, or give one's terms, credit, preparation and addresses.

    Example: smt corpus list hansards
    """
    entries = list(catalogue().values()) if name is None else [find(name)]
    if as_json:
        print_json({entry.name: asdict(entry) for entry in entries})
    elif name is None:
        print("\n".join(f"{entry.name:11}{entry.title}" for entry in entries))
    else:
        _describe(entries[0])


def _describe(entry: Entry) -> None:
    facts = {
        entry.name: entry.title,
        "Credit": entry.credit,
        "Terms": entry.terms,
        "Preparation": entry.preparation,
        "Checked": entry.checked,
        "Files": " ".join(entry.files),
    }
    for label, text in facts.items():
        print(fill(f"{label:13}{text}", 100, subsequent_indent=" " * 13, break_on_hyphens=False))
    for number, source in enumerate(entry.sources):
        print(f"{'' if number else 'Addresses':13}{source.address}")


@app.command()
def get(
    names: Annotated[list[str], Argument(metavar="NAME...", help="From `smt corpus list`.")],
    output: Annotated[Path, Option("--output", "-o", metavar="DIR", help="The data folder.")],
    copies: Annotated[
        list[Path] | None,
        Option("--from", help="A file, folder or archive already downloaded. May be repeated."),
    ] = None,
    cache: Annotated[
        Path | None, Option(help="Keep downloads here instead of in your cache folder.")
    ] = None,
) -> None:
    """Download corpora, check them, and prepare and split them in a data folder.

    Example: smt corpus get hansards naacl2003 -o data
    """
    if copies:
        warn_if_idle("--cache", cache, "with --from nothing is downloaded")
    for entry in [find(name) for name in names]:
        progress.say(f"{entry.name}: {entry.credit}", f"Terms: {entry.terms}")
        for file in get_corpus(entry, output, copies or (), cache):
            print(file)
