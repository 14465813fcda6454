import subprocess
import sys

import numba

CALLER = """
import resource, sys
from callee import scaled
from smt.base.kernel import kernel

@kernel
def total(x):
    return scaled(x) + 1

if sys.argv[1:]:  # a disk with room for a small file, and not for machine code
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))
print(total(2), len(total.stats.cache_hits))
"""


def run_with(folder, factor, *arguments):
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(
        f"from smt.base.kernel import inline\nFACTOR = {factor}\n"
        "@inline\ndef scaled(x):\n    return FACTOR * x\n"
    )
    command = [sys.executable, "-B", "caller.py", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_the_cache_follows_edits_in_other_modules_and_drops_what_they_outdate(tmp_path):
    assert [run_with(tmp_path, factor) for factor in (3, 3, 5)] == ["7 0\n", "7 1\n", "11 0\n"]
    (file,) = tmp_path.glob("__pycache__/caller.*")
    assert numba.__version__ in file.name


def test_a_failed_write_never_leaves_old_code_under_the_new_name(tmp_path):
    assert run_with(tmp_path, 3) == "7 0\n"
    assert run_with(tmp_path, 5, "full") == "11 0\n"
    assert run_with(tmp_path, 5) == "11 0\n"


def test_a_file_cut_short_is_compiled_again(tmp_path):
    run_with(tmp_path, 3)
    for file in tmp_path.glob("__pycache__/*.nbc"):
        file.write_bytes(file.read_bytes()[:100])
    assert [run_with(tmp_path, 3), run_with(tmp_path, 3)] == ["7 0\n", "7 1\n"]


HOOKED = """
from typing import NamedTuple
import numpy as np
from smt.base.kernel import inline, kernel, pointers_to
from smt.search.hooks import Scorers, pruning_key

class Own(NamedTuple):
    @inline
    def pruning_key(self) -> int:
        return {}

Own.features = ()

@kernel
def total(scorers):
    return pruning_key(Scorers(pointers_to(scorers.each), scorers.used, scorers.weights), 0)

print(total(Scorers((Own(),), np.ones(1, bool), np.ones(1))), len(total.stats.cache_hits))
"""


def test_the_cache_follows_edits_in_a_scorers_hook(tmp_path):
    def run(value):
        (tmp_path / "hooked.py").write_text(HOOKED.format(value))
        command = [sys.executable, "-B", "-c", "import hooked"]
        return subprocess.check_output(command, cwd=tmp_path, text=True).split()

    (first, cold), (same, warm), (other, edited) = run(1), run(1), run(2)
    assert first == same != other
    assert (cold, warm, edited) == ("0", "1", "0")
