"""Inputs that take minutes if a pattern backtracks or a text is copied at each step."""

import pytest

from smt import InputError
from smt.align import read_gold
from smt.formats.events import read_events
from smt.formats.pairs import read_pairs
from smt.french.unknown import without_accents
from smt.text.language import language_named

DIGITS = "1" * 200_000 + "x"
MARKS = "\u0301\u0323" * 80_000


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "long").write_text(text, "utf-8")
        return tmp_path / "long"

    return save


def test_a_long_run_of_digits(saved):
    assert read_events(saved(f"yes 1:{DIGITS}")) == ([[f"1:{DIGITS}"]], ["yes"])
    with pytest.raises(InputError, match="line 1: expected a pair's number"):
        read_gold(saved(f"1 1 1 {DIGITS}"))


def test_a_long_run_of_accents(saved):
    in_order = "ạ" + "\u0323" * 79_999 + "\u0301" * 80_000
    assert read_events(saved(f"a{MARKS}")) == ([[]], [in_order])
    assert without_accents(f"été{MARKS}") == "ete"


def test_a_long_run_of_subtags():
    assert language_named("fr" + "_" * 200 + "!") is None


def test_a_segment_of_many_elements_and_a_long_comment(saved):
    segment = "<hi>a</hi>" * 50_000 + f"<!--{'x' * 5_000_000}-->"
    unit = f'<tuv lang="fr"><seg>{segment}</seg></tuv><tuv lang="en"><seg>b</seg></tuv>'
    assert list(read_pairs(saved(f"<tmx><tu>{unit}</tu></tmx>"))) == [("a" * 50_000, "b")]
