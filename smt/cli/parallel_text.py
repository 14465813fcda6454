"""The options that name a parallel text, which a command takes as one argument."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import wraps
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from smt.base.errors import InputError, LineError, SmtError
from smt.cli.options import Encoding, Tokenized
from smt.formats.bitext import Bitext
from smt.text.language import FR_EN, Languages

File = Path | None


def with_text_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of the command's first argument as options of their own."""
    text, *own = signature(command).parameters.values()
    fields = signature(text.annotation).parameters

    @wraps(command)
    def gathered(**given: Any) -> None:
        values = {name: given.pop(name) for name in fields}
        command(text.annotation(**values), **given)

    flat = [each.replace(kind=each.KEYWORD_ONLY) for each in (*fields.values(), *own)]
    gathered.__signature__ = Signature(flat)  # type: ignore[attr-defined]
    return gathered


@dataclass
class ParallelText:
    fr: Annotated[File, Option(help="French text, a sentence a line.")] = None
    en: Annotated[File, Option(help="Its English, line for line.")] = None
    source: Annotated[File, Option(help="As --fr, for any source language.")] = None
    target: Annotated[File, Option(help="As --en, for any target language.")] = None
    pairs: Annotated[
        File, Option(help="Or both sides in one file: fr ||| en, TSV, CSV or TMX.")
    ] = None
    columns: Annotated[
        str | None, Option(metavar="FR,EN", help="The columns of --pairs, if detection fails: 2,4.")
    ] = None
    tokenized: Tokenized = False
    encoding: Encoding = None

    def __post_init__(self) -> None:
        match = re.fullmatch(r"(\d{1,4}), ?(\d{1,4})", self.columns or "")
        has_pairs = self.pairs or getattr(self, "dev_pairs", None)
        if self.columns is not None and not (match and has_pairs):
            raise SmtError("--columns goes with --pairs, and takes two numbers, French first: 2,4")
        self._columns = (int(match[1]), int(match[2])) if match else None

    def sides(self, languages: Languages) -> tuple[list[Path], list[Path]]:
        """The files that were given for the source, and those for the target."""
        # --fr and --en each name their own language, whichever side that is.
        source, target = languages
        is_reversed = source != target and (source == "en" or target == "fr")
        first, second = (self.en, self.fr) if is_reversed else (self.fr, self.en)
        return [*filter(None, (first, self.source))], [*filter(None, (second, self.target))]

    def files(self, languages: Languages, prefix: str = "--") -> Bitext:
        sources, targets = self.sides(languages)
        how = self.encoding, self._columns, self.tokenized, languages
        if len(sources) == len(targets) == 1 and not self.pairs:
            return Bitext(sources[0], targets[0], *how)
        if self.pairs and not (sources or targets):
            return Bitext(self.pairs, None, *how)
        is_by_role = self.source or self.target or languages != FR_EN
        first, second = ("source", "target") if is_by_role else FR_EN
        raise SmtError(f"give both {prefix}{first} and {prefix}{second}, or else {prefix}pairs")


@dataclass
class TrainingText(ParallelText):
    dev_fr: Annotated[File, Option(help="Held-out French to tune on.")] = None
    dev_en: Annotated[File, Option(help="Its English.")] = None
    dev_source: Annotated[File, Option(help="As --dev-fr, for any source.")] = None
    dev_target: Annotated[File, Option(help="As --dev-en, for any target.")] = None
    dev_pairs: Annotated[File, Option(help="Or both in one file, like --pairs.")] = None

    def dev_files(self, languages: Languages) -> Bitext | None:
        given = self.dev_fr, self.dev_en, self.dev_source, self.dev_target, self.dev_pairs
        if not any(given):
            return None
        dev = ParallelText(*given, None, self.tokenized, self.encoding)
        return dev.files(languages, "--dev-")._replace(columns=self._columns)


@contextmanager
def naming(text: Bitext | None) -> Iterator[None]:
    """Name the text's file in a `LineError`. For a file of pairs, name the pair."""
    try:
        yield
    except LineError as error:
        if text is None:
            raise
        if text.english:
            raise InputError(text.french, error.problem, error.line) from None
        raise InputError(text.french, f"pair {error.line}: {error.problem}") from None
