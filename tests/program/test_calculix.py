"""Bridges from CalculiX's own files, against the figures of scripts/compare_calculix.py."""

import importlib
import json
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(not shutil.which("ccx"), reason="install calculix-ccx")

WIDER_TARGETS = {
    # The box's slab bends under each wheel. Static steps every 0.5 m bring it within 1 %.
    ("curved", "deck, LM71 max"): 0.04,
    # As solids, the end cross girders reach 3 cm farther, so a wheel steps on earlier than in ccx.
    ("truss_as_solids", "acceleration"): 0.04,
}


@pytest.fixture
def peer(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    return importlib.import_module("compare_calculix")


@pytest.mark.parametrize("run", ["slab", "skew", "curved", "truss", "truss_as_solids"])
def test_a_model_gives_the_dynamics_and_statics_of_calculix(desk, peer, run):
    desk.call("run", peer.write_case(run, desk.folder, wheel_step_m=1), "--out=out")
    theirs = json.loads(peer.STORED.read_text())[peer.RUNS[run][0]]
    shares = peer.differences(peer.viaduct_figures(desk.folder / "out"), theirs)
    # Beams that are saved as lines have no stresses.
    assert len(shares) == len(theirs) - (12 if run == "truss" else 0)
    for name, share in shares.items():
        assert abs(share) < WIDER_TARGETS.get((run, name), peer.target_of(name)), name


def test_the_permanent_reactions_on_springs_add_up_to_the_weight(desk, peer):
    desk.call("run", peer.write_case("curved", desk.folder, None), "--out=out")
    rows = [row for row in desk.table("outputs.csv") if row["quantity"] == "reaction_N"]
    slab = 24.8 * 6.4 * 0.35 * 4500
    box = (24 * 3.2 * 0.25 + 2 * 24 * 1.6 * 0.4 + 2 * 3.2 * 1.6 * 0.6) * 2500
    assert len(rows) == 4
    assert sum(float(row["permanent_max"]) for row in rows) == pytest.approx(
        9.81 * (slab + box), rel=1e-4
    )


def test_a_measurement_leaves_the_bearings_and_the_permanent_stresses(desk, peer):
    case = peer.write_case("slab", desk.folder, None)
    desk.call("run", case, "--out=plain")
    hz = desk.column("modes.csv", "frequency_hz", "plain")[0]
    desk.call("run", case, "--out=out", f"--set=measured.first_frequency_hz={{value={hz},sd=1e-3}}")
    plain, measured = desk.table("outputs.csv", "plain"), desk.table("outputs.csv")
    for before, after in zip(plain, measured, strict=True):
        for key in "permanent_max", "trains_max":
            assert float(after[key] or 0) == pytest.approx(float(before[key] or 0), rel=0.03)


def test_a_stress_without_its_determinant_length_has_no_factored_value(desk, peer):
    desk.call("run", peer.write_case("slab", desk.folder, None), "--out=out")
    rows = [row for row in desk.table("outputs.csv") if row["lm71_max"]]
    factored = {(row["name"].startswith("bearing "), bool(row["total_max"])) for row in rows}
    assert factored == {(True, True), (False, False)}
    assert desk.summary()["verdict"] != "passes"


def test_an_output_has_the_largest_factor_on_lm71_of_any_scenario(desk, peer):
    case = peer.write_case("slab", desk.folder, None)
    desk.call("run", case, "--out=plain")
    heavy = "--set=scenarios=[{name='heavy', set={'limits.lm71_alpha'=1.21}}]"
    desk.call("run", case, "--out=out", heavy)
    plain, both = (
        [float(row["lm71_factor"]) for row in desk.table("outputs.csv", out) if row["lm71_factor"]]
        for out in ("plain", "out")
    )
    assert plain
    assert both == pytest.approx([1.21 * factor for factor in plain], rel=1e-4)


def test_a_fatigue_detail_has_the_stress_range_of_calculix(desk, peer):
    case = peer.write_case("slab", desk.folder, wheel_step_m=1)
    speed = peer.BRIDGES["slab"]().speed_kmh
    with case.open("a") as file:
        file.write(
            f"[fatigue]\ntraffic = [{{ train = 'train.csv', speed_kmh = {speed}, per_day = 1 }}]\n"
            "details = [{ output = 'soffit', curve = 'straight_bars', stress_factor = 6,"
            " determinant_length_m = 100 }]\n"
        )
    desk.call("run", case, "--out=out")
    theirs = json.loads(peer.STORED.read_text())["slab"]
    range_mpa = 6e-6 * (theirs["soffit, train max"] - theirs["soffit, train min"])
    assert desk.column("fatigue.csv", "largest_range_MPa") == [pytest.approx(range_mpa, rel=0.03)]
