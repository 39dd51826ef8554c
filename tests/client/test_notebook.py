"""How results draw themselves in a notebook."""

from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
import viaduct

CONFIGS = Path(__file__).parents[2] / "configs"
SVG = "{http://www.w3.org/2000/svg}"
DECK = {"spans_m": [20], "mass_kg_per_m": 2e4, "EI_Nm2": 2e10, "damping_percent": 1}
MARKUP = '<b>a & "b"</b>'
AXLE = {"name": MARKUP, "position_m": [0], "load_kN": [170]}


def drawing(shown):
    """The HTML is also well-formed XML, and holds only these static elements."""
    page = ElementTree.fromstring(shown._repr_html_())
    tags = {own.tag.removeprefix(SVG) for own in page.iter()}
    assert tags <= {"div", "span", "svg", "text", "path", "polyline", "circle"}
    assert not any("nan" in value for own in page.iter() for value in own.attrib.values())
    return page


def words(page):
    return "\n".join(page.itertext())


def heights(curve):
    return np.array([float(point.split(",")[1]) for point in curve.get("points").split()])


def level(page, attribute, value):
    return float(
        page.find(f".//{SVG}path[@{attribute}='{value}']").get("d").split()[1].split("H")[0]
    )


def test_a_bridge_shows_its_verdict_and_its_peaks_in_scale_with_the_limit():
    traffic = {"trains": ["HSLM-A"], "line_speed_kmh": 200}
    results = viaduct.analyse({"bridge": DECK, "traffic": traffic})
    page = drawing(results)
    assert words(page).startswith("Fails\n")
    assert "limit 3.5 m/s²" in words(page)
    curves = page.findall(f".//{SVG}polyline")
    assert len(curves) == 10
    zero, limit = level(page, "stroke", "#9aa3af"), level(page, "stroke-dasharray", "6 4")
    drawn = 3.5 * (zero - heights(curves[-1]).min()) / (zero - limit)
    # Coordinates are rounded to a tenth of a pixel.
    assert drawn == pytest.approx(results.summary["max_acceleration_ms2"], rel=0.005)


def test_a_long_history_is_thinned_but_keeps_its_peak():
    crossing = viaduct.history({"bridge": DECK}, train="HSLM-A1", speed_kmh=100)
    page = drawing(crossing)
    charts = page.findall(f".//{SVG}svg")
    assert len(charts) == 2
    for chart in charts:
        drawn = heights(chart.find(f"{SVG}polyline"))
        assert len(drawn) < 2000 < len(crossing["time_s"])
        assert float(chart.find(f"{SVG}circle").get("cy")) in (drawn.min(), drawn.max())


def test_each_mode_of_each_track_is_drawn():
    modes = viaduct.modes(CONFIGS / "design_check.toml")
    page = drawing(modes)
    assert len(page.findall(f".//{SVG}svg")) == len(modes["mode"])
    assert len(page.findall(f".//{SVG}polyline")) == 6 * len(modes["mode"])
    assert f"Mode 1: {modes['frequency_hz'][0]:.4g} Hz" in words(page)


def test_users_names_stay_text():
    case = {"bridge": DECK, "traffic": {"trains": [AXLE], "speeds_kmh": [200]}}
    bridges = {"name": [MARKUP, "007"], "spans_m": [20, 25]}
    line = viaduct.analyse(case, {"line.bridges": bridges, "bridge.spans_m": None})
    for shown in viaduct.analyse(case), viaduct.history(case, train=AXLE, speed_kmh=200), line:
        assert MARKUP in words(drawing(shown))
    assert "\n007\n" in words(drawing(line))


def test_records_and_the_folder_of_an_earlier_run_are_shown(desk):
    assert "8.0999 ± 0.0024 Hz" in words(drawing(viaduct.analyse(CONFIGS / "records.toml")))
    desk.run()
    page = drawing(viaduct.Results(desk.folder / "out"))
    assert words(page).startswith(desk.summary()["verdict"].capitalize())
    assert "the largest of 40 samples" in words(page)
    assert desk.summary()["narrowed"][0] in words(page)
