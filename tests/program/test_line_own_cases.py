"""Where a bridge's own case meets its row and its line, nothing that fails is lost."""

import math

import pytest
from test_calibration import CONFIGS

DECK = "[bridge]\nspans_m = 20\nmass_kg_per_m = 14000\nEI_Nm2 = 8e10\ndamping_percent = 0.5\n"
NEW_TRAIN = "[fleet]\npresent = [{ train = 'ICE3', speed_kmh = 200 }]\nnew = 'ICE2'\n"
FATIGUE = "[fatigue]\nyears = 50\nassessment_year = 2027\n"
DETAIL = {"built_year": 2020, "section_modulus_m3": 0.3, "category_MPa": 71}


def run(desk, own, line="", cells=DETAIL, column="case_file", **options):
    """The verdict of a line of one bridge, or what the program said if it has none."""
    (desk.folder / "own.toml").write_text(own)
    row = {"name": "one", column: "own.toml", **cells}
    (desk.folder / "register.csv").write_text(
        f"{','.join(row)}\n{','.join(map(str, row.values()))}\n"
    )
    (desk.folder / "line.toml").write_text(
        "line.bridges = 'register.csv'\ntraffic = { trains = 'ICE3', line_speed_kmh = 120 }\n"
        + line
    )
    done = desk.call("run", "line.toml", "--out=out", "--workers=1", **options)
    return done.stderr if done.returncode else desk.table("ranking.csv")[0]["verdict"]


@pytest.mark.parametrize(
    ("service", "verdict"),
    [
        ("", "incomplete"),
        ("{ train = 'ICE2', per_day = 10, from_year = 2082 }", "incomplete"),
        ("{ train = 'ICE2', per_day = 10, from_year = 2028 }", "passes"),
    ],
)
def test_a_life_without_the_new_train_does_not_pass(desk, service, verdict):
    traffic = f"traffic = [{{ train = 'ICE3', per_day = 20 }}, {service}]\n"
    assert run(desk, DECK, NEW_TRAIN + FATIGUE + traffic) == verdict


@pytest.mark.parametrize("heading", ["[[fatigue.details]]", "[fatigue.details]"])
def test_a_rows_detail_is_checked_beside_that_of_its_case(desk, heading):
    own = f"{heading}\nname = 'plate'\nsection_modulus_m3 = 0.07\ncategory_MPa = 36\n"
    assert run(desk, DECK + own, FATIGUE) == "fails"
    damages = {row["detail"]: float(row["damage"]) for row in desk.table("fatigue_life.csv")}
    assert damages["plate"] > 1 > damages["the register's"]


def test_a_rows_type_and_a_cases_years_change_nothing(desk):
    cells = DETAIL | {"section_modulus_m3": 0.07}
    run(desk, DECK, FATIGUE, cells)
    plain = desk.files(pattern="fatigue*.csv")
    assert desk.column("fatigue_life.csv", "damage")[0] > 0
    stale = "[fatigue]\nyears = 1\nassessment_year = 2020\n"
    run(desk, DECK + stale, FATIGUE, cells | {"type": "reinforced"})
    assert desk.files(pattern="fatigue*.csv") == plain


def test_a_vague_measurement_does_not_hide_a_resonance_at_the_measured_frequency(desk):
    """Axles 5 m apart at 120 km/h resonate with 6.67 Hz."""
    (desk.folder / "even.csv").write_text(
        "position_m,load_kN\n" + "".join(f"{5 * axle},200\n" for axle in range(60))
    )
    deck = "[bridge]\nspans_m = 10\nmass_kg_per_m = 30000\nEI_Nm2 = 5.4e9\ndamping_percent = 1\n"
    line = FATIGUE + "traffic = [{ train = 'even.csv', per_day = 40 }]\n"
    worst = []
    for sd in 0.001, 0.3:
        measured = f"[measured]\nfirst_frequency_hz = {{ value = 6.667, sd = {sd} }}\n"
        run(desk, deck + measured, line, DETAIL | {"section_modulus_m3": 0.02})
        worst += desk.column("fatigue_life.csv", "damage_within_tolerance")
    assert worst[0] > 5 * desk.column("fatigue_life.csv", "damage")[0]
    assert worst[1] == pytest.approx(worst[0], rel=0.25)


def test_a_case_or_a_measurement_in_an_unknown_column_is_refused(desk):
    cells = {"spans_m": 20, "mass_kg_per_m": 14000, "first_frequency_hz": 9.4, "type": "steel"}
    assert "call it case_file" in run(desk, DECK, cells=cells, column="Case", status=2)
    assert "under [measured]" in run(
        desk, DECK, cells={"Measured frequency": 7.6} | cells, status=2
    )


GENERAL_DETAIL = FATIGUE + "details = [{ section_modulus_m3 = 0.3, category_MPa = 71 }]\n"


@pytest.mark.parametrize(
    ("heading", "key"),
    [
        ("Widerstandsmoment [m³]", "section_modulus_m3"),
        ("Kerbfall [MPa]", "category_MPa"),
        ("Local concentration", "stress_factor"),
    ],
)
def test_a_details_value_in_an_unknown_column_does_not_yield_to_the_lines(desk, heading, key):
    cells = {"built_year": 2020, heading: 36}
    assert f'did you mean "{key}"' in run(desk, DECK, GENERAL_DETAIL, cells, status=2)


def test_a_stress_concentration_counts_under_its_usual_name(desk):
    cells = DETAIL | {"Concrete [m³]": 150, "fck [MPa]": 40}
    assert run(desk, DECK, FATIGUE, cells) == "passes"
    assert run(desk, DECK, FATIGUE, cells | {"SCF": 8}) == "fails"


def test_a_lone_category_is_that_of_the_first_detail_of_its_case(desk):
    own = "[[fatigue.details]]\nname = 'plate'\nsection_modulus_m3 = 0.07\ncategory_MPa = 71\n"
    assert run(desk, DECK + own, FATIGUE, {"built_year": 2020, "category_MPa": 36}) == "fails"
    damages = {row["detail"]: float(row["damage"]) for row in desk.table("fatigue_life.csv")}
    assert damages["the register's"] > (71 / 36) ** 3 * damages["plate"] > 0


def test_a_cell_does_not_replace_a_distribution_or_a_number(desk):
    random = DECK.replace("8e10", "{ distribution = 'lognormal', mean = 8e10, cov = 0.2 }")
    cells = {"first_frequency_hz": 9}
    assert "would replace the distribution of EI_Nm2" in run(desk, random, cells=cells, status=2)
    for stale in cells, {"EI_Nm2": 9e10}:
        assert "would replace the EI_Nm2 in" in run(desk, DECK, cells=stale, status=2)
    assert run(desk, DECK.replace("= 20", "= [20]"), cells={"spans_m": 20.0}) == "passes"


def test_a_case_in_a_subfolder_reads_its_own_records_and_trains(desk):
    case = desk.folder / "b2" / "own.toml"
    case.parent.mkdir()
    (case.parent / "passage.csv").write_bytes((CONFIGS / "data" / "passage_1.csv").read_bytes())
    (case.parent / "railcar").write_text("position_m,load_kN\n0,100\n10,100\n")
    (desk.folder / "passage.csv").write_text("another bridge's\n")
    case.write_text(
        DECK.replace("8e10", "5.5e10")
        + "[measured]\nrecords = ['passage.csv']\n"
        + "[[scenarios]]\nname = 'local'\nset = { 'traffic.trains' = ['railcar', 'ICE2'] }\n"
    )
    (desk.folder / "register.csv").write_text(
        "name,case_file,line_speed_kmh\none,b2/own.toml,120\n"
    )
    desk.call("run", "register.csv", "--out=out")
    assert desk.column("ranking.csv", "first_frequency_hz") == pytest.approx([8.1], rel=0.02)
    assert {"railcar", "ICE2"} < {row["train"] for row in desk.table("permitted_speeds.csv")}


def write_twins(desk, own=""):
    """The same deck as a plain row, and as a row with a case."""
    (desk.folder / "own.toml").write_text(DECK + own)
    (desk.folder / "register.csv").write_text(
        "name,route,km,spans_m,mass_kg_per_m,EI_Nm2,damping_percent,line_speed_kmh,case_file\n"
        "plain,R,0,20,14000,8e10,0.5,120,\nown,,20,,,,,120,own.toml\n"
    )


@pytest.mark.parametrize("row", ["plain", "own"])
def test_one_bridge_of_a_line_takes_the_command_lines_values_and_scenarios(desk, row):
    write_twins(desk)
    picked = "run", "register.csv", "--out=out", f"--bridge={row}", "--set=traffic.trains=ICE3"
    desk.call(*picked, "--set=bridge.first_frequency_hz=7")
    assert desk.column("modes.csv", "frequency_hz")[0] == pytest.approx(7)
    desk.call(*picked, "--set=scenarios=[{name='soft', set={'bridge.EI_Nm2'=2e10}}]")
    whole = desk.column("modes.csv", "frequency_hz")[0]
    assert desk.column("scenarios.csv", "first_frequency_hz") == pytest.approx([whole / 2])
    assert "nonsense" in desk.call(*picked, "--set=bridge.nonsense=1", status=2).stderr


def test_the_command_line_reaches_every_bridge_of_a_line(desk):
    write_twins(desk, "stiffness_factor = 1\n")
    desk.call("run", "register.csv", "--out=out", "--set=bridge.stiffness_factor=0.25")
    half = math.pi / 2 / 20**2 * math.sqrt(2e10 / 14000)
    assert desk.column("ranking.csv", "first_frequency_hz") == pytest.approx([half] * 2, rel=1e-3)


def test_a_bridge_bars_a_train_that_it_did_not_run_on_the_route_above_it(desk):
    write_twins(desk, "[traffic]\ntrains = ['ICE3', 'HSLM-A2']\n")
    desk.call("run", "register.csv", "--out=out")
    rows = desk.table("bottlenecks.csv")
    assert {row["route"] for row in desk.table("speed_profile.csv")} == {"R"}
    barred = {row["train"] for row in rows if row["name"] == "own" and not row["minutes_won"]}
    assert barred == {"all trains"} | {f"HSLM-A{i}" for i in range(1, 11) if i != 2}


def test_a_row_that_replaces_a_value_of_the_command_line_does_not_pass(desk):
    def verdict(*options):
        desk.call("run", "line.toml", "--out=out", *options)
        return desk.summary()["verdict"]

    assert run(desk, DECK, FATIGUE, DETAIL | {"line_speed_kmh": 110}) == "passes"
    weak = "--set=fatigue.details=[{section_modulus_m3=0.07, category_MPa=36}]"
    assert verdict(weak, "--bridge=one") == "fails"
    for change in weak, "--set=fatigue.built_year=1900", "--set=traffic.line_speed_kmh=300":
        assert verdict(change) == "incomplete"
        assert "of --set" in desk.summary()["not_checked"][0]["reason"]
    assert verdict("--set=traffic.line_speed_kmh=110") == "passes"


@pytest.mark.parametrize(
    ("own", "same", "other"),
    [
        ("[traffic]\nmaintenance = 'standard'", {"maintenance": "Standard"}, "careful"),
        ("[traffic]\nheavy_traffic = true", {"heavy_traffic": "yes"}, "no"),
        ("[traffic]\nload_factor = 1.1", {"load_factor": 1.1}, 1),
        ("[limits]\nacceleration_ms2 = 3.5", {"acceleration_ms2": 3.5}, 5),
        ("[analysis]\nmodes = 4", {"modes": 4}, 3),
        ("[fatigue]\nbuilt_year = 2000", {"built_year": 2000}, 2020),
    ],
)
def test_a_cell_may_repeat_any_key_of_its_case_but_not_change_it(desk, own, same, other):
    (key,) = same
    assert run(desk, DECK + own, FATIGUE, DETAIL | same) == "passes"
    said = run(desk, DECK + own, FATIGUE, DETAIL | {key: other}, status=2)
    assert f"would replace the {key} in" in said


def test_a_rows_type_does_not_replace_that_of_its_case(desk):
    steel = DECK.replace("damping_percent = 0.5", "type = 'steel'")
    assert "would replace the type in" in run(desk, steel, cells={"type": "reinforced"}, status=2)


@pytest.mark.parametrize("own", ["damping_percent = 2", "type = 'reinforced'"])
def test_a_rows_type_gives_way_to_a_damping_that_is_set_in_its_case(desk, own):
    run(desk, DECK, cells={})
    expected = desk.column("ranking.csv", "max_acceleration_ms2")
    run(desk, DECK.replace("damping_percent = 0.5", own), cells={"type": "reinforced"})
    assert desk.column("ranking.csv", "max_acceleration_ms2") < expected
    desk.call("run", "line.toml", "--out=out", "--set=bridge.damping_percent=0.5")
    assert desk.column("ranking.csv", "max_acceleration_ms2") == expected
    assert desk.summary()["verdict"] == "passes"


def test_the_command_line_removes_a_waiver_from_a_bridges_case_and_row_too(desk):
    waiver = "[limits]\nwaive = ['uplift']\n"
    run(desk, DECK + waiver, waiver, cells={"waive": "uplift"})
    assert desk.summary()["waived"]
    desk.call("run", "line.toml", "--out=out", "--unset=limits.waive")
    assert not desk.summary()["waived"]
