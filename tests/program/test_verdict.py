"""Bridges that look safe to a narrower search, each with the value that shows them not to be.

The right values come from closed forms and independent solvers, or from a far stricter search.
"""

import json
import math
from statistics import NormalDist

import numpy as np
import pytest
from test_report import browse

TO_300 = {"from": 144, "to": 300, "step": 4}
PLAIN = {"waive": "track_defects"}  # the right probabilities are without that factor
SOUND = {"spans_m": 30, "mass_kg_per_m": 40000, "EI_Nm2": 9e11, "type": "prestressed"}
SLAB = {"model": "plate", "E_Pa": 34e9, "poisson": 0.2, "density_kg_per_m3": 2500}
SLAB |= {"ballast_depth_m": 0.5, "type": "reinforced"}


def beam(spans_m, mass, stiffness, kind, **more):
    return {"spans_m": spans_m, "mass_kg_per_m": mass, "EI_Nm2": stiffness, "type": kind, **more}


def lognormal(mean, cov):
    return {"distribution": "lognormal", "mean": mean, "cov": cov}


def inline(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {inline(own)}" for key, own in value.items()) + "}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list) else json.dumps(value)


def run(desk, bridge, traffic, *options, status=0, **tables):
    tables |= {"bridge": bridge, "traffic": traffic}
    (desk.folder / "span.toml").write_text(
        "\n".join(f"{k} = {inline(v)}" for k, v in tables.items())
    )
    return desk.run(*options, status=status)


def check(desk, name):
    return next(own for own in desk.summary()["checks"] if own["name"] == name)


def line(speed_kmh, trains="HSLM", **more):
    return {"trains": trains, "line_speed_kmh": speed_kmh, **more}


HIDDEN_FAILURES = {
    "between the speeds": (
        beam(17, 37200, 9.2699e10, "composite"),
        {"trains": "HSLM", "speeds_kmh": {"from": 144, "to": 360, "step": 4}},
        ("acceleration", 4.02),
    ),
    "at the end of a range": (
        beam(20, 40000, 6.1517e10, "prestressed"),
        {"trains": "HSLM", "speeds_kmh": TO_300 | {"step": 10}},
        ("acceleration", 3.88),
    ),
    "below 144 km/h": (
        beam(32.5, 12000, 5.7311e10, "composite"),
        line(160),
        ("acceleration", 4.68),
    ),
    "in the other direction": (
        beam([23, 30, 25], 13900, 9.011e10, "composite"),
        line(250),
        ("acceleration", 3.71),
    ),
    "with track defects": (
        beam(10, 16300, 1.6912e10, "reinforced"),
        line(250, maintenance="careful"),
        ("track_defects", 4.39),
    ),
    "by uplift": (beam([12, 26], 14000, 9e10, "composite"), line(200), ("uplift", 387e3)),
    "under HSLM-B": (
        beam(4.8, 32000, 2.4853e9, "reinforced"),
        {"trains": "HSLM", "speeds_kmh": 172},
        ("acceleration", 7.42),
    ),
    "in a mode above those of torsion": (
        beam(12, 22700, 2.3083e10, "reinforced", GJ_Nm2=5.524e9, polar_inertia_kgm2_per_m=56750),
        line(300),
        ("acceleration", 3.78),
    ),
    "with shear deformation": (
        SLAB | {"spans_m": 12, "width_m": 5, "thickness_m": 1.1},
        line(295, lowest_speed_kmh=300),
        ("acceleration", 4.08),
    ),
    "at an axle's entry": (
        beam(12, 12000, 1.2203e10, "prestressed", support_stiffness_N_per_m=2e9),
        {"trains": "HSLM-A2", "speeds_kmh": 212},
        ("acceleration", 10.38),
    ),
}


@pytest.mark.parametrize("where", HIDDEN_FAILURES)
def test_a_case_that_sets_nothing_finds_the_failure(desk, where):
    bridge, traffic, (name, right) = HIDDEN_FAILURES[where]
    run(desk, bridge, traffic)
    assert desk.summary()["verdict"] == "fails"
    assert check(desk, name)["value"] == pytest.approx(right, rel=0.01)
    assert not check(desk, name)["passed"]


@pytest.mark.parametrize("method", ["direct", "state_space"])
def test_no_method_misses_the_peak_at_an_axles_entry(desk, method):
    bridge, traffic, (name, right) = HIDDEN_FAILURES["at an axle's entry"]
    run(desk, bridge, traffic, analysis={"method": method})
    assert check(desk, name)["value"] == pytest.approx(right, rel=0.015)
    assert "moment_Nm" in desk.summary()["effects"]


def test_a_slab_is_searched_out_to_the_ends_of_its_sleepers(desk):
    slab = {"spans_m": 9, "width_m": 9, "thickness_m": 0.6, "skew_deg": 35, "GA_N": "rigid"}
    run(
        desk, SLAB | slab | {"track_offsets_m": [-2, 2]}, line(210, "HSLM-A2", lowest_speed_kmh=240)
    )
    summary = desk.summary()
    assert summary["max_acceleration_ms2"] == pytest.approx(3.71, rel=0.01)
    assert abs(summary["governing"]["offset_m"]) == pytest.approx(3.3)


def test_the_direct_method_checks_twist(desk):
    friction = {"type": "friction", "supports": [2], "friction_force_N": 40e3, "lever_m": 0.8}
    twisting = {"GJ_Nm2": 6.9e9, "polar_inertia_kgm2_per_m": 3.8e5, "track_offsets_m": [0.8]}
    bridge = beam(19, 30000, 1.1e11, "composite", bearings=[friction], **twisting)
    run(desk, bridge, line(220, "HSLM-A3", lowest_speed_kmh=240, both_directions=False))
    assert desk.summary()["verdict"] == "fails"
    assert check(desk, "twist")["value"] == pytest.approx(2.26e-3, rel=0.015)


def test_every_sample_is_checked_for_twist_whatever_is_written(desk):
    twisting = {"GJ_Nm2": lognormal(6.9e9, 0.1), "polar_inertia_kgm2_per_m": 3.8e5}
    bridge = beam(
        19, lognormal(30000, 0.04), 1.12e11, "composite", track_offsets_m=0.45, **twisting
    )
    traffic = line(220, ["HSLM-A3", "HSLM-A4", "HSLM-A9"], lowest_speed_kmh=144)
    tables = {"sampling": {"samples": 30}, "reliability": {"check": "twist"}}
    run(desk, bridge, traffic, output={"effects": "governing"}, **tables)
    assert check(desk, "twist")["value"] == pytest.approx(1.71e-3, rel=0.015)
    assert desk.summary()["exceedance"]["probability"] == pytest.approx(7 / 30)


def moment_envelope(desk):
    rows = [row for row in desk.table("design_values.csv") if row["effect"] == "moment_Nm"]
    return [[float(row[column]) for row in rows] for column in ("x_m", "trains_max")]


def test_a_bearing_that_yields_at_once_gives_the_peak_of_the_yielded_deck(desk):
    bridge = beam(20, 36000, 1.494e11, "prestressed", support_stiffness_N_per_m=3.6e9)
    traffic = {"trains": "HSLM-A6", "speeds_kmh": [260, 300]}
    fixed = {"refine_speeds": False}
    run(desk, bridge, traffic, analysis=fixed)
    yielded = desk.summary()["max_acceleration_ms2"]
    places, moments = moment_envelope(desk)
    bearings = [{"type": "bilinear", "yield_force_N": 1, "stiffness_ratio": 0.1}]
    run(
        desk,
        bridge | {"support_stiffness_N_per_m": 3.6e10, "bearings": bearings},
        traffic,
        analysis=fixed,
    )
    assert desk.summary()["max_acceleration_ms2"] == pytest.approx(yielded, rel=0.03)
    envelope = np.interp(places, *moment_envelope(desk))
    assert envelope == pytest.approx(moments, abs=0.08 * max(moments))


def test_vehicles_on_a_smooth_track_get_the_factor_for_its_defects(desk):
    traffic = line(250, "ICE3-vehicles", maintenance="careful", lowest_speed_kmh=144)
    run(desk, beam(15, 7000, 2.0682e10, "composite"), traffic)
    factor = 1 + (0.56 * math.exp(-2.25) + 0.5 * (15 * 12 / 80 - 1) * math.exp(-0.5625)) / 2
    plain = check(desk, "acceleration")["value"]
    assert check(desk, "track_defects")["value"] == pytest.approx(factor * plain, rel=1e-3)


RARE = beam(20, lognormal(44000, 0.04), lognormal(9.25e10, 0.11), "prestressed")
TWO_TRAINS = {"trains": ["HSLM-A1", "HSLM-A3"], "speeds_kmh": TO_300}
ON_THE_GRID = {"analysis": {"refine_speeds": False}, "limits": PLAIN}
HIDDEN_PROBABILITIES = {
    "with no method named": (RARE, TWO_TRAINS, ON_THE_GRID, 3.9e-3),
    "between the speeds": (
        {"spans_m": 17, "mass_kg_per_m": lognormal(46000, 0.03)}
        | {"first_frequency_hz": 8.58, "type": "composite"},
        {"trains": ["HSLM-A1", "HSLM-A2"], "speeds_kmh": TO_300 | {"to": 360}},
        {"sampling": {"method": "importance"}, "limits": PLAIN},
        6.5e-3,
    ),
    "in a resonance beyond a plateau": (
        beam(20, 44000, lognormal(9.65e10, 0.1), "prestressed"),
        TWO_TRAINS | {"load_factor": lognormal(1, 0.04)},
        ON_THE_GRID | {"sampling": {"method": "subset"}},
        2.4e-4,
    ),
    "after a measurement": (
        beam(20, lognormal(41000, 0.06), 0, "prestressed")
        | {"EI_Nm2": {"distribution": "uniform", "low": 7e10, "high": 1.1e11}},
        TWO_TRAINS,
        ON_THE_GRID
        | {"measured": {"first_frequency_hz": {"value": 6.45, "sd": 0.05}}}
        | {"sampling": {"method": "importance"}, "reliability": {"target_index": 4}},
        6.9e-5,
    ),
    "under LM71": (
        beam(40, 30000, lognormal(8.4e10, 0.1), "prestressed"),
        {"trains": "ICE3", "speeds_kmh": TO_300 | {"to": 192}, "maintenance": "careful"},
        {"limits": {"lm71_alpha": 1.21}},
        2.8e-3,
    ),
}


@pytest.mark.parametrize("where", HIDDEN_PROBABILITIES)
def test_a_rare_failure_fails_the_bridge(desk, where):
    bridge, traffic, tables, right = HIDDEN_PROBABILITIES[where]
    run(desk, bridge, traffic, **tables)
    summary = desk.summary()
    assert summary["verdict"] == "fails"
    assert summary["exceedance"]["probability"] == pytest.approx(right, rel=0.2)


def test_too_few_samples_settle_nothing_and_the_verdict_says_what_would(desk):
    done = run(desk, RARE, TWO_TRAINS, sampling={"samples": 20}, limits=PLAIN)
    summary = desk.summary()
    assert (summary["verdict"], summary["passed"]) == ("incomplete", False)
    assert [own["name"] for own in summary["not_checked"]] == ["probability"]
    assert "remove samples" in done.stdout


def test_lm71_on_a_long_span_lifts_the_end_of_a_short_one(desk):
    run(
        desk, beam([16, 30], 15000, 1.5e11, "prestressed"), {"trains": "HSLM-A1", "speeds_kmh": 100}
    )
    assert (desk.summary()["verdict"], check(desk, "uplift")["passed"]) == ("fails", True)
    # By the equation of three moments, and by influence lines, with a factor of 1.14.
    assert check(desk, "lm71_uplift")["limit"] == pytest.approx(400e3, rel=0.01)
    assert check(desk, "lm71_uplift")["value"] == pytest.approx(1.14 * 480e3, rel=0.01)


def test_a_runs_own_modes_are_enough_though_they_end_before_the_cut_off(desk):
    traffic = {"trains": "HSLM-A1", "speeds_kmh": 200}
    run(desk, beam([17, 26], 24000, 1.3e11, "prestressed"), traffic)
    assert desk.column("modes.csv", "frequency_hz")[-1] < 30
    (desk.folder / "out").rename(desk.folder / "first")
    files = {"frequencies": "first/modes.csv", "shapes": "first/shapes.csv"}
    run(desk, {"model": "modes", **files}, traffic, limits={"waive": ["twist", "uplift"]})
    assert desk.summary()["verdict"] == "passes"


def test_each_sample_is_held_to_its_own_limit(desk):
    limits = PLAIN | {"acceleration_ms2": lognormal(1.5, 0.15)}
    traffic = {"trains": "HSLM", "speeds_kmh": [280, 300]}
    run(desk, beam(20, 36000, 8.404e10, "prestressed"), traffic, limits=limits)
    summary = desk.summary()
    assert summary["verdict"] == "fails"
    spread = math.sqrt(math.log(1 + 0.15**2))
    right = NormalDist(-(spread**2) / 2, spread).cdf(
        math.log(summary["max_acceleration_ms2"] / 1.5)
    )
    assert summary["exceedance"]["probability"] == pytest.approx(right, rel=0.1)


def test_a_file_of_samples_passes_if_every_row_does(desk):
    masses = desk.folder / "masses.csv"
    masses.write_text("mass_kg_per_m,EI_Nm2\n40000,9e11\n42000,9e11\n9000,5e10\n")
    done = run(desk, SOUND, line(250), sampling={"file": "masses.csv", "samples": 2})
    assert desk.summary()["verdict"] == "passes"
    assert "only the first 2 rows" in done.stdout
    run(desk, SOUND, line(250), sampling={"file": "masses.csv"})
    assert desk.summary()["verdict"] == "fails"


FRAME = {"leg_height_m": 6, "leg_EI_Nm2": 3e10, "leg_mass_kg_per_m": 20000}


@pytest.mark.parametrize(
    "bridge",
    [
        SOUND,
        beam(16, 40000, 9e10, "reinforced", portal=FRAME),
        SLAB | {"spans_m": 12, "width_m": 7, "thickness_m": 1.3},
    ],
    ids=["beam", "frame", "slab"],
)
def test_a_sound_deck_passes_with_no_option_set(desk, bridge):
    done = run(desk, bridge, line(200), "--require-pass")
    summary = desk.summary()
    assert (summary["verdict"], summary["passed"]) == ("passes", True)
    assert summary["not_checked"] == summary["narrowed"] == summary["waived"] == []
    assert summary["permitted_line_speed_kmh"] == 200
    assert "never checked strength" in done.stdout


def test_a_sound_deck_with_random_inputs_is_shown_to_meet_the_usual_target(desk):
    run(desk, SOUND | {"EI_Nm2": lognormal(9e11, 0.05)}, line(200, "ICE3", lowest_speed_kmh=200))
    summary = desk.summary()
    assert summary["verdict"] == "passes"
    assert summary["exceedance"]["high"] < 1.08e-4


def test_what_was_left_out_stands_beside_the_verdict_everywhere(desk):
    run(desk, SOUND, line(200), "--set=analysis.modes=5")
    (desk.folder / "out").rename(desk.folder / "beam")
    imported = {"model": "modes", "frequencies": "beam/modes.csv", "shapes": "beam/shapes.csv"}
    done = run(desk, imported, line(200), "--require-pass", status=3)
    summary = desk.summary()
    assert (summary["verdict"], summary["passed"]) == ("incomplete", False)
    assert [own["name"] for own in summary["not_checked"]] == ["twist", "uplift"]
    page = browse(desk)["text"]
    for omission in summary["not_checked"]:
        assert omission["reason"] in done.stdout
        assert omission["reason"] in page[: page.index("\nThe deck\n")]

    done = run(desk, imported, line(200), "--require-pass", limits={"waive": ["twist", "uplift"]})
    assert "waived        twist, uplift" in done.stdout
    assert desk.summary()["verdict"] == "passes"


def test_trains_beyond_lm71_are_named_in_the_sign_that_it_lacks(desk):
    bridge, traffic, _ = HIDDEN_FAILURES["below 144 km/h"]
    assert "beyond LM71   hogging moment" in run(desk, bridge, traffic).stdout
    hogging = next(own for own in desk.summary()["beyond_lm71"] if own["trains"] < 0)
    assert (hogging["effect"], hogging["lm71"]) == ("moment_Nm", pytest.approx(0, abs=1))
    assert hogging["from_m"] < 32.5 / 2 < hogging["to_m"]


def test_a_low_permitted_speed_passes_as_a_case_of_its_own(desk):
    bridge = beam(22, 25000, 1.4e11, "prestressed", support_stiffness_N_per_m=[8e9, 5e9])
    traffic = {"trains": "HSLM-A10", "line_speed_kmh": 160}
    run(desk, bridge, traffic | {"lowest_speed_kmh": 80})
    from_80 = desk.summary()["permitted_line_speed_kmh"]
    run(desk, bridge, traffic)
    permitted = desk.summary()["permitted_line_speed_kmh"]
    assert permitted < from_80
    run(desk, bridge, traffic | {"line_speed_kmh": math.floor(permitted)}, "--require-pass")


def test_a_line_finds_the_peaks_between_its_speeds_and_gives_the_line_speed(desk):
    (desk.folder / "line.csv").write_text(
        "name,spans_m,mass_kg_per_m,first_frequency_hz,type,line_speed_kmh\n"
        "river,28,18600,6.27,composite,200\nsound,30,40000,8.3,prestressed,200\n"
        "in tonnes,30,4e6,8.3,prestressed,200\n"
    )
    desk.call("run", "line.csv", "--out=out", "--require-pass", status=3)
    river, sound, odd = desk.table("ranking.csv")
    assert [row["verdict"] for row in (river, sound, odd)] == ["fails", "passes", "incomplete"]
    assert float(river["permitted_line_speed_kmh"]) == pytest.approx(
        float(river["highest_passing_speed_kmh"]) / 1.2
    )
    assert "4e+06 kg/m" in odd["not_checked"]
