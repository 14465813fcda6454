"""The notebooks are valid and run. Their own assertions keep their prose true."""

import ast
import re
from itertools import pairwise
from pathlib import Path

import matplotlib
import nbformat
import pytest

from tests import notebook_answers
from tests.compatibility.surface import documented

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("docs/notebooks/*.ipynb")), ids=lambda path: path.stem
)


def code_of(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_it_runs_and_its_exercises_check_themselves(path, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    names = {}
    for cell in code_of(path):
        tree = ast.parse(cell.source)
        last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, path.name, "exec"), names)
        value = last and eval(compile(ast.Expression(last), path.name, "eval"), names)
        assert getattr(value, "_repr_html_", value.__repr__)()

    cells = [cell.source for cell in code_of(path)]
    checks = {
        re.match(r"def (\w+)", stub)[1]: check
        for stub, check in pairwise(cells)
        if check.startswith("@check")
    }
    assert len(checks) >= 3 and cells[-1] in checks.values()
    assert capsys.readouterr().out.endswith("Not done yet.\n" * len(checks))

    def verdict(name, answer):
        exec(checks[name], names | {name: answer})
        return capsys.readouterr().out

    for name in checks:
        right = getattr(notebook_answers, name)
        assert verdict(name, right) == "Right.\n"
        for reason, wrong in {"": lambda *_: None, **notebook_answers.WRONG[right]}.items():
            said = verdict(name, wrong)
            assert said.startswith("Wrong, because ") and reason in said, name


def test_it_has_no_outputs_imports_public_names_and_is_linked(path):
    public = documented()
    for cell in code_of(path):
        assert cell.outputs == []
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("smt"):
                assert {alias.name for alias in node.names} <= public[node.module].keys()
    assert f"({path.relative_to(ROOT).as_posix()})" in (ROOT / "README.md").read_text("utf-8")
