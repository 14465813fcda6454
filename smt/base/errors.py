"""The errors and warnings meant for users. Anything else that escapes the library is a bug."""

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import count
from os import PathLike
from typing import Any, TypeVar

Items = TypeVar("Items")

# Characters that move a terminal's cursor, start its commands or turn the text around.
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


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


def listed(items: Items, what: str = "lines") -> Items:
    """The items, unless they are one string or path, which would pass for its characters.

    A data frame would likewise pass for the names of its columns.
    """
    if hasattr(items, "columns"):
        raise TypeError(f"give a list of {what}, such as one column, not a whole data frame")
    if isinstance(items, str | bytes | PathLike):
        raise TypeError(f"give a list of {what}, not one string or path: {items!r:.40}")
    return items


def tokens_listed(tokens: Items) -> Items:
    """As `listed`, but a string with no space may stand for tokens of one character each."""
    return tokens if isinstance(tokens, str) and " " not in tokens else listed(tokens, "tokens")


def lines_of(text: Iterable[Any], joins: bool = True) -> Iterator[str]:
    """The lines of any list, series or stream. If it `joins`, a list of tokens is a line too."""

    def line(number: int, item: Any) -> str:
        if isinstance(item, str):
            return item
        if not isinstance(item, Collection) or hasattr(item, "keys"):
            remedy = "give strings, with '' for a missing line"
        elif not all(isinstance(each, str) and " " not in each for each in item):
            remedy = "give a string for each sentence, and each language apart"
        elif joins:
            return " ".join(item)
        else:
            remedy = "give strings, as smt.detokenize makes from tokens"
        raise TypeError(f"line {number} is {item!r:.40}; {remedy}")

    if isinstance(text, Mapping):
        raise TypeError("give a list of lines, not a dictionary")
    return map(line, count(1), listed(text))


def one_string(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"give one string, not {text!r:.40}; join tokens, or go line by line")
    return text


def printable(message: str) -> str:
    """A line for a terminal, though it quotes a file's name or text."""
    return _CONTROL.sub(lambda match: ascii(match[0])[1:-1], message)


def warn(message: str) -> None:
    warnings.warn(printable(message), SmtWarning, stacklevel=2)


def warn_about(path: str | PathLike[str], problem: str, line: int | None = None) -> None:
    """Warn of something in an input file, naming the place as `InputError` does."""
    warnings.warn(printable(str(InputError(path, problem, line))), SmtWarning, stacklevel=2)


def warn_if_idle(option: str, value: object, reason: str) -> None:
    """Call it where the option has no effect. A value of None means that it was not given."""
    if value is not None:
        warn(f"{option} does nothing here, since {reason}; leave it out")


def name_of(path: str | PathLike[str]) -> str:
    """What a message calls an input."""
    return "standard input" if str(path) == "-" else str(path)
