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
