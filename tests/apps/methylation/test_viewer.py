"""The report's viewer in a real browser, by mouse and keys, against the reads themselves."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from methylomes import Design, draw, write_case
from selenium import webdriver
from selenium.webdriver import ActionChains
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

CONFIGS = Path(__file__).parents[3] / "configs"


class Viewer:
    def __init__(self, driver):
        self.driver = driver

    def open(self, folder):
        self.driver.get((folder / "report.html").as_uri())

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def settled(self, expression):
        is_drawn = "return !isDue && scene.wanting?.state !== 'loading'"
        WebDriverWait(self.driver, 300, 0.02).until(lambda own: own.execute_script(is_drawn))
        return self.driver.execute_script(f"return {expression}")

    def text(self, selector):
        self.settled("0")
        return self.find(selector).text

    def go(self, words):
        self.find("#locus").send_keys(Keys.CONTROL, "a", Keys.NULL, words, Keys.ENTER)
        return self.place()

    def keys(self, *keys):
        for key in keys:
            self.find("#tracks").send_keys(key)
            self.settled("0")
        return self.place()

    def place(self):
        return self.settled("ui.search.value")

    def mouse(self):
        return ActionChains(self.driver, duration=0)

    def check_windows(self, chromosome):
        """Returns their level."""
        fields = "[w.start, w.sites, ...w.methylated, ...w.reads]"
        level, start, end, drawn = self.settled(
            f"[scene.level, scene.start, scene.end, scene.windows.map((w) => {fields})]"
        )
        starts = chromosome.positions >> level << level
        has_reads = chromosome.reads.any(0)
        seen = has_reads & (starts < end) & (starts + 2**level > start)
        windows, firsts = np.unique(starts[seen], return_index=True)
        counts = np.vstack([has_reads, chromosome.methylated, chromosome.reads])[:, seen]
        assert drawn == np.vstack([windows, np.add.reduceat(counts, firsts, axis=1)]).T.tolist()
        return level


@pytest.fixture(scope="module")
def viewer():
    options = webdriver.ChromeOptions()
    for option in "--headless", "--no-sandbox", "--disable-gpu", "--window-size=1366,1400":
        options.add_argument(option)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options) as driver:
        yield Viewer(driver)


def test_a_user_finds_genes_and_places_and_moves_the_view_and_the_threshold(desk, viewer):
    desk.call("run", CONFIGS / "dmr_planted.toml", "--out=out")
    assert not list((desk.folder / "out").glob("*.js"))
    viewer.open(desk.folder / "out")
    chromosome, start, end, gene = (CONFIGS / "data" / "genes.bed").read_text().split()[-4:]
    assert viewer.go(gene.upper()).startswith(f"{chromosome}:")
    assert [int(start), int(end), gene] in viewer.settled("scene.genes")
    viewer.go("no such gene")
    assert "no such place" in viewer.settled("ui.search.validationMessage")
    for words in ("2:20001-30000", "CHR2 20,001 30k", "chr2: 0.03Mb..20.001kb"):
        assert viewer.go(words) == "chr2:20,001-30,000"
    assert viewer.keys(Keys.RIGHT) == "chr2:22,001-32,000"
    assert viewer.keys("+") == "chr2:24,501-29,500"
    assert viewer.keys(Keys.PAGE_UP).startswith("chr1:1-")

    viewer.go("chr1:20001-30000")
    tracks, room = viewer.find("#tracks"), viewer.settled("scene.width - GUTTER - MARGIN")
    viewer.mouse().move_to_element_with_offset(tracks, 0, 200).click_and_hold().move_by_offset(
        -200, 0
    ).release().perform()
    assert viewer.settled("view.start") == pytest.approx(20_000 + 10_000 * 200 / room)
    viewer.mouse().scroll_from_origin(ScrollOrigin.from_element(tracks), 0, -200).perform()
    WebDriverWait(viewer.driver, 300, 0.02).until(
        lambda _: viewer.settled("view.end - view.start") == pytest.approx(5000)
    )

    second = desk.table("candidates.csv")[1]
    viewer.keys("n")
    assert viewer.settled("[view.chosen.start, scene.x(view.chosen.start) > GUTTER]") == [
        int(second["start"]),
        True,
    ]
    assert f"{int(second['end']):,}" in viewer.text(".chosen")
    assert viewer.text("#passing") == "6 regions"
    viewer.find("#threshold").send_keys(15 * Keys.RIGHT)
    large = sum(abs(own) >= 0.4 for own in desk.column("dmrs.csv", "difference"))
    assert 1 < large < 6
    assert viewer.text("#passing") == f"{large} regions"
    top, height = viewer.settled("[scene.tracks[4].top, scene.tracks[4].height]")
    line = top + height / 2 * (1 - 0.4) - tracks.size["height"] / 2
    viewer.mouse().move_to_element_with_offset(tracks, 0, line).click_and_hold().move_by_offset(
        0, -height / 4
    ).release().perform()
    assert viewer.settled("view.threshold") == pytest.approx(0.9, abs=0.04)  # within two pixels
    assert viewer.text("#passing") == "0 regions"
    assert not viewer.driver.get_log("browser")


def test_every_level_of_a_large_genome_shows_the_reads_from_files_that_move_with_it(desk, viewer):
    chromosome = draw(Design(210_000, 10, replicates=2, depth=300), 1)
    chromosome.reads[1, ::7] = chromosome.methylated[1, ::7] = 0
    chromosome.reads[:, ::1000] += 200
    case = write_case(desk.folder, [chromosome])
    desk.call("run", case, "--out=out")
    desk.call("run", case, "--out=other", "--set=threshold=0.3")
    moved = (desk.folder / "out").rename(desk.folder / "moved away")
    viewer.open(moved)
    viewer.go("chr1")
    viewer.keys("]", "]", "]", "]")
    levels = {viewer.check_windows(chromosome)}
    viewer.keys("a")
    for _ in range(7):
        levels.add(viewer.check_windows(chromosome))
        viewer.keys("+", "+")
    assert (max(levels), min(levels), len(levels)) == (20, 0, 7)

    last = chromosome.positions[-20] + 1
    viewer.go(f"1:{last}")
    assert viewer.check_windows(chromosome) == 0
    viewer.keys(Keys.ENTER)
    assert f"chr1:{last:,}" in viewer.text(".tip")
    assert f"{chromosome.methylated[3, -20]} of {chromosome.reads[3, -20]} " in viewer.text(".tip")
    assert not viewer.driver.get_log("browser")

    shutil.copy(desk.folder / "other" / "report_sites_02.js", moved)
    viewer.open(moved)
    viewer.go(f"1:{last}")
    assert "keep this run's report_sites_02.js" in viewer.text("#status")
    assert viewer.check_windows(chromosome) == 13
    desk.call("run", case, "--out=other", "--set=regions=chr1:1-900000")
    assert not list((desk.folder / "other").glob("*.js"))
