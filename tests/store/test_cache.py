import os

import numpy as np
import pytest

from smt.base.errors import ModelError
from smt.store import ModelFolder, cache, folder, write_model


@pytest.fixture(autouse=True)
def parts(tmp_path, monkeypatch):
    monkeypatch.setenv("SMT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LEAST_PACKED", 0)
    return tmp_path / "cache" / "parts"


def model(path, value=1):
    write_model(path, {"p": {"x": np.full(1000, value)}}, packed=True)
    os.utime(path / "p.npz", (0, 0))
    return path


def read(path):
    return set(ModelFolder(path).part("p").array("x", np.int64).tolist())


def spoil(file):
    """As a failing disk or a careless tool might: the size and the date stay."""
    status, content = file.stat(), bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    while file.stat().st_ctime_ns == status.st_ctime_ns:
        file.write_bytes(content)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_second_run_neither_checks_nor_unpacks(tmp_path, monkeypatch):
    assert read(path := model(tmp_path / "m")) == {1}
    monkeypatch.setattr(folder, "_checksum", None)
    monkeypatch.setattr("smt.store.npz._unpack", None)
    assert read(path) == {1}


def test_a_part_that_is_damaged_later_is_still_refused(tmp_path):
    read(path := model(tmp_path / "m"))
    spoil(path / "p.npz")
    with pytest.raises(ModelError, match=r"p\.npz is damaged"):
        read(path)


def test_a_damaged_copy_is_made_again(tmp_path, parts):
    read(path := model(tmp_path / "m"))
    spoil(*parts.glob("*/*.npy"))
    assert read(path) == {1}


def test_a_cache_that_cannot_be_written_changes_nothing(tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    assert read(model(tmp_path / "m")) == {1}


def test_without_a_home_folder_there_is_no_cache(tmp_path, monkeypatch):
    def homeless(_):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.delenv("SMT_CACHE")
    monkeypatch.setattr(cache, "user_cache_path", homeless)
    assert read(model(tmp_path / "m")) == {1}


def test_cached_arrays_are_the_same_and_fit_for_kernels(tmp_path):
    arrays = {"odd": np.ones(3, "u1"), "none": np.zeros((0, 2), "f4"), "a.b": np.eye(3)}
    for name, found in cache.save("checksum", arrays).items():
        assert found.dtype == arrays[name].dtype and np.array_equal(found, arrays[name])
        assert type(found) is np.ndarray and not found.flags.owndata
        assert found.flags.writeable and found.flags.c_contiguous and found.flags.aligned


@pytest.mark.parametrize(
    ("place", "info", "copies"), [("m", {}, 1), ("m", {"user_text": "yes"}, 0), (".steps/m", {}, 0)]
)
def test_a_large_plain_part_is_copied_unless_private(
    tmp_path, parts, monkeypatch, place, info, copies
):
    monkeypatch.setattr(cache, "LEAST_PLAIN", 0)
    write_model(tmp_path / place, {"p": {"x": np.full(1000, 1)}}, info)
    assert read(tmp_path / place) == {1}
    assert len(list(parts.glob("*/*.npy"))) == copies


def test_the_copies_used_longest_ago_make_room(tmp_path, parts, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 10_000)
    for value in range(5):
        assert read(model(tmp_path / f"m{value}", value)) == {value}
    assert len(list(parts.glob("*/*.npy"))) == 2
    assert read(tmp_path / "m0") == {0}
