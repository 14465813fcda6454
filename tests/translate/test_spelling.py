"""One spelling throughout, but for names, copies, terms and the memory's English."""

import io
import zipfile

import docx
import pytest

from smt import SmtError, Translator
from smt.translate.spelling import respelled

MIXED = "We analyzed the behaviour of the sulphur and aluminum on ten metres among four tyres"
LINE = "Mon voisin voit la maison."


@pytest.mark.parametrize(
    ("spelling", "text"),
    [
        ("us", "analyzed the behavior of the sulfur and aluminum on ten meters among four tires"),
        (
            "gb",
            "analysed the behaviour of the sulphur and aluminium on ten metres among four tyres",
        ),
        ("ca", "analyzed the behaviour of the sulphur and aluminum on ten metres among four tires"),
    ],
)
def test_the_three_spellings(spelling, text):
    assert respelled(MIXED, spelling, ()) == f"We {text}"


@pytest.mark.parametrize(
    ("word", "french", "british"),
    [
        ("meters", "mètre", "metres"),
        ("meters", "compteur", "meters"),
        ("check", "chèque", "cheque"),
        ("check", "vérifier", "check"),
        ("license", "NOUN", "licence"),
        ("license", "VERB", "license"),
        ("Gray-COLORED", "ADJ", "Grey-COLOURED"),
    ],
)
def test_the_french_tells_the_sense(word, french, british):
    assert respelled(word, "gb", {french}) == british


def test_names_copies_terms_and_matches_keep_their_spelling(toy_model, tmp_path):
    terms, tm = {"maison": "colour centre"}, tmp_path / "tm.tmx"
    translator = Translator(toy_model, spelling="us", glossary=terms, tm=tm)
    assert translator.translate(LINE) == "My neighbor sees the colour centre."
    kept = translator.translate("Mon voisin voit Grey Harbour dans www.colour.org/centre.")
    assert all(each in kept for each in ("neighbor ", "Grey Harbour", "www.colour.org/centre"))
    translator.learn("Quelle couleur ?", "Which colour?")
    assert translator.translate("Quelle couleur ?") == "Which colour?"
    assert "neighbour" in translator.with_spelling(None).translate(LINE)
    with pytest.raises(SmtError, match="spelling"):
        translator.with_spelling("uk")


XLIFF = (
    '<xliff version="1.2"><file source-language="fr" target-language="{}"><body>'
    f'<trans-unit id="1"><source>{LINE}</source></trans-unit></body></file></xliff>'
)
PO = f'msgid ""\nmsgstr "Language: {{}}\\n"\n\nmsgid "{LINE}"\nmsgstr ""\n'


@pytest.mark.parametrize(
    ("name", "text", "options", "expected"),
    [
        ("a.xlf", XLIFF.format("en-US"), [], ['"en-US"', "neighbor "]),
        ("a.xlf", XLIFF.format("en-AU"), [], ['"en-AU"', "neighbour "]),
        ("a.xlf", XLIFF.format("en-GB"), ["--spelling", "us"], ['"en-US"', "neighbor "]),
        ("a.po", PO.format("en_US"), [], ["Language: en_US", "neighbor "]),
        ("a.po", PO.format(""), ["--spelling", "ca"], ["Language: en_CA", "neighbour "]),
        ("a.html", f'<html lang="fr"><p>{LINE}', ["--spelling", "us"], ['"en-US"', "neighbor "]),
    ],
)
def test_a_file_is_followed_and_tagged(smt, toy_model, tmp_path, name, text, options, expected):
    (tmp_path / name).write_text(text)
    out = smt("translate", "-m", toy_model, tmp_path / name, *options).out
    assert all(each in out for each in expected)


def test_word_is_told_the_spelling(smt, toy_model, tmp_path):
    document = docx.Document()
    document.add_paragraph(LINE)
    for tag in document.styles.element.iter("{*}lang"):
        tag.set(docx.oxml.ns.qn("w:val"), "fr-FR")
    document.save(file := tmp_path / "a.docx")
    smt("translate", "-m", toy_model, file, "--spelling", "gb", "-o", out := tmp_path / "b.docx")
    assert b'w:val="en-GB"' in zipfile.ZipFile(io.BytesIO(out.read_bytes())).read("word/styles.xml")


@pytest.mark.parametrize(("noun", "word"), [("fichier", "program"), ("ministre", "programme")])
def test_a_british_computer_has_a_program(noun, word):
    line = f"Le programme du {noun} est nouveau."
    assert word in Translator(spelling="gb").translate(line).split()
