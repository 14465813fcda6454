"""The tutorial runs with the rest of the manual, so its script need only be the same code."""

import ast
import runpy

from tests.test_docs import ROOT, blocks
from tests.toy import contents, toy_pairs

SCRIPT = ROOT / "examples/add_a_feature.py"


def definitions(source):
    nodes = ast.parse(source).body
    return {n.name: ast.dump(n) for n in nodes if isinstance(n, ast.FunctionDef | ast.ClassDef)}


def test_the_script_is_the_tutorials_code():
    script = definitions(SCRIPT.read_text("utf-8"))
    del script["main"]
    tutorial = blocks(ROOT / "docs/research.md", "python")[:4]
    assert script == definitions("".join(tutorial))


def test_its_feature_counts_cognates():
    scorer = runpy.run_path(SCRIPT)["Cognates"]()
    assert scorer.score_option(("une", "réponse", "rapide"), ("a", "rapid", "reply")) == 1
    assert scorer.score_option(("un", "état", "2000"), ("un", "etats", "2000")) == 1


def test_the_template_changes_one_part_and_is_compared_over_three_runs(
    tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    for name, size in ("train", 60), ("dev", 2), ("test", 3):
        for side, lines in zip(("fr", "en"), toy_pairs(size, seed=size), strict=True):
            (tmp_path / f"{name}.{side}").write_text("\n".join(lines), "utf-8")
    script = runpy.run_path(ROOT / "examples/add_a_template.py")
    _, *command = script["__doc__"].splitlines()[-1].split()
    monkeypatch.setattr("sys.argv", [*command, "--rounds", "1"])
    script["main"]()
    rows = [line.split()[:3] for line in capsys.readouterr().out.splitlines()]
    assert rows[1:3] == [["BLEU", "baseline", "3"], ["BLEU", "next_ending", "3"]]
    old, new = (contents(tmp_path / "FOLDER" / name) for name in ("baseline", "next_ending"))
    assert {name for name in old if old[name] != new[name]} == {"french_context.npz", "model.json"}
