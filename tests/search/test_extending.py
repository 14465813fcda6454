"""A new scorer and a new template are each one edit. Short lists of scorers compile quickly."""

import ast
import re
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import numba
import pytest

import smt
from smt import Translator
from smt.base.records import blank
from smt.search.decoder import Decoder
from tests.search.formulas import FORMULAS
from tests.search.steps import check_against_formulas

ROOT = Path(smt.__file__).parent.parent


def decoder_with(translator, scorers, weights):
    like = translator.pipeline.decoder
    decoder = Decoder(translator.pipeline.models, scorers, weights, like.offer, like.limits)
    return decoder, replace(translator.pipeline.analyzer, decoder=decoder)


def test_the_manuals_scorer_changes_the_search_and_equals_its_formula(
    toy_model, tmp_path, monkeypatch
):
    def repeats(parts, path, column):
        return [sum(a == b for a, b in pairwise(path.english))]

    monkeypatch.setitem(FORMULAS, "Repeats", repeats)
    page = (ROOT / "docs/decoder.md").read_text("utf-8").partition("## Adding a scorer")[2]
    (tmp_path / "repeats.py").write_text(re.search("```python\n(.*?)```", page, re.S)[1])
    monkeypatch.syspath_prepend(tmp_path)
    scorers, found = [import_module("repeats").SCORER], {}
    for weight in -1, 1:
        decoder, analyzer = decoder_with(Translator(toy_model), scorers, {"repeats": weight})
        (source,) = analyzer.analyze([(1, "le chat le chat")])
        best, *_ = check_against_formulas(decoder, source, {"repeats": weight})
        found[weight] = best.features[0]
    assert found == {-1: 0, 1: 2}


WITH_A_TEMPLATE = """
import sys, types
from pathlib import Path

file = Path("smt/channel/templates.py").resolve()
last = '    "among the next three": (1, 2, 3),\\n'
edited = file.read_text("utf-8").replace(last, last + '    "two words away": (-2, 2),\\n')
module = sys.modules["smt.channel.templates"] = types.ModuleType("smt.channel.templates")
exec(compile(edited, str(file), "exec"), vars(module))

from tests.search.test_extending import use_the_new_template
use_the_new_template(sys.argv[1])
"""


def use_the_new_template(model):
    from smt.align import Links, corpus_from_links
    from smt.channel import WordModels
    from smt.scorers.english_context import SCORER
    from smt.text import Corpus

    translator = Translator(model, preset="paper")
    models = translator.pipeline.models
    print(translator.inspect("in").features[:9])  # from a model that was trained without it

    # "in" is "dans" if "city" is two words on, and "en" if it is one or three.
    english = ["in the city today", "in city the today", "in the today city"] * 200
    french = [f"{'en' if n % 3 else 'dans'} la ville aujourd'hui" for n in range(600)]
    sides = [
        Corpus.from_lines(lines, None).in_vocabulary(vocabulary)
        for lines, vocabulary in ((french, models.french), (english, models.english))
    ]
    aligned = corpus_from_links(*sides, Links.from_pairs([[(j, j) for j in range(4)]] * 600))
    models._opened[WordModels] = WordModels.train(aligned)
    assert translator.inspect("in").features[0].template == "two words away"

    decoder, analyzer = decoder_with(translator, [SCORER], {"context": 1.0})
    for source in analyzer.analyze([(1, "dans la ville"), (2, "ville la dans la ville")]):
        best, *_ = check_against_formulas(decoder, source, {"context": 1.0})
        assert best.score > 0.5


def test_one_line_adds_a_template_to_training_and_the_search(toy_model):
    command = [sys.executable, "-c", WITH_A_TEMPLATE, toy_model]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    assert result.stdout == f"{Translator(toy_model).inspect('in').features[:9]}\n"


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_empty_tables_have_the_type_of_full_ones_so_one_compiled_search_serves(toy_model, preset):
    for model in toy_model, None:
        for tables in Translator(model, preset=preset).pipeline.decoder.tables.values():
            assert numba.typeof(blank(type(tables))) == numba.typeof(tables)


def test_the_search_imports_no_scorer():
    trees = [ast.parse(file.read_bytes()) for file in ROOT.glob("smt/search/*.py")]
    modules = {n.module for tree in trees for n in ast.walk(tree) if isinstance(n, ast.ImportFrom)}
    assert "smt.search.hooks" in modules
    assert not [module for module in modules if module.startswith("smt.scorers")]
