"""Scenarios and remedies, beside measurements, mass cases and a fleet."""

import math

import pytest
from test_lost_inputs import STRONG, TRAFFIC, run, scenario

SPAN = {"spans_m": 16, "mass_kg_per_m": 26000, "EI_Nm2": 6e10, "damping_percent": 1.5}
MEASURED = {"first_frequency_hz": {"value": 9.3, "sd": 0.1}}


def lognormal(mean, cov=0.03):
    return {"distribution": "lognormal", "mean": mean, "cov": cov}


@pytest.mark.parametrize(
    ("keys", "factor"),
    [
        ({}, 0.5),
        ({"stiffness_factor": lognormal(1)}, lognormal(0.5)),
        # These cannot give the measurement, so the calibration puts in a factor of its own.
        ({"EI_Nm2": 4.5e10, "mass_kg_per_m": lognormal(26000)}, 0.5),
        ({"EI_Nm2": 4.5e10, "stiffness_factor": lognormal(1)}, lognormal(0.5)),
    ],
)
def test_a_scenario_of_half_the_stiffness_has_half_that_of_the_measured_bridge(desk, keys, factor):
    cracked = scenario("stiffness_factor", factor)
    few = {"sampling": {"samples": 8}} if keys else {}
    run(desk, bridge=SPAN | keys, measured=MEASURED, scenarios=cracked, **few)
    whole = desk.column("modes.csv", "frequency_hz")[0]
    assert whole == pytest.approx(9.3, rel=0.02)
    assert desk.column("scenarios.csv", "first_frequency_hz")[-1] == pytest.approx(
        whole / math.sqrt(2), rel=0.005
    )


@pytest.mark.parametrize("stated", [2e9, 3e9])
def test_a_scenario_cannot_state_a_fitted_value(desk, stated):
    key = "support_stiffness_N_per_m"
    case = {"bridge": SPAN | {key: 2e9}, "measured": MEASURED | {"fit": [key]}}
    done = run(desk, scenarios=scenario(key, stated), status=2, **case)
    assert f"cannot set {key}, which the fit has multiplied" in done.stderr


def test_a_remedy_cures_every_mass_case(desk):
    bridge = SPAN | {"mass_kg_per_m": 12000, "EI_Nm2": 2.5e10}
    bridge |= {"ballast_depth_m": 0.6, "ballast_width_m": 7}
    traffic = {"trains": ["HSLM-A1", "HSLM-A7"], "line_speed_kmh": 220, "maintenance": "careful"}
    traffic |= {"load_factor": lognormal(1, 0.04)}
    run(desk, bridge=bridge, traffic=traffic, reliability={"remedies": ["damping", "stiffness"]})
    assert desk.summary()["verdict"] == "fails"
    least = desk.summary()["reliability"]["least_added_percent"]
    for cure in (
        {"stiffness_factor": 1.01 + least["stiffness"] / 100},
        {"damping_percent": 1.55 + least["damping"]},
    ):
        run(desk, bridge=bridge | cure, traffic=traffic)
        assert desk.summary()["verdict"] == "passes"


def test_a_scenario_that_slows_the_lines_trains_does_not_pass_the_line(desk):
    slow = [{"name": "slow", "set": {"traffic.line_speed_kmh": 120}}]
    run(desk, bridge=STRONG, scenarios=slow)
    assert desk.summary()["verdict"] == "incomplete"
    assert [row["name"] for row in desk.summary()["not_checked"]] == ["speeds"]


def test_freight_at_its_own_speed_does_not_hold_a_new_train_back(desk):
    freight = {"traffic.trains": "EN15528-D4", "traffic.line_speed_kmh": 120}
    fleet = {"present": [{"train": "ICE3", "speed_kmh": 200}], "new": "ICE2"}
    run(desk, bridge=STRONG, fleet=fleet, scenarios=[{"name": "freight", "set": freight}])
    assert desk.summary()["verdict"] == "passes"
    assert desk.summary()["permitted_line_speed_kmh"] == TRAFFIC["line_speed_kmh"]


def test_a_scenario_that_repeats_the_traffic_runs_the_new_train(desk):
    fleet = {"present": [{"train": "ICE3", "speed_kmh": 200}], "new": "HSLM-A10"}
    cracked = {"bridge.EI_Nm2": 1e11}
    peaks = []
    for keys in cracked, cracked | {f"traffic.{key}": value for key, value in TRAFFIC.items()}:
        run(desk, bridge=STRONG, fleet=fleet, scenarios=[{"name": "cracked", "set": keys}])
        peaks += desk.column("scenarios.csv", "max_displacement_m")[-1:]
    assert peaks[0] == peaks[1]


LOW_DAMPING = {"damping_percent": {"value": 0.5, "sd": 0.01}}


def test_a_longer_span_keeps_the_measured_damping_and_not_that_of_its_type(desk):
    typed = {key: value for key, value in SPAN.items() if key != "damping_percent"}
    peaks = []
    for bridge in SPAN, typed | {"type": "reinforced"}:
        run(desk, bridge=bridge, measured=LOW_DAMPING, scenarios=scenario("spans_m", 17))
        peaks += desk.column("scenarios.csv", "max_acceleration_ms2")[-1:]
    assert peaks[1] == pytest.approx(peaks[0], rel=1e-4)


def test_a_scenario_of_imported_modes_keeps_the_measured_damping(desk):
    run(desk, bridge=SPAN | {"EI_Nm2": 3e10})
    for name in "modes.csv", "shapes.csv":
        (desk.folder / name).write_bytes((desk.folder / "out" / name).read_bytes())
    bridge = {"model": "modes", "spans_m": 16, "frequencies": "modes.csv", "shapes": "shapes.csv"}
    run(desk, bridge=bridge, measured=LOW_DAMPING, scenarios=scenario("stiffness_factor", 1))
    given, same = (own["max_acceleration_ms2"] for own in desk.summary()["scenarios"])
    assert same == pytest.approx(given, rel=1e-4)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"bridge.damping_percent": lognormal(2.5)}, "has replaced the distribution"),
        (
            {
                "sampling.correlations": [
                    {"between": ["EI_Nm2", "damping_percent"], "coefficient": 0.9}
                ]
            },
            "needs the correlations of its case",
        ),
        ({"Limits": {"waive": "uplift"}}, "which all scenarios share"),
    ],
)
def test_a_key_that_a_scenario_cannot_have_is_refused(desk, keys, words):
    bridge = SPAN | {"damping_percent": lognormal(2.5), "EI_Nm2": lognormal(6e10)}
    other = [{"name": "other", "set": keys}]
    assert words in run(desk, bridge=bridge, measured=LOW_DAMPING, scenarios=other, status=2).stderr


def test_a_fleet_is_compared_on_a_deck_with_a_damper(desk):
    bridge = SPAN | {"dampers": [{"type": "viscous", "x_m": 8, "damping_Ns_per_m": 1e6}]}
    (desk.folder / "bogie.csv").write_text("position_m,load_kN\n0,200\n3,200\n")
    fleet = {"present": [{"train": "bogie.csv", "speed_kmh": 140}], "new": "bogie.csv"}
    traffic = {"trains": "bogie.csv", "line_speed_kmh": 160, "lowest_speed_kmh": 190}
    done = run(desk, bridge=bridge, traffic=traffic, fleet=fleet)
    assert "fatigue was not compared" in done.stdout
    (row,) = (row for row in desk.table("fleet.csv") if row["quantity"] == "acceleration_ms2")
    run(desk, bridge=bridge, traffic={"trains": "bogie.csv", "speeds_kmh": list(range(80, 161, 2))})
    assert float(row["value"]) == pytest.approx(desk.summary()["max_acceleration_ms2"], rel=0.01)


def test_design_values_on_a_random_track_cover_those_of_other_draws(desk):
    bridge = {"spans_m": 8, "mass_kg_per_m": 9000, "first_frequency_hz": 16, "damping_percent": 1.5}
    run(
        desk,
        bridge=bridge,
        traffic={"trains": "ICE3-vehicles", "speeds_kmh": [250, 300]},
        track={"irregularity": "german_high", "layer": True},
        sampling={"samples": 8, "seed": 3},
        output={"effects": "all"},
    )
    rows = [row for row in desk.table("design_values.csv") if row["effect"] == "moment_Nm"]
    largest = max(desk.column("effects.csv", "max_moment_Nm"))
    assert largest < max(float(row["trains_max"]) for row in rows) < 1.5 * largest


def test_each_detail_has_the_life_of_its_own_worst_scenario(desk):
    bridge = {"spans_m": [16, 16], "mass_kg_per_m": 45000, "damping_percent": 2}
    details = [
        {"name": name, "x_m": x, "section_modulus_m3": modulus, "category_MPa": 71}
        for name, x, modulus in [("A", 8, 0.03), ("B", 24, 0.033)]
    ]
    fatigue = {"details": details, "traffic": [{"train": "ICE3", "per_day": 20}]}
    case = {"traffic": TRAFFIC | {"line_speed_kmh": 160}, "fatigue": fatigue}
    stiffnesses = [1.4e11, 0.6e11], [0.6e11, 1.4e11]
    alone, within_tolerance = [], []
    for stiffness in stiffnesses:
        run(desk, bridge=bridge | {"EI_Nm2": stiffness}, **case)
        alone.append(desk.column("fatigue_life.csv", "design_life_years"))
        within_tolerance.append(desk.column("fatigue_life.csv", "damage_within_tolerance"))
    other = scenario("EI_Nm2", stiffnesses[1])
    run(desk, bridge=bridge | {"EI_Nm2": stiffnesses[0]}, scenarios=other, **case)
    rows = desk.summary()["fatigue"]
    assert {row["scenario"] for row in rows} == {"as given", "other"}
    shortest = pytest.approx(list(map(min, *alone)), rel=1e-4)
    assert [row["remaining_life_years"] for row in rows] == shortest
    assert desk.column("fatigue_life.csv", "design_life_years") == shortest
    largest = pytest.approx(list(map(max, *within_tolerance)), rel=1e-4)
    assert desk.column("fatigue_life.csv", "damage_within_tolerance") == largest


def test_each_ratio_of_a_fleet_is_that_of_its_own_worst_scenario(desk):
    fleet = {"present": [{"train": "ICE2", "speed_kmh": 160}], "new": "ICE3"}
    case = {"traffic": TRAFFIC | {"line_speed_kmh": 250}, "fleet": fleet}
    alone = {}
    for name, stiffness in ("as given", 6e10), ("other", 4e10):
        run(desk, bridge=SPAN | {"EI_Nm2": stiffness}, **case)
        alone[name] = desk.column("fleet.csv", "ratio")
    run(desk, bridge=SPAN, scenarios=scenario("EI_Nm2", 4e10), **case)
    rows = desk.table("fleet.csv")
    assert {row["scenario"] for row in rows} == set(alone)
    for i, row in enumerate(rows):
        assert float(row["ratio"]) == alone[row["scenario"]][i] == max(r[i] for r in alone.values())


def test_a_scenario_may_take_the_dampers_out_of_service(desk):
    traffic = {"trains": "ICE3", "speeds_kmh": 250}
    run(desk, bridge=SPAN, traffic=traffic)
    bare = desk.summary()["max_acceleration_ms2"]
    bridge = SPAN | {"dampers": [{"type": "viscous", "x_m": 8, "damping_Ns_per_m": 1e6}]}
    run(desk, bridge=bridge, traffic=traffic, scenarios=scenario("dampers", []))
    (damped,) = desk.column("crossings.csv", "max_acceleration_ms2")
    without = desk.column("scenarios.csv", "max_acceleration_ms2")[-1]
    assert damped < without == pytest.approx(bare, rel=1e-3)
