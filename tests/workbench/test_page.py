"""The page in a real browser, by its controls."""

import math
import shutil

import openpyxl
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select


def test_a_saved_case_keeps_its_comments_and_runs_to_the_same_result(bench, page):
    before = bench.case.read_text()
    page.type("bridge.mass_kg_per_m", "21000")
    page.type("bridge.spans_m", "18.5")
    frequency = math.pi / 2 / 18.5**2 * math.sqrt(7e10 / 21000)
    tiles = page.tiles()
    assert tiles[2] == f"{frequency:.3g} Hz"
    assert "18.5" in page.find("#elevation").text
    assert bench.case.read_text() == before
    page.press("Save")
    page.until(lambda: not page.all("#unsaved"))
    assert bench.case.read_text() == before.replace("18000", "21000").replace("20.0", "18.5")
    bench.desk.call("run", "river.toml", "--out=out")
    summary = bench.desk.summary()
    assert tiles[0] == f"{math.floor(summary['permitted_line_speed_kmh'])} km/h"
    assert tiles[1] == f"{summary['max_acceleration_ms2']:.2f} m/s²"

    page.press("Export report")
    page.press("Export workbook")
    report, workbook = bench.outside / "river-report.html", bench.outside / "river-results.xlsx"
    page.until(lambda: report.exists() and workbook.exists())
    assert bench.case.read_text() in report.read_text()
    books = [openpyxl.load_workbook(path) for path in (workbook, bench.folder / "out/results.xlsx")]
    ours, programs = ({sheet.title: list(sheet.values) for sheet in book} for book in books)
    assert ours == programs


def test_typing_key_by_key_leaves_each_comment_beside_its_value(bench, page):
    before = bench.case.read_text().replace(
        '["HSLM-A1", "HSLM-A3"]',
        '[\n  "HSLM-A1",  # short\n  "ICE2",  # ours\n  "HSLM-A3",  # long\n]',
    )
    bench.case.write_text(before)
    page.until(lambda: page.text() == before)
    for key, keys in [
        ("bridge.mass_kg_per_m", [Keys.BACKSPACE] * 5 + list("21000")),
        ("traffic.trains", [Keys.LEFT] * 9 + [Keys.BACKSPACE] * 6),
    ]:
        page.field(key).send_keys(Keys.END)
        for one in keys:
            page.keys(one)
            page.until(lambda: page.state() != "computing")
    assert page.text() == before.replace("18000", "21000").replace('"ICE2",  ', "")


def test_the_page_follows_what_another_program_does_to_the_files(bench, page):
    train = bench.folder / "axle.csv"
    train.write_text("position_m,load_kN\n0,100\n")
    stiff = bench.case.read_text().replace("7.0e10", "3e11").replace("HSLM-A1", "axle.csv")
    bench.case.write_text(stiff)
    page.until(lambda: page.verdict() == "The bridge passes")
    train.write_text("position_m,load_kN\n0,5000\n")
    page.until(lambda: page.verdict() == "The bridge fails")

    page.press("Save as")
    page.find("#file-name").send_keys(Keys.CONTROL, "a", Keys.NULL, "north/copy", Keys.ENTER)
    page.until(lambda: page.find("#name").text == "north/copy.toml")
    assert (bench.folder / "north/copy.toml").read_text() == stiff.replace("axle", "../axle")
    assert page.verdict() == "The bridge fails"


def test_a_value_that_something_else_sets_has_no_slider(bench, page):
    (bench.folder / "masses.csv").write_text("mass_kg_per_m\n24000\n26000\n")
    text = bench.case.read_text()
    bench.case.write_text(text + '[sampling]\nfile = "masses.csv"\n')
    page.until(
        lambda: [own.text for own in page.all("#sliders span")] == ["Span", "Stiffness", "Damping"]
    )
    bench.case.write_text(text + "[measured]\nfirst_frequency_hz = { value = 8, sd = 0.05 }\n")
    page.until(
        lambda: (
            "calibrated bridge is" in page.find("#sliders").text and not page.all("#sliders input")
        )
    )
    assert not page.all('[aria-controls="map"]')


def test_a_segments_fault_stands_in_that_segment(bench, page):
    bench.case.write_text(bench.case.read_text() + "[[bridge.segments]]\nfrom_m = 8\nto_m = 4\n")
    assert "runs forwards" in page.find('[id="key-bridge.segments.0"] .fault').text


def test_a_file_that_has_changed_is_replaced_only_on_request(bench, page):
    page.type("bridge.damping_percent", "3")
    page.verdict()
    bench.case.write_text("# a colleague's\n")
    page.press("Save")
    assert "changed outside" in page.find("dialog").text
    page.keys(Keys.ENTER)
    page.until(lambda: not page.all("dialog"))
    assert bench.case.read_text() == "# a colleague's\n"
    page.press("Save")
    page.find("dialog")
    page.press("Replace")
    page.until(lambda: "damping_percent = 3" in bench.case.read_text())


def test_a_slider_moves_by_its_keys_and_no_frame_shows_an_old_verdict_as_current(page):
    page.driver.execute_script("""
        window.seen = [];
        const look = () => {
          if (answer_().dataset.state === "current")
            seen.push([document.querySelector('[id="slide-bridge.EI_Nm2"]').ariaValueText,
                       document.querySelector("#tiles div:last-child b").textContent]);
          setTimeout(look);
        }, answer_ = () => document.getElementById("answer");
        look();""")
    slider = page.find('[id="slide-bridge.EI_Nm2"]')
    for keys in [Keys.LEFT] * 3, [Keys.PAGE_UP], [Keys.PAGE_UP] * 3:
        slider.send_keys(*keys)
        verdict = page.verdict()
    assert verdict == "The bridge passes"
    seen = set(map(tuple, page.driver.execute_script("return seen")))
    assert len(seen) >= 3
    for stiffness, frequency in seen:
        exact = math.pi / 800 * math.sqrt(float(stiffness.split()[0]) / 18000)
        assert float(frequency.split()[0]) == pytest.approx(exact, rel=0.005)
    page.press("Undo")
    page.until(lambda: "EI_Nm2 = 7.0e10" in page.text())


def test_a_fault_stands_beside_its_field_and_loses_nothing(page):
    for key, typed, words in [
        ("bridge.mass_kg_per_m", "-5", "must be"),
        ("bridge.EI_Nm2", "7,5e10", "decimal point"),
        ("traffic.trains", "HSLM-A1, IEC3", 'did you mean "ICE3"'),
        ("traffic.trains", "", "needs trains"),
    ]:
        page.type(key, typed)
        page.until(lambda: page.state() == "failed")
        assert words in page.field(key).find_element(By.XPATH, "../p").text
        assert page.field(key).get_attribute("value") == typed
        assert not page.all("#tiles b")
        assert not page.find("#export-report").is_enabled()
        page.press("Undo")
        assert page.verdict() == "The bridge fails"

    page.press("Text")
    page.find("#text").send_keys(Keys.CONTROL, Keys.END, Keys.NULL, "oops =")
    page.until(lambda: "Line 12" in page.find("#words").text)
    page.keys(*[Keys.BACKSPACE] * 6)
    assert page.verdict() == "The bridge fails"


def test_the_form_adds_keys_tables_and_distributions(page):
    Select(page.field("bridge-more")).select_by_value("masses")
    page.press("Add a mass")
    page.type("bridge.masses.0.x_m", "10")
    page.type("bridge.masses.0.mass_kg", "18000")
    # Rayleigh's quotient, with a tenth of the modal mass added.
    assert float(page.tiles()[2].split()[0]) == pytest.approx(7.744 / math.sqrt(1.1), abs=0.01)
    page.find('[aria-label="Remove Mass 1"]').click()
    page.field("bridge.mass_kg_per_m-random").click()
    Select(page.field("bridge.mass_kg_per_m.distribution")).select_by_visible_text("uniform")
    page.type("bridge.mass_kg_per_m.low", "17000")
    page.verdict()
    assert '{ distribution = "uniform", low = 17000, high = 19800 }' in page.text()
    assert "masses" not in page.text()
    assert "samples" in page.find("#peaks-note").text


def test_a_click_on_a_peak_shows_that_train_crossing(page):
    peak = page.tiles()[1]
    x, y = page.driver.execute_script("""
        const chart = Chart.getChart("peaks"), { x, y } = chart.getDatasetMeta(1).data[0];
        return [x - chart.width / 2, y - chart.height / 2];""")
    ActionChains(page.driver).move_to_element_with_offset(
        page.find("#peaks"), x, y
    ).click().perform()
    note = page.find("#crossing-note").text
    # HSLM-A3's coaches are 20 m long, and at its peak each passes in two periods.
    assert note.startswith("HSLM-A3 at 27")
    assert float(note.split(": ")[1].split()[0]) == pytest.approx(float(peak.split()[0]), rel=0.01)
    page.until(lambda: page.find("#clock").text != "0.00 s")
    page.press("Pause")
    page.find("#time").send_keys(Keys.HOME, Keys.PAGE_UP)
    assert page.all("#stage circle")


def test_the_map_and_the_least_values_pass_and_go_grey_when_the_case_changes(page):
    page.press("Design map")
    page.press("Find")
    page.until(lambda: page.all('[id="use-bridge.damping_percent"]'))[0].click()
    assert page.verdict() == "The bridge passes"
    least = float(page.field("bridge.damping_percent").get_attribute("value"))
    page.type("bridge.damping_percent", f"{least - 0.01:.2f}")
    assert page.verdict() == "The bridge fails"
    assert page.all("#least.stale")

    page.press("Draw")
    page.until(lambda: "Green passes" in page.find("#map-note").text)
    for verdict in "passes", "fails":
        page.find(f"#cells .{verdict}").click()
        assert page.verdict() == f"The bridge {verdict}"
        assert not page.all("#plot.stale")
    page.type("traffic.line_speed_kmh", "200")
    assert page.all("#plot.stale")


def test_work_and_pins_outlast_the_tab_and_the_program(bench, page):
    page.press("Pin this variant")
    page.type("bridge.damping_percent", "4")
    assert page.verdict() == "The bridge passes"
    page.type("bridge.EI_Nm2", "oops")
    page.until(lambda: any("oops" in draft["text"] for draft in bench.ask("start")["drafts"]))
    page.driver.get("about:blank")
    bench.start("river.toml")
    page.driver.get(bench.address)
    assert page.field("bridge.EI_Nm2").get_attribute("value") == "oops"
    page.type("bridge.EI_Nm2", "7.0e10")
    page.verdict()
    page.press("Variants (1)")
    rows = [row.text for row in page.all("#pins tbody tr")]
    assert rows[0].endswith("fails passes")
    assert rows[5:-1] == ["bridge.damping_percent 1.0 4"]
    page.press("Restore")
    assert page.verdict() == "The bridge fails"
    assert not page.all("#unsaved")


def test_a_draft_of_format_1_still_opens(bench, page):
    drafts = bench.folder / ".viaduct-workbench"
    drafts.mkdir()
    shutil.copy(
        bench.configs.parent / "tests/stored/draft-1.json", drafts / "0123456789abcdef.json"
    )
    page.press("Open")
    page.find("#drafts button").click()
    assert page.verdict() == "The bridge passes"
    page.press("Variants (1)")
    assert page.find("#pins tbody tr").text.endswith("fails passes")


def test_a_long_study_shows_its_progress_and_stops(bench, page):
    bench.case.write_text(
        bench.case.read_text().replace(
            "18000", '{ distribution = "normal", mean = 18000, cov = 0.05 }'
        )
        + "[sampling]\nsamples = 1e8\n[output]\nsamples = false\n"
    )
    page.driver.refresh()
    page.until(lambda: "% after" in page.find("#words").text)
    page.press("Stop")
    page.until(lambda: page.state() == "stopped")
    assert page.find("#words h1").text == "Stopped"
    page.type("sampling.samples", "10")
    assert page.verdict() == "The bridge fails"


def test_a_train_whose_name_is_markup_stays_text(bench, page):
    name = "<img src=x onerror=document.title=1>"
    train = bench.outside / f"{name}.csv"
    train.write_text("Axle position (m);Axle load (t)\n0;17,5\n2,5;17,5\n")
    page.add_file(train)
    page.press("Add")
    page.until(lambda: name in page.find("#trains").get_attribute("textContent"))
    assert (bench.folder / train.name).read_bytes() == train.read_bytes()
    page.find("#train-2").click()
    assert page.find("#crossing-note").text.startswith(name)
    assert not page.driver.find_elements(By.TAG_NAME, "img")


def test_a_register_and_records_give_their_reports(bench, page):
    page.add_file(bench.configs / "data/bridges.csv")
    page.press("Add")
    page.until(lambda: page.find("#name").text == "bridges.toml")
    page.verdict()
    bench.desk.call("run", "bridges.csv", "--out=out")
    assert (page.verdict() == "Every bridge in this table passes") == bench.desk.summary()["passed"]
    page.press("Report")
    page.driver.switch_to.frame(page.find("#report iframe"))
    assert bench.desk.table("ranking.csv")[0]["name"] in page.find("body[data-drawn]").text
    page.driver.switch_to.default_content()

    page.add_file(*sorted(bench.configs.glob("data/passage_*.csv")))
    page.press("Add")
    page.until(lambda: page.verdict() == "The records have been read")
    assert "3 passages" in page.find("#words").text


def test_every_control_has_a_name_and_the_keyboard_reaches_each_view(bench, page):
    shutil.copy(bench.configs / "haunched_girder.toml", bench.folder)
    page.find('[aria-controls="overview"]').click()
    for view in "drawings", "crossing", "map", "variants", "report", "overview":
        page.keys(Keys.RIGHT)
        assert page.all(f"#{view}")
    page.press("Open")
    page.press("haunched_girder.toml")
    page.field("bridge.E_Pa.mean")
    nameless = page.driver.execute_script("""
        return [...document.querySelectorAll("input:not([hidden]), select, textarea, button")]
          .filter((own) => !own.ariaLabel && !own.labels.length)
          .filter((own) => own.tagName !== "BUTTON" || !own.textContent)
          .map((own) => own.outerHTML);""")
    assert not nameless
    assert page.driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
