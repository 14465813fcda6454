import numpy as np
import pytest

from smt.base.kernel import kernel
from smt.base.lanes import aligned_zeros, load, root, store, total


@kernel
def _compute(a, b, out):
    store(out, 1, root(load(a, 3) * load(b, 2)) / (2 - load(a, 0)) + 0.25 * load(b, 1))
    return total(load(out, 1))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_lanes_round_exactly_as_numpy_does(dtype):
    random = np.random.default_rng(0)
    a, b = random.random((2, 20), dtype)
    ours, numpys = np.zeros((2, 20), dtype)
    assert _compute(a, b, ours) == _compute.py_func(a, b, numpys) > 0
    assert ours.tolist() == numpys.tolist()


def test_aligned_zeros():
    for size in range(1, 20):
        zeros = aligned_zeros(size, np.float32)
        assert zeros.tolist() == [0] * size
        assert zeros.ctypes.data % 64 == 0
