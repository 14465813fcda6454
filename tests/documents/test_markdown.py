import pytest

from smt.batch import translate_to_folder
from smt.documents.formats.markdown import read
from smt.documents.source import InputFile
from tests.documents.doubles import lines_of, through

HEADINGS = {"Les prix": "The prices", "Tarifs": "The prices", "Été, à Paris": "Summer & Paris"}


def headings(lines):
    return [HEADINGS.get(line, line) for line in lines]


@pytest.mark.parametrize(
    "link, old, new",
    [
        ("[a](#{})", "tarifs", "the-prices"),
        ("[a](#{})", "les-prix", "the-prices-1"),
        ('[a](<#{}> "b")', "les-prix-1", "the-prices-2"),
        ("[a](./a.md#{})", "Les-Prix", "the-prices-1"),
        ("[a]\n\n[a]: #{}", "été-à-paris", "summer--paris"),
        ('<a href="#{}">a</a>', "%C3%A9t%C3%A9-%C3%A0-paris", "summer--paris"),
        ("[a](#{})", "ete-a-paris", "summer-paris"),  # as MkDocs spells it
        ("[a](#{})", "absent", "absent"),
        ("[a](autre.md#{})", "tarifs", "tarifs"),
        ("`[a](#{})`", "tarifs", "tarifs"),
        ("```\n[a](#{})\n```", "tarifs", "tarifs"),
        ('<a id="tarifs"></a>[a](#{})', "tarifs", "tarifs"),
    ],
)
def test_links_follow_their_headings(link, old, new):
    text = "# Tarifs\n## *Les prix*\n\nLes prix\n---\n> # Été, à Paris\n\n" + link.format(old)
    assert through(text, "a.md", headings).endswith("Paris\n\n" + link.format(new))


@pytest.mark.parametrize(
    "text",
    [
        "[^note]: {0}\n\n    {0}\n\n    - {0}\n\n          du code\n",
        "> [^Le]: {0}\n",
        '!!! note\n\n    {0}\n\n??? tip "{0}"\n    {0}\n',
        "{0}\n: {0}\n",
        '<a href="a">\n    <b>\n    {0}\n    </b>\n</a>\n',
        "<p>\n    <a href=a>\n        <img src=b>\n    </a>\n    {0}\n</p>\n",
        "> <div>\n>     {0}\n> </div>\n",
        "1. {0}\n\n   <div>\n       {0}\n   </div>\n",
        '<div translate="no">\n\nNon\n\n</div>\n\n{0}\n',
        '<div translate="no">\n\nNon</div>\n\n{0}\n',
        "<pre>\nNon\n\n  non\n</pre>\n\n{0}\n",
    ],
)
def test_only_the_prose_changes(text):
    assert through(text.format("Le chat"), "a.md") == text.format("lE CHAT")


def test_a_label_is_not_taken_for_its_text():
    assert through("[^note]: note\n\n!!! Note\n", "a.md") == "[^note]: NOTE\n\n!!! Note\n"


def test_an_html_block_gets_no_blank_line():
    english = through("<div>\n    Un\n    <b><i>\n    mot</i></b>\n    ici\n</div>\n", "a.md")
    assert all(map(str.strip, english.splitlines()))
    assert lines_of(english, "a.md") == ["uN <1><2>MOT</2></1> ICI"]


def test_a_paragraph_inherits_its_language():
    segments = read(InputFile(b"<div lang=en>\n\nYes\n\n</div>\n\nOui", "a.md")).segments
    assert [(s.pieces, s.language) for s in segments if s.pieces] == [
        (["Yes"], "en"),
        (["Oui"], None),
    ]


def test_a_line_break_that_moves_starts_no_block():
    assert through("Le chat\nest ici\n", "a.md", lambda _: ["The cat ~ here"]) == "The cat ~ here\n"


def test_a_heading_that_another_file_links_to_keeps_its_anchor(tmp_path):
    (tmp_path / "fr").mkdir()
    (tmp_path / "fr/a.md").write_text("# Le chat\n\n## Le chien ##\n")
    translate_to_folder(tmp_path / "fr", tmp_path / "en")
    (tmp_path / "fr/b.md").write_text("[Le chien](a.md#le-chien)\n")
    translate_to_folder(tmp_path / "fr", tmp_path / "en")
    assert (tmp_path / "en/a.md").read_text() == '# The cat\n\n## <a id="le-chien"></a>The dog ##\n'
