"""Parallel text: French and English, line for line."""

from smt.errors import InputError, SmtError
from smt.store import FilePath
from smt.text.corpus import Corpus
from smt.text.lines import read_lines


def read_bitext(
    french: FilePath, english: FilePath, tokenized: bool = False, encoding: str | None = None
) -> tuple[Corpus, Corpus]:
    """Read and tokenize two files, keeping their case and their empty lines."""
    f = Corpus.from_lines(read_lines(french, encoding), None if tokenized else "fr")
    e = Corpus.from_lines(read_lines(english, encoding), None if tokenized else "en")
    require_same_length(french, len(f), english, len(e))
    if not ((f.lengths > 0) & (e.lengths > 0)).any():
        raise InputError(french, f"no line has words both here and in {english}; give some text")
    return f, e


def require_same_length(first: FilePath, lines: int, second: FilePath, other_lines: int) -> None:
    if lines != other_lines:
        raise SmtError(
            f"{first} has {lines:,} lines but {second} has {other_lines:,}; "
            "the files must match line for line"
        )


def read_line_pairs(
    french: FilePath, english: FilePath, encoding: str | None = None
) -> tuple[list[str], list[str]]:
    """Two short files as they are, such as a development set."""
    f, e = list(read_lines(french, encoding)), list(read_lines(english, encoding))
    require_same_length(french, len(f), english, len(e))
    if not any(one.strip() and other.strip() for one, other in zip(f, e, strict=True)):
        raise InputError(french, f"no line has words both here and in {english}; give some text")
    return f, e
