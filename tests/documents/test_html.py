import pytest
from lxml import html

from smt.documents import translate_document, translate_html
from smt.documents.formats.html import read
from smt.documents.source import InputFile
from smt.text.segment import Mark, text_of
from tests.documents.doubles import lines_of, shout, through


@pytest.mark.parametrize(
    "page, sentences",
    [
        ('<x-marque translate="no">Le Bon Pain</x-marque> en ville.', ["{1} en ville."]),
        ("Voir <x-lien>la page</x-lien> ici.", ["Voir <1>la page</1> ici."]),
        ("Voir <blink>la page</blink> ici.", ["Voir <1>la page</1> ici."]),
        ("<x-a>le chat</x-a> <x-a>le chien</x-a> Un mot", ["le chat", "le chien", "Un mot"]),
        ("Voici <x-a>Jean</x-a> <x-b>Roy</x-b>.", ["Voici <1>Jean</1> <2>Roy</2>."]),
        ('<meta name=description content="Sur charset=latin1">', ["Sur charset=latin1"]),
        ("<p translate=no>Non <x-a>non</x-a><button>non</button></p>Oui", ["Oui"]),
        ('<div translate=no><p>Non<p translate="">Oui</div>', ["Oui"]),
        ("<select><optgroup translate=no><option>Non<optgroup><option>Oui", ["Oui"]),
        ("Bonjour <%= nom %> et ${autre}.", ["Bonjour {1} et {2}."]),
        ("<?php if ($a->le_chat) { ?><p>Oui", ["Oui"]),
        ("<textarea placeholder=Nom><b translate=yes>Non</textarea>", ["Nom"]),
    ],
)
def test_sentences(page, sentences):
    assert lines_of(page, "a.html") == sentences


def test_a_form_submits_the_same_values():
    page = """<form><select name=a><option>Rouge<option selected>
        Vert  "clair" &amp; vif </select><select name=b><option value=x>Bleu</option></select>
        <input type=submit name=c value=Envoyer><input type=submit value=Partir>
        <input type=checkbox name=d value=Oui checked><textarea name=e>Un mot</textarea></form>"""
    form = html.fromstring(translate_html(page, shout))
    options = [(each.get("value"), each.text.strip()[:4]) for each in form.iter("option")]
    assert options == [("Rouge", "rOUG"), ('Vert "clair" & vif', "vERT"), ("x", "bLEU")]
    assert [each.get("value") for each in form.iter("input")] == ["pARTIR", "Oui"]
    button = form.find(".//button")
    assert dict(button.attrib) == {"type": "submit", "name": "c", "value": "Envoyer"}
    assert button.text == "eNVOYER"
    assert form.findtext(".//textarea") == "Un mot"
    assert translate_html(page, list) == page


@pytest.mark.parametrize("end", [">", "/>", "></input>"])
def test_a_named_submit_input_becomes_a_button(end):
    attributes = 'class="x" type="SUBMIT" name="a" value="Oui &lt; non"'
    page = f"<p><INPUT {attributes}{end}</p>"
    assert translate_html(page, shout) == f"<p><button {attributes}>oUI &lt; NON</button></p>"
    assert translate_html(page, list) == page


@pytest.mark.parametrize("head", ["", '<meta charset="iso-8859-1">', "<meta charset=utf-8>"])
def test_an_ascii_page_stays_ascii(head):
    page = f'{head}<p title="C&oelig;ur">Ren&eacute;e &#x1F600;'
    data = translate_document(page.encode(), "a.html", shout)
    paragraph = html.document_fromstring(data.decode("ascii")).find(".//p")
    assert (paragraph.get("title"), paragraph.text) == ("cŒUR", "rENÉE 😀")
    assert data.startswith(head.encode())


def test_a_string_needs_no_character_references():
    assert translate_html("Ren&eacute;e", shout) == "rENÉE"


def test_languages_are_inherited():
    page = '<html lang=fr><p>a<div lang=en-GB><p title=b>c <i lang=de>d</i></div><p lang="">e'
    segments = read(InputFile(page.encode(), "a.html")).segments
    found = {text_of(each.pieces): each.language for each in segments}
    assert found == {"a": "fr", "b": "en-GB", "c d": "en-GB", "e": ""}
    marks = [mark for each in segments for mark in each.pieces if isinstance(mark, Mark)]
    assert [mark.language for mark in marks] == ["de", None]


@pytest.mark.parametrize(
    "page, english",
    [
        ("<html lang=de><p lang=fr>Oui", '<html lang=de><p lang="en">oUI'),
        ("<html lang=fr translate=no>Oui", "<html lang=fr translate=no>Oui"),
        ('<html lang="">Oui', '<html lang="en">oUI'),
        (
            "<meta http-equiv=Content-Language content=fr-CA>",
            '<meta http-equiv=Content-Language content="en">',
        ),
    ],
)
def test_language_tags_stay_true(page, english):
    assert through(page, "a.html") == english


def test_text_whose_source_is_kept_is_tagged_french():
    document = read(InputFile(b"<title>Un</title><p>Le <b>chat</b></p>", "a.html"))
    for segment in document.segments:
        segment.keep_source("a placeholder was lost")
    assert document.write() == (
        b'<title>Un</title><p><span lang="fr">Le </span><b><span lang="fr">chat</span></b></p>'
    )


def test_indentation_stays_inside_its_tags():
    page = "<li>\n  <a href=a>\n    <b>\n      Le chat\n    </b>\n  </a>\n</li>"
    assert translate_html(page, shout) == page.replace("Le chat", "lE CHAT")


@pytest.mark.parametrize("between", ["", " ", " | ", ", ", " et "])
def test_a_block_of_many_links(between):
    page = "<div>" + between.join(f'<a href="{n}">Page</a>' for n in range(600)) + "</div>"
    links = html.fromstring(translate_html(page, shout)).findall("a")
    assert [(a.get("href"), a.text) for a in links] == [(str(n), "pAGE") for n in range(600)]
