import subprocess
import sys

LOADED = """
import sys, smt, smt.align, smt.text
assert {"Translator", "show_progress"} <= set(dir(smt)) and "read_bitext" in dir(smt.text)
print(sorted(name for name in sys.modules if name.startswith(("smt.", "numpy"))))
"""


def test_a_package_lists_its_names_without_loading_them():
    printed = subprocess.check_output([sys.executable, "-c", LOADED], text=True)
    assert printed.strip() == "['smt.align', 'smt.text']"
