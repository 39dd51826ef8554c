"""A model calibrated by measured modes and by records."""

import math
from pathlib import Path

import numpy as np
import pytest
from test_records import write_passages
from test_report import browse, curves

CONFIGS = Path(__file__).parents[2] / "configs"
TRUE_EI = 12_000 * (2 * 6.2 * 20**2 / math.pi) ** 2
CASE = f"""\
[bridge]
spans_m = [20]
mass_kg_per_m = 12000
EI_Nm2 = {TRUE_EI / 1.15}
type = "steel"
[traffic]
trains = ["HSLM-A1"]
line_speed_kmh = 160
"""
SENSORS = (
    "sensors = ["
    + ",".join(f"{{name='sensor_{i}', x_m={x}}}" for i, x in [(1, 10), (2, 5), (3, 14)])
    + "]\n"
)


def run(desk, measured, *changes, case=CASE, out="out", **options):
    (desk.folder / "span.toml").write_text(f"{case}[measured]\n{measured}")
    return desk.run(*(f"--set={change}" for change in changes), out=out, **options)


def updated(desk, key):
    return desk.summary()["calibration"]["updated"][key]


def frequencies(desk, out="out"):
    return desk.column("modes.csv", "frequency_hz", out)


def modes_key(*all_hz, sd=0.002):
    return (
        "modes = ["
        + ",".join(f"{{frequency_hz={{value={hz}, sd={sd * hz}}}}}" for hz in all_hz)
        + "]\n"
    )


def lognormal(mean, cov):
    return f"{{distribution='lognormal', mean={mean}, cov={cov}}}"


def records_key(desk):
    rows = [f"{25 * coach + x},170\n" for coach in range(4) for x in (0, 2.5, 17.5, 20)]
    (desk.folder / "train.csv").write_text("position_m,load_kN\n" + "".join(rows))
    return f"records = {write_passages(desk, 'span')}\ntrain = 'train.csv'\n{SENSORS}"


def test_records_fit_a_fixed_model_whose_histories_then_lie_on_the_measured_ones(desk):
    done = run(desk, records_key(desk))
    assert updated(desk, "stiffness_factor")["mean"] == pytest.approx(1.15, rel=0.004)
    assert 1.35 < updated(desk, "damping_percent")["mean"] < 1.5
    assert desk.column("calibration.csv", "model_mode") == [1, 2]
    assert min(desk.column("calibration.csv", "assurance")) > 0.99
    assert desk.column("identified.csv", "frequency_hz")[0] == pytest.approx(6.2, rel=0.001)
    assert "use the second" in done.stdout
    drawn = curves(browse(desk), "overlays")
    assert len(drawn) == 12
    for (_, computed), (_, measured) in zip(drawn[::4], drawn[1::4], strict=True):
        assert np.linalg.norm(np.subtract(computed, measured)) < 0.3 * np.linalg.norm(measured)

    (desk.folder / "plain.toml").write_text(CASE)
    desk.call("run", "plain.toml", "--out=plain")
    before = desk.summary()["calibration"]["permitted_line_speed_before_kmh"]
    # The run without the measurements is screened, and so finds the same speed in other steps.
    assert before == pytest.approx(desk.summary("plain")["permitted_line_speed_kmh"], abs=0.1)
    assert before < desk.summary()["permitted_line_speed_kmh"]


def test_a_model_that_is_too_heavy_has_the_right_frequency_but_does_not_pass(desk):
    heavy = "bridge.mass_kg_per_m=20000", f"bridge.EI_Nm2={TRUE_EI * 20 / 12}"
    done = run(desk, records_key(desk), *heavy)
    assert desk.summary()["verdict"] == "incomplete"
    assert "less mass than the case has" in done.stdout
    assert "neither is sure" in done.stdout


def test_records_that_are_far_too_small_do_not_pass(desk):
    measured = records_key(desk)
    for file in desk.folder.glob("span_*.csv"):
        file.write_text(file.read_text().replace("ms2", "gal"))
    run(desk, measured)
    assert desk.summary()["verdict"] == "incomplete"
    assert "a wrong unit" in desk.summary()["calibration"]["misfits"][0]


@pytest.mark.parametrize(
    ("other", "key", "mean", "column", "scatter"),
    [
        ("repaired", "mass_kg_per_m", 12000, "first_frequency_hz", "frequency_scatter_hz"),
        ("repaired", "damping_percent", 1.5, "first_frequency_hz", "frequency_scatter_hz"),
        ("damped", "damping_percent", 2.2, "damping_percent", "damping_scatter_percent"),
    ],
)
def test_narrow_distributions_do_not_hide_the_scatter_between_passages(
    desk, other, key, mean, column, scatter
):
    files = write_passages(desk, "span") + write_passages(desk, other)
    case = CASE.replace(str(TRUE_EI / 1.15), str(1.05 * TRUE_EI)).replace(
        'type = "steel"', "damping_percent = 1"
    )
    narrow = f"bridge.{key}={lognormal(mean, 0.01)}"
    run(desk, f"records = {files}\n", narrow, "sampling.samples=200", case=case)
    seen = desk.column("identified.csv", scatter)[0]
    assert np.std(desk.column("samples.csv", column)) > 0.8 * seen > 0.1


def test_a_fit_cannot_leave_the_scatter_out_of_a_probability(desk):
    files = write_passages(desk, "span") + write_passages(desk, "repaired")
    random = f"traffic.load_factor={lognormal(1, 0.02)}", "sampling.samples=4"
    run(desk, f"records = {files}\nfit = ['EI_Nm2']\n", *random)
    assert "a fit leaves out" in desk.summary()["calibration"]["misfits"][0]


@pytest.mark.parametrize(
    ("hz", "change", "words"),
    [
        (5.4, "support_stiffness_N_per_m=1e12", "soft supports"),
        (5.4, f"support_stiffness_N_per_m={lognormal(1e12, 0.05)}", "soft supports"),
        (6.2, "bearings=[{type='friction', friction_force_N=3e4, lever_m=0.8}]", "friction"),
    ],
)
def test_a_frequency_is_doubted_where_the_bearings_could_explain_it(desk, hz, change, words):
    measured = f"first_frequency_hz = {{ value = {hz}, sd = 0.01 }}\n"
    run(desk, measured, f"bridge.{change}", "traffic={trains='ICE3', speeds_kmh=100}")
    assert words in desk.summary()["calibration"]["misfits"][0]


def test_supports_that_are_fitted_beside_the_deck_do_not_explain_a_low_frequency(desk):
    measured = "first_frequency_hz = { value = 5.4, sd = 0.01 }\n"
    measured += "fit = ['EI_Nm2', 'support_stiffness_N_per_m']\n"
    run(desk, measured, "bridge.support_stiffness_N_per_m=1e12")
    assert "soft supports" in desk.summary()["calibration"]["misfits"][0]


def test_two_passages_of_three_that_are_a_little_too_large_do_not_pass(desk):
    run(desk, records_key(desk), "bridge.mass_kg_per_m=14300", f"bridge.EI_Nm2={TRUE_EI}")
    assert "less mass" in desk.summary()["calibration"]["misfits"][0]


def test_a_higher_modes_damping_is_not_given_to_the_first(desk):
    second = (
        "{ frequency_hz = { value = 24.8, sd = 0.1 }, damping_percent = { value = 4, sd = 0.2 } }"
    )
    run(desk, f"modes = [{{ frequency_hz = {{ value = 6.2, sd = 0.02 }} }}, {second}]")
    assert desk.column("modes.csv", "damping_percent")[0] == 0.5
    assert "model's first" in run(desk, f"modes = [{second}]").stdout


@pytest.mark.parametrize(
    ("hz", "changes", "words"),
    [
        (5.4, [], "cannot tell a softer deck from soft supports"),
        (6.2, ["bridge.spans_m=[20, 15]", "bridge.continuous=false"], "no sensor is on the girder"),
    ],
)
def test_a_frequency_that_leaves_a_worse_bridge_possible_does_not_pass(desk, hz, changes, words):
    assert words in run(desk, modes_key(hz) + "sensors = [{ x_m = 10 }]", *changes).stdout
    assert desk.summary()["verdict"] != "passes"


def test_a_measured_peak_over_the_limit_does_not_pass(desk):
    run(desk, records_key(desk), "limits.acceleration_ms2=0.5", "traffic.load_factor=0.01")
    assert any("over the limit" in text for text in desk.summary()["calibration"]["misfits"])
    assert desk.summary()["verdict"] != "passes"


def test_a_fit_finds_the_stiffness_of_the_deck_and_of_its_supports(desk):
    (desk.folder / "true.toml").write_text(CASE)
    true = f"--set=bridge.EI_Nm2={TRUE_EI}", "--set=bridge.support_stiffness_N_per_m=6e8"
    desk.call("run", "true.toml", "--out=true", *true)
    modes, start = (
        modes_key(*frequencies(desk, "true")[:3], sd=1e-4),
        "bridge.support_stiffness_N_per_m=2e9",
    )
    run(
        desk,
        modes + "fit = ['EI_Nm2', 'support_stiffness_N_per_m']\nmodel_error_percent = 0.5\n",
        start,
    )
    assert updated(desk, "EI_Nm2")["mean"] == pytest.approx(TRUE_EI, rel=0.005)
    assert updated(desk, "support_stiffness_N_per_m")["mean"] == pytest.approx(6e8, rel=0.02)
    assert desk.summary()["calibration"]["explained"]

    done = run(desk, modes)
    assert not desk.summary()["calibration"]["explained"]
    assert desk.summary()["verdict"] != "passes"
    assert "soft supports" in done.stdout


def test_a_measured_mode_that_the_model_lacks_is_named_with_its_likely_cause(desk):
    assert "it may be torsion" in run(desk, modes_key(6.2, 9.5, 24.8)).stdout
    assert [row["model_mode"] for row in desk.table("calibration.csv")] == ["1", "", "2"]


def test_shapes_tell_torsion_from_bending_when_the_model_has_them_in_the_other_order(desk):
    inertia = 1e5
    twisting = (
        f"bridge.GJ_Nm2={inertia * (2 * 20 * 5.5) ** 2}",
        f"bridge.polar_inertia_kgm2_per_m={inertia}",
    )
    run(
        desk,
        "sensors = [{ x_m = 10, offset_m = -2 }, { x_m = 10, offset_m = 2 }]\n"
        "fit = ['EI_Nm2', 'GJ_Nm2']\nmodel_error_percent = 1\n"
        "modes = [{ frequency_hz = { value = 6.2, sd = 0.001 }, shape = [1, 1] },"
        "{ frequency_hz = { value = 6.8, sd = 0.001 }, shape = [1, -1] }]\n",
        *twisting,
        "bridge.track_offsets_m=1",
    )
    assert updated(desk, "EI_Nm2")["mean"] == pytest.approx(TRUE_EI, rel=0.005)
    assert updated(desk, "GJ_Nm2")["mean"] == pytest.approx(inertia * (2 * 20 * 6.8) ** 2, rel=0.01)


def test_a_bridge_that_is_stiffer_than_its_distributions_allow_is_still_updated(desk):
    narrow = (
        f"bridge.EI_Nm2={lognormal(TRUE_EI / 1.15, 0.02)}",
        f"bridge.mass_kg_per_m={lognormal(12000, 0.02)}",
    )
    run(desk, "first_frequency_hz = { value = 6.2, sd = 0.02 }\n", *narrow, "sampling.samples=400")
    found = desk.column("samples.csv", "first_frequency_hz")
    assert (np.mean(found), np.std(found)) == (
        pytest.approx(6.2, abs=0.005),
        pytest.approx(0.02, rel=0.15),
    )
    assert updated(desk, "mass_kg_per_m")["mean"] == pytest.approx(12000, rel=0.005)
    assert updated(desk, "stiffness_factor")["mean"] == pytest.approx(1.15, rel=0.01)


def test_several_frequencies_give_the_posterior_that_weighting_the_prior_gives(desk):
    """A span on springs k has one equation for its symmetric modes, and one for the others."""
    random = (
        f"bridge.EI_Nm2={lognormal(TRUE_EI, 0.1)}",
        f"bridge.support_stiffness_N_per_m={lognormal(1e9, 0.6)}",
    )
    run(desk, modes_key(5.6, 16.5, sd=0.01), *random, "sampling.samples=20")
    draw = np.random.default_rng(1)
    spread = np.sqrt(np.log1p(np.array([[0.1], [0.6]]) ** 2))
    ei, k = np.array([[TRUE_EI], [1e9]]) * np.exp(
        spread * draw.normal(size=(2, 200_000)) - spread**2 / 2
    )
    weights = 1
    for low, high, hz, sd, misfit in [
        (0.1, math.pi / 2, 5.6, 0.056, lambda u: np.tan(u) + np.tanh(u)),
        (
            math.pi / 4,
            math.pi,
            16.5,
            math.hypot(0.165, 0.825),
            lambda u: 1 / np.tanh(u) - 1 / np.tan(u),
        ),
    ]:
        below, above = np.full((2, len(k)), [[low], [high]])
        for _ in range(30):
            u = (below + above) / 2
            is_high = (u / 10) ** 3 * ei * misfit(u) > 2 * k
            below, above = np.where(is_high, below, u), np.where(is_high, u, above)
        weights *= np.exp(
            -((((u / 10) ** 2 * np.sqrt(ei / 12000) / 2 / math.pi - hz) / sd) ** 2) / 2
        )
    for key, values in {"EI_Nm2": ei, "support_stiffness_N_per_m": k}.items():
        mean = np.average(values, weights=weights)
        sd = math.sqrt(np.average((values - mean) ** 2, weights=weights))
        assert updated(desk, key)["mean"] == pytest.approx(mean, abs=0.1 * sd)
        assert updated(desk, key)["sd"] == pytest.approx(sd, rel=0.08)


@pytest.mark.parametrize("is_random", [False, True])
def test_a_scenario_keeps_its_change_on_top_of_the_calibration(desk, is_random):
    given, cracked = (
        lognormal(ei, 0.1) if is_random else ei for ei in (TRUE_EI / 1.15, 0.81 * TRUE_EI / 1.15)
    )
    scenario = f"[[scenarios]]\nname = 'cracked'\nset = {{ 'bridge.EI_Nm2' = {cracked} }}\n"
    changes = f"bridge.EI_Nm2={given}", *["sampling.samples=20"] * is_random
    run(desk, "first_frequency_hz = { value = 6.2, sd = 0.002 }\n", *changes, case=CASE + scenario)
    assert desk.column("scenarios.csv", "first_frequency_hz") == pytest.approx(
        [0.9 * 6.2], rel=0.002
    )


def test_what_footings_radiate_is_not_counted_twice(desk):
    soil = (
        "bridge.footings={soil_shear_modulus_Pa=1e8, footing_length_m=4, footing_width_m=8,"
        " footing_mass_kg=1e5}"
    )
    run(desk, "damping_percent = { value = 4, sd = 0.001 }\n", soil)
    assert desk.column("modes.csv", "damping_percent")[0] == pytest.approx(4, rel=0.03)


@pytest.mark.parametrize("name", ["imported_modes", "skew_slab", "portal_frame"])
def test_any_kind_of_deck_takes_a_measured_frequency(desk, name):
    quick = "--set=traffic.trains=HSLM-A1", "--set=traffic.line_speed_kmh=160"
    desk.call("run", CONFIGS / f"{name}.toml", "--out=plain", *quick)
    plain = np.array(frequencies(desk, "plain")[:3])
    fundamental = plain[int(name == "portal_frame")]  # whose lowest mode sways
    hz = 1.07 * fundamental
    desk.call(
        "run",
        CONFIGS / f"{name}.toml",
        "--out=out",
        *quick,
        f"--set=measured.first_frequency_hz={{value={hz}, sd=0.002}}",
    )
    assert frequencies(desk)[:3] == pytest.approx(1.07 * plain, rel=0.002)


@pytest.mark.parametrize(
    ("measured", "words"),
    [
        ("first_frequency_hz = { value = 39, sd = 0.1 }", "not in rad/s"),
        ("first_frequency_hz = { value = 10, sd = 0.1 }", "restraint at the ends"),
        ("damping_percent = { value = 0.015, sd = 0.001 }", "in percent"),
        (modes_key(6.2) + "fit = 'GA_N'", "a value to start from"),
        (
            modes_key(6.2) + "[[scenarios]]\nname = 'a'\nset = { 'bridge.first_frequency_hz' = 5 }",
            "cannot set first_frequency_hz",
        ),
        (modes_key(6.2) + "first_frequency_hz = { value = 6, sd = 0.1 }", "takes one of"),
        (modes_key(6.2) + "sensors = [{ x_m = 25 }]", "off the deck"),
        (
            "modes = [{ frequency_hz = { value = 6, sd = 1 }, shape = [1, 2] }]",
            "one for each sensor",
        ),
    ],
)
def test_a_slip_is_named(desk, measured, words):
    assert words in run(desk, measured, status=2).stderr
