import sys

import pytest

from smt.base.errors import SmtError
from smt.text.paths import check_outputs


def test_an_input_is_known_by_any_name(tmp_path, monkeypatch):
    text, link = tmp_path / "text", tmp_path / "link"
    text.write_text("old")
    link.hardlink_to(text)
    with text.open("r+") as stream, monkeypatch.context() as patch:
        patch.setattr(sys, "stdin", stream)
        patch.setattr(sys, "stdout", stream)
        for output, source in ((link, text), (text, "-"), (None, text)):
            with pytest.raises(SmtError, match="also an input"):
                check_outputs([output], [source])


def test_a_link_that_leads_nowhere_is_no_output(tmp_path):
    (tmp_path / "loop").symlink_to("loop")
    with pytest.raises(SmtError, match="loop: cannot write it"):
        check_outputs([tmp_path / "loop"])
