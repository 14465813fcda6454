"""Every script, and the examples that show how to write one, on a tiny slice of the real data."""

import math
import re
import tomllib

import pytest

from experiments.framework.lab import PUBLISHED
from experiments.framework.result import Result
from experiments.framework.runner import SCRIPTS, discover


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    """One folder for all, so that shared steps are computed once."""
    return tmp_path_factory.mktemp("out")


@pytest.fixture
def run(experiment, data, out):
    def run(script):
        code, printed = experiment(script, "--tiny", "--data", data, "-o", out, "--jobs", 1)
        assert code == 0, printed
        result = Result.load(out / script.stem)
        assert any(type(block).__name__ != "Text" for block in result.blocks)
        text = (out / script.stem / "result.json").read_text("utf-8")
        assert not any(str(path) in text for path in (data, out, SCRIPTS))
        return result

    return run


@pytest.mark.parametrize("script", discover(), ids=lambda script: script.stem)
def test_script(run, script):
    run(script)


def example(page, file):
    file.write_text(re.search("```python\n(.*?)```", page.read_text("utf-8"), re.S)[1], "utf-8")
    return file


def test_the_example_in_the_readme(run, tmp_path):
    assert run(example(SCRIPTS / "README.md", tmp_path / "lengths.py")).claims


def test_the_manual_adds_a_template(run, tmp_path):
    script = example(SCRIPTS.parent / "docs/experiments.md", tmp_path / "number_template.py")
    (_, without, _), (_, with_it, _) = run(script).blocks[0].rows
    assert without != with_it
    assert -math.log(6) < with_it < 0  # better than a guess among the outcomes


def test_every_published_figure_has_a_source():
    for work in tomllib.loads(PUBLISHED.read_text("utf-8")).values():
        assert all(table["source"] for table in work.values())
