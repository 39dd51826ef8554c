"""A workbench in a folder of its own, and a real browser on its page."""

import http.client
import json
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

CASE = """\
# Über den Fluss: our own notes.
[bridge]
spans_m = [20.0]         # from the drawings
mass_kg_per_m = 18000    # with ballast
EI_Nm2 = 7.0e10
damping_percent = 1.0

# Two trains will do.
[traffic]
trains = ["HSLM-A1", "HSLM-A3"]
line_speed_kmh = 250
"""


class Bench:
    """The running program. Its folder is `work`, inside the desk's."""

    configs = Path(__file__).parents[2] / "configs"

    def __init__(self, desk):
        self.desk = desk
        self.outside = desk.folder
        self.folder = desk.folder = desk.folder / "work"
        self.folder.mkdir()
        self.case = self.folder / "river.toml"
        self.case.write_text(CASE)
        self.process = None

    def start(self, *arguments):
        self.end()
        self.process = self.desk.start("workbench", "--no-browser", *arguments)
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        self.port, [self.token] = parts.port, parse_qs(parts.query)["token"]

    def end(self):
        if self.process:
            self.process.terminate()
            self.desk.finish(self.process, 0)
            self.process = None

    def send(self, name, body=None, headers=None, /, **parameters):
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=300)
        query = urlencode({"token": self.token} | parameters)
        connection.request(
            "GET" if body is None else "POST", f"/{name}?{query}", body, headers or {}
        )
        response = connection.getresponse()
        return response.status, response.read()

    def ask(self, verb, **question):
        status, body = self.send(verb, json.dumps(question))
        assert status == 200, body
        return json.loads(body)

    def refusal(self, verb, **question):
        status, body = self.send(verb, json.dumps(question))
        assert status == 400, body
        return body.decode()

    def finish(self, verb, **question):
        while True:
            news = self.ask(verb, lane=verb, path="river.toml", **question)
            if news["state"] != "running":
                return news
            question |= {"job": news["job"], "findings": []}

    def study(self, text):
        return self.finish("study", text=text)


@pytest.fixture
def bench(desk):
    made = Bench(desk)
    made.start()
    yield made
    made.end()


class Page:
    """What a user does with the mouse and the keys, and what the user then sees."""

    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        wait = WebDriverWait(self.driver, 300, 0.02, [StaleElementReferenceException])
        return wait.until(lambda _: condition())

    def all(self, selector):
        return [
            own
            for own in self.driver.find_elements(By.CSS_SELECTOR, selector)
            if own.is_displayed()
        ]

    def find(self, selector):
        return self.until(lambda: self.all(selector))[0]

    def field(self, key):
        return self.find(f'[id="key-{key}"]')

    def press(self, words):
        path = f'//button[normalize-space()="{words}" or b="{words}"][not(@disabled)]'
        scope = "//dialog" if self.all("dialog") else ""
        found = lambda: self.driver.find_elements(By.XPATH, scope + path)  # noqa: E731
        self.until(lambda: [own for own in found() if own.is_displayed()])[0].click()

    def type(self, key, text):
        self.field(key).send_keys(Keys.CONTROL, "a", Keys.NULL, text or Keys.DELETE)

    def keys(self, *keys):
        self.driver.switch_to.active_element.send_keys(*keys)

    def state(self):
        return self.driver.find_element(By.ID, "answer").get_attribute("data-state")

    def verdict(self):
        self.until(lambda: self.state() == "current")
        return self.find("#words h1").text

    def tiles(self):
        self.verdict()
        return self.until(lambda: [tile.text for tile in self.all("#tiles b")])

    def text(self):
        return self.driver.find_element(By.ID, "text").get_attribute("value")

    def add_file(self, *paths):
        self.driver.find_element(By.ID, "chooser").send_keys("\n".join(map(str, paths)))
        self.find("dialog")


@pytest.fixture(scope="session")
def driver():
    options = webdriver.ChromeOptions()
    for option in "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1366,840":
        options.add_argument(option)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as made:
        yield made


@pytest.fixture
def page(bench, driver):
    downloads = {"behavior": "allow", "downloadPath": str(bench.outside)}
    driver.execute_cdp_cmd("Page.setDownloadBehavior", downloads)
    driver.get(bench.address)
    made = Page(driver)
    made.press("river.toml")
    assert made.verdict() == "The bridge fails"
    yield made
    faults = [line for line in driver.get_log("browser") if line["source"] != "network"]
    driver.get("about:blank")
    assert not faults
