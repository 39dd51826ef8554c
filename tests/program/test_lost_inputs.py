"""Where two features meet, each input that is accepted counts."""

import numpy as np
import pytest
from test_verdict import inline

SPAN = {"spans_m": 16, "mass_kg_per_m": 12000, "EI_Nm2": 2.1e10, "damping_percent": 1.2}
TRAFFIC = {"trains": "HSLM-A1", "line_speed_kmh": 250}
STRONG = {"spans_m": 16, "mass_kg_per_m": 30000, "EI_Nm2": 1.5e11, "damping_percent": 1.2}
FLANGE = {"name": "flange", "x_m": 8, "section_modulus_m3": 0.03, "category_MPa": 71}
FATIGUE = {"traffic": {"train": "ICE2", "speed_kmh": 200, "per_day": 80}, "details": [FLANGE]}


def write(desk, name, **tables):
    (desk.folder / name).write_text("\n".join(f"{k} = {inline(v)}" for k, v in tables.items()))


def run(desk, *options, status=0, **tables):
    write(desk, "span.toml", **{"traffic": TRAFFIC} | tables)
    return desk.run(*options, status=status)


def scenario(key, value):
    return [{"name": "other", "set": {f"bridge.{key}": value}}]


def test_an_unknown_frequency_is_no_faster_than_any_in_its_range(desk):
    rows = [f"f{hz},19,23000,{hz},reinforced" for hz in ["", *np.arange(43, 105) / 10]]
    (desk.folder / "rows.csv").write_text(
        "\n".join(["name,spans_m,mass_kg_per_m,first_frequency_hz,type", *rows])
    )
    traffic = TRAFFIC | {"line_speed_kmh": 160}
    run(desk, line={"bridges": "rows.csv"}, traffic=traffic, limits={"waive": "survey"})
    rows = desk.table("permitted_speeds.csv")
    unknown, *known = (float(row["permitted_line_speed_kmh"]) for row in rows)
    assert min(known) < 150
    assert 0.9 * min(known) < unknown <= min(known)


def test_a_value_that_a_file_of_samples_would_replace_is_refused(desk):
    (desk.folder / "samples.csv").write_text("mass_kg_per_m\n30000\n31000\n")
    (desk.folder / "rows.csv").write_text("name,case_file,mass_kg_per_m\nA,own.toml,30000\n")
    case = {"bridge": STRONG, "sampling": {"file": "samples.csv"}}
    write(desk, "own.toml", traffic=TRAFFIC, **case)
    for refused in (
        run(desk, status=2, scenarios=scenario("mass_kg_per_m", 9000), **case),
        run(desk, "--set=bridge.mass_kg_per_m=9000", status=2, **case),
        run(desk, status=2, line={"bridges": "rows.csv"}),
    ):
        assert "file of samples" in refused.stderr


def test_a_scenario_keeps_the_damping_that_it_states_beside_a_measured_one(desk):
    measured = {"damping_percent": {"value": 6, "sd": 0.1}}
    run(desk, bridge=SPAN, measured=measured, scenarios=scenario("damping_percent", 1.2))
    calibrated, stated = (own["max_acceleration_ms2"] for own in desk.summary()["scenarios"])
    run(desk, bridge=SPAN)
    assert stated == pytest.approx(desk.summary()["max_acceleration_ms2"], rel=1e-3)
    assert calibrated < stated / 2


def test_the_worst_row_of_a_file_of_samples_decides_fatigue(desk):
    (desk.folder / "samples.csv").write_text("load_factor\n" + "1\n" * 219 + "1.5\n")
    damages = []
    for more in {"sampling": {"file": "samples.csv"}}, {"traffic": TRAFFIC | {"load_factor": 1.5}}:
        run(desk, bridge=STRONG, fatigue=FATIGUE, **more)
        damages += [own["value"] for own in desk.summary()["checks"] if own["name"] == "fatigue"]
    assert damages[0] == pytest.approx(damages[1], rel=1e-3)
    assert damages[0] > 0


def test_a_softer_scenario_at_the_same_frequency_does_not_pass(desk):
    bridge = {"spans_m": 16, "mass_kg_per_m": 30000, "first_frequency_hz": 12, "type": "reinforced"}
    run(desk, bridge=bridge, scenarios=scenario("GA_N", 2e10))
    assert [row["verdict"] for row in desk.summary()["scenarios"]] == ["passes", "incomplete"]


def test_a_rows_cells_reach_the_fatigue_of_its_own_case(desk):
    years = {"assessment_year": 2027, "years": 10}
    write(
        desk,
        "own.toml",
        bridge=STRONG,
        fatigue=FATIGUE | years,
    )
    (desk.folder / "rows.csv").write_text(
        "name,case_file,built_year\nA,own.toml,2020\nB,own.toml,1952\n"
    )
    run(desk, line={"bridges": "rows.csv"})
    new, old = desk.column("fatigue_life.csv", "damage")
    assert old == pytest.approx(new * 85 / 17, rel=1e-3)


def test_a_row_with_no_detail_in_a_register_of_details_is_incomplete(desk):
    (desk.folder / "rows.csv").write_text(
        "name,section_modulus_m3,category_MPa,built_year\nA,0.3,160,1990\nB,,,1990\n"
    )
    run(desk, line={"bridges": "rows.csv"}, bridge=STRONG)
    assert {row["name"]: row["verdict"] for row in desk.table("ranking.csv")} == {
        "A": "passes",
        "B": "incomplete",
    }


def test_a_bridges_annex_does_not_displace_the_lines(desk):
    write(desk, "strict.toml", limits={"acceleration_ms2": 0.1})
    write(desk, "other.toml", limits={"lm71_alpha": 1.21})
    write(desk, "own.toml", bridge=STRONG, limits={"annex": "other.toml"})
    (desk.folder / "rows.csv").write_text("name,case_file\nA,own.toml\n")
    refused = run(desk, status=2, line={"bridges": "rows.csv"}, limits={"annex": "strict.toml"})
    assert "names another" in refused.stderr


def test_one_imported_mode_with_implausible_damping_does_not_pass(desk):
    run(desk, bridge=SPAN)
    (desk.folder / "shapes.csv").write_bytes((desk.folder / "out/shapes.csv").read_bytes())
    modes = (desk.folder / "out/modes.csv").read_text()
    (desk.folder / "modes.csv").write_text(modes.replace(",1.2,", ",40,", 1))
    bridge = {"model": "modes", "spans_m": 16, "frequencies": "modes.csv", "shapes": "shapes.csv"}
    run(desk, bridge=bridge, limits={"waive": ["twist", "uplift"]})
    assert "mode 1 is 40" in desk.summary()["not_checked"][0]["reason"]


def spread(desk, key, low, high):
    """The tables of a case in which a key of the bridge varies, by a file and by a distribution."""
    (desk.folder / "rows.csv").write_text(f"{key}\n{low}\n{high}\n")
    yield {key: high}, {"sampling": {"file": "rows.csv"}}
    yield {key: {"distribution": "uniform", "low": low, "high": high}}, {}


def test_a_deck_of_unknown_depth_is_as_doubtful_as_its_most_flexible_sample(desk):
    bridge = {"spans_m": 45, "mass_kg_per_m": 25000, "EI_Nm2": 1e11, "damping_percent": 1.5}
    traffic = TRAFFIC | {"line_speed_kmh": 120}
    run(desk, bridge=bridge, traffic=traffic)
    (doubt,) = desk.summary()["not_checked"]
    assert doubt["name"] == "end_displacement"
    for keys, tables in spread(desk, "EI_Nm2", 1e11, 1.6e11):
        run(desk, bridge=bridge | keys, traffic=traffic, **tables)
        assert desk.summary()["not_checked"] == [doubt]


def doubts(desk):
    names = [doubt["name"] for doubt in desk.summary()["not_checked"]]
    return [name for name in names if name != "probability"]


def few_of(spreads):
    return [(keys, {"sampling": {"samples": 4}} | tables) for keys, tables in spreads]


def test_a_long_sample_of_unknown_depth_is_judged_by_its_own_span(desk):
    bridge = {"mass_kg_per_m": 25000, "EI_Nm2": 1e11, "damping_percent": 1.5}
    for keys, tables in few_of(spread(desk, "spans_m", 36, 45)):
        run(desk, bridge=bridge | keys, traffic=TRAFFIC | {"line_speed_kmh": 100}, **tables)
        assert doubts(desk) == ["end_displacement"]


def test_a_doubtful_row_is_found_though_it_is_the_extreme_of_no_column(desk):
    sound = [f"{20 + row},{6e11 + row * 1e10}" for row in range(30)]
    rows = ["spans_m,EI_Nm2", "24,1.55e10", *sound, "45,1.05e11"]
    (desk.folder / "rows.csv").write_text("\n".join(rows))
    bridge = {"spans_m": 45, "mass_kg_per_m": 25000, "EI_Nm2": 1e11, "damping_percent": 1.5}
    traffic = {"trains": "ICE3", "speeds_kmh": 100}
    run(desk, bridge=bridge, traffic=traffic, sampling={"file": "rows.csv"})
    assert doubts(desk) == ["end_displacement"]


def test_a_sample_under_seven_metres_meets_hslm_b(desk):
    bridge = {"mass_kg_per_m": 16000, "EI_Nm2": 3.8e9, "type": "reinforced"}
    traffic = {"trains": "HSLM", "line_speed_kmh": 110}
    run(desk, bridge=bridge | {"spans_m": 6.9}, traffic=traffic)
    alone = desk.summary()
    assert alone["verdict"] == "fails"
    for keys, tables in few_of(spread(desk, "spans_m", 6.9, 7.2)):
        run(desk, bridge=bridge | keys, traffic=traffic, **tables)
        assert desk.summary()["verdict"] == "fails"
        assert any("both sides of 7 m" in text for text in desk.summary()["assumed"])
        run(desk, bridge=bridge | keys, traffic=traffic | {"trains": "HSLM-A1"}, **tables)
        assert "HSLM-B" in doubts(desk)


def test_a_good_row_does_not_hide_the_doubt_of_another(desk):
    footings = {
        "footing_length_m": 5,
        "footing_width_m": 10,
        "footing_mass_kg": 150000,
        "soil_shear_modulus_Pa": 2e8,
        "radiation_damping": True,
    }
    bridge = {"spans_m": 14, "mass_kg_per_m": 24000, "EI_Nm2": 4.3e10, "damping_percent": 1}
    bridge |= {"deck_depth_m": 1.2, "footings": footings}
    ice = {"trains": "ICE3", "line_speed_kmh": 250, "sleeper_spacing_m": 0.6, "load_factor": 1.3}
    (desk.folder / "rows.csv").write_text("soil_shear_modulus_Pa\n2e8\n2e10\n")
    for tables in {}, {"sampling": {"file": "rows.csv"}}:
        run(desk, bridge=bridge, traffic=ice, **tables)
        assert doubts(desk) == ["radiation"]
    (desk.folder / "rows.csv").write_text("load_factor\n1\n0.1\n1.1\n")
    run(desk, bridge=STRONG, sampling={"file": "rows.csv"})
    assert "in sample 1, load_factor is 0.1" in desk.summary()["not_checked"][0]["reason"]


def test_the_tolerance_of_the_frequency_holds_for_the_samples_of_fatigue(desk):
    bridge = {"spans_m": 16, "mass_kg_per_m": 45000, "first_frequency_hz": 7.8}
    service = {"train": "ICE3", "speed_kmh": 220, "per_day": 1.2}
    fatigue = {"traffic": service, "details": [FLANGE | {"section_modulus_m3": 0.06}]}
    case = {"traffic": TRAFFIC | {"line_speed_kmh": 220}, "fatigue": fatigue}
    run(desk, bridge=bridge | {"damping_percent": 0.7}, **case)
    worst = desk.column("fatigue_life.csv", "damage_within_tolerance")
    assert worst[0] > 1
    for keys, tables in spread(desk, "damping_percent", 0.7, 1.6):
        run(desk, bridge=bridge | keys, **case, **tables)
        found = desk.column("fatigue_life.csv", "damage_within_tolerance")
        assert found == pytest.approx(worst, rel=0.15)
        assert "fatigue" in [row["name"] for row in desk.summary()["not_checked"]]


def test_the_mean_of_a_files_rows_is_no_bridge_whose_life_counts(desk):
    bridge = {"spans_m": 16, "mass_kg_per_m": 30000, "type": "prestressed"}
    ice = {"train": "ICE3", "speed_kmh": 200, "per_day": 50}
    fatigue = {"traffic": ice, "details": [FLANGE | {"section_modulus_m3": 0.09}]}
    case = {"traffic": {"trains": "ICE3", "line_speed_kmh": 200}, "fatigue": fatigue}
    run(desk, bridge=bridge | {"EI_Nm2": 3.75e10}, **case)
    assert desk.summary()["verdict"] == "fails"
    (desk.folder / "rows.csv").write_text("EI_Nm2\n2.8e10\n4.7e10\n")
    run(desk, bridge=bridge | {"EI_Nm2": 2.8e10}, sampling={"file": "rows.csv"}, **case)
    assert desk.summary()["verdict"] == "passes"


@pytest.mark.parametrize(("height_mm", "expected"), [(0, True), (0.001, True), (1, False)])
def test_a_profile_with_no_defects_cannot_replace_their_factor(desk, height_mm, expected):
    rows = (f"{x},{height_mm * np.sin(x / 3):.6g}\n" for x in np.arange(-800, 800, 0.5))
    (desk.folder / "rail.csv").write_text("x_m,level_mm\n" + "".join(rows))
    traffic = {"trains": "ICE3-vehicles", "speeds_kmh": 200}
    run(desk, bridge=STRONG, traffic=traffic, track={"profile": "rail.csv"})
    assert ("plausibility" in doubts(desk)) == expected


@pytest.mark.parametrize(("step", "has_factor"), [(0.5, False), (20, True)])
def test_a_coarse_profile_keeps_the_factor_for_track_defects(desk, step, has_factor):
    surveyed, places = np.arange(-800, 801, step), np.arange(-800, 800, 0.25)
    levels = np.interp(places, surveyed, np.sin(surveyed / 3))
    rows = (f"{x},{level:.2f}\n" for x, level in zip(places, levels, strict=True))
    (desk.folder / "rail.csv").write_text("x_m,level_mm\n" + "".join(rows))
    traffic = {"trains": "ICE3-vehicles", "speeds_kmh": 200}
    run(desk, bridge=STRONG, traffic=traffic, track={"profile": "rail.csv"})
    values = {check["name"]: check["value"] for check in desk.summary()["checks"]}
    peak = values["acceleration"]
    assert (values.get("track_defects", peak) > 1.01 * peak) == has_factor


@pytest.mark.parametrize("decimals", [1, 3])
def test_the_rounding_of_a_profile_is_named(desk, decimals):
    rows = (f"{x},{np.sin(x / 3):.{decimals}f}\n" for x in np.arange(-800, 800, 0.25))
    (desk.folder / "rail.csv").write_text("x_m,level_mm\n" + "".join(rows))
    traffic = {"trains": "ICE3-vehicles", "speeds_kmh": 200}
    done = run(desk, bridge=STRONG, traffic=traffic, track={"profile": "rail.csv"})
    assert ("rounded to 0.1 mm" in done.stdout) == (decimals == 1)
    assert ("plausibility" in doubts(desk)) == (decimals == 1)
    waived = {"waive": "plausibility"}
    run(desk, bridge=STRONG, traffic=traffic, track={"profile": "rail.csv"}, limits=waived)
    assert "plausibility" not in doubts(desk)


@pytest.mark.parametrize(("yield_force", "ratio"), [(7e5, 0.1), (1.5e6, 0.001), (1.75e6, 0.02)])
def test_a_bearing_that_yields_under_lm71_steps_further(desk, yield_force, ratio):
    first = 3e9
    bridge = {"spans_m": 30, "mass_kg_per_m": 30000, "EI_Nm2": 3e11, "damping_percent": 1.5}
    bridge |= {"support_stiffness_N_per_m": first}
    bearing = {"type": "bilinear", "yield_force_N": yield_force, "stiffness_ratio": ratio}
    traffic = {"trains": "ICE3", "speeds_kmh": 200, "sleeper_spacing_m": 0.6}

    def end_step(**keys):
        run(desk, bridge=bridge | keys, traffic=traffic)
        return next(c["value"] for c in desk.summary()["checks"] if c["name"] == "end_step")

    reaction = first * end_step()
    by_hand = reaction / first + max(0, reaction - yield_force) * (1 / ratio - 1) / first
    assert end_step(bearings=[bearing]) == pytest.approx(by_hand, rel=0.002)


def test_under_lm71_only_the_bearings_that_are_overloaded_yield(desk):
    bridge = {"spans_m": 30, "mass_kg_per_m": 30000, "EI_Nm2": 3e11, "damping_percent": 1.5}
    bridge |= {"support_stiffness_N_per_m": 3e9}
    bearings = [{"type": "bilinear", "yield_force_N": 2e6, "stiffness_ratio": 0.1}]
    traffic = {"trains": "ICE3", "speeds_kmh": 200, "sleeper_spacing_m": 0.6}

    def growth(**keys):
        steps = []
        for more in {}, {"bearings": bearings}:
            run(desk, bridge=bridge | keys | more, traffic=traffic)
            steps += [c["value"] for c in desk.summary()["checks"] if c["name"] == "end_step"]
        return steps[1] / steps[0]

    assert growth() == pytest.approx(1, rel=0.002)
    assert growth(spans_m=[30, 30]) < 1.2
    twisting = {"GJ_Nm2": 2e11, "polar_inertia_kgm2_per_m": 3e5, "bearing_spacing_m": 5}
    # The near bearing has up to 0.95 of 1,714 kN, and yields at 1,000.
    assert growth(track_offsets_m=[2.25], **twisting) == pytest.approx(4.47, rel=0.05)


def test_a_scenario_with_more_damage_but_later_does_not_lengthen_the_life(desk):
    ice = {"train": "ICE2", "speed_kmh": 200}
    fatigue = FATIGUE | {"built_year": 2027, "assessment_year": 2027}
    run(desk, bridge=STRONG, fatigue=fatigue)
    (life,) = desk.column("fatigue_life.csv", "design_life_years")
    late = [ice | {"per_day": 0, "to_year": 2100}, ice | {"per_day": 900, "from_year": 2100}]
    scenarios = [{"name": "late", "set": {"fatigue.traffic": late}}]
    run(desk, bridge=STRONG, fatigue=fatigue, scenarios=scenarios)
    assert desk.column("fatigue_life.csv", "design_life_years") == [life]
    assert life < 73


def test_a_lower_target_and_a_scenarios_lower_limit_are_said(desk):
    done = run(
        desk, bridge=STRONG, scenarios=[{"name": "a", "set": {"limits.acceleration_ms2": 0.1}}]
    )
    assert "0.1 m/s² is exceeded" in done.stdout
    random = STRONG | {"stiffness_factor": {"distribution": "lognormal", "mean": 1, "cov": 0.02}}
    run(desk, bridge=random, reliability={"target_index": 1})
    assert "target_index = 1 is under 3.7" in desk.summary()["narrowed"]
