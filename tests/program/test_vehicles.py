"""Trains on their suspension, through the program."""

import csv
import io

import pytest
from test_report import browse, curves

RIDING = ["--set=traffic.trains=['ICE3-vehicles', 'ICE3']", "--set=track.irregularity=german_low"]
FIXED = ["--set=bridge.mass_kg_per_m=20000", "--set=bridge.EI_Nm2=2.075057841e10"]
PEAKS = "max_displacement_m", "max_acceleration_ms2"
OF_VEHICLES = "max_vehicle_acceleration_ms2", "max_wheel_unloading"


def test_the_files_and_the_report_set_interaction_beside_moving_loads(desk):
    done = desk.run(*RIDING)
    crossings, envelope = desk.table("crossings.csv"), desk.table("envelope.csv")
    assert list(crossings[0]) == ["sample", "train", "speed_kmh", *PEAKS, *OF_VEHICLES]
    summary = desk.summary()
    for key in OF_VEHICLES:
        assert all((row[key] == "") == (row["train"] == "ICE3") for row in crossings)
        assert summary[key] == max(float(row[key] or 0) for row in crossings)
        assert summary[key] == max(desk.column("samples.csv", key))
    for riding, constant in zip(envelope[:3], envelope[3:], strict=True):
        plain = float(riding["mean_plain_acceleration_ms2"])
        assert plain == pytest.approx(float(constant["mean_acceleration_ms2"]), rel=1e-4)
        assert plain != pytest.approx(float(riding["mean_acceleration_ms2"]), rel=1e-3)
    assert {"comfort", "wheel_unloading"} <= {check["name"] for check in summary["checks"]}
    assert "with moving loads" in done.stdout

    seen = browse(desk)
    assert "Interaction beside moving loads" in seen["headings"]
    for label, key in ("interaction", PEAKS[1]), ("moving loads", "max_plain_acceleration_ms2"):
        drawn = next(values for name, values in curves(seen, "comparison") if name == label)
        assert drawn == pytest.approx([float(row[key]) for row in envelope[:3]], rel=1e-5)


def test_results_are_the_same_on_any_workers_and_on_a_server(desk):
    desk.run(*RIDING, "--workers=1")
    desk.run(*RIDING, "--workers=3", "--servers=1", "--device=cpu", "--sweep-on=servers", out="b")
    assert desk.files() == desk.files("b")


def test_the_drawn_profile_is_written_and_repeats_its_crossing(desk):
    trains = "--set=traffic.trains=ICE3-vehicles"
    desk.run(*FIXED, *RIDING, trains)
    assert len(desk.table("samples.csv")) == 40  # though nothing else is random
    sample = str(desk.summary()["governing"]["sample"])
    drawn = [row for row in desk.table("crossings.csv") if row["sample"] == sample]
    one_way = "--set=traffic.both_directions=false"
    desk.run(*FIXED, trains, one_way, "--set=track.profile=out/profile.csv", out="again")
    assert desk.summary("again")["warnings"] == desk.summary()["warnings"]
    for key in PEAKS + OF_VEHICLES:
        expected = [float(row[key]) for row in drawn]
        assert desk.column("crossings.csv", key, "again") == pytest.approx(expected, rel=0.002)


def test_random_vehicles_are_sampled_and_their_samples_can_be_read_back(desk):
    text = desk.call("trains", "Manchester").stdout
    random = "body_mass_kg = { distribution = 'uniform', low = 30e3, high = 40e3 }"
    (desk.folder / "coach.toml").write_text(text.replace("body_mass_kg = 32000", random))
    options = [*FIXED, "--set=traffic.trains=coach.toml", "--set=traffic.speeds_kmh=150"]
    desk.run(*options)
    rows = sorted(desk.table("samples.csv"), key=lambda row: float(row["vehicle_1_body_mass_kg"]))
    displacements = [float(row[PEAKS[0]]) for row in rows]
    assert displacements == sorted(set(displacements))
    desk.run(*options, "--set=sampling.file=out/samples.csv", "--set=sampling.seed=9", out="b")
    assert desk.table("crossings.csv", "b") == desk.table("crossings.csv")


def test_a_wheel_that_lifts_is_let_go_by_either_method(desk):
    rough = [*FIXED, "--set=traffic.trains=Manchester", "--set=track.irregularity=FRA1"]
    for method in "modal", "direct":
        options = [*rough, "--set=sampling.samples=1", f"--set=analysis.method={method}"]
        assert "a wheel loses contact" in desk.run(*options, out=method).stdout
        summary = desk.summary(method)
        assert (summary["max_wheel_unloading"], summary["failed_crossings"]) == (1, 0)
    assert desk.summary("modal")[PEAKS[1]] == pytest.approx(summary[PEAKS[1]], rel=0.01)


def test_refined_speeds_and_histories_are_those_of_the_vehicles(desk):
    options = [*FIXED, "--set=traffic.trains=ICE3-vehicles"]
    desk.run(*options, "--set=traffic.speeds_kmh=[330, 370]", "--set=analysis.refine_speeds=true")
    summary = desk.summary()
    speed = summary["governing"]["speed_kmh"]
    assert 340 < speed < 365
    done = desk.call(
        "history", "span.toml", "--train=ICE3-vehicles", f"--speed-kmh={speed}", *options
    )
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    peak = max(abs(float(row["acceleration_ms2"])) for row in rows)
    assert peak == pytest.approx(summary[PEAKS[1]], rel=0.01)
    assert 0.05 < max(float(row["wheel_unloading"]) for row in rows) < 1


def test_a_line_may_run_vehicles(desk):
    (desk.folder / "line.csv").write_text(
        "name,spans_m,mass_kg_per_m,EI_Nm2,damping_percent\nours,20,20000,2.075057841e10,1\n"
    )
    options = ["--set=traffic.trains=ICE3-vehicles", "--set=traffic.speeds_kmh=[200, 300]"]
    desk.call("run", "line.csv", "--out=line", *options)
    desk.run(*FIXED, *options)
    (row,) = desk.table("ranking.csv", "line")
    assert float(row[PEAKS[1]]) == pytest.approx(desk.summary()[PEAKS[1]], rel=0.01)
    assert float(row["comfort_utilisation"]) == pytest.approx(desk.summary()[OF_VEHICLES[0]], 1e-3)
