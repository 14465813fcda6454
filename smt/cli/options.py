"""The options that several commands share."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from smt.base.errors import SmtError
from smt.text.language import FR_EN, Languages, Spelling

MAX_PASSES = 1_000_000
Preset = Literal["paper", "best"]

Input = Annotated[
    str, Argument(metavar="[FILE]", help="Text to read; - is standard input.", show_default=False)
]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write here instead of to standard output.")
]
NewModel = Annotated[Path, Option("--output", "-o", help="The model folder to write.")]
Model = Annotated[
    Path | None, Option("--model", "-m", help="A model folder. The default is the bundled model.")
]
Jobs = Annotated[
    int | None, Option("--jobs", "-j", min=1, help="Number of workers. The default is all cores.")
]
Seed = Annotated[int, Option("--seed", min=0, help="The random seed.")]
Encoding = Annotated[
    str | None, Option("--encoding", help="The input's encoding, if detection gets it wrong.")
]
Json = Annotated[bool, Option("--json", help="Print the figures as one JSON object.")]
SpellingOption = Annotated[
    Spelling | None, Option("--spelling", help="American, British or Canadian spelling throughout.")
]
Tokenized = Annotated[bool, Option("--tokenized", help="Split on spaces and change nothing.")]
Tokenization = Annotated[
    int | None,
    Option(
        "--tokenization",
        min=1,
        help="Which rules cut raw text: 2, or 1 as in release 1.0.0. A saved model keeps its own.",
    ),
]
French = Annotated[Path | None, Option("--fr", help="French text, a sentence a line.")]
English = Annotated[Path | None, Option("--en", help="Its English, line for line.")]
Source = Annotated[Path | None, Option("--source", help="As --fr, for any source language.")]
Target = Annotated[Path | None, Option("--target", help="As --en, for any target language.")]
DevFrench = Annotated[Path | None, Option("--dev-fr", help="Held-out French to tune on.")]
DevEnglish = Annotated[Path | None, Option("--dev-en", help="Its English.")]
DevPairs = Annotated[Path | None, Option("--dev-pairs", help="Or both in one file, like --pairs.")]
DevSource = Annotated[Path | None, Option("--dev-source", help="As --dev-fr, for any source.")]
DevTarget = Annotated[Path | None, Option("--dev-target", help="As --dev-en, for any target.")]
LanguagePair = Annotated[
    str, Option("--languages", metavar="XX-YY", help="The source's and the target's codes.")
]
Pairs = Annotated[
    Path | None, Option("--pairs", help="Or both sides in one file: fr ||| en, TSV, CSV or TMX.")
]
Columns = Annotated[
    str | None,
    Option("--columns", metavar="FR,EN", help="The columns of --pairs, if detection fails: 2,4."),
]
ExtraEnglish = Annotated[
    list[Path] | None,
    Option("--extra-en", "--extra-target", help="More of the target language. May be repeated."),
]
KeepAllPairs = Annotated[
    bool, Option("--keep-all-pairs", help="Do not drop pairs that look like no translation.")
]
Cluster = Annotated[
    str | None,
    Option("--cluster", metavar="ADDRESS", help="Run on the workers of this Dask scheduler."),
]
PresetOfModel = Annotated[
    Preset | None, Option("--preset", help="The default is the best that the model holds.")
]
Without = Annotated[
    list[str] | None,
    Option(
        "--without",
        metavar="PART",
        help="Such as analysis, synthesis, context, reorderer or capitalizer. May be repeated.",
    ),
]


def print_json(figures: Any) -> None:
    print(json.dumps(figures, ensure_ascii=False, allow_nan=False))


def by_role(french: Path | None, english: Path | None, languages: Languages) -> list[Path | None]:
    """--fr and --en each name their own language. Return the source's file and the target's."""
    source, target = languages
    is_reversed = source != target and (source == "en" or target == "fr")
    return [english, french] if is_reversed else [french, english]


def parallel_files(
    french: Path | None,
    english: Path | None,
    pairs: Path | None,
    prefix: str = "--",
    source: Path | None = None,
    target: Path | None = None,
    languages: Languages = FR_EN,
) -> tuple[Path, Path | None]:
    """The two files of a parallel text, source first, or its one file and None."""
    french, english = by_role(french, english, languages)
    sources, targets = ([*filter(None, side)] for side in ((french, source), (english, target)))
    if len(sources) == len(targets) == 1 and not pairs:
        return sources[0], targets[0]
    if pairs and not (sources or targets):
        return pairs, None
    first, second = ("source", "target") if source or target or languages != FR_EN else FR_EN
    raise SmtError(f"give both {prefix}{first} and {prefix}{second}, or else {prefix}pairs")


def column_numbers(columns: str | None, *pairs: Path | None) -> tuple[int, int] | None:
    if columns is None:
        return None
    match = re.fullmatch(r"(\d{1,4}), ?(\d{1,4})", columns)
    if not (match and any(pairs)):
        raise SmtError("--columns goes with --pairs, and takes two numbers, French first: 2,4")
    return int(match[1]), int(match[2])
