"""What the page asks of a file: all its sentences, its name, and the file with edits."""

import json
from pathlib import PurePath

import pytest

from smt.serve import api
from smt.serve.downloads import translated_name
from smt.text.language import FR_EN

FRENCH = "Marie voit la maison bleue."


def saved(client, name, content, **fields):
    answer = client.upload(name, content, **{k: json.dumps(v) for k, v in fields.items()})
    return client.get(answer.json()["translatedFileUrl"]).text if answer.ok else answer.json()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("film.fr.srt", "film.en.srt"),
        ("film.FR.forced.srt", "film.en.forced.srt"),
        ("app_fr-CA.arb", "app_en.arb"),
        ("fr.json", "en.json"),
        ("gaufr.txt", "gaufr_en.txt"),
        ("fr-notes.md", "fr-notes_en.md"),
    ],
)
def test_a_files_language_tag_is_replaced(name, expected):
    assert translated_name(PurePath(name), FR_EN) == expected


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_repeated_sentences_are_all_shown(client, monkeypatch, name):
    monkeypatch.setattr(api, "MAX_REVIEWED", 3)
    sentences = [FRENCH, "Le chat refuse.", FRENCH, FRENCH]
    answer = client.upload(name, "\n\n".join(sentences), review="1").json()
    assert [each["source"] for each in answer["sentences"]] == sentences[:3]
    assert answer["sentenceCount"] == 4


def test_edits_keep_the_formatting_and_stay_text(client):
    html = "<p>Marie voit la <b>maison</b> bleue.</p><p>Le chat</p><p>Le <i>chat</i> refuse.</p>"
    edits = {FRENCH: "The house (blue) & Marie."}
    shown = {"Le chat": "1 < 2", "Le chat refuse.": "The cat says no."}
    assert saved(client, "a.html", f"{html}<p>La maison</p>", edits=edits, shown=shown) == (
        "<p>The <b>house</b> (blue) &amp; Marie.</p><p>1 &lt; 2</p>"
        "<p>The <i>cat</i> says no.</p><p>The house</p>"
    )


def test_an_edit_needs_its_placeholders(client):
    french = "Marie voit {name}."
    file = json.dumps({"a": french})
    assert saved(client, "a.json", file, edits={french: "{name} is seen."}) == (
        '{"a": "{name} is seen."}'
    )
    assert "lacks a placeholder" in saved(client, "a.json", file, edits={french: "No."})["error"]
    assert "not text" in saved(client, "a.json", file, edits={french: 1})["error"]


@pytest.mark.filterwarnings("ignore::smt.SmtWarning")
def test_a_warning_about_the_whole_file_reaches_the_page(client):
    unit = f'<body><trans-unit id="1"><source>{FRENCH}</source></trans-unit></body>'
    xliff = f'<xliff version="1.2"><file target-language="fr">{unit}</file></xliff>'
    [warning] = client.upload("a.xlf", xliff, review="1").json()["warnings"]
    assert warning.startswith("a.xlf: it is for translating into fr")
