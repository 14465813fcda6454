import bz2
import gzip
import lzma

import pytest
from hypothesis import given, strategies as st

from smt import InputError, SmtError, SmtWarning
from smt.text import lines
from smt.text.lines import open_output, read_lines, write_lines

LINES = ["Un été « chaud »", "", "l’œuf coûte 3 €"]
TEXT = "\n".join(LINES) + "\n"


def read(tmp_path, content, encoding=None):
    path = tmp_path / "un été.txt"
    path.write_bytes(content)
    return list(read_lines(path, encoding))


@pytest.mark.parametrize("block", [1, 3, 1 << 20])
@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode()[:-1],
        TEXT.encode("utf-8-sig"),
        TEXT.replace("l’", "\ufeffl’").encode(),
        TEXT.encode("utf-16"),
        b"\xfe\xff" + TEXT.encode("utf-16-be"),
        TEXT.encode("utf-32"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        gzip.compress(TEXT.encode(), mtime=0),
        lzma.compress(TEXT.encode()),
        bz2.compress(TEXT.encode()),
    ],
    ids=range(12),
)
def test_files_as_people_save_them(tmp_path, monkeypatch, content, block):
    monkeypatch.setattr(lines, "_BLOCK", block)
    assert read(tmp_path, content) == LINES


@pytest.mark.parametrize(("code", "name"), [("cp1252", "Windows-1252"), ("mac-roman", "Mac Roman")])
def test_older_encodings_are_read_with_one_warning(tmp_path, code, name):
    with pytest.warns(SmtWarning, match=name) as caught:
        assert read(tmp_path, TEXT.encode(code)) == LINES
    assert len(caught) == 1
    assert read(tmp_path, TEXT.encode(code), code) == LINES


@pytest.mark.filterwarnings("error::smt.SmtWarning")
@pytest.mark.parametrize(
    "line", ["À 5 €", "°C", "«", "§ 3", "ÉÉ", "# coding: cp1252 é", "café", "Ça va."]
)
def test_the_shortest_lines_are_read_rightly(tmp_path, line):
    for encoding in ("utf-8", "utf-16", "utf-32"):
        assert read(tmp_path, line.encode(encoding)) == [line]
    with pytest.warns(SmtWarning, match="Windows-1252"):
        assert read(tmp_path, line.encode("cp1252")) == [line]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_block_may_end_inside_a_character(tmp_path, monkeypatch, encoding):
    text = "\ufeff" * (encoding != "utf-8") + "a\n€ 😊\n😊 é\n"
    for block in range(1, 24):
        monkeypatch.setattr(lines, "_BLOCK", block)
        assert read(tmp_path, text.encode(encoding)) == ["a", "€ 😊", "😊 é"]


def test_utf16_needs_no_bom(tmp_path):
    assert read(tmp_path, TEXT.encode("utf-16-le")) == LINES


def test_only_a_line_feed_ends_a_line(tmp_path):
    assert read(tmp_path, "a\rb\x85c\u2028d\ne\n".encode()) == ["a\rb\x85c\u2028d", "e"]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
@pytest.mark.parametrize("block", [4, 1 << 20])
@pytest.mark.parametrize(
    "content", [b"\xc3\xa9t\xc3\xa9\nb\xe9b\n", b"a\nb\xe9b\n\xc3\xa9t\xc3\xa9\n"]
)
def test_a_stray_byte_in_utf8_names_its_line(tmp_path, monkeypatch, content, block):
    monkeypatch.setattr(lines, "_BLOCK", block)
    with pytest.raises(InputError, match="line 2: a byte here is not valid utf-8"):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (gzip.compress(TEXT.encode(), mtime=0)[:-9], "archive is damaged"),
        ("abc\n".encode("utf-16-le"), "not text"),
        (b"a\n" + b"x" * (lines.MAX_LINE + 1), "line 2: the line is longer"),
    ],
    ids=["cut", "nul", "long"],
)
def test_refusals_name_their_cause(tmp_path, content, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, content)


def test_missing_files_and_unknown_encodings(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        list(read_lines(tmp_path / "absent"))
    with pytest.raises(SmtError, match="unknown encoding"):
        read(tmp_path, b"a", "klingon")


@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0\r\n\ufeff"))),
    st.sampled_from(["", ".gz", ".xz", ".bz2"]),
)
def test_what_is_written_is_read_back(tmp_path, text, suffix):
    write_lines(tmp_path / f"text{suffix}", text)
    assert list(read_lines(tmp_path / f"text{suffix}")) == text


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), open_output(path) as out:
        out.write("new")
        raise KeyboardInterrupt
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("out", "old")]
