"""A finite-element model through the whole program, beside the same span as a beam."""

import pytest
from test_scene import slab  # noqa: F401

BEAM = """\
[bridge]
spans_m = [20]
mass_kg_per_m = 20000
first_frequency_hz = 4
damping_percent = 1
[traffic]
trains = ["HSLM-A1"]
speeds_kmh = [259.2]
sleeper_spacing_m = 0.6
"""
WAIVED = '--set=limits.waive=["twist", "uplift"]'


@pytest.fixture
def deck(slab):  # noqa: F811
    (slab.folder / "beam.toml").write_text(BEAM)
    return slab


def lognormal(mean):
    return f"{{distribution='lognormal', mean={mean}, cov=0.1}}"


def test_a_model_with_no_reactions_and_no_torsion_cannot_pass_until_both_are_waived(deck):
    slow = "--set=traffic.speeds_kmh=100", "--set=limits.span_over_deflection=300"
    deck.run(*slow, "--set=bridge.deck_depth_m=1")
    assert deck.summary()["verdict"] == "incomplete"
    assert [row["name"] for row in deck.summary()["not_checked"]] == ["twist", "uplift"]
    deck.run(*slow, "--set=bridge.deck_depth_m=1", WAIVED)
    assert deck.summary()["verdict"] == "passes"


# Linear elements of 1 m lose 0.4 % of the first mode, and 4 % of the third.
def test_named_points_have_the_signed_range_of_the_history(deck):
    deck.run()
    deck.call("run", "beam.toml", "--out=beam")
    rows = {row["quantity"]: row for row in deck.table("outputs.csv")}
    for quantity in "acceleration_ms2", "displacement_m":
        history = deck.column("history.csv", quantity, "beam")
        found = float(rows[quantity]["trains_min"]), float(rows[quantity]["trains_max"])
        assert found == pytest.approx((min(history), max(history)), rel=0.02)
    assert (deck.folder / "out" / "model.vtu").read_bytes().count(b"peak_acceleration_ms2") >= 1


def test_a_scenario_may_have_files_of_its_own(deck):
    modes = (deck.folder / "modes.csv").read_text()
    (deck.folder / "light.csv").write_text(modes.replace("200000", "100000"))
    files = '["nodes.csv", "elements.csv", "light.csv", "shapes.csv"]'
    with (deck.folder / "span.toml").open("a") as case:
        case.write(f'[[scenarios]]\nname = "light"\nset = {{ "bridge.file" = {files} }}\n')
    deck.run()
    peak = deck.summary()["max_acceleration_ms2"]
    assert peak == pytest.approx(2 * deck.column("crossings.csv", "max_acceleration_ms2")[0])
    point = deck.table("outputs.csv")[0]
    assert max(float(point["trains_max"]), -float(point["trains_min"])) == pytest.approx(peak, 0.01)


def test_random_mass_stiffness_and_damping_give_the_probability_of_the_beam(deck):
    shared = [
        f"--set=bridge.damping_percent={lognormal(1)}",
        "--set=sampling.samples=2000",
        "--set=limits.acceleration_ms2=9",
        "--set=reliability.check=acceleration",
    ]
    factors = [f"--set=bridge.{key}_factor={lognormal(1)}" for key in ("mass", "stiffness")]
    deck.run(*shared, *factors)
    beam = BEAM.replace("20000", lognormal(20000))
    (deck.folder / "beam.toml").write_text(
        beam.replace("first_frequency_hz = 4", f"EI_Nm2 = {lognormal(2.075e10)}")
    )
    deck.call("run", "beam.toml", "--out=beam", *shared)
    own, other = (deck.summary(out)["exceedance"]["probability"] for out in ("out", "beam"))
    assert 0.1 < other < 0.9
    assert own == pytest.approx(other, abs=0.05)  # three standard errors of the difference


def test_check_replaces_only_its_own_picture(deck):
    for _ in range(2):
        assert "picture" in deck.call("check", "span.toml", "--out=.").stdout
    (deck.folder / "model.html").write_text("mine")
    assert "did not write" in deck.call("check", "span.toml", "--out=.", status=2).stderr
    assert (deck.folder / "model.html").read_text() == "mine"
