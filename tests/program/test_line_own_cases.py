"""Where a bridge's own case meets its row and its line, nothing that fails is lost."""

import pytest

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
