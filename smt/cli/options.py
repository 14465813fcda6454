"""The options that several commands share."""

import json
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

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
Seed = Annotated[int, Option("--seed", min=0, help="Fixes all chance.")]
Encoding = Annotated[
    str | None, Option("--encoding", help="The input's encoding, if detection gets it wrong.")
]
Json = Annotated[bool, Option("--json", help="Print the figures as one JSON object.")]
Tokenized = Annotated[bool, Option("--tokenized", help="Split on spaces and change nothing.")]


def print_json(figures: Any) -> None:
    print(json.dumps(figures, ensure_ascii=False, allow_nan=False))


class Preset(StrEnum):
    paper = "paper"
    best = "best"


French = Annotated[Path, Option("--fr", help="French text, a sentence a line.")]
English = Annotated[Path, Option("--en", help="Its English, line for line.")]
PresetOfModel = Annotated[
    Preset | None, Option("--preset", help="The default is the best that the model holds.")
]
Without = Annotated[
    list[str] | None,
    Option(
        "--without",
        metavar="PART",
        help="Switch off context, segmenter, reorderer or capitalizer. May be repeated.",
    ),
]
