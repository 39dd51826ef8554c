"""Fatigue of one bridge, against fatpack, the code's λ₁ and beams worked by hand."""

import csv
import json
import math
from pathlib import Path

import pytest
from test_report import browse, curves

PEERS = Path(__file__).parents[1] / "peers"
CASE = """\
[bridge]
spans_m = [30]
mass_kg_per_m = 12000
first_frequency_hz = 6
type = "steel"
[traffic]
trains = ["ICE3"]
speeds_kmh = [100]
[fatigue]
traffic = [{ train = "ICE3", speed_kmh = 250, per_day = 40 }]
[[fatigue.details]]
name = "flange"
x_m = 15.0
section_modulus_m3 = 0.1
category_MPa = 71
partial_factor = 1.35
"""
SLOPE_5 = "curve = [[2e6, 100], [6.4e7, 50]], partial_factor = 1"


def run(desk, *changes, case=CASE, **options):
    (desk.folder / "span.toml").write_text(case)
    return desk.run(*(f"--set={change}" for change in changes), **options)


def damage(desk, *changes, **options):
    run(desk, *changes, **options)
    return desk.column("fatigue.csv", "damage_per_passage")[0]


def check(desk):
    return next(check for check in desk.summary()["checks"] if check["name"] == "fatigue")


@pytest.mark.parametrize("peer", json.loads((PEERS / "fatpack.json").read_text()))
def test_a_passage_does_the_damage_that_scipy_and_fatpack_find(desk, peer):
    # A stress that is 0.3 % off changes the damage by 1.5 to 3 %.
    assert damage(desk, case=peer["case"]) == pytest.approx(peer["damage_per_passage"], rel=0.03)


def test_static_stresses_give_the_lambda_1_of_the_twelve_trains_and_two_mixes(desk):
    with (PEERS / "lambda1.csv").open() as file:
        rows = list(csv.DictReader(file))
    (desk.folder / "spans.csv").write_text(
        "name,spans_m,first_frequency_hz\n"
        + "".join(f"{row['L_m']},{row['L_m']},{150 / float(row['L_m'])}\n" for row in rows)
    )
    types = []
    for number, speed in enumerate([200, 160, 250, 250, 80, 100, 120, 100, 120, 120, 120, 100], 1):
        axles = desk.call("trains", f"fatigue-{number}").stdout.split()[1:]
        tonnes = sum(float(axle.split(",")[1]) for axle in axles) / 10
        types.append(
            f"{{train='fatigue-{number}',speed_kmh={speed},per_day={25e6 / 365 / tonnes}}}"
        )
    run(
        desk,
        case=f"""line.bridges = "spans.csv"
        bridge = {{ mass_kg_per_m = 20000, damping_percent = 2 }}
        traffic = {{ trains = "ICE3", speeds_kmh = [100] }}
        [fatigue]
        stresses = "static"
        built_year = 2000
        assessment_year = 2000
        traffic = [{",".join(types)}, "standard", "heavy"]
        details = [{{ section_modulus_m3 = 1, {SLOPE_5} }}]""",
    )
    found = desk.table("fatigue.csv")
    for row in rows:
        sums = [float(own["damage"]) for own in found if own["name"] == row["L_m"]]
        phi = min(max(1.44 / (math.sqrt(float(row["L_m"])) - 0.2) + 0.82, 1), 1.67)
        lm71 = phi * float(row["lm71_midspan_moment_kNm"]) / 1000
        ours = [100 * own**0.2 / lm71 for own in [*sums[:12], sum(sums[12:20]), sum(sums[20:])]]
        assert ours == pytest.approx([float(value) for value in list(row.values())[2:]], rel=0.008)


@pytest.mark.parametrize("x", [7.77, 20, 33.1])
def test_one_axle_on_two_spans_gives_the_range_of_the_three_moment_equation(desk, x):
    def moment(at):
        over_pier = -(own := min(at, 40 - at)) * (400 - own * own) / 1600
        here, load = (x, at) if x <= 20 else (40 - x, 40 - at)
        return over_pier * here / 20 + max(0, min(load * (20 - here), here * (20 - load)) / 20)

    (desk.folder / "axle.csv").write_text("position_m,load_kN\n0,100\n")
    run(
        desk,
        "bridge.spans_m=[20, 20]",
        "fatigue.traffic=[{train='axle.csv', speed_kmh=6, per_day=1}]",
        f"fatigue.details=[{{x_m={x}, section_modulus_m3=0.1, {SLOPE_5}}}]",
    )
    line = [moment(at / 100) for at in range(4001)]
    found = desk.column("fatigue.csv", "largest_range_MPa")
    assert found == pytest.approx([max(line) - min(line)], rel=0.01)  # it still vibrates a little


def test_the_damage_of_the_periods_adds_up_to_the_verdict_and_the_life(desk):
    passage = damage(desk)
    assert desk.column("fatigue.csv", "damage_per_year") == pytest.approx([passage * 40 * 365])
    assert check(desk)["required"]
    assert desk.summary()["verdict"] == "passes"

    per_day = 0.004 / 365 / passage
    periods = (
        f"{{train='ICE3', speed_kmh=250, per_day={per_day}, to_year=2030}},"
        f"{{train='ICE3', speed_kmh=250, per_day={5 * per_day}, from_year=2030}}"
    )
    years = "fatigue.built_year=1980", "fatigue.assessment_year=2020", "fatigue.years=60"
    done = run(desk, *years, f"fatigue.traffic=[{periods}]")
    assert check(desk)["value"] == pytest.approx(50 * 0.004 + 50 * 0.02)
    (life,) = desk.table("fatigue_life.csv")
    assert float(life["past_damage"]) == pytest.approx(0.16)
    assert float(life["remaining_life_years"]) == pytest.approx(10 + 0.8 / 0.02)
    by_year = {row["year"]: float(row["damage"]) for row in desk.table("fatigue_years.csv")}
    assert by_year["2030"] == pytest.approx(0.22)
    assert "fails: fatigue damage is at 120 %" in done.stdout
    assert "this leaves out fatigue" in done.stdout
    run(desk, *years, f"fatigue.traffic=[{periods}]", "limits.waive=fatigue")
    assert desk.summary()["verdict"] == "passes"
    run(desk, *years, f"fatigue.traffic=[{periods}]", "fatigue.years=5")
    assert desk.column("fatigue_life.csv", "remaining_life_years") == pytest.approx([50])


@pytest.mark.parametrize("slip", ["x_m=0, section_modulus_m3=0.1", "section_modulus_m3=100"])
def test_a_detail_with_next_to_no_stress_does_not_pass(desk, slip):
    run(desk, f"fatigue.details=[{{{slip}, category_MPa=71}}]")
    assert [own["name"] for own in desk.summary()["not_checked"]] == ["plausibility"]


def test_trains_that_meet_add_their_ranges_as_in_lambda_4(desk):
    (desk.folder / "axle.csv").write_text("position_m,load_kN\n0,200\n")
    one = [
        "fatigue.traffic=[{train='axle.csv', speed_kmh=100, per_day=10}]",
        f"fatigue.details=[{{x_m=15, section_modulus_m3=0.05, {SLOPE_5}}}]",
        "fatigue.stresses=static",
    ]
    two = [*one, "bridge.track_offsets_m=[-2, 2]", "bridge.GJ_Nm2=1e12"]
    two.append("bridge.polar_inertia_kgm2_per_m=1e5")
    alone = damage(desk, *one)
    assert damage(desk, *two) == pytest.approx(alone * (0.88 + 0.12 * 2**5 / 2), rel=0.005)
    per_year = desk.column("fatigue.csv", "damage_per_year")[0]
    assert per_year == pytest.approx(2 * 3650 * desk.column("fatigue.csv", "damage_per_passage")[0])
    assert damage(desk, *two, "fatigue.meeting_percent=0") == pytest.approx(alone, rel=0.005)


def test_the_lambda_method_is_worked_beside_it(desk):
    run(desk, "fatigue.traffic=[{mix='standard', million_tonnes_per_year=50}]", "fatigue.years=50")
    _, *numbers, _ = desk.table("fatigue_life.csv")[0].items()
    life = {key: float(value or 0) for key, value in numbers}
    factors = [life[f"lambda_{number}"] for number in range(1, 5)]
    assert factors == pytest.approx([0.65, 1.148, 0.871, 1], abs=0.001)
    assert life["lm71_range_MPa"] == pytest.approx(122.9, rel=0.002)
    assert life["lambda_utilisation"] == pytest.approx(0.65 * 1.093 * 122.9 * 1.35 / 71, rel=0.003)


def test_a_pass_that_a_slightly_lower_frequency_would_undo_is_incomplete(desk):
    near = "bridge.first_frequency_hz=3.6", "bridge.mass_kg_per_m=40000"
    near += ("fatigue.traffic=[{train='HSLM-A1', speed_kmh=223, per_day=0.5}]",)
    run(desk, *near)
    assert check(desk)["passed"]
    (omission,) = desk.summary()["not_checked"]
    assert "4.3 % lower" in omission["reason"]
    run(desk, *near, "fatigue.frequency_tolerance_percent=0.5")
    assert desk.summary()["verdict"] == "passes"


def test_random_loads_give_the_distribution_of_life_and_its_fifth_percentile_decides(desk):
    own_curve = f"fatigue.details=[{{x_m=15, section_modulus_m3=0.02, {SLOPE_5}}}]"
    run(desk, own_curve)
    plain = check(desk)["value"]
    loads = "traffic.load_factor={distribution='lognormal', mean=1, cov=0.1}"
    run(desk, own_curve, loads, "fatigue.samples=2000", "sampling.samples=20")
    sigma = math.sqrt(math.log(1.01))
    exact = plain * math.exp(5 * (1.645 * sigma - sigma**2 / 2))
    assert check(desk)["value"] == pytest.approx(exact, rel=0.06)  # three standard errors
    assert len(desk.table("fatigue_samples.csv")) == 2000
    seen = browse(desk)
    assert "Fatigue" in seen["headings"]
    assert [len(curves(seen, f"fatigue-{name}")) for name in ("speeds", "years", "lives")] == [
        2
    ] * 3


def test_the_curve_against_speed_has_its_peak_at_resonance(desk):
    run(
        desk,
        "bridge.first_frequency_hz=3.6",
        "fatigue.traffic=[{train='HSLM-A1', speed_kmh=250, per_day=1}]",
    )
    worst = max(desk.table("fatigue_speeds.csv"), key=lambda row: float(row["damage_per_passage"]))
    assert float(worst["speed_kmh"]) == pytest.approx(18 * 3.6 * 3.6, rel=0.01)


def test_a_deck_with_a_damper_is_not_passed_on_stresses_that_leave_it_out(desk):
    run(desk, "bridge.dampers=[{type='viscous', x_m=15, damping_Ns_per_m=1e5}]")
    assert [own["name"] for own in desk.summary()["not_checked"]] == ["fatigue"]
    assert not (desk.folder / "out" / "fatigue.csv").exists()


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (
            "x_m = 15.0",
            "x_m = 31",
            "span.toml:13: fatigue.details.x_m is 31, which is off the deck",
        ),
        ("= 0.1\n", "= 360000\n", "section_modulus_m3 is 360000"),
        ("category_MPa = 71\n", "", "category_MPa"),
        ("= 71", "= 71e6", "category_MPa is 7.1e+07"),
        ("1.35", "0.74", "partial_factor is 0.74"),
        ("category_MPa = 71", "curve = [[71, 2e6], [32, 1e8]]", "curve"),
        ('train = "ICE3"', 'train = "HSLM-A"', "is a family of trains"),
        ("40 }]", "40, from_year = 2000 }]", "needs built_year or assessment_year"),
        ("40 }]", "40, from_year = 2000 }]\nbuilt_year = 1990", "has no train in 1990"),
        ("per_day", "perday", 'did you mean "per_day"'),
    ],
)
def test_a_slip_is_named(desk, old, new, words):
    assert words in run(desk, case=CASE.replace(old, new), status=2).stderr
