"""A model's parts are opened side by side."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from smt.store.npz import read_npz, write_npz


def test_headers_are_read_though_the_collector_switches_threads(tmp_path):
    write_npz(path := tmp_path / "part.npz", {"a": np.arange(3), "b": np.ones(2)}, packed=False)

    def read(_):
        with path.open("rb") as file:
            return read_npz(file)["a"].tolist()

    thresholds = gc.get_threshold()
    gc.callbacks.append(lambda *_: time.sleep(1e-5))  # as any finalizer may
    gc.set_threshold(1, 10**6, 10**6)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(read, range(60)))
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.pop()
    assert found == [[0, 1, 2]] * 60
