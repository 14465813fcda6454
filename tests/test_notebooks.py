"""The notebooks are valid and run. Their own assertions keep their prose true."""

import ast
from pathlib import Path

import matplotlib
import nbformat
import pytest

from tests.compatibility.surface import documented

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("docs/notebooks/*.ipynb")), ids=lambda path: path.stem
)


def code_of(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_it_runs_and_its_values_display(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    names = {}
    for cell in code_of(path):
        tree = ast.parse(cell.source)
        last = tree.body.pop().value if isinstance(tree.body[-1], ast.Expr) else None
        exec(compile(tree, path.name, "exec"), names)
        value = last and eval(compile(ast.Expression(last), path.name, "eval"), names)
        assert getattr(value, "_repr_html_", value.__repr__)()


def test_it_has_no_outputs_imports_public_names_and_is_linked(path):
    public = documented()
    for cell in code_of(path):
        assert cell.outputs == []
        for node in ast.walk(ast.parse(cell.source)):
            if isinstance(node, ast.ImportFrom) and node.module.startswith("smt"):
                assert {alias.name for alias in node.names} <= public[node.module].keys()
    assert f"({path.relative_to(ROOT).as_posix()})" in (ROOT / "README.md").read_text("utf-8")
