"""The short ways to a verdict give the results of the long ones, on any number of workers."""

import pytest

TRAFFIC = """
[traffic]
trains = ["HSLM-A1", "HSLM-A7"]
speeds_kmh = { from = 200, to = 320, step = 4 }
"""
SPAN = """
[bridge]
spans_m = [18.0]
mass_kg_per_m = { distribution = "lognormal", mean = 24000, cov = 0.06 }
EI_Nm2 = { distribution = "lognormal", mean = 5e10, cov = 0.1 }
damping_percent = { distribution = "lognormal", mean = 1.5, cov = 0.25 }
"""
SLAB = """
[analysis]
elements_per_span = 12
elements_across = 6
[bridge]
model = "plate"
spans_m = [12.0]
width_m = 10.0
thickness_m = { distribution = "normal", mean = 0.8, sd = 0.02 }
E_Pa = 34e9
poisson = 0.2
density_kg_per_m3 = 2500
ballast_depth_m = { distribution = "uniform", low = 0.4, high = 0.65 }
ballast_width_m = 8.0
damping_percent = 1.5
"""
BOX = """
[bridge]
spans_m = [21.0, 26.0]
mass_kg_per_m = 22000
EI_Nm2 = 1.1e11
GJ_Nm2 = 9e10
polar_inertia_kgm2_per_m = 2e5
damping_percent = 1.2
"""
TWO_TRACKS = "track_offsets_m = [-2.2, 2.2]\n"
SKEW = "skew_deg = 20\n"
SCREENED = "--set=output.crossings=false"


def write(desk, bridge):
    (desk.folder / "span.toml").write_text(TRAFFIC + bridge)


@pytest.mark.parametrize(
    ("bridge", "samples"), [(SPAN, 400), (SLAB + TWO_TRACKS + SKEW, 24)], ids=["span", "slab"]
)
def test_screening_gives_each_sample_its_peaks_on_any_workers(desk, bridge, samples):
    write(desk, bridge)
    options = SCREENED, f"--set=sampling.samples={samples}"
    assert "screened" in desk.run(*options, "--workers=1").stdout
    desk.run(*options, "--workers=3", out="three")
    assert desk.files() == desk.files("three")
    assert desk.summary()["checks"] == desk.summary("three")["checks"]

    desk.run(*options, "--set=analysis.screening=false", out="full")
    screened, full = desk.summary(), desk.summary("full")
    assert (screened["screened"], full["screened"]) == (True, False)
    assert screened["verdict"] == full["verdict"]
    assert screened["exceedance"] == pytest.approx(full["exceedance"], abs=1.5 / samples, rel=0.1)
    for peak in ("max_displacement_m", "max_acceleration_ms2"):
        found = desk.column("samples.csv", peak)
        assert found == pytest.approx(desk.column("samples.csv", peak, "full"), rel=0.005)


def test_a_screened_run_resumes_to_the_same_bytes(desk):
    write(desk, SPAN)
    options = "--set=sampling.samples=30000", "--checkpoint-every-s=0"
    desk.run(*options, out="whole")
    process = desk.start("run", "span.toml", "--out=out", *options)
    desk.await_saved_samples()
    process.terminate()
    desk.finish(process, 75)
    desk.run(*options, "--resume", "--workers=3")
    assert desk.summary()["resumed_crossings"] > 0
    assert desk.files() == desk.files("whole")


def test_every_crossing_is_written_if_the_case_asks_or_they_are_few(desk):
    write(desk, SPAN)
    many = "--set=sampling.samples=1700"
    assert "crossings.csv" not in (desk.run(many) and desk.files())
    desk.run(many, "--set=output.crossings=true")
    assert len(desk.table("crossings.csv")) == 1700 * 2 * 31
    assert desk.summary()["envelope_samples"] == 1700


@pytest.mark.parametrize(
    "bridge",
    [BOX + TWO_TRACKS, SLAB + TWO_TRACKS, SLAB + TWO_TRACKS + SKEW, SLAB + SKEW],
    ids=["box", "square slab", "skew slab", "central track"],
)
def test_routes_that_are_left_to_symmetry_have_the_effects_of_simulated_ones(desk, bridge):
    write(desk, bridge)
    one = "--set=sampling.samples=1"
    desk.run(one)
    desk.run(one, "--set=traffic.both_directions=true", out="all")
    rows, everywhere = desk.table("along_deck.csv"), desk.table("along_deck.csv", "all")
    assert {"twist_m", "shear_N"} <= {row["effect"] for row in rows}
    for effect in {row["effect"] for row in rows}:
        found, wanted = (
            [float(row[end]) for row in table if row["effect"] == effect for end in ("min", "max")]
            for table in (rows, everywhere)
        )
        # The steps of the two directions fall at different places.
        assert found == pytest.approx(wanted, abs=0.02 * max(map(abs, wanted))), effect


@pytest.mark.parametrize("method", ["direct", "state_space"])
def test_all_workers_share_one_bridge_by_a_slow_method(desk, method):
    options = [
        f"--set=analysis.method={method}",
        "--set=sampling.samples=1",
        "--set=traffic.trains=HSLM-A1",
        "--set=traffic.speeds_kmh={from=240, to=300, step=5}",
        "--set=analysis.refine_speeds=true",
        "--set=bridge.mass_kg_per_m=20000",
        "--set=bridge.EI_Nm2=2e10",
    ]
    desk.run(*options, "--workers=1", out="alone")
    desk.run(*options, "--workers=3")
    assert desk.files() == desk.files("alone")
    workers = [rank for rank in desk.summary()["ranks"] if rank["name"].startswith("worker")]
    assert [rank["tasks"] > 0 for rank in workers] == [True] * 3
