"""The tutorial runs with the rest of the manual, so its script need only be the same code."""

import ast
import runpy

from tests.test_docs import ROOT, blocks

SCRIPT = ROOT / "examples/add_a_feature.py"


def definitions(source):
    nodes = ast.parse(source).body
    return {n.name: ast.dump(n) for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}


def test_the_script_is_the_tutorials_code():
    script = definitions(SCRIPT.read_text("utf-8"))
    del script["main"]
    assert script == definitions("".join(blocks(ROOT / "docs/research.md", "python")))


def test_its_feature_counts_cognates():
    scorer = runpy.run_path(SCRIPT)["Cognates"]()
    assert scorer.score_option(("une", "réponse", "rapide"), ("a", "rapid", "reply")) == 1
    assert scorer.score_option(("un", "état", "2000"), ("un", "etats", "2000")) == 1
