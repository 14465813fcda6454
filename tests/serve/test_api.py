"""The answers have the shapes of LibreTranslate 1.9's, and the words of `Translator`."""

import time
from itertools import product
from types import SimpleNamespace
from unittest.mock import Mock
from urllib.error import HTTPError

import pytest
from hypothesis import given, strategies as st
from libretranslatepy import LibreTranslateAPI

from smt import Translator
from smt.serve import api, downloads
from smt.serve.split_text import SplitText, unwrapped

FRENCH, ENGLISH = "Le député voit la maison bleue.", "The member sees the blue house."
PAIR = {"source": "fr", "target": "en"}


def test_a_real_client_library(client, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    library = LibreTranslateAPI(client.url, api_key="unneeded")
    assert (
        library.translate(FRENCH, "fr", "en") == library.translate(FRENCH, "auto", "en") == ENGLISH
    )
    assert library.languages() == [
        {"code": "fr", "name": "French", "targets": ["en"]},
        {"code": "en", "name": "English", "targets": []},
    ]
    assert library.detect(FRENCH) == [{"language": "fr", "confidence": 100}]
    assert library.detect(ENGLISH) == [{"language": "en", "confidence": 100}]
    assert library.detect("Wo ist der Bahnhof?")[0]["confidence"] == 0
    with pytest.raises(HTTPError, match="400") as refusal:
        library.translate(FRENCH, "fr", "de")
    refusal.value.close()


@pytest.mark.parametrize(
    "options",
    [
        {"json": {"q": FRENCH, "source": "FR-ca", "target": "en_GB", "format": "text"}},
        {"data": {"q": FRENCH, **PAIR, "alternatives": "0", "api_key": ""}},
        {"params": {"q": FRENCH, **PAIR}},
        {"files": {name: (None, value) for name, value in {"q": FRENCH, **PAIR}.items()}},
        {"data": f"q={FRENCH}&source=fr&target=en".encode()},  # as curl -d sends it
    ],
)
def test_every_kind_of_body(client, options):
    assert client.post("/translate", **options).json() == {"translatedText": ENGLISH}


def test_the_space_between_sentences_stays(client):
    layout = "\t{0}  {0}\r\n\n {0} "
    assert client.translate(layout.format(FRENCH)).json()["translatedText"] == layout.format(
        ENGLISH
    )


def test_a_list_with_detection_and_alternatives(client, toy_model):
    ambiguous = "Marie refuse le taux."
    (found,) = Translator(toy_model).search([ambiguous], 3)
    answer = client.translate([ambiguous, "", ENGLISH], source="auto", alternatives=2).json()
    assert answer["translatedText"] == [found[0].text, "", ENGLISH]
    assert answer["alternatives"] == [[found[1].text, found[2].text], [], []]
    assert [each["language"] for each in answer["detectedLanguage"]] == ["fr", "fr", "en"]


@given(
    st.lists(st.lists(st.integers(-9, 0), min_size=1, max_size=3), max_size=4), st.integers(1, 6)
)
def test_alternatives_of_several_sentences_are_the_best_by_brute_force(scores, n):
    found = [[SimpleNamespace(score=s, text=str(s)) for s in sorted(row)[::-1]] for row in scores]
    versions = SplitText([""] * len(scores), [" "] * (len(scores) + 1)).versions(found, n)
    totals = [sum(map(int, version.split())) for version in versions]
    assert totals == sorted(map(sum, product(*scores)), reverse=True)[:n]


@given(st.text("aB.?« »\n\r\xa0\x85", max_size=30))
def test_a_text_is_its_sentences_and_gaps(text):
    sentences, gaps = SplitText.split(text, "fr")
    assert "".join(map(str.__add__, gaps, [*sentences, ""])) == text
    assert not "".join(gaps).strip()


@given(st.text("aB.-« \n\r", max_size=30), st.booleans())
def test_unwrapping_loses_no_letter(text, is_prose):
    assert [*filter(str.isalpha, unwrapped(text, "fr", is_prose))] == [*filter(str.isalpha, text)]


def test_hard_wrapped_lines_are_joined(client):
    def english(q, **fields):
        return client.translate(q, **fields).json()["translatedText"]

    assert english("Le dé-\nputé voit la maison bleue.\n\n") == f"{ENGLISH}\n\n"
    assert english(f"{FRENCH} Le député voit la\r\nmaison bleue.") == f"{ENGLISH} {ENGLISH}"
    assert english("Le député voit la\nmaison bleue.", review=True) == ENGLISH  # as the page asks
    assert english("le chat\nla maison").lower() == "the cat\nthe house"


def test_json_and_xml_are_never_plain_lines(client):
    catalogue = '{{"le chat": "{}"}}'
    answer = client.translate(catalogue.format(FRENCH)).json()
    assert answer == {"translatedText": catalogue.format(ENGLISH)}
    url = client.upload("fr.arb", catalogue.format(FRENCH)).json()["translatedFileUrl"]
    assert client.get(url).text == catalogue.format(ENGLISH)
    assert "XML" in client.translate('<?xml version="1.0"?><chat>noir</chat>').json()["error"]


def test_too_long_a_text_is_refused_before_it_is_parsed(client, monkeypatch):
    monkeypatch.setattr(api, "MAX_FILE_TEXT", 100)
    pictured = client.upload("a.md", f"{FRENCH} ![](data:image/png;base64,{'A' * 200})")
    assert ENGLISH in client.get(pictured.json()["translatedFileUrl"]).text
    monkeypatch.setattr(api, "translate_document", Mock(side_effect=AssertionError))
    assert "over 100 characters" in client.upload("a.md", FRENCH * 4).json()["error"]


def test_html_keeps_its_marks_and_its_text_stays_text(client):
    html = "<p>Le chat voit la <b>maison</b> bleue.</p><code>le chat</code> &lt;i&gt;"
    english = "<p>The cat sees the blue <b>house</b>.</p><code>le chat</code> &lt;i&gt;"
    assert client.translate(html, format="html", alternatives=1).json() == {
        "translatedText": english,
        "alternatives": [],
    }


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"q": ""}, "Invalid request: missing q parameter"),
        ({"q": []}, "q parameter"),
        ({"q": ["a", 1]}, "list of strings"),
        ({"q": "\ud800"}, "Invalid JSON format"),
        ({"q": "a" * 200_001}, "request (200001) exceeds text limit (200000)"),
        ({"q": [""] * 5_001}, "request (5001) exceeds text limit (5000)"),
        ({"q": "chat " * 5_001}, 'that begins "chat chat'),
        ({"source": None}, "Invalid request: missing source parameter"),
        ({"source": ["fr"]}, "source parameter is not a string"),
        ({"source": "de"}, "de to en is not supported; this model translates fr to en"),
        ({"format": "pdf"}, "pdf format is not supported"),
        ({"alternatives": "some"}, "alternatives parameter is not a number"),
        ({"alternatives": float("1e300")}, "alternatives parameter must be <= 20"),
        ({"preset": "neural"}, "choose from best, paper"),
    ],
)
def test_a_fault_has_the_shape_of_an_error(client, fields, message):
    answer = client.translate(**{"q": FRENCH, **fields})
    assert answer.status_code == 400 and [*answer.json()] == ["error"]
    assert message in answer.json()["error"]


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        *(("application/json", each) for each in (b"", b"{", b"[]", b"[" * 9999, b'{"q": "\xe9"}')),
        ("application/x-www-form-urlencoded", b"q=%E9t%E9&source=fr&target=en"),
        ("multipart/form-data", b"q"),
        ("multipart/form-data; boundary=b", b"q"),
    ],
    ids=range(8),
)
def test_a_broken_body(client, kind, body):
    answer = client.post("/translate", body, headers={"Content-Type": kind})
    assert answer.status_code == 400 and answer.json()["error"]


def test_the_other_routes(client):
    assert client.get("/health").json() == {"status": "ok"}
    settings = client.get("/frontend/settings").json()
    assert {".docx", ".txt"} <= {*settings["supportedFilesFormat"]} and not settings["keyRequired"]
    for path, status in ("/suggest", 403), ("/nothing", 404), ("/health", 405):
        answer = client.post(path)
        assert answer.status_code == status and answer.json()["error"]


@pytest.mark.parametrize("preset", ["paper", "best"])
def test_review_and_explanation_are_the_translators(client, toy_model, preset):
    translator, line = Translator(toy_model, preset=preset), "Marie refuse le zorglub."
    ((best,),) = translator.search([line])
    (sentence,) = client.translate(line, preset=preset, review=True).json()["sentences"]
    assert "".join(word["before"] + word["text"] for word in sentence["words"]) == best.text
    assert [word["text"] for word in sentence["words"] if word.get("doubtful")] == ["zorglub"]
    explained = client.post("/explain", json={"q": line, "preset": preset}).json()
    assert explained["regular"] == translator.explain(best).regular != []
    phrases = explained["phrases"]
    margins = [[rival.margin for rival in each.rivals] for each in translator.explain(best).phrases]
    assert any(margins) and margins == [[r["margin"] for r in each["rivals"]] for each in phrases]


def test_a_file_is_given_once(client):
    cue = "1\n00:00:01,000 --> 00:00:03,500\n{}\n"
    url = client.upload("C:\\dossier\\été #1.SRT", cue.format(FRENCH)).json()["translatedFileUrl"]
    assert client.head(url).ok
    answer = client.get(url)
    assert answer.content.decode() == cue.format(ENGLISH)
    assert answer.headers["Content-Disposition"] == (
        "attachment; filename=\"_t_ _1_en.SRT\"; filename*=UTF-8''%C3%A9t%C3%A9%20%231_en.SRT"
    )
    assert client.get(url).status_code == 404


def test_a_file_expires_and_makes_room(client, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILES", 1)
    url = client.upload("a.txt", FRENCH).json()["translatedFileUrl"]
    assert client.upload("a.txt", FRENCH).status_code == 429
    assert client.get(url).text.strip() == ENGLISH
    monkeypatch.setattr(downloads, "LIFETIME", 0)
    url = client.upload("a.txt", FRENCH).json()["translatedFileUrl"]
    time.sleep(0.01)
    assert client.get(url).status_code == 404


def test_files_that_are_refused(client, monkeypatch):
    monkeypatch.setattr(api, "MAX_FILE_TEXT", 20)
    for answer, message in [
        (client.upload("a.pdf", "%PDF"), "file format not supported"),
        (client.upload("a.docx", "no archive"), "a.docx"),
        (client.upload("a.txt", FRENCH), "over 20 characters"),
        (client.post("/translate_file", {"file": "a.txt", **PAIR}), "missing file parameter"),
    ]:
        assert answer.status_code == 400 and message in answer.json()["error"]


def test_a_suggestion_goes_into_the_memory(start, toy_model, tmp_path):
    pair = {"q": "Marie voit Paris. Le chat refuse.", "s": "Only Marie looks."}
    with start(toy_model, tm=tmp_path / "a.tmx") as client:
        assert client.get("/frontend/settings").json()["suggestions"]
        for fields, status in ({"target": "de"}, 400), ({"s": ""}, 400), ({}, 200):
            answer = client.post("/suggest", {**pair, "source": "fr", "target": "en", **fields})
            assert answer.status_code == status
        assert answer.json() == {"success": True}
        assert (tmp_path / "a.tmx").read_text().count("<tu ") == 1
        for preset in "best", "paper":
            assert client.translate(pair["q"], preset=preset).json()["translatedText"] == pair["s"]
