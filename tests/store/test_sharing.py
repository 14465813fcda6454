"""A model or an output that others change, or protect, while we work."""

import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from smt import ModelError, SmtError, Translator, tune_model
from smt.store import ModelFolder, cache, updating, write_model
from smt.store.npz import read_npz
from smt.text.lines import open_output, write_lines
from smt.training.mert.rounds import tune_weights
from tests.toy import contents, toy_pairs

posix = pytest.mark.skipif(os.name != "posix", reason="needs modes and mapped files")


def write(path, value):
    write_model(path, {name: {"x": np.full(3, value)} for name in "pq"}, {"weights": {}})
    return path


def mode(path):
    return path.stat().st_mode & 0o777


def test_updates_at_once_are_all_kept(tmp_path):
    def update(n):
        source = ModelFolder(model)
        source.part("p")
        with updating(model, source) as new:
            time.sleep(0.01)
            new.info["weights"][str(n)] = n
            new.parts[f"part{n}"] = {"x": np.array([n])}

    model = write(tmp_path / "m", 1)
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(update, range(6)))
    assert ModelFolder(model).info["weights"] == {str(n): n for n in range(6)}
    assert len(ModelFolder(model).names) == 8
    assert [each.name for each in tmp_path.iterdir()] == ["m"]


def test_an_update_is_refused_only_if_a_part_that_it_used_has_changed(tmp_path):
    source = ModelFolder(model := write(tmp_path / "m", 1))
    source.part("p")
    for name in "qp":
        with updating(model, source) as new:
            new.parts[name] = {"x": np.full(3, 2)}
    before = contents(model)
    with pytest.raises(ModelError, match="replaced while in use"), updating(model, source):
        pass
    assert contents(model) == before


def test_an_update_may_replace_a_damaged_part_but_never_passes_one_on(tmp_path):
    (write(tmp_path / "m", 1) / "p.npz").write_bytes(b"PK")
    with pytest.raises(ModelError, match="wrong checksum"), updating(tmp_path / "m"):
        pass
    with updating(tmp_path / "m") as new:
        new.parts["p"] = {"x": np.full(3, 2)}
    assert ModelFolder(tmp_path / "m").part("p").array("x", np.int64).tolist() == [2, 2, 2]


def test_a_replaced_model_is_called_that_and_its_open_parts_go_on(tmp_path):
    opened = ModelFolder(write(tmp_path / "m", 1))
    part = opened.part("p")
    write(tmp_path / "m", 2)
    assert part.array("x", np.int64).tolist() == [1, 1, 1]
    with pytest.raises(ModelError, match="replaced while in use"):
        opened.part("q")


@pytest.mark.parametrize("packed", [False, True])
def test_a_copy_over_an_open_part_is_harmless(tmp_path, monkeypatch, packed):
    monkeypatch.setattr(cache, "LEAST_PACKED", 0)
    write_model(model := tmp_path / "m", {"p": {"x": np.ones(4_000_000)}}, packed=packed)
    part = ModelFolder(model).part("p")
    (model / "p.npz").write_bytes(b"")  # as `cp` begins
    assert part.array("x", np.float64).sum() == 4_000_000


def test_a_copy_made_while_a_part_is_read_is_refused(tmp_path, monkeypatch):
    def copy_and_read(stream):
        shutil.copyfile(other / "p.npz", model / "p.npz")
        return read_npz(stream)

    model, other = write(tmp_path / "m", 1), write(tmp_path / "other", 2)
    monkeypatch.setattr("smt.store.folder.read_npz", copy_and_read)
    with pytest.raises(ModelError, match="wrong checksum"):
        ModelFolder(model).part("p")


@posix
def test_an_output_keeps_its_mode_and_its_draft_is_private(tmp_path):
    write_lines(out := tmp_path / "out", ["old"])
    out.chmod(0o600)
    with open_output(out):
        assert [mode(each) for each in tmp_path.glob(".*.partial")] == [0o700]
    assert mode(out) == 0o600


@posix
@pytest.mark.skipif(os.name == "posix" and os.getuid() != 0, reason="needs to give files away")
def test_an_output_keeps_its_owner(tmp_path):
    write_lines(out := tmp_path / "out", ["old"])
    os.chown(out, 1234, 5678)
    write_lines(out, ["new"])
    assert (out.stat().st_uid, out.stat().st_gid) == (1234, 5678)


@posix
def test_a_model_keeps_its_modes_and_gives_them_to_no_other(tmp_path):
    model, source = write(tmp_path / "m", 1), write(tmp_path / "source", 2)
    modes = {model: 0o700, model / "model.json": 0o600, model / "p.npz": 0o640}
    for path, wanted in modes.items():
        path.chmod(wanted)
    (source / "p.npz").chmod(0o664)
    with updating(model, ModelFolder(source)):
        pass
    assert {path: mode(path) for path in modes} == modes
    assert mode(source / "p.npz") == 0o664


@posix
@pytest.mark.parametrize("name", ["m", "m/model.json"])
def test_a_read_only_model_is_refused(tmp_path, name):
    before = contents(write(tmp_path / "m", 1))
    (tmp_path / name).chmod(0o555)
    with pytest.raises(SmtError, match="is read-only"):
        write(tmp_path / "m", 2)
    assert contents(tmp_path / "m") == before


def test_two_tunings_of_one_model_at_once_are_both_kept(toy_model, tmp_path, monkeypatch):
    def together(*arguments):
        found = tune_weights(*arguments)
        both_have_decoded.wait(120)
        return found

    def tune(without):
        return tune_model(model, *toy_pairs(8), preset="paper", without=without, rounds=1).weights

    model, both_have_decoded = shutil.copytree(toy_model, tmp_path / "m"), threading.Barrier(2)
    monkeypatch.setattr("smt.training.tuning.tune_weights", together)
    with ThreadPoolExecutor(2) as pool:
        whole, less = pool.map(tune, [[], ["context"]])
    assert ModelFolder(model).info["weights"] == {"paper": whole, "paper without context": less}
    assert [each.name for each in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize("preset", ["best", "paper"])
def test_a_translator_goes_on_though_its_model_is_copied_over(toy_model, tmp_path, preset):
    translator = Translator(model := shutil.copytree(toy_model, tmp_path / "m"), preset=preset)
    for file in model.iterdir():
        file.write_bytes(b"")
    french, _ = toy_pairs(10, seed=1)
    expected = list(Translator(toy_model, preset=preset).translate_lines(french))
    assert list(translator.translate_lines(french)) == expected


def test_a_copy_over_a_tuned_model_leaves_its_source_alone(tmp_path):
    before = contents(source := write(tmp_path / "source", 1))
    with updating(tmp_path / "tuned", ModelFolder(source)):
        pass
    (tmp_path / "tuned" / "p.npz").write_bytes(b"")
    assert contents(source) == before
