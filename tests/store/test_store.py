import hashlib
import json

import numpy as np
import pytest
from hypothesis import given, strategies as st
from hypothesis.extra import numpy as arrays

from smt import ModelError
from smt.store import ModelFolder, Part, write_model
from smt.store.npz import read_npz, write_npz

TYPES = st.sampled_from([np.bool_, np.uint8, np.int16, np.int32, np.int64, np.float32, np.float64])


@given(arrays.arrays(TYPES, arrays.array_shapes(min_side=0)), st.booleans())
def test_arrays_come_back_the_same(tmp_path_factory, array, packed):
    path = tmp_path_factory.mktemp("npz") / "part.npz"
    write_npz(path, {"odd": np.ones(3, np.uint8), "a.b": array}, packed)
    with path.open("rb") as file:
        found = read_npz(file)["a.b"]
    assert (found.dtype, found.shape, found.tobytes()) == (
        array.dtype,
        array.shape,
        array.tobytes(),
    )
    assert found.flags.writeable and found.flags.c_contiguous and found.flags.aligned
    if not packed:
        with np.load(path) as archive:
            assert archive["a.b"].tobytes() == array.tobytes()


@pytest.fixture
def folder(tmp_path):
    write_model(tmp_path / "m", {"p": {"x": np.arange(5)}}, {"note": 1})
    return tmp_path / "m"


def edit_manifest(folder, change):
    manifest = json.loads((folder / "model.json").read_text())
    change(manifest)
    (folder / "model.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda m: (m / "p.npz").unlink(), "is missing"),
        (lambda m: (m / "p.npz").write_bytes(b"PK"), "wrong checksum"),
        (lambda m: (m / "model.json").write_text("{"), "is damaged"),
        (lambda m: (m / "model.json").write_text("[]"), "is damaged"),
        (lambda m: (m / "model.json").unlink(), "not a model folder"),
        (lambda m: edit_manifest(m, lambda d: d.update(format=99)), "upgrade"),
        (lambda m: edit_manifest(m, lambda d: d.update(parts={})), "has no p"),
        (
            lambda m: edit_manifest(m, lambda d: d["parts"]["p"].update(file="../p.npz")),
            "not valid",
        ),
    ],
)
def test_damage_gives_a_clear_error(folder, damage, message):
    damage(folder)
    with pytest.raises(ModelError, match=message):
        ModelFolder(folder).part("p")


@pytest.mark.parametrize("packed", [False, True])
def test_the_same_arrays_make_the_same_bytes_at_any_time(tmp_path, monkeypatch, packed):
    write_npz(tmp_path / "a", {"x": np.arange(9)}, packed)
    monkeypatch.setattr("time.time", lambda: 2e9)
    write_npz(tmp_path / "b", {"x": np.arange(9)}, packed)
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize("packed", [False, True])
def test_no_changed_byte_gives_a_traceback_though_the_checksum_is_right(tmp_path, packed):
    write_npz(file := tmp_path / "p.npz", {"x": np.arange(5)}, packed)
    whole, refused = file.read_bytes(), 0
    write_model(model := tmp_path / "m", {"p": {}})
    for at in range(len(whole)):
        content = whole[:at] + bytes([whole[at] ^ 0x1C]) + whole[at + 1 :]
        (model / "p.npz").write_bytes(content)
        checksum = hashlib.sha256(content).hexdigest()
        edit_manifest(model, lambda d, sha256=checksum: d["parts"]["p"].update(sha256=sha256))
        try:
            assert ModelFolder(model).part("p").array("x", np.int64).tolist() == [0, 1, 2, 3, 4]
        except ModelError:
            refused += 1
    assert refused > len(whole) / 3


def test_a_pickle_is_never_opened(tmp_path):
    np.savez(tmp_path / "objects.npz", x=np.array([{}], dtype=object))
    write_model(tmp_path / "m", {"p": tmp_path / "objects.npz"})
    with pytest.raises(ModelError, match="Object arrays cannot be loaded"):
        ModelFolder(tmp_path / "m").part("p")


def test_replacing_a_model_keeps_the_users_notes(folder):
    (folder / "notes.txt").write_text("mine")
    write_model(folder, {"q": {"x": np.arange(2)}})
    assert sorted(each.name for each in folder.iterdir()) == ["model.json", "notes.txt", "q.npz"]
    assert [each.name for each in folder.parent.iterdir()] == ["m"]


def test_a_failed_write_leaves_the_old_model(folder):
    with pytest.raises(ValueError, match="pickle"):
        write_model(folder, {"q": {"x": np.array([{}], dtype=object)}})
    assert ModelFolder(folder).part("p").array("x", np.int64).tolist() == [0, 1, 2, 3, 4]
    assert [each.name for each in folder.parent.iterdir()] == ["m"]


def test_another_folder_is_never_replaced(tmp_path):
    (tmp_path / "thesis.txt").write_text("mine")
    with pytest.raises(ModelError, match="not a model folder"):
        write_model(tmp_path, {})


@pytest.mark.parametrize(
    "take",
    [
        lambda part: part.array("absent", np.int64),
        lambda part: part.array("x", np.int32),
        lambda part: part.array("x", np.int64, 4),
        lambda part: part.array("x", np.int64, below=3),
        lambda part: part.offsets("x", 2, 1),
        lambda part: part.array("y", np.float64),
    ],
)
def test_arrays_are_checked_as_they_are_taken(take):
    with pytest.raises(ModelError, match="damaged"):
        take(Part({"x": np.array([0, 3, 1]), "y": np.array([0, np.nan])}))


@pytest.mark.parametrize("new", ["aligner", "classifier", "tagger", "lm"])
def test_a_model_replaces_only_one_of_its_kind(tmp_path, new):
    write_model(tmp_path / "m", {"french": {}, "tagger": {}, "lm": {}})
    with pytest.raises(ModelError, match="holds a translation model, which would be lost"):
        write_model(tmp_path / "m", {new: {}})
    assert ModelFolder(tmp_path / "m").names == ["french", "tagger", "lm"]
    for value in (1, 2):
        write_model(tmp_path / "own", {new: {"x": np.int32([value])}})
    assert ModelFolder(tmp_path / "own").part(new).array("x", np.int32).tolist() == [2]
