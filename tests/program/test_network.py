"""A register under several trains: their speeds, the routes, the fleet, gaps and own cases."""

import csv
import itertools
import math
import shutil
from pathlib import Path

import numpy as np
import openpyxl
import pytest

CONFIGS = Path(__file__).parents[2] / "configs"
TRAINS = ["HSLM-A1", "HSLM-A6", "ICE2", "Talgo350"]
REGISTER = """\
name,spans_m,mass_kg_per_m,first_frequency_hz,type
light,26.4,10900,5.4,steel
short,9,12000,14,filler_beam
girder,18+22+18,11000,6.5,composite
"""


def run(desk, register, case="", *arguments, out="out", **options):
    (desk.folder / "register.csv").write_text(register)
    (desk.folder / "line.toml").write_text(
        f"line.bridges = 'register.csv'\ntraffic.trains = {TRAINS}\n"
        f"traffic.line_speed_kmh = 250\n{case}"
    )
    return desk.call("run", "line.toml", "--out", out, *arguments, **options)


def by_name(rows):
    return {row["name"]: row for row in rows}


def passing_speed(row):
    return float(row["highest_passing_speed_kmh"] or 0)


def test_each_train_has_the_speed_of_a_case_with_that_train_alone(desk):
    run(desk, REGISTER)
    rows = desk.table("permitted_speeds.csv")
    assert len(rows) == 12
    assert len({row["governing_check"] for row in rows}) > 1
    for row in rows:
        alone = ["--bridge", row["name"], f"--set=traffic.trains={row['train']}"]
        desk.call("run", "line.toml", "--out=own", "--workers=1", *alone)
        own = desk.summary("own")
        assert passing_speed(row) == pytest.approx(own["highest_passing_speed_kmh"], rel=0.005)
        assert row["verdict"] == own["verdict"]


def test_no_speed_outside_the_failing_bands_fails_and_each_band_has_one_that_does(desk):
    waiver = "limits.waive = ['track_defects']\n"
    run(desk, REGISTER, waiver)
    speeds = "{ from = 80, to = 300, count = 881 }"
    (desk.folder / "own.toml").write_text(
        "[bridge]\nspans_m = 26.4\nmass_kg_per_m = 10900\nfirst_frequency_hz = 5.4\n"
        f"type = 'steel'\n[traffic]\ntrains = {TRAINS}\nspeeds_kmh = {speeds}\n"
    )
    desk.call("run", "own.toml", "--out=own")
    crossings = desk.table("crossings.csv", "own")
    banded = [
        row
        for row in desk.table("permitted_speeds.csv")
        if row["name"] == "light" and row["failing_bands_kmh"]
    ]
    assert len(banded) > 1
    for row in banded:
        bands = [list(map(float, b.split(" to "))) for b in row["failing_bands_kmh"].split("; ")]
        failing = [
            float(own["speed_kmh"])
            for own in crossings
            if own["train"] == row["train"] and float(own["max_acceleration_ms2"]) > 3.5
        ]
        assert all(any(low <= speed <= high for low, high in bands) for speed in failing)
        for low, high in bands:
            inside = [speed for speed in failing if low <= speed <= high]
            assert (min(inside), max(inside)) == pytest.approx((low, high), rel=0.025)


def test_a_random_bridge_has_a_speed_for_each_train_by_its_probability(desk):
    case = (
        "bridge.damping_percent = { distribution = 'lognormal', mean = 1, cov = 0.2 }\n"
        "reliability.target_index = 2\n"
    )
    run(desk, "name,spans_m,mass_kg_per_m,first_frequency_hz\nlight,26.4,10900,5.4\n", case)
    rows = desk.table("permitted_speeds.csv")
    assert len({passing_speed(row) for row in rows}) == len(TRAINS)
    for row in rows:
        alone = ["--bridge=light", f"--set=traffic.trains={row['train']}"]
        desk.call("run", "line.toml", "--out=own", *alone)
        own = desk.summary("own")["highest_passing_speed_kmh"]
        assert passing_speed(row) == pytest.approx(own, rel=0.02)


@pytest.mark.parametrize(
    ("heading", "first", "second"),
    [
        ("chainage_km", "20", "40.5"),
        ("km", "20+000", "40+500"),
        ("Chainage [m]", "20000", "40500"),
    ],
)
def test_curing_a_lone_bridge_wins_its_braking_and_its_speeding_up(desk, heading, first, second):
    run(
        desk,
        f"name,{heading},spans_m,mass_kg_per_m,first_frequency_hz,type\n"
        f"stiff,{second},30,40000,9,prestressed\nlight,{first},26.4,10900,5.4,steel\n",
        "line.braking_ms2 = 0.6\n",
    )
    assert desk.column("permitted_speeds.csv", "chainage_km")[:: len(TRAINS)] == [40.5, 20]
    (row,) = (row for row in desk.table("bottlenecks.csv") if row["train"] == "HSLM-A1")
    fast, slow, length = 250 / 3.6, float(row["permitted_line_speed_kmh"]) / 3.6, 26.4 + 397.525
    seconds = (fast - slow) ** 2 / 2 / fast * (1 / 0.6 + 1 / 0.3) + length * (1 / slow - 1 / fast)
    assert row["name"] == "light"
    assert float(row["minutes_won"]) == pytest.approx(seconds / 60, abs=1e-3)
    profile = [row for row in desk.table("speed_profile.csv") if row["train"] == "HSLM-A1"]
    assert [float(row["speed_kmh"]) / 3.6 for row in profile] == pytest.approx(
        [fast, slow, slow, fast, fast]
    )


def test_a_train_with_heavier_axles_is_worse_than_its_twin_in_that_ratio(desk):
    axles = desk.call("trains", "ICE3").stdout.splitlines()
    places = [line.split(",")[0] for line in axles[1:]]
    for name, load in {"old": 150, "heavy": 165, "light": 120}.items():
        rows = "".join(f"{place},{load}\n" for place in places)
        (desk.folder / f"{name}.csv").write_text(f"{axles[0]}\n{rows}")
    fleet = "fleet = { present = [{ train = 'old.csv', speed_kmh = 250 }], new = %s }\n"
    done = run(desk, REGISTER, fleet % ["heavy.csv", "light.csv"])
    rows = desk.table("fleet.csv")
    assert {row["quantity"] for row in rows} == {
        *["acceleration_ms2", "moment_Nm", "shear_N", "reaction_N", "fatigue_relative"]
    }
    for row in rows:
        ratio = 1.1 if row["train"] == "heavy" else 0.8
        power = 5 if row["quantity"] == "fatigue_relative" else 1
        assert float(row["ratio"]) == pytest.approx(ratio**power, rel=0.01)
        assert (row["worse"], row["present_train"]) == (str(ratio > 1).lower(), "old")
    assert "light does no more than the present fleet" in done.stdout
    assert {row["train"] for row in desk.table("permitted_speeds.csv")} > {"heavy", "light"}


def test_a_present_train_covers_only_the_speeds_at_which_it_runs(desk):
    (desk.folder / "twin.csv").write_text(desk.call("trains", "ICE2").stdout)
    fleet = "fleet = { present = [{ train = 'ICE2', speed_kmh = 150 }], new = 'twin.csv' }\n"
    run(desk, REGISTER, fleet)
    row = desk.table("fleet.csv")[0]
    assert (row["name"], row["quantity"]) == ("light", "acceleration_ms2")
    assert float(row["ratio"]) > 2


def midspan_moment(span, places, loads):
    offsets = np.abs(np.subtract.outer(places, places))
    return (np.maximum(0, span / 4 - offsets / 2) @ loads).max()


def test_a_bridge_carries_a_line_category_from_the_rating_that_a_hand_calculation_asks_for(desk):
    """On 60 m the dynamic factors are small and the midspan moment is near to governing."""
    span, hz, speed = 60, 2.5, 120 / 3.6
    wagon = np.loadtxt(desk.call("trains", "EN15528-D4").stdout.splitlines()[1:], delimiter=",")
    k = speed / 2 / span / hz
    wagons = (1 + k / (1 - k + k**4)) * midspan_moment(span, *wagon.T)
    gap = np.linspace(-2.4, 4, 641)
    lm71 = (
        midspan_moment(span, 1.6 * np.arange(4), np.full(4, 250))
        + 80 * span**2 / 8
        - 80 * np.trapz(span / 4 - np.abs(gap) / 2, gap)
    )
    needed = wagons / (max(1, 2.16 / (math.sqrt(span) - 0.2) + 0.73) * lm71)
    rows = [f"{share},{span},30000,{hz},steel,{share * needed:.4f}\n" for share in (0.99, 1.05)]
    run(desk, "name,spans_m,mass_kg_per_m,first_frequency_hz,type,rated_alpha\n" + "".join(rows))
    ranking = by_name(desk.table("ranking.csv"))
    assert "D3" in ranking["0.99"]["line_category"]
    assert not any(name in ranking["0.99"]["line_category"] for name in ("D4", "E4", "D5"))
    assert any(name in ranking["1.05"]["line_category"] for name in ("D4", "E4"))


def test_a_short_spans_category_heeds_the_shear_under_the_front_of_a_train(desk):
    """At 0.7 L of 9 m, E5 gives 98 kN × 1.604, and LM71 gives 106 kN × 1.501."""
    rows = "".join(f"{alpha},9,8000,13,steel,{alpha}\n" for alpha in (0.98, 1))
    run(desk, "name,spans_m,mass_kg_per_m,first_frequency_hz,type,rated_alpha\n" + rows)
    ranking = by_name(desk.table("ranking.csv"))
    assert [ranking[name]["line_category"] for name in ("0.98", "1")] == ["D5", "E5"]


def test_a_reference_wagon_needs_its_own_category(desk):
    names = ["B2", "C3", "D4", "E5"]
    trains = f"--set=traffic.trains={['EN15528-' + name for name in names]}"
    run(desk, REGISTER, "", trains, "--set=traffic.line_speed_kmh=100")
    assert [train["line_category"] for train in desk.summary()["trains"]] == names


def test_a_bridge_with_a_gap_never_passes_and_is_no_faster_than_any_likely_one(desk):
    header = "name,spans_m,mass_kg_per_m,first_frequency_hz,type\n"
    likely = itertools.product([11000, 16000, 24000], [5.5, 7, 9])
    run(
        desk,
        header
        + "stiffness,22,16000,,composite\nmass,22,,7,composite\nall,22,,,\n"
        + "strong,45,60000,,prestressed\nweak,12,3000,,steel\n"
        + "".join(f"{mass} {hz},22,{mass},{hz},composite\n" for mass, hz in likely),
    )
    rows = by_name(desk.table("ranking.csv"))
    assert [rows[name]["survey"] for name in ("stiffness", "mass", "all", "16000 7")] == [
        *["stiffness", "mass", "mass, stiffness, damping", ""]
    ]
    assert [rows[name]["verdict"] for name in ("strong", "weak")] == ["incomplete", "fails"]
    assert desk.summary()["bridges_to_survey"] == 5
    for gap, word in [("stiffness", "16000 "), ("mass", " 7"), ("all", " ")]:
        slowest = min(passing_speed(row) for name, row in rows.items() if word in name)
        assert passing_speed(rows[gap]) <= slowest
    assert "passes" not in {
        row["verdict"] for row in desk.table("permitted_speeds.csv") if " " not in row["name"]
    }


STEEL = "name,spans_m,mass_kg_per_m,first_frequency_hz,type,section_modulus_m3,category_MPa"
EMU = "[fatigue]\nassessment_year = 2027\ntraffic = { train = 'ICE2', per_day = 80 }\n"


def test_an_unknown_frequency_has_the_fatigue_of_the_worst_in_its_range(desk):
    rows = "".join(
        f"{hz},24,9000,{hz},steel,0.1,71\n" for hz in ["", *np.arange(520, 860, 4) / 100]
    )
    run(desk, f"{STEEL}\n{rows}", f"{EMU}built_year = 2000\n", "--set=traffic.trains=ICE2")
    unknown, *known = desk.column("fatigue_life.csv", "damage")
    assert max(known) > 10 * np.median(known)
    assert unknown > 0.97 * max(known)


def test_an_unknown_mass_with_a_known_stiffness_is_no_faster_than_any_mass(desk):
    rows = "".join(f"m{m},18,{m},2e10,composite\n" for m in ["", *range(7000, 23000, 500)])
    run(desk, f"name,spans_m,mass_kg_per_m,EI_Nm2,type\n{rows}")
    speeds = [passing_speed(row) for row in desk.table("permitted_speeds.csv")]
    unknown, *known = np.reshape(speeds, (-1, len(TRAINS)))
    assert all(unknown <= 1.005 * np.min(known, axis=0))


def test_a_row_with_no_year_or_with_two_tracks_and_no_torsion_needs_a_survey(desk):
    rows = "".join(
        f"{name},40,20000,5,steel,0.5,71,{cells}\n"
        for name, cells in [("whole", "1990,1"), ("undated", ",single"), ("double", "1990,2")]
    )
    run(desk, f"{STEEL},Year built,Tracks\n{rows}", "", "--set=traffic.line_speed_kmh=120")
    ranking = by_name(desk.table("ranking.csv"))
    whole, undated, double = (ranking[name] for name in ("whole", "undated", "double"))
    assert [row["verdict"] for row in (whole, undated, double)] == ["passes", *["incomplete"] * 2]
    assert (undated["survey"], double["survey"]) == ("year built", "torsion")
    for row in undated, double:
        assert float(row["fatigue_utilisation"]) > 1.4 * float(whole["fatigue_utilisation"])


@pytest.mark.parametrize(
    ("heading", "cell", "change"),
    [
        ("Continuous", "No", "bridge.continuous=false"),
        ("Heavy traffic", "yes", "traffic.heavy_traffic=true"),
        ("lm71_alpha", "1.21", "limits.lm71_alpha=1.21"),
        ("Stress factor", "1.4", "fatigue.details=[{stress_factor=1.4}]"),
    ],
)
def test_a_column_with_a_keys_name_does_what_the_key_does(desk, heading, cell, change):
    row = "girder,18+22,11000,6.5,steel,0.06,71,1990"
    run(desk, f"{STEEL},built_year\n{row}\n", out="plain")
    run(desk, f"{STEEL},built_year\n{row}\n", "", f"--set={change}", out="key")
    run(desk, f"{STEEL},built_year,{heading}\n{row},{cell}\n")
    assert desk.files() == desk.files("key") != desk.files("plain")


def test_a_column_with_the_name_of_any_other_key_is_refused(desk):
    done = run(desk, "spans_m,EI_Nm2,mass_kg_per_m,type,Per day\n20,2e11,2e4,steel,40\n", status=2)
    assert '"Per day" is a key of a case' in done.stderr


def test_a_row_with_its_own_beam_has_the_lines_detail_but_only_one_traffic(desk):
    own = "[bridge]\nspans_m = 24\nmass_kg_per_m = 9000\nfirst_frequency_hz = 7\ntype = 'steel'\n"
    (desk.folder / "own.toml").write_text(own)
    (desk.folder / "busy.toml").write_text(own + "[fatigue]\ntraffic = 'heavy'\n")
    rows = "plain,24,9000,7,steel,0.1,71,\nown,,,,,0.1,71,own.toml\nbusy,,,,,0.1,71,busy.toml\n"
    case = f"{EMU}built_year = 2000\ndetails = [{{ stress_factor = 1.3 }}]\n"
    run(desk, f"{STEEL},case_file\n{rows}", case)
    plain, own = desk.column("fatigue_life.csv", "damage")
    assert own == pytest.approx(plain, rel=1e-4)
    assert "remove one of the two" in by_name(desk.table("ranking.csv"))["busy"]["not_checked"]


def test_a_row_waives_a_check_for_its_bridge_alone(desk):
    rows = "".join(
        f"{name},45,60000,,prestressed,{cell}\n"
        for name, cell in [("both", "Survey + fatigue"), ("one", "survey"), ("none", "")]
    )
    case = "fatigue.traffic = 'standard'\nlimits.waive = 'twist'\n"
    run(desk, "name,spans_m,mass_kg_per_m,first_frequency_hz,type,waive\n" + rows, case)
    ranking = by_name(desk.table("ranking.csv"))
    assert [(ranking[name]["verdict"], ranking[name]["survey"]) for name in ranking] == [
        ("passes", "stiffness"),
        ("incomplete", "stiffness, fatigue detail"),
        ("incomplete", "stiffness, fatigue detail"),
    ]


@pytest.mark.parametrize("name", ["portal_frame", "skew_slab", "imported_modes", "design_check"])
def test_a_row_with_its_own_case_has_that_cases_results_under_the_lines_trains(desk, name):
    shutil.copytree(CONFIGS / "data", desk.folder / "north" / "cases" / "data")
    shutil.copy(CONFIGS / f"{name}.toml", desk.folder / "north" / "cases")
    (desk.folder / "north" / "register.csv").write_text(
        f"name,case file,spans_m,mass_kg_per_m,EI_Nm2,type\nown,cases\\{name}.toml,,,,\n"
        "plain,,30,25000,6e11,prestressed\n"
    )
    traffic = ["--set=traffic.trains=HSLM-A2", "--set=traffic.line_speed_kmh=250"]
    (desk.folder / "line.toml").write_text(
        "line.bridges = 'north/register.csv'\nbridge.ballast_depth_m = 0.5\n"
        "bridge.ballast_width_m = 4\n"
    )
    desk.call("run", "line.toml", "--out=out", *traffic)
    desk.call("run", f"north/cases/{name}.toml", "--out=own", *traffic)
    row, own = by_name(desk.table("ranking.csv"))["own"], desk.summary("own")
    assert row["verdict"] == own["verdict"]
    assert float(row["max_acceleration_ms2"]) == pytest.approx(
        own["max_acceleration_ms2"], rel=0.005
    )
    assert passing_speed(row) == pytest.approx(own["highest_passing_speed_kmh"] or 0, rel=0.005)


def test_one_command_gives_a_bridges_report_or_history(desk):
    run(desk, REGISTER + "light,30,25000,7,prestressed\n")
    short = by_name(desk.table("ranking.csv"))["short"]
    desk.call("run", "line.toml", "--bridge", "SHORT")
    assert (desk.folder / "results" / "line-short" / "report.html").exists()
    crossing = ["--train", short["train"], "--speed-kmh", short["speed_kmh"]]
    printed = desk.call("history", "line.toml", "--bridge=short", *crossing).stdout
    history = list(csv.DictReader(printed.splitlines()))
    peak = max(abs(float(row[key])) for row in history for key in row if "acceleration" in key)
    assert peak == pytest.approx(float(short["max_acceleration_ms2"]), rel=0.02)
    assert '--bridge "row 5"' in desk.call("check", "line.toml", "--bridge=light", status=2).stderr
    assert "30 m in 1 span" in desk.call("check", "line.toml", "--bridge=row 5").stdout
    assert '"short"' in desk.call("check", "line.toml", "--bridge=shrot", status=2).stderr


def test_a_workbook_comes_back_with_its_own_columns_and_the_answers(desk):
    book = openpyxl.Workbook()
    book.active.append(["Notes on this register"])
    sheet = book.create_sheet("Bridges")
    rows = [
        ["Owner's code", "Name", "Spans [m]", "Mass [t/m]", "EI_Nm2", "Type", "Remark"],
        ["007", "stiff", 30, 25, 6e11, "prestressed", "repainted"],
        ["1-2", "broken", 20, -1, 2e10, "steel", "@cmd"],
    ]
    for row in rows:
        sheet.append(row)
    book.save(desk.folder / "register.xlsx")
    desk.call("run", "register.xlsx", "--out=out", "--set=traffic.trains=ICE2")
    results = openpyxl.load_workbook(desk.folder / "out" / "results.xlsx").worksheets[0]
    header, *answers = results.values
    assert [list(row[:7]) for row in (header, *answers)] == rows
    assert [row[header.index("verdict")] for row in answers] == ["passes", "incomplete"]
    assert [row[header.index("ICE2, km/h")] for row in answers] == [350, None]


def test_a_stopped_run_resumes_to_the_same_tables(desk):
    rows = "".join(
        f"b{i},{i / 3:.1f},{8 + i % 290 / 10},{9000 + 37 * i},{140 / (8 + i % 290 / 10):.2f},"
        "steel,0.2,71\n"
        for i in range(600)
    )
    header = "name,km,spans_m,mass_kg_per_m,first_frequency_hz,type,section_modulus_m3,category_MPa"
    run(desk, f"{header}\n{rows}", "fatigue.built_year = 2000\n", out="whole")
    process = desk.start("run", "line.toml", "--out=out", "--checkpoint-every-s=0")
    desk.wait_until(desk.checkpoint().exists)
    process.kill()
    process.communicate()
    desk.wait_until(lambda: not desk.processes())
    assert "resum" in desk.call("run", "line.toml", "--out=out").stderr
    assert "fatigue_life.csv" in desk.files()
    assert desk.files() == desk.files("whole")


def test_the_tutorial_gives_the_lines_that_it_shows(desk):
    printed = desk.call("run", CONFIGS / "new_train.toml", "--out=out").stdout
    text = (CONFIGS.parent / "docs" / "network-tutorial.md").read_text()
    shown = [line for line in text.splitlines() if line.startswith(("  verdict", "  survey"))]
    assert shown
    assert all(line in printed for line in shown[:2])
