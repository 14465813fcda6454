import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from experiments.framework import Lab, fingerprint
from experiments.framework.fingerprint import digest
from smt.align import Links
from smt.maxent import Classifier
from smt.text import Corpus


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path, tmp_path / "cache")


def test_a_step_is_keyed_by_content_settings_and_seed(lab, tmp_path):
    file, builds = tmp_path / "text", []

    def step(lab, settings):
        return lab.cached("step", settings, lambda: builds.append(1) or len(builds))

    file.write_text("one")
    assert step(lab, [file, {"a": 1, "b": 2}]) == 1
    assert step(lab, [file.rename(tmp_path / "moved"), {"b": 2, "a": 1}]) == 1
    file.write_text("other")
    assert step(lab, [file, {"a": 1, "b": 2}]) == 2
    assert step(lab, [file, {"a": 1, "b": 3}]) == 3
    assert step(replace(lab, seed=1), [file, {"a": 1, "b": 3}]) == 4


def test_a_number_left_out_of_the_settings_still_counts(lab):
    def doubled(number):
        return lab.cached("step", None, lambda: 2 * number)

    assert [doubled(1), doubled(2)] == [2, 4]


def test_values_come_back_as_they_went(lab):
    corpus = Corpus.from_tokens([["a", "b"], []])
    kept = lab.cached("corpus", corpus, lambda: corpus)
    assert list(kept.sentences()) == [["a", "b"], []]
    links = Links.from_pairs([[], [(0, 1)]])
    assert lab.cached("links", links, lambda: links)[1] == [(0, 1)]
    assert lab.cached("empty", 0, lambda: np.zeros(0)).shape == (0,)
    array = lab.cached("array", 0, lambda: np.eye(2, dtype=np.uint8))
    assert (array.dtype, array.tolist()) == (np.uint8, [[1, 0], [0, 1]])
    assert lab.cached("plain", 0, lambda: {"x": (np.float32(0.5), None)}) == {"x": [0.5, None]}


def test_a_model_is_kept_and_keyed_by_what_it_saves(lab):
    model, other = (Classifier().fit([["a"], ["b"]], labels) for labels in ("xy", "yx"))
    kept = lab.cached("model", model, lambda: model, Classifier)
    assert kept.predict([["b"]]) == ["y"]
    assert digest(kept) == digest(model) != digest(other)


def test_an_interrupted_step_is_not_taken_for_finished(lab):
    stops = [KeyboardInterrupt]

    def write(folder):
        folder.mkdir()
        (folder / "first").touch()
        if stops:
            raise stops.pop()
        (folder / "second").touch()

    with pytest.raises(KeyboardInterrupt):
        lab.cached_folder("step", 0, write)
    assert (lab.cached_folder("step", 0, write) / "second").exists()


def test_different_data_differ():
    values = [1, 1.0, "1", [1], [[1]], ["a", "b"], ["ab"], np.zeros(2), np.zeros((2, 1)), None]
    assert len({digest(value) for value in values}) == len(values)


SCRIPT = """
SIZE = 3
def helper(): return SIZE + 1
def build(): return helper() * 2 in {"a", "b", "c"}
CAPTION = "Words"
"""


def key(source):
    names = {}
    exec(source, names)
    return digest(names["build"])


def test_a_step_is_keyed_by_its_own_code_and_no_other():
    for old, new in [("= 3", "= 4"), ("+ 1", "- 1"), ("* 2", "* 5")]:
        assert key(SCRIPT.replace(old, new)) != key(SCRIPT)
    assert key("\n\n" + SCRIPT.replace("Words", "Other words")) == key(SCRIPT)


def test_a_step_is_keyed_by_the_library_code_it_reaches(tmp_path, monkeypatch):
    monkeypatch.setitem(fingerprint._ROOTS, "smt", tmp_path)
    (tmp_path / "smt").mkdir()
    (tmp_path / "smt/outer.py").write_text("def f():\n    from smt import inner")

    def after_writing(module, text):
        (tmp_path / "smt" / module).write_text(text)
        fingerprint.module_digest.cache_clear()
        try:
            return key("def build():\n    from smt.outer import f")
        finally:
            fingerprint.module_digest.cache_clear()

    first = after_writing("inner.py", "A = 1")
    assert after_writing("unrelated.py", "B = 1") == first
    assert after_writing("inner.py", "A = 22") != first
    (tmp_path / "smt/inner").mkdir()
    (tmp_path / "smt/inner.py").rename(tmp_path / "smt/inner/deep.py")
    (tmp_path / "smt/inner/__init__.py").write_text("import lazy_loader")
    lazy = after_writing("inner/__init__.pyi", "from .deep import A as A")
    assert after_writing("inner/deep.py", "A = 333") != lazy


def test_keys_are_the_same_in_another_process():
    code = f"from experiments.framework.fingerprint import digest\n{SCRIPT}\nprint(digest(build))"
    root = fingerprint._ROOTS["experiments"]
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=root, text=True)
    assert printed.strip() == key(SCRIPT)
