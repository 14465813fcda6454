"""A documented name or flag breaks only with an upgrade step. See docs/compatibility.md."""

import ast
import inspect
import re
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from experiments.framework.result import Result
from tests.compatibility.surface import (
    ROOT,
    broken,
    current,
    documented,
    members_of,
    released,
    unexplained,
)

PUBLIC = documented()
CLASSES = {
    value: entry
    for package, names in PUBLIC.items()
    for name, entry in names.items()
    if inspect.isclass(value := getattr(import_module(package), name, None))
}


def test_each_break_has_its_upgrade_step():
    changelog = (ROOT / "CHANGELOG.md").read_text("utf-8")
    assert unexplained(broken(released(), current()), changelog) == []


def test_a_step_explains_only_what_it_names():
    changelog = (
        "# Changelog\n## Unreleased\n### Added\n`g`\n"
        "### Upgrading\nFor `smt.C`, `f(a)` and `smt x --y`, h is no help.\n"
        "## 1.1.0\n### Upgrading\n`k`"
    )
    named = ["smt.C", "smt.C.m(self)", "smt.f(a)", "$ smt z --y VALUE", "$ smt x needs()"]
    others = ["smt.Cs", "smt.g()", "smt.h()", "smt.k()", "$ smt x --z"]
    assert unexplained(named + others, changelog) == others


@pytest.mark.parametrize("package", PUBLIC)
def test_the_manual_lists_what_a_package_exports(package):
    assert sorted(import_module(package).__all__) == sorted(PUBLIC[package])


def test_the_manual_lists_only_members_that_exist():
    missing = {
        kind.__name__: set(entry.members) - members_of(kind) for kind, entry in CLASSES.items()
    }
    assert {name: members for name, members in missing.items() if members} == {}


@pytest.mark.parametrize(
    ("old", "new", "is_kept"),
    [
        ("f(a, b=...)", "f(a, b=..., c=..., *, d=...)", True),
        ("f(a, *, b)", "f(a=..., b=...)", True),
        ("f(a, b=...)", "g(a, b=...)", False),
        ("f(a, b=...)", "f(a, c=...)", False),
        ("f(a, b=...)", "f(a, c=..., b=...)", False),
        ("f(a, b=...)", "f(a, *, b=...)", False),
        ("f(a, b=...)", "f(a, b)", False),
        ("f(a)", "f(a, *, b)", False),
        ("f(a)", "f(a, /)", False),
        ("C.x", "C.x(self)", False),
        ("T unpacks as a, b", "T unpacks as a, b, c", False),
        ("$ smt x --y VALUE", "$ smt x --y", False),
        ("$ smt x needs(dev-fr, y)", "$ smt x needs(y)", True),
        ("$ smt x needs()", "$ smt x needs(y)", False),
    ],
)
def test_what_counts_as_a_break(old, new, is_kept):
    assert broken([old], [new]) == ([] if is_kept else [old])


@cache
def hidden_members():
    """Names that a public class of `smt` has but does not offer, and that mean nothing else."""
    offered = {member for entry in CLASSES.values() for member in entry.members}
    offered |= {
        name
        for kind in (str, list, dict, Path, np.ndarray, Result, Exception)
        for name in dir(kind)
    }
    ours = [kind for kind in CLASSES if kind.__module__.startswith("smt.")]
    return {member for kind in ours for member in members_of(kind)} - offered


def private_uses(source):
    """The imports and attributes of `smt` that are not public."""
    hidden, nodes = hidden_members(), list(ast.walk(ast.parse(source)))
    imported = {each.asname or each.name for each in nodes if isinstance(each, ast.alias)}
    modules = {name for name in imported if name.islower()} - {"smt"}
    for node in nodes:
        if isinstance(node, ast.ImportFrom) and node.module.partition(".")[0] == "smt":
            public = PUBLIC.get(node.module, ())
            yield from (f"{node.module}.{a.name}" for a in node.names if a.name not in public)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name.startswith("smt."))
        elif isinstance(node, ast.Attribute) and not node.attr.startswith("__"):
            owner = ast.unparse(node.value)
            is_private = node.attr not in PUBLIC["smt"] if owner == "smt" else node.attr in hidden
            if is_private and owner not in modules:
                yield f"{owner}.{node.attr}"


def test_private_uses_are_found():
    source = "from smt.lm.trie import Tables; smt.base; smt.train; lm.to_arrays(); lm.order"
    assert set(private_uses(source)) == {"smt.lm.trie.Tables", "smt.base", "lm.to_arrays"}


def test_the_experiments_and_the_manual_use_the_public_api_alone():
    scripts = [*ROOT.glob("experiments/**/*.py"), *ROOT.glob("examples/*.py")]
    sources = {file: file.read_text("utf-8") for file in scripts}
    for page in [ROOT / "README.md", ROOT / "experiments/README.md", *ROOT.glob("docs/*.md")]:
        sources[page] = "".join(re.findall("```python\n(.*?)```", page.read_text("utf-8"), re.S))
    del sources[ROOT / "docs/decoder.md"]  # its example is a file to add to smt/ itself
    uses = [f"{file.name}: {use}" for file, code in sources.items() for use in private_uses(code)]
    assert uses == []
