"""The public surface as lines of text: what docs/api.md names, and every command's arguments.

`python -m tests.compatibility.surface` prints it. surface.txt holds that of the last release.
"""

import ast
import dis
import inspect
import re
from enum import Enum
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Literal, NamedTuple, get_args, get_origin, get_type_hints

from typer.main import get_command

from experiments.framework.command import app as experiment_app
from smt.cli import build_app
from smt.corpora import catalogue
from smt.translate.presets import SWITCHES

ROOT = Path(__file__).parents[2]
OPERATORS = {"len()": "__len__", "[]": "__getitem__", "in": "__contains__"}


class Name(NamedTuple):
    is_called: bool
    members: list[str]


def documented():
    """Each package of docs/api.md, with the names in its table."""
    page = (ROOT / "docs/api.md").read_text("utf-8")
    packages = {}
    for package, section in re.findall(r"^## `([\w.]+)`\n(.*?)(?=^## |\Z)", page, re.S | re.M):
        packages[package] = {
            name: Name(bool(call), [OPERATORS.get(m, m) for m in re.findall("`(.+?)`", members)])
            for names, members in re.findall(r"^\| (`.*?) \|(.*?)\|", section, re.M)
            for name, call in re.findall(r"`(\w+)(\(\))?`", names)
        }
    return packages


@cache
def members_of(kind):
    """Methods, properties, fields, and the attributes that methods set."""
    found = set(dir(kind))
    for base in kind.__mro__:
        found |= set(inspect.get_annotations(base))
        for function in filter(inspect.isfunction, vars(base).values()):
            steps = dis.get_instructions(function)
            found |= {step.argval for step in steps if step.opname == "STORE_ATTR"}
    return found


def commands():
    """Each command and group of commands, by the words that call it."""

    def below(words, command):
        yield words, command
        for name, each in getattr(command, "commands", {}).items():
            yield from below(f"{words} {name}", each)

    smt = below("smt", get_command(build_app()))
    return {**dict(smt), "scripts/experiment": get_command(experiment_app)}


def current():
    lines = []
    for package, names in documented().items():
        for name, entry in names.items():
            lines += _describe(f"{package}.{name}", getattr(import_module(package), name), entry)
    for words, command in commands().items():
        lines += _describe_command(f"$ {words}", command)
    lines += [f"$ smt translate --without takes {part}" for part in SWITCHES]
    lines += [f"$ smt corpus get takes {name}" for name in catalogue()]
    return sorted(set(lines))


def released():
    return Path(__file__).with_name("surface.txt").read_text("utf-8").splitlines()


def broken(old, new):
    """The old lines that the new ones neither repeat nor extend."""
    calls = {line.partition("(")[0]: line for line in new if line.endswith(")")}
    return [
        line
        for line in old
        if line not in new
        and not (line.endswith(")") and _extends(calls.get(line.partition("(")[0]), line))
    ]


def unexplained(lines, changelog):
    """The broken lines that the unreleased upgrade steps do not name in backticks."""
    newest = re.split(r"^## ", changelog, flags=re.M)[1]
    steps = newest.partition("### Upgrading")[2] if newest.startswith("Unreleased") else ""
    named = set(re.findall(r"[\w-]+", " ".join(re.findall("`(.+?)`", steps, re.S))))
    gone = [line for line in lines if _subject(line) in named]
    # The step for a class, command or flag that is gone also covers its members or values.
    covered = tuple(line + end for line in gone for end in " .(:")
    return [line for line in lines if line not in gone and not line.startswith(covered)]


def _subject(line):
    """The name, member, command, flag or accepted value that a line is about."""
    if line.startswith("$"):
        return re.sub(r" (VALUE|repeats|argument \d+|needs\(.*)", "", line).split()[-1]
    return re.match(r"[\w.]+", line)[0].rpartition(".")[2]


def _describe(path, value, entry):
    if not callable(value):
        yield path if isinstance(value, Path) else f"{path} = {str(value).strip('()')}"
    elif entry.is_called or not inspect.isclass(value):
        yield from _describe_call(path, value)
    if inspect.isclass(value):
        yield path
        if issubclass(value, BaseException):
            yield from (f"{path} is a {base.__name__}" for base in value.__mro__[1:-2])
        fields = getattr(value, "_fields", None)
        if fields and set(fields) <= set(entry.members):
            yield f"{path} unpacks as {', '.join(fields)}"
        for name in sorted(members_of(value) & set(entry.members)):
            if inspect.isroutine(member := getattr(value, name, None)) and callable(member):
                yield from _describe_call(f"{path}.{name}", member)
            else:
                yield f"{path}.{name}"


def _describe_call(path, function):
    parameters = [
        each.replace(annotation=each.empty, default=each.empty if each.default is each.empty else 0)
        for each in inspect.signature(function).parameters.values()
        if not each.name.startswith("_")
    ]
    yield f"{path}{inspect.Signature(parameters)}".replace("=0", "=...")
    for each in parameters:
        annotation = inspect.signature(function).parameters[each.name].annotation
        yield from (f"{path}: {each.name} takes {choice}" for choice in _choices(annotation))


def _describe_command(words, command):
    hints = get_type_hints(inspect.unwrap(command.callback)) if command.callback else {}
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    yield words
    for each in command.params:
        if each in arguments:
            names = [f"argument {arguments.index(each) + 1}"]
        else:
            names = [*each.opts, *each.secondary_opts]
        for name in names:
            yield f"{words} {name}" + " VALUE" * (each not in arguments and not each.is_flag)
        if each.multiple or each.nargs == -1:
            yield f"{words} {names[0]} repeats"
        yield from (f"{words} {names[0]} takes {c}" for c in _choices(hints.get(each.name)))
    # Written as a call, so that an option may cease to be required, but not become so.
    needed = [
        f"argument_{arguments.index(each) + 1}" if each in arguments else each.opts[0].strip("-")
        for each in command.params
        if each.required
    ]
    yield f"{words} needs({', '.join(needed)})"


def _choices(annotation):
    if get_origin(annotation) is Literal:
        return get_args(annotation)
    if inspect.isclass(annotation) and issubclass(annotation, Enum):
        return [each.value for each in annotation]
    return [choice for inner in get_args(annotation) for choice in _choices(inner)]


def _extends(new, old):
    """Whether every call that fits the old signature means the same under the new one."""
    if new is None:
        return False
    if old.startswith("$"):
        return set(re.findall(r"[\w-]+", new)) <= set(re.findall(r"[\w-]+", old))
    (was_ordered, was_named, was_needed), (ordered, named, needed) = map(_parameters, (old, new))
    return (
        ordered[: len(was_ordered)] == was_ordered and was_named <= named and needed <= was_needed
    )


def _parameters(line):
    """Those that can go by position, those that can go by name, and those with no default."""
    found = ast.parse(f"def f({line.partition('(')[2]}: ...").body[0].args
    ordered = [each.arg for each in found.posonlyargs + found.args]
    needed = set(ordered[: len(ordered) - len(found.defaults)])
    needed |= {a.arg for a, d in zip(found.kwonlyargs, found.kw_defaults, strict=True) if not d}
    return ordered, {each.arg for each in found.args + found.kwonlyargs}, needed


if __name__ == "__main__":
    print(*current(), sep="\n")
