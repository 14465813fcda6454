"""What several commands do with the files and model folders that they are given."""

from collections.abc import Callable, Iterable
from pathlib import Path

from smt.base.errors import ModelError, SmtError
from smt.base.parallel import workers
from smt.store import FilePath, ModelFolder, check_destination
from smt.store.kinds import KINDS, kind_of
from smt.text.lines import open_output, read_blocks
from smt.text.paths import check_outputs


def check_model(path: FilePath | None, part: str) -> None:
    """Refuse a model of the wrong kind. None is the bundled one."""
    if path is not None and part not in (folder := ModelFolder(path)):
        kind, command = KINDS[part]
        problem = f"{path} holds {kind_of(folder.names)} but has no {kind.partition(' ')[2]}"
        raise ModelError(f"{problem}; make one with `{command}`")


def check_new_model(path: Path, part: str | None) -> None:
    """Check the output folder. `part` is None if the model is added to any that is there."""
    if str(path) == "-":
        raise SmtError("a model is a folder, and cannot go to standard output; name one")
    check_destination(path, part)


def answer_lines(
    answer: Callable[[list[str]], Iterable[str]],
    file: str,
    output: Path | None,
    encoding: str | None,
    jobs: int | None,
) -> None:
    """Write a line for each line, as soon as it arrives."""
    check_outputs([output], [file])
    with workers(jobs), open_output(output) as stream:
        for lines in read_blocks(file, encoding):
            stream.writelines(f"{line}\n" for line in answer(lines))
            stream.flush()
