import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import smt

LAYERS = [
    "base store",
    "text",
    "languages",
    "formats corpora documents",
    "word_classes maxent lm align",
    "channel phrases french casing inflection confidence",
    "senses",
    "search scorers evaluate",
    "translate",
    "explain",
    "api",
    "training nltk __init__",
    "batch serve cli __main__",
]
LAYER = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
ROOT = Path(smt.__file__).parent
FILES = {
    ".".join(file.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__"): file
    for file in ROOT.rglob("*.py")
}
# Files that train, adapt or shrink a model, by their names or as listed.
LEARNS = re.compile(
    r".*(training|adaptation|selection|prune).*"
    r"|smt\.align\.(?!links|picture|model4_tables).*|smt\.word_classes\..*"
    r"|smt\.maxent\.(fitting|objective|lbfgs|iis|adagrad|gain|candidates|classifier)"
    r"|smt\.lm\.(counts|kneser_ney|mixture)|smt\.phrases\.(extract|pairs|significance|merge)"
    r"|smt\.channel\.(em|domain|word_events)"
)


def defining(module, name):
    """The module that `from module import name` loads. A lazy package's stub says which."""
    if f"{module}.{name}" in FILES:
        return f"{module}.{name}"
    if module in FILES and (stub := FILES[module].with_suffix(".pyi")).exists():
        for node in ast.parse(stub.read_bytes()).body:
            if name in (alias.name for alias in node.names):
                return f"{module}.{node.module}" if node.level else node.module
    return module


def imported(module, only_on_load=False):
    """Our modules that it imports: anywhere, or only outside its functions."""
    tree, found = ast.parse(FILES[module].read_bytes()), set()
    for node in tree.body if only_on_load else ast.walk(tree):
        if isinstance(node, ast.Import):
            found |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            found |= {defining(node.module, alias.name) for alias in node.names}
    return found & FILES.keys()


IMPORTS = {module: imported(module) for module in FILES}


def package_of(module):
    return f"{module}.__init__".split(".")[1]


def test_imports_run_one_way():
    upward = [
        f"{module} imports {other}"
        for module, others in IMPORTS.items()
        for other in others
        if LAYER[package_of(other)] > LAYER[package_of(module)]
    ]
    assert upward == []


def test_no_files_import_one_another():
    """Imports inside functions and for type checkers count too. A cycle raises `CycleError`."""
    assert len(list(TopologicalSorter(IMPORTS).static_order())) == len(FILES)


def test_no_packages_import_one_another():
    packages = {package_of(module): set() for module in FILES}
    for module, others in IMPORTS.items():
        packages[package_of(module)] |= set(map(package_of, others)) - {package_of(module)}
    assert len(list(TopologicalSorter(packages).static_order())) == len(packages)


def test_translating_loads_nothing_that_learns():
    """A model's `train` method imports its learner only when it is called."""
    loaded = [m for m in FILES if package_of(m) in ("api", "translate", "explain", "scorers")]
    importer = dict.fromkeys(loaded)
    for module in loaded:
        for other in {module.rpartition(".")[0] or module, *imported(module, only_on_load=True)}:
            if other not in importer:
                importer[other] = module
                loaded.append(other)
    assert {"smt.lm.query", "smt.french.decision", "smt.store.npz"} < set(loaded)
    assert {module: importer[module] for module in loaded if LEARNS.fullmatch(module)} == {}


def test_nothing_lies_loose_at_the_top():
    assert {file.name for file in ROOT.glob("*.py")} == {"__init__.py", "__main__.py"}
