"""What several commands do with the files and model folders that they are given."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from smt.errors import InputError, LineError, ModelError, SmtError
from smt.store import FilePath, ModelFolder, check_destination
from smt.text.lines import open_output, read_blocks
from smt.text.paths import check_outputs

TRANSLATION = "french"  # the part that only a translation model has

# For each part that a command needs: what to call its model, and the command that makes one.
_KINDS = {
    TRANSLATION: ("a translation model", "smt train"),
    "segmenter": ("a segmenter", "smt train"),
    "reorderer": ("a reorderer", "smt train"),
    "aligner": ("an aligner", "smt align --save"),
    "classifier": ("a classifier", "smt maxent train"),
    "tagger": ("a tagger", "smt tag train"),
    "capitalizer": ("a capitalizer", "smt case train"),
    "lm": ("a language model", "smt lm train"),
}


def check_model(path: FilePath | None, part: str) -> None:
    """Refuse a model of the wrong kind. None is the bundled one."""
    if path is not None and part not in (folder := ModelFolder(path)):
        kind, command = _KINDS[part]
        problem = f"{path} holds {_kind(folder)} but has no {kind.partition(' ')[2]}"
        raise ModelError(f"{problem}; make one with `{command}`")


def check_new_model(path: Path, part: str | None) -> None:
    """Refuse a place where a model cannot go, or where it would replace one of another kind.

    `part` is None for a model that joins those already there.
    """
    if str(path) == "-":
        raise SmtError("a model is a folder, and cannot go to standard output; name one")
    check_destination(path)
    try:
        old = ModelFolder(path)
    except ModelError:  # there is none, or it is past saving
        return
    if part and _kind(old) != _KINDS[part][0]:
        raise ModelError(f"{path} holds {_kind(old)}, which would be lost; choose another name")


def _kind(folder: ModelFolder) -> str:
    parts = [TRANSLATION] if TRANSLATION in folder else folder.names
    return " and ".join(_KINDS[p][0] for p in parts if p in _KINDS) or "another kind of model"


def answer_lines(
    answer: Callable[[list[str]], Iterable[str]],
    file: str,
    output: Path | None,
    encoding: str | None,
) -> None:
    """Write a line for each line, as soon as it arrives."""
    check_outputs([output], [file])
    with open_output(output) as stream:
        for lines in read_blocks(file, encoding):
            stream.writelines(f"{line}\n" for line in answer(lines))
            stream.flush()


@contextmanager
def naming(french: Path | None, pairs: Path | None) -> Iterator[None]:
    """Add the file to a fault in a pair. A file of pairs may have a header, so lines can differ."""
    try:
        yield
    except LineError as error:
        if french:
            raise InputError(french, error.problem, error.line) from None
        raise InputError(str(pairs), f"pair {error.line}: {error.problem}") from None
