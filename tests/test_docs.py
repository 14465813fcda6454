"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
WITH_EXAMPLES = [page for page in PAGES if "```python" in page.read_text("utf-8")]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("page", WITH_EXAMPLES, ids=lambda p: p.name)
def test_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for example in re.findall("```python\n(.*?)```", page.read_text("utf-8"), re.S):
        exec(compile(example, page.name, "exec"), names)


def test_links_lead_to_files():
    broken = [
        f"{page.name}: {target}"
        for page in [*PAGES, ROOT / "experiments/README.md", *ROOT.glob("smt/**/*.md")]
        for target in re.findall(r"\]\(([^):#]+)(?:#[^)]*)?\)", page.read_text("utf-8"))
        if not (page.parent / target).exists()
    ]
    assert broken == []
