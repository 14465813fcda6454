"""The requests of real clients, as their source code makes them."""

import json
import shutil

import pytest

from smt import SmtWarning

FRENCH, ENGLISH = "Le député voit la maison bleue.", "The member sees the blue house."
REQUEST = {"q": FRENCH, "source": "fr", "target": "en"}


@pytest.mark.parametrize(("body", "q"), [("json", ["test"]), ("data", "test")])
def test_weblate_checks_a_service_with_english_to_german(client, body, q):
    """Newer releases send a list as JSON, and older ones a form."""
    assert [each["code"] for each in client.get("/languages").json()] == ["fr", "en"]
    fields = {"api_key": "", "q": q, "source": "en", "target": "de"}
    assert client.post("/translate", **{body: fields}).json() == {"translatedText": q}
    assert client.post("/translate", **{body: {**fields, "q": ENGLISH}}).status_code == 400


def test_weblate_gets_its_placeholders_back(client):
    answer = client.translate([FRENCH, "[X0X] voit la maison [X18X]."], api_key="")
    assert answer.json() == {"translatedText": [ENGLISH, "[X0X] sees the house [X18X]."]}


@pytest.mark.parametrize("address", ["", "/", "/translate"])
def test_omegat_posts_a_form_to_the_address_as_it_was_typed(client, address):
    answer = client.post(address, {**REQUEST, "q": "Le <f0>député</f0> voit la maison.<x1/>"})
    assert answer.json() == {"translatedText": "The <f0>member</f0> sees the house.<x1/>"}


def test_another_site_cannot_post_to_the_bare_address(client):
    assert client.post("/", REQUEST, headers={"Origin": "https://site.example"}).status_code == 403


@pytest.mark.parametrize("path", ["//translate", "/translate/"])
def test_a_slash_too_many(client, path):
    assert client.post(path, REQUEST, allow_redirects=False).json() == {"translatedText": ENGLISH}


@pytest.mark.parametrize("origin", ["moz-extension://0b7e-41f2", "chrome-extension://abcdefgh"])
def test_a_browser_extension_passes_the_preflight_and_may_read_the_answer(client, origin):
    assert client.get("/languages", headers={"Sec-Fetch-Site": "cross-site"}).ok  # mode no-cors
    headers = {"Origin": origin, "Sec-Fetch-Site": "cross-site"}
    asks = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    for answer in (
        client.options("/translate", headers=headers | asks),
        client.post("/translate", json=REQUEST, headers=headers),
    ):
        assert answer.ok and answer.headers["Access-Control-Allow-Origin"] == origin
    other = {**asks, "Origin": "https://site.example"}
    assert client.options("/translate", headers=other).status_code == 403


def test_a_proxy_decides_the_scheme_of_a_files_address(start, toy_model, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "")  # so loopback counts as any other machine would
    headers = {"Host": "mt.example", "Origin": "https://mt.example", "X-Forwarded-Proto": "https"}
    with start(toy_model, api_key="key") as client:
        client.headers.update(headers)
        url = client.upload("a.txt", FRENCH, api_key="key").json()["translatedFileUrl"]
        assert url.startswith("https://mt.example/")
        assert client.get(url.removeprefix("https://mt.example")).text == ENGLISH


def test_serving_an_adapted_model_says_that_it_holds_the_text(start, toy_model, tmp_path):
    manifest = shutil.copytree(toy_model, tmp_path / "model") / "model.json"
    record = json.loads(manifest.read_bytes())
    record["data"]["adaptations"] = [{"pairs": 1}]  # all that 1.1.0 left after --no-memory
    manifest.write_text(json.dumps(record))
    with pytest.warns(SmtWarning, match="holds your text"), start(manifest.parent):
        pass
