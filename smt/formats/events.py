"""Event files: one event a line, as `label feature feature ...`."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from smt.base.errors import InputError, warn_about
from smt.store import FilePath
from smt.text.lines import read_blocks
from smt.text.normalize import composed

_VALUED = re.compile(r"\s\d+:(?!1(\.0*)?(\s|$))[-+]?(\d*\.)?\d+(e[-+]?\d+)?(\s|$)")


class Event(NamedTuple):
    """A line's fields. A blank line has the label "" and no features."""

    label: str
    features: list[str]


def read_event_blocks(path: FilePath, encoding: str | None = None) -> Iterator[list[Event]]:
    """Yield an event for every line, in lists, each as soon as it arrives.

    Any white space separates fields, and no character is special: `#` starts no comment.
    """
    number, warned = 0, False
    for lines in read_blocks(path, encoding):
        block = []
        for line in lines:
            number += 1
            label, *features = composed(line).split() or [""]
            if not warned and _is_libsvm(line, features):
                warned = True
                problem = "features are only present or absent, so index:value is read as one name"
                warn_about(path, problem, number)
            block.append(Event(label, features))
        yield block


def read_events(path: FilePath, encoding: str | None = None) -> tuple[list[list[str]], list[str]]:
    """The features and the labels of a file's events, ready for `Classifier.fit`."""
    names: dict[str, str] = {}  # one copy of each string
    contexts, labels = [], []
    for block in read_event_blocks(path, encoding):
        for label, features in block:
            if label:
                labels.append(names.setdefault(label, label))
                contexts.append(list(map(names.setdefault, features, features)))
    if not labels:
        raise InputError(path, "there are no events; write one a line, as: label feature feature")
    if len(labels) > 1 and not any(contexts) and all(re.search("[,;]", each) for each in labels):
        raise InputError(path, "this looks like CSV; separate the fields with spaces or tabs")
    return contexts, labels


def _is_libsvm(line: str, features: list[str]) -> bool:
    return all(":" in feature for feature in features) and bool(_VALUED.search(line))
