import json
import runpy
from dataclasses import replace

import numpy as np
import pytest

from experiments.framework import Lab
from experiments.framework.checksums import digest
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


def test_a_step_is_keyed_by_its_script_and_by_the_shared_code(lab, tmp_path, monkeypatch):
    def step(name, size):
        (script := tmp_path / name).write_text(f"SIZE = {size}\ndef build(): return SIZE")
        return lab.cached("step", None, runpy.run_path(str(script))["build"])

    assert [step("a.py", 1), step("b.py", 22), step("moved.py", 1)] == [1, 22, 1]
    assert len(list(lab.cache.glob("step*"))) == 2
    monkeypatch.setattr("experiments.framework.lab.shared_code", lambda: "edited")
    step("a.py", 1)
    assert len(list(lab.cache.glob("step*"))) == 3


def test_the_papers_model_has_only_their_parts_and_reuses_no_regular_french(
    lab, tmp_path, monkeypatch
):
    def write(folder, preset, parts, **settings):
        folder.mkdir(exist_ok=True)
        record = {"settings": {"preset": preset, **settings}, "parts": dict.fromkeys(parts)}
        (folder / "model.json").write_text(json.dumps(record))
        return folder

    def train(french, english, folder, *, preset, without, reuse, channel=None, **_):
        calls.append((preset, without, reuse))
        write(folder, preset, {"lm", "analysis"} - {*without}, channel=channel)

    calls, left_out = [], ["analysis", "order", "senses"]
    monkeypatch.setattr("experiments.framework.lab.train", train)
    monkeypatch.setattr(Lab, "lines", lambda *_: ["a"])
    best, paper = lab.model(), lab.model("paper")
    lab.model("paper", "direct")
    assert calls == [("best", [], []), ("paper", left_out, []), ("paper", left_out, [paper])]

    regular = write(tmp_path / "regular", "paper", ["lm", "analysis"], channel="em")
    assert replace(lab, given_models=[best, regular, paper]).model("paper") == paper
    assert replace(lab, given_models=[regular]).model("paper") != regular
