"""The round trip: XLIFF goes to a reviewer, and the document and a model come from what returns."""

import docx
import polib
import pytest
from lxml import etree

from smt import InputError, SmtWarning
from smt.formats.pairs import read_pairs

PAGE = "<p>Le chat voit <b>la maison</b>. Marie aime <code>x&lt;y</code> à Paris.</p>\n"
LINES = "Le chat voit la maison.\n\nMarie voit A & <B>\x0b.\nLe chat voit la maison.\n"


@pytest.fixture
def run(smt, toy_model, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.html").write_text(PAGE, "utf-8")
    (tmp_path / "a.txt").write_text(LINES, "utf-8")
    return lambda *arguments: smt("translate", "-m", toy_model, *arguments)


def edit(*targets, path="r.xlf"):
    """Give the units these targets, as XML. None leaves one as it is."""
    tree = etree.parse(path)
    for target, new in zip(tree.iterfind(".//{*}trans-unit/{*}target"), targets, strict=False):
        if new is not None:
            parsed = etree.fromstring(f"<t>{new}</t>")
            target.text, target[:] = parsed.text, parsed[:]
    tree.write(path, encoding="UTF-16", xml_declaration=True)


@pytest.mark.parametrize("name", ["a.html", "a.txt"])
def test_an_unedited_review_gives_the_same_translation(run, name):
    first = run(name, "--review", "r.xlf")
    assert first.out and run(name, "--reviewed", "r.xlf").out == first.out
    assert run(name, "-o", "o.xlf").code == 0 and run(name, "--reviewed", "o.xlf").out == first.out


def test_edits_and_their_codes_go_into_the_document(run):
    run("a.html", "--review", "r.xlf")
    edit('<g id="1">The home</g> is seen &amp; liked.', 'In Paris, <x id="1"/> pleases Marie.')
    expected = (
        "<p><b>The home</b> is seen &amp; liked. In Paris, <code>x&lt;y</code> pleases Marie."
    )
    assert run("a.html", "--reviewed", "r.xlf").out == f"{expected}</p>\n"
    assert next(read_pairs("r.xlf")) == ("Le chat voit la maison.", "The home is seen & liked.")


def test_a_word_file_comes_back_with_its_bold(run):
    document = docx.Document()
    document.add_paragraph("Le chat voit ").add_run("la maison").bold = True
    document.save("a.docx")
    run("a.docx", "-o", "b.docx", "--review", "r.xlf")
    edit('<g id="1">A home</g> is seen')
    assert run("a.docx", "--reviewed", "r.xlf", "-o", "b.docx").code == 0
    runs = docx.Document("b.docx").paragraphs[0].runs
    assert [(each.text, bool(each.bold)) for each in runs] == [
        ("A home", True),
        (" is seen", False),
    ]


def test_each_repetition_of_a_line_has_its_own_target(run):
    run("a.txt", "--review", "r.xlf")
    edit("One.", "Two.", "Three.")
    assert run("a.txt", "--reviewed", "r.xlf").out == "One.\n\nTwo.\nThree.\n"


RESAVED = [
    """<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2"><file original="x"><body>
    <group><trans-unit id="b" approved="yes"><source>Marie aime <ph id="7">?</ph> à
      Paris.</source><target state="needs-review-translation">
      <mrk mtype="seg" mid="1">See <ph id="7">?</ph>.</mrk>
    </target></trans-unit></group>
    <trans-unit id="a"><source>Le chat voit <bpt id="5">b</bpt>la maison<ept id="5"/>.</source>
    <target state="final"><bpt id="5">b</bpt>Home<ept id="5"/>.</target>
    <alt-trans><target>No.</target></alt-trans></trans-unit></body></file></xliff>""",
    """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="fr"><file id="f">
    <unit id="1"><segment state="final"><source>Le chat voit <pc id="a">la maison</pc>.</source>
    <target><pc id="a">Home</pc>.</target></segment></unit>
    <unit id="2"><segment state="reviewed"><source>Marie aime <ph id="p"/> à Paris.</source>
    <target>See <ph id="p"/>.</target></segment></unit></file></xliff>""",
]


@pytest.mark.parametrize("text", RESAVED)
def test_another_tools_spelling_of_the_file_is_read(run, tmp_path, text):
    (tmp_path / "r.xlf").write_text(text, "utf-8")
    out = run("a.html", "--reviewed", "r.xlf").out
    assert out == "<p><b>Home</b>. See <code>x&lt;y</code>.</p>\n"
    assert ("Le chat voit la maison.", "Home.") in [*read_pairs("r.xlf")]


@pytest.mark.parametrize(
    ("targets", "code", "message"),
    [
        (["Home."], 0, "formatting or a link may be on the wrong words"),
        ([""], 0, "the target is empty"),
        ([None, "Nothing."], 1, "lost the placeholder"),
        (['Home<x id="9"/>.'], 1, "code 9"),
    ],
)
def test_a_damaged_target_is_reported(run, tmp_path, targets, code, message):
    run("a.html", "--review", "r.xlf")
    edit(*targets)
    done = run("a.html", "--reviewed", "r.xlf", "-o", "b.html")
    assert (done.code, (tmp_path / "b.html").exists()) == (code, not code)
    assert message in " ".join(done.err.split())


def test_the_review_of_another_input_is_refused(run, tmp_path):
    run("a.html", "--review", "r.xlf")
    done = run("a.txt", "--reviewed", "r.xlf", "-o", "b.txt")
    assert done.code and "does not belong" in done.err and not (tmp_path / "b.txt").exists()


def test_a_reviewers_work_is_not_replaced(run):
    assert [run("a.txt", "--review", "r.xlf").code for _ in range(2)] == [0, 0]
    edit("Mine.")
    for option in ("--review", "-o"):
        assert "reviewer's work" in run("a.txt", option, "r.xlf").err
    assert run("a.txt", "--reviewed", "r.xlf", "-o", "r.xlf", "--force").code
    with pytest.warns(SmtWarning, match="skipped 2 of 3"):
        assert list(read_pairs("r.xlf")) == [("Le chat voit la maison.", "Mine.")]


def test_notes_have_the_warnings_and_the_match(run, tmp_path):
    run("a.txt", "-o", "tm.tmx")
    assert next(read_pairs("tm.tmx")) == ("Le chat voit la maison.", "The cat sees the house.")
    (tmp_path / "b.txt").write_text("Le chat voit la maison.\nLe chat voit la zorglube.\n")
    run("b.txt", "--tm", "tm.tmx", "--review", "r.xlf")
    exact, near = etree.parse("r.xlf").iter("{*}trans-unit")
    assert exact.find("{*}target").get("state-qualifier") == "exact-match"
    assert "zorglube" in " ".join(note.text for note in near.iter("{*}note"))
    assert near.findtext("{*}alt-trans/{*}target") == "The cat sees the house."


def test_a_catalogue_teaches_only_what_was_reviewed(run, tmp_path):
    entries = 'msgid "Le chat voit la maison."\nmsgstr ""\n\nmsgid "Marie refuse."\nmsgstr ""\n'
    (tmp_path / "a.po").write_text(entries)
    run("a.po", "-o", "b.po", "--review", "r.xlf")
    for draft in ("b.po", "r.xlf"):
        with pytest.raises(InputError, match="none of its translations has been reviewed"):
            list(read_pairs(draft))
    edit("Mine.")
    run("a.po", "--reviewed", "r.xlf", "-o", "b.po")
    assert [each.fuzzy for each in polib.pofile("b.po")] == [False, True]
    with pytest.warns(SmtWarning, match="skipped 1 of 2"):
        assert list(read_pairs("b.po")) == [("Le chat voit la maison.", "Mine.")]


@pytest.mark.parametrize("options", [["a.html"], ["a.txt", "--document"]])
def test_a_match_of_two_sentences_comes_back_without_the_memory(run, tmp_path, options):
    french, english = "Le chat refuse. Marie aime Paris.", "The cat says no, but Marie likes Paris."
    sides = f'<tuv xml:lang="fr"><seg>{french}</seg></tuv><tuv xml:lang="en"><seg>{english}'
    (tmp_path / "m.tmx").write_text(f"<tmx><body><tu>{sides}</seg></tuv></tu></body></tmx>")
    (tmp_path / options[0]).write_text(french)
    run(*options, "--tm", "m.tmx", "--review", "r.xlf")
    assert run(*options, "--reviewed", "r.xlf").out.strip() == english
