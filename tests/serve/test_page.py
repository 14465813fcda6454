"""The page in Chromium, which is kept from every address but loopback."""

import os
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from unittest.mock import Mock

import pytest

from smt import Translator

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
DRIVER = shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (BROWSER and DRIVER), reason="no Chromium and chromedriver")
FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--disable-dev-shm-usage", "--no-first-run"),
    *("--disable-background-networking", "--disable-component-update", "--disable-sync"),
    *("--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
DROP = """const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([arguments[1]], arguments[0]));
document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}))"""

IS_IN_SIGHT = """const {top, bottom} = document.querySelector(arguments[0]).getBoundingClientRect();
return 0 <= top && top < bottom && bottom <= innerHeight"""


class Browser:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, url, width=1000):
        screen = {"width": width, "height": 640, "deviceScaleFactor": 1, "mobile": width < 500}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.run("try { sessionStorage.clear() } catch {}")
        self.driver.get(url)
        self.until(lambda: "French to English" in self.driver.title)

    def until(self, condition):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.driver, 60, 0.1).until(lambda _: condition())

    def __getitem__(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.run(script, selector)

    def shows(self, selector, text):
        self.until(lambda: text in "".join(self.texts(selector)))

    def type(self, text):
        """All at once, so that no translation of a part of it comes in between."""
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def reads(self, *sentences):
        self.until(lambda: self.texts("[aria-busy=false] .english") == list(sentences))

    def click(self, label):
        self.driver.find_element("xpath", f"//button[.='{label}']").click()

    def edit(self, row, text):
        self[f".row:nth-child({row}) > .buttons button"].click()
        self[".row textarea"].clear()
        self[".row textarea"].send_keys(f"{text}\n")

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.driver).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()


@pytest.fixture(scope="module")
def browser():
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = BROWSER
    options.arguments.extend(FLAGS)
    with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as driver:
        yield Browser(driver)


def test_a_rival_by_keyboard_alone(browser, client, toy_model):
    line = "Marie refuse le zorglub <img src=x>."
    browser.open(client.url)
    browser.type(line)
    translator = Translator(toy_model)
    ((best,),) = translator.search([line])
    browser.reads(best.text)
    assert browser.texts(".english .doubtful") == ["zorglub"] and browser.texts("img") == []

    browser.press(*["TAB"] * 5, "RIGHT", "ENTER")  # past the four buttons
    (phrase,) = (each for each in translator.explain(best).phrases if 1 in each.english_positions)
    french, english, rival = map(
        " ".join, (phrase.french, phrase.english, phrase.rivals[0].english)
    )
    browser.shows("#why h3", f"“{french}” became “{english}”")
    assert browser.texts(".french mark") == phrase.french
    assert browser.texts(".rivals button")[0].lower() == rival
    assert not any(map(str.isdigit, browser["#why"].text))  # the numbers are a click further
    browser["#why summary"].click()
    assert browser["#why h4"].text.endswith(f"scores {phrase.rivals[0].margin:.2f} lower")
    terms = [f"{-term:+.2f}{name}" for name, term in phrase.rivals[0].reasons.items()]
    assert [t.replace("−", "-") for t in browser.texts(".terms:nth-of-type(1) li")] == terms
    browser.press("ESCAPE")
    assert browser.texts("#why") == []

    browser.press("ENTER")
    browser.shows("#why h3", french)
    browser["#why .rivals button"].send_keys("\n")
    browser.until(lambda: browser.texts(".checked .notes") == ["Edited."])
    assert browser.texts(".english")[0].lower() == best.text.replace(english, rival).lower()
    browser.click("Undo")
    assert browser.texts(".flagged .english") == [best.text]

    browser["[value=paper]"].click()
    browser.reads(Translator(toy_model, preset="paper").translate(line))
    assert browser.driver.get_log("browser") == []


def test_flagged_sentences_are_edited_copied_and_kept(browser, client):
    text = "Marie voit le zorglub. Marie voit la maison bleue.\n\nLe chat voit le glub."
    browser.open(client.url)
    browser.type(text)
    english = "Marie sees the zorglub.", "Marie sees the blue house.", "The cat sees the glub."
    browser.reads(*english)
    assert browser["#count"].text == "2 of 3 sentences to check"
    assert "unknown" in browser[".flagged .warning"].text
    for name, n in ("Next", 0), ("Next", 2), ("Next", 0), ("Previous", 2):
        browser.click(name)
        assert browser.texts(".current .english") == [english[n]]

    browser[".current button"].click()
    browser[".current textarea"].clear()
    browser[".current textarea"].send_keys("A <b>cat</b> sees it.")
    browser.run("delete Navigator.prototype.clipboard")  # as on plain HTTP
    browser.click("Copy")  # which keeps the edit that is open
    assert browser["#count"].text == "1 of 3 sentences to check" and browser.texts("b") == []
    browser.driver.refresh()
    browser.reads(*english[:2], "A <b>cat</b> sees it.")
    assert browser["#source"].get_property("value") == text

    assert browser.run("""document.querySelector("#source").dispatchEvent(new Event("input"));
        return document.querySelector("#copy").disabled""")
    browser["#source"].clear()
    browser["#source"].send_keys(("\ue03d" if sys.platform == "darwin" else "\ue009") + "v")
    pasted = f"{english[0]} {english[1]}\n\nA <b>cat</b> sees it."
    assert browser["#source"].get_property("value") == pasted


def test_a_file_with_a_key_and_a_memory_on_a_phone(browser, start, rated_model, tmp_path):
    command, tm = browser.driver.execute_cdp_cmd, tmp_path / "memory.tmx"
    command("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    sentence = "Marie voit la **maison** bleue aujourd'hui.\n\n"
    with start(rated_model, api_key="secret", tm=tm) as client:
        browser.open(client.url, width=340)
        browser.run(DROP, "été.fr.md", f"# Le chat\n\n{sentence * 8}Marie voit `x`.\n")
        browser.shows("#error", "needs its API key")
        browser["#key"].send_keys("secret\n")
        browser.reads("The cat", *["Marie sees the blue house today."] * 8, "Marie sees `x`.")
        browser[".english .doubtful"].click()
        browser.shows("#why", "The chance that a translator would use “today”: ")
        assert browser.run("return document.documentElement.scrollWidth") == 340

        browser.edit(2, "Now Marie spots the blue house.")
        browser.shows(".row:nth-child(9) .notes", "Edited, and in the memory.")
        assert "<seg>Now Marie spots the blue house.</seg>" in tm.read_text()
        browser.edit(10, "Marie sees.")
        assert browser["#error"].text == "Keep `x` in the translation: the file needs it."
        assert browser.run(IS_IN_SIGHT, "#error") and browser.run("return scrollY") > 500
        browser.click("Cancel")

        browser.driver.refresh()
        browser.shows("#error", "needs its API key")
        browser["#key"].send_keys("secret\n")
        browser.shows("#status", "Save gives été.en.md.")
        browser.click("Save")
        saved = tmp_path / "été.en.md"
        browser.until(lambda: saved.exists() and saved.stat().st_size)
        edited = "Now Marie spots the blue **house**.\n\n"
        assert saved.read_text() == f"# The cat\n\n{edited * 8}Marie sees `x`.\n"
    browser.click("Save")
    browser.shows("#error", "The server does not answer")
    assert browser.run(IS_IN_SIGHT, "#error")


def test_refusals_are_worded_for_a_translator(browser, client, tmp_path):
    browser.open(client.url)
    for name, content, message in [
        ("a.txt", "", "a.txt is empty."),
        ("b.srt", "1\n00:00:01,000 --> 00:00:02,000\n12\n", "b.srt has no text to translate."),
        ("c.srt", "Le chat", "c.srt: it has no line of times, as subtitles do."),
        ("d.txt", "Le\0chat", "d.txt: this is not text; save it as UTF-8."),
        ("e.pdf", "%PDF", "This kind of file cannot be translated; save it as"),
    ]:
        browser.run(DROP, name, content)
        browser.shows("#error", message)
        assert not browser["#save"].is_displayed()
    for kind in "dragEnter", "dragOver", "drop":
        data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
        drag = {"type": kind, "x": 100, "y": 20, "data": data}
        browser.driver.execute_cdp_cmd("Input.dispatchDragEvent", drag)
    browser.shows("#error", f"{tmp_path.name} is a folder.")

    (file := tmp_path / "f.txt").write_text("Le chat")
    browser["#file"].send_keys(str(file))
    browser.reads("The cat")
    file.write_text("La maison bleue")
    os.utime(file, (0, 1e9))
    browser["[value=paper]"].click()
    browser.shows("#status", "f.txt has changed since it was dropped")


def test_a_rival_is_fitted_into_its_sentence(browser, client):
    browser.open(client.url)
    script = """return import("./words.js").then(({cased, replaced}) =>
        arguments[0].map(([parts, rival]) => replaced(parts, cased(rival, parts), "en")))"""
    cases = [
        ("|The sitting| ends.", "the session", "The session ends."),
        ("He left |for Paris|.", "to paris", "He left to Paris."),
        ("It is a |big| house.", "enormous", "It is an enormous house."),
        ("It is an |old| rule.", "usual", "It is a usual rule."),
        ("It is |the| hour.", "a", "It is an hour."),
        ("|So| he left.", "", "He left."),
        ("He left |now|.", "", "He left."),
        ("It |is| late.", "'s", "It's late."),
        ("It|'s| late.", "is", "It is late."),
        ("At |City Council|.", "the municipal council", "At the Municipal Council."),
        ("THE |HOUSE| SITS", "chamber", "THE CHAMBER SITS"),
    ]
    found = browser.run(script, [(old.split("|"), rival) for old, rival, _ in cases])
    assert found == [new for *_, new in cases]


def test_another_site_gets_no_work_done(browser, client, tmp_path, monkeypatch):
    monkeypatch.setattr(Translator, "search", search := Mock())
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=[0.05], daemon=True).start()
        browser.driver.get(f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
    script = """const body = new URLSearchParams({q: "Le chat", source: "fr", target: "en"});
    return fetch(arguments[0], {method: "POST", mode: "no-cors", body}).catch(() => "blocked")"""
    assert browser.run(script, f"{client.url}/translate") == "blocked"
    search.assert_not_called()
