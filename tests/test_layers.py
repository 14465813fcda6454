import ast
from pathlib import Path

import smt

LAYERS = [
    "base store",
    "text",
    "languages",
    "formats corpora documents",
    "word_classes maxent lm align",
    "channel phrases french casing confidence",
    "search scorers evaluate",
    "translate",
    "explain",
    "api",
    "training __init__",
    "batch serve cli __main__",
]
LAYER = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}


def imported(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_one_way():
    root = Path(smt.__file__).parent
    upward = [
        f"{file.relative_to(root)} imports {name}"
        for file in root.rglob("*.py")
        for name in imported(file)
        if name.startswith("smt.")
        and LAYER[name.split(".")[1]] > LAYER[file.relative_to(root).parts[0].removesuffix(".py")]
    ]
    assert upward == []


def test_nothing_lies_loose_at_the_top():
    loose = {file.name for file in Path(smt.__file__).parent.glob("*.py")}
    assert loose == {"__init__.py", "__main__.py"}
