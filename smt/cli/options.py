"""The options that several commands share."""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from smt.text.language import Spelling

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
        min=1,
        help="Which rules cut raw text: 2, or 1 as in release 1.0.0. A saved model keeps its own.",
    ),
]
LanguagePair = Annotated[
    str, Option("--languages", metavar="XX-YY", help="The source's and the target's codes.")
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
        metavar="PART",
        help="Such as analysis, synthesis, context, reorderer or capitalizer. May be repeated.",
    ),
]


def print_json(figures: Any) -> None:
    print(json.dumps(figures, ensure_ascii=False, allow_nan=False))
