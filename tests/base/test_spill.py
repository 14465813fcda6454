import mmap
import tempfile
from itertools import chain, pairwise

import numpy as np
import pytest
from hypothesis import given, strategies as st

from smt import SmtError
from smt.base import spill
from smt.base.arrays import offsets_from
from smt.base.grouping import group


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(getattr(array, "obj", None), mmap.mmap)


@given(st.lists(st.lists(st.integers(-1, 6), max_size=7), max_size=9), st.integers(1, 8))
def test_pieces_give_what_whole_arrays_would(rows, piece):
    values, offsets = np.array([*chain(*rows)], np.int32), offsets_from(list(map(len, rows)))
    with pytest.MonkeyPatch.context() as patch, spill.budget(256 * piece, None):
        patch.setattr(spill, "PIECE", piece)
        assert spill.tally(values, 7).tolist() == [values.tolist().count(k) for k in range(7)]
        assert spill.offsets_of(np.diff(offsets)).tolist() == offsets.tolist()
        found, starts = spill.rows_of(values, offsets, slice(None, None, -2))
        assert [found[a:b].tolist() for a, b in pairwise(starts)] == rows[::-2]
        shards = spill.shards(offsets)
        assert [row for at, _ in shards for row in rows[at]] == rows
        assert all(values[at].tolist() == [*chain(*rows[which])] for which, at in shards)
        order, starts = group(values, 7)
        for key in range(7):
            assert order[starts[key] : starts[key + 1]].tolist() == [*np.flatnonzero(values == key)]


def test_only_large_tables_go_to_the_disk_and_they_leave_no_file(tmp_path):
    with spill.budget(256_000, tmp_path):
        small, large = spill.zeros(250, np.int32), spill.zeros(100, np.int32, 3)
        spilled = spill.SpilledDict((k, np.full(500, k)) for k in (2, 0))
    assert (is_mapped(small), is_mapped(large), large.shape) == (False, True, (100, 3))
    assert large.flags.writeable and not large.any()
    assert [(k, each.sum()) for k, each in spilled.items()] == [(0, 0), (2, 1000)]
    assert not is_mapped(spill.zeros(10**6, np.int32)) and not list(tmp_path.iterdir())


def test_a_full_disk_is_one_message(tmp_path, monkeypatch):
    def full(**_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    with spill.budget(0, tmp_path), pytest.raises(SmtError, match=r"No space left.*resume"):
        spill.zeros(1, np.int32)
