import unicodedata
import warnings
from contextlib import suppress

import pytest
from hypothesis import given, strategies as st

from smt.base.errors import InputError, SmtWarning
from smt.formats.events import read_events

TEXT = "à next=été # b:c\n0\n"


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.replace("\n", " \r\n\r\n").encode("utf-8-sig"),
        TEXT.replace(" ", "\t").strip().encode("utf-16"),
        unicodedata.normalize("NFD", TEXT).replace(" ", "\u00a0 ").encode(),
    ],
)
def test_files_as_people_save_them(tmp_path, content):
    (tmp_path / "events").write_bytes(content)
    assert read_events(tmp_path / "events") == ([["next=été", "#", "b:c"], []], ["à", "0"])


@pytest.mark.parametrize(("text", "message"), [("\n \n", "no events"), ("a,x,y\nb,x,z\n", "CSV")])
def test_other_files_are_refused(tmp_path, text, message):
    (tmp_path / "events").write_text(text)
    with pytest.raises(InputError, match=message):
        read_events(tmp_path / "events")


def test_real_values_draw_one_warning(tmp_path):
    (tmp_path / "events").write_text("1 3:1 7:1.0\n0 3:0.5\n0 4:2\n")
    with pytest.warns(SmtWarning, match="line 2: features are only present or absent") as caught:
        read_events(tmp_path / "events")
    assert len(caught) == 1


@given(st.binary() | st.text("a1:. \t\n\r,é").map(str.encode))
def test_any_bytes_give_events_or_a_message(tmp_path, content):
    (tmp_path / "events").write_bytes(content)
    with warnings.catch_warnings(action="ignore"), suppress(InputError):
        contexts, labels = read_events(tmp_path / "events")
        assert len(contexts) == len(labels) > 0
        assert all(labels)
