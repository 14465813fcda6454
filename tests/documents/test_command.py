import json
from pathlib import Path

import pytest

from tests.documents.test_office import members, odt

TIMES = "1\n00:00:01,000 --> 00:00:03,500\n"
SRT = f"{TIMES}Bonjour à\ntous.\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    for name, text in {
        "a.srt": SRT,
        "b.html": "<p>Merci <b>beaucoup</b>.</p>\n",
        "c.txt": "Merci.\n",
        "d.pdf": "%PDF-1.4",
        "e.json": "{",
        "f.xml": "<a>Merci</a>\n",
    }.items():
        Path("in", name).write_text(text)
    Path("in/g.odt").write_bytes(odt("<t:p>Merci. Un zorglub.</t:p>"))


def test_a_mixed_folder(smt):
    run = smt("translate", "in", "-o", "out", "--review", "review.html", "-j", 1)
    assert run.code == 1 and "Translated 4 files (5 sentences" in run.err
    assert [each.name for each in sorted(Path("out").glob("?.*"))] == [
        "a.srt",
        "b.html",
        "c.txt",
        "g.odt",
    ]
    assert all(f"{name}" in run.err.splitlines()[-1] for name in ("d.pdf", "e.json", "f.xml"))
    assert Path("out/a.srt").read_text().startswith(TIMES)
    assert b"<t:p>Thank" in members(Path("out/g.odt").read_bytes())["content.xml"]
    assert "g.odt, paragraph 1" in Path("review.html").read_text("utf-8")
    assert "Skipped 4 files" in smt("translate", "in", "-o", "out", "-j", 1).err


def test_the_name_decides_unless_an_option_does(smt):
    def translate(*arguments, **options):
        return smt("translate", "-j", 1, *arguments, **options).out

    as_text, as_cues = translate(stdin=SRT), translate("in/a.srt")
    assert as_text != as_cues == translate("--input-format", "srt", stdin=SRT)
    assert (
        as_text
        == translate("in/a.srt", "--input-format", "text")
        == translate("in/a.srt", "--format", "text")
    )
    assert translate("in/a.srt", "--document") == as_cues
    assert translate("in/f.xml", "--document").startswith("<a>Thank")
    translate("in/b.html", "-o", "b.html")
    assert Path("b.html").read_text().startswith("<p>Thank")
    translate("in/g.odt", "--document", "-o", "g.odt")
    assert "content.xml" in members(Path("g.odt").read_bytes())
    records = translate("in/g.odt", "--format", "jsonl").splitlines()
    assert [json.loads(each)["source"] for each in records] == ["Merci.", "Un zorglub."]


@pytest.mark.parametrize(
    "arguments, problem",
    [
        ("in/c.txt -o c.docx", "plain text"),
        ("in/g.odt --explain -o g.odt", "plain text"),
        ("in/g.odt -o g.txt", "in .odt"),
        ("in/a.srt -o a.vtt", "in .srt"),
        ("in/a.srt in/c.txt -o all.txt", "name a folder"),
        ("in/d.pdf -o d.txt", "export it"),
        ("in/d.pdf --document", "export it"),
        ("in/f.xml", "--input-format"),
    ],
)
def test_refusals(smt, arguments, problem):
    run = smt("translate", *arguments.split())
    assert (run.code, run.out, run.err.count("\n")) == (1, "", 1) and problem in run.err
    assert [each.name for each in Path().iterdir()] == ["in"]
