"""The errors and warnings meant for users. Anything else that escapes the library is a bug."""

import warnings
from collections.abc import Collection
from os import PathLike


class SmtError(Exception):
    """Something the user can mend. The message gives the cause and the remedy."""


class InputError(SmtError):
    """A fault in an input file, at a line when one is to blame."""

    def __init__(self, path: str | PathLike[str], problem: str, line: int | None = None) -> None:
        super().__init__(path, problem, line)
        self.path, self.problem, self.line = path, problem, line

    def __str__(self) -> str:
        name = name_of(self.path)
        place = name if self.line is None else f"{name}, line {self.line}"
        return f"{place}: {self.problem}"


class LineError(SmtError):
    """A fault in one of the lines given to a function, which does not know their file."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(line, problem)
        self.line, self.problem = line, problem

    def __str__(self) -> str:
        return f"line {self.line}: {self.problem}"


class ModelError(SmtError):
    """A model folder that is missing, damaged, too new or lacks a part."""


class SmtWarning(UserWarning):
    """The work goes on, but perhaps not as the user expects."""


def check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if value not in list(choices):
        raise SmtError(f"unknown {what} {value!r}; choose from {', '.join(choices)}")


def warn(message: str) -> None:
    warnings.warn(message, SmtWarning, stacklevel=2)


def warn_about(path: str | PathLike[str], problem: str, line: int | None = None) -> None:
    """Warn of something in an input file, naming the place as `InputError` does."""
    warnings.warn(str(InputError(path, problem, line)), SmtWarning, stacklevel=2)


def name_of(path: str | PathLike[str]) -> str:
    """What a message calls an input."""
    return "standard input" if str(path) == "-" else str(path)
