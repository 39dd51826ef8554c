"""The workbench's numbers are the program's."""

import json
import math
import random
import tomllib

import pytest

DECKS = {
    "span": "",
    "ballast": "ballast_depth_m = 0.5\nballast_width_m = 4.5\n",
    "twisting": "GJ_Nm2 = 4e10\npolar_inertia_kgm2_per_m = 1e5\n"
    "track_offsets_m = [-2.2, 2.2]\nskew_deg = 15\n",
    "random": 'stiffness_factor = { distribution = "lognormal", mean = 1, cov = 0.05 }\n',
}


@pytest.mark.parametrize("deck", DECKS)
def test_the_first_look_the_whole_study_and_a_map_agree_with_a_run(bench, deck):
    draw = random.Random(deck)
    text = bench.case.read_text().replace("[bridge]\n", "[bridge]\n" + DECKS[deck])
    verdicts = set()
    for stiffness in draw.uniform(4e10, 8e10), draw.uniform(3e11, 4e11):
        edits = [{"path": ["bridge", "EI_Nm2"], "source": repr(stiffness)}]
        bench.case.write_text(bench.ask("edit", path="river.toml", text=text, edits=edits)["text"])
        bench.desk.call("run", "river.toml", "--out=out", "--workers=1")
        summary = bench.desk.summary()
        findings = bench.study(bench.case.read_text())["findings"]
        cell = bench.finish("verdicts", text=text, variants=[edits])["findings"]["0"]
        # A first look and a cell are screened, which finds a peak to 0.1 %.
        for found in findings["result"], findings.get("whole", findings["result"]), cell:
            assert found["verdict"] == summary["verdict"]
            assert found["speed"] == math.floor(summary["permitted_line_speed_kmh"])
            assert found["acceleration"] == pytest.approx(summary["max_acceleration_ms2"], rel=1e-3)
        verdicts.add(summary["verdict"])
    assert verdicts == {"passes", "fails"}


def test_a_map_does_not_pass_a_life_without_the_new_train(bench):
    text = bench.case.read_text() + (
        "[fleet]\npresent = [{ train = 'ICE3', speed_kmh = 200 }]\nnew = 'ICE2'\n"
        "[fatigue]\ndetails = [{ section_modulus_m3 = 0.5, category_MPa = 71 }]\n"
    )
    stiff = [{"path": ["bridge", "EI_Nm2"], "source": "4e11"}]
    cell = bench.finish("verdicts", text=text, variants=[stiff])["findings"]["0"]
    assert cell["verdict"] == "incomplete"


def test_a_slow_axle_deflects_the_drawn_deck_as_a_static_load_does(bench):
    (bench.folder / "axle.csv").write_text("position_m,load_kN\n0,200\n")
    job = bench.study(bench.case.read_text().replace("HSLM-A1", "axle.csv"))["job"]
    view = bench.ask("crossing", job=job, train="axle", speed=10)
    middle = view["frames"][round(10 / view["velocity"] / view["frameSeconds"])]
    for x, mm in zip(view["x"], middle, strict=True):
        near = min(x, 20 - x)
        # The modes that are left out carry 0.3 % of it, and the vibration 1 %.
        assert mm == pytest.approx(2e8 * near * (3 * 20**2 - 4 * near**2) / 48 / 7e10, abs=0.01)


def test_a_result_is_out_of_date_once_one_of_its_files_changes(bench):
    train = bench.folder / "axle.csv"
    text = bench.case.read_text().replace('"HSLM-A1", "HSLM-A3"', '"axle.csv"')
    assert "neither" in bench.study(text)["error"]
    train.write_text("position_m,load_kN\n0,100\n")
    light = bench.study(text)
    assert bench.send("report.html", job=light["job"])[0] == 200
    train.write_text("position_m,load_kN\n0,200.0\n")
    assert bench.send("report.html", job=light["job"])[0] == 400
    peaks = [news["findings"]["result"]["acceleration"] for news in (light, bench.study(text))]
    assert peaks[1] == pytest.approx(2 * peaks[0], rel=1e-4)


@pytest.mark.parametrize(
    ("typed", "is_list", "value"),
    [
        (" 2.5e4 ", False, 25000),
        (".5", False, 0.5),
        ("rigid", False, "rigid"),
        ("24, 32;24,", False, [24, 32, 24]),
        ("20", True, [20]),
        ("HSLM-A1, my train.csv", True, ["HSLM-A1", "my train.csv"]),
        ("[0, 0], [1, 0]", False, [[0, 0], [1, 0]]),
        ("{ from = 1 }", False, {"from": 1}),
        ("1,5", True, "1,5"),
        ("25,000", False, "25,000"),
        ("1 # two", False, "1 # two"),
        ("1 }\n[solver]\nx = { v = 2", False, "1 }\n[solver]\nx = { v = 2"),
    ],
)
def test_what_is_typed_becomes_one_value_or_stays_text(bench, typed, is_list, value):
    edit = {"path": ["bridge", "x"], "typed": typed, "is_list": is_list}
    reply = bench.ask("edit", path="river.toml", text="", edits=[edit])
    assert tomllib.loads(reply["text"]) == {"bridge": {"x": value}}


def test_the_form_has_every_key_of_the_schema(bench):
    page = bench.send("")[1].decode()
    data = json.loads(page.split('type="application/json">')[1].split("</script>")[0])
    offered = {(key["table"], key["name"]) for key in data["keys"]}
    tables = json.loads(bench.desk.call("schema").stdout)["properties"]
    wanted = {(table, key) for table, own in tables.items() for key in own.get("properties", [])}
    assert len(wanted) > 100
    assert wanted <= offered
