"""The page in Chromium, which is kept from every address but loopback."""

import os
import shutil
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


class Browser:
    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def open(self, url):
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


def test_by_keyboard_alone(browser, client, toy_model):
    line = "Marie refuse le zorglub <img src=x>."
    browser.open(client.url)
    browser.press(line)
    translator = Translator(toy_model)
    ((best,),) = translator.search([line])
    browser.shows("#target", best.text)
    assert browser.texts("#target .doubtful") == ["zorglub"] and browser.texts("img") == []

    browser.press("TAB", "TAB", "RIGHT", "ENTER")  # past the button that copies
    (phrase,) = (each for each in translator.explain(best).phrases if 1 in each.english_positions)
    browser.shows("#why h3", f"{' '.join(phrase.french)} → {' '.join(phrase.english)}")
    assert browser.texts("#why mark") == phrase.french
    assert browser.texts(".rivals b") == [" ".join(rival.english) for rival in phrase.rivals]
    assert phrase.rivals[0].reasons.keys() == {
        t[5:] for t in browser.texts(".rivals :first-child li")
    }
    browser.press("ESCAPE")
    assert not browser["#why"].is_displayed()

    browser["[value=best]"].send_keys("")
    browser.press("LEFT")
    paper = Translator(toy_model, preset="paper")
    browser.until(lambda: browser["#target"].get_attribute("aria-busy") == "false")
    browser.shows("#target", paper.translate(line))
    browser["#target .word:nth-child(2)"].click()
    rivals = paper.explain(next(paper.search([line]))[0]).phrases[1].rivals
    browser.shows(".rivals summary .number", "".join(f"{each.margin:+.2f}" for each in rivals))
    assert browser.driver.get_log("browser") == []


def test_a_file_with_a_key_on_a_phone(browser, start, rated_model, tmp_path):
    command = browser.driver.execute_cdp_cmd
    phone = {"width": 340, "height": 640, "deviceScaleFactor": 1, "mobile": True}
    command("Emulation.setDeviceMetricsOverride", phone)
    command("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    with start(rated_model, api_key="secret") as client:
        browser.open(client.url)
        browser.run(DROP, "été.md", "# Le chat\n\nMarie voit la **maison** bleue aujourd'hui.\n")
        browser.shows("#error", "API key")
        browser["#key"].send_keys("secret\n")
        browser.shows("#target", "The cat\nMarie sees the blue house today.")
        assert browser.texts("#target .doubtful") == ["today"]
        browser["#target .doubtful"].click()
        browser.shows("#why", "“today” comes from “aujourd'hui”. Confidence: 0.")
        assert browser.run("return document.documentElement.scrollWidth") == 340
        browser["#download"].click()
        saved = tmp_path / "été_en.md"
        browser.until(lambda: saved.exists() and saved.stat().st_size)
        assert saved.read_text() == "# The cat\n\nMarie sees the blue **house** today.\n"
    browser["#source"].send_keys("Le chat")
    browser.shows("#error", "The server does not answer")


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
