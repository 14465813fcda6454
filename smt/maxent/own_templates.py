"""The user's own templates for a bank of models: plain functions of the context.

A model stores only their names, so opening a stranger's runs no code. A predicate's key is a hash
of its template's name and value, so text with new values needs no new numbering.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from inspect import signature
from zlib import crc32

import numpy as np

from smt.base.errors import ModelError, SmtError
from smt.maxent.bank import ABSENT
from smt.store import Arrays, ModelFolder, Part, from_strings

Template = Callable[..., object]
OWN = 1 << 30  # these keys lie above all the built-in ones
# The name of a template's first argument says which part it is for.
ARGUMENTS = {"french_context": ("french", "tags", "j"), "word_models": ("english", "distance")}
_PLAIN = str, int, np.integer, np.bool_, type(None)  # they are spelled the same in every process


def part_for(template: Template) -> str:
    if not getattr(template, "__name__", "").isidentifier():
        raise SmtError(f"a template is a function with a name, not {template!r:.60}; use def")
    for part, names in ARGUMENTS.items():
        with suppress(TypeError, ValueError):  # it cannot be called with so many arguments
            given = signature(template).bind(*names).arguments
            if names[0] in given and all(given.get(name, name) == name for name in names):
                return part
    forms = " or ".join(f"({', '.join(each)})" for each in ARGUMENTS.values())
    raise SmtError(f"the template {template.__name__} must take {forms}")


def checked(templates: Iterable[Template], part: str | None = None) -> tuple[Template, ...]:
    """Each has a name of its own, and is for this part, or for any."""
    if callable(templates) or isinstance(templates, str):
        raise TypeError("give a list of templates, as in templates=[template]")
    found = tuple(templates)
    for n, each in enumerate(found):
        if part_for(each) != part and part:
            raise SmtError(f"the template {each.__name__} must take ({', '.join(ARGUMENTS[part])})")
        if any(each.__name__ == other.__name__ for other in found[:n]):
            raise SmtError(f"two templates are named {each.__name__}; rename one")
    return found


def key_for(template: Template, value: object) -> int:
    """The key of the predicate that the template gave this value. None and False do not fire."""
    if value is None or value is False or value is np.False_:
        return ABSENT
    items = value if isinstance(value, tuple) else (value,)
    if not all(isinstance(each, _PLAIN) for each in items):
        raise SmtError(
            f"the template {template.__name__} gave {value!r:.60}; "
            "it must return a string, a whole number, a truth value, a tuple of those, or None"
        )
    return OWN | crc32("\t".join([template.__name__, *map(str, items)]).encode()) % OWN


def recorded(folder: ModelFolder) -> dict[str, list[str]]:
    """The names of the templates that a model was trained with, by part."""
    settings = folder.info.get("settings")
    found = settings.get("templates", {}) if isinstance(settings, dict) else {}
    if not (isinstance(found, dict) and all(isinstance(each, list) for each in found.values())):
        raise ModelError(f"{folder.path}: the templates in model.json are damaged; train it again")
    return found


def to_arrays(templates: tuple[Template, ...]) -> Arrays:
    return {"own_templates": from_strings(t.__name__ for t in templates)} if templates else {}


def from_part(part: Part, functions: Mapping[str, Template] | None) -> tuple[Template, ...]:
    names, given = part.strings("own_templates") if "own_templates" in part else [], functions or {}
    if missing := [name for name in names if name not in given]:
        raise ModelError(
            f"the model was trained with your own template {missing[0]}; "
            f"give templates=[{', '.join(names)}] from Python"
        )
    return tuple(given[name] for name in names)
