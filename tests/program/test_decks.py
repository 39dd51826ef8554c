"""Real decks through the real program: against OpenSees, read back, refined and examined."""

import csv
import io
import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PEERS = ROOT / "tests" / "peers"
OPENSEES = json.loads((PEERS / "opensees.json").read_text())
PEAKS = "max_displacement_m", "max_acceleration_ms2"
FIXED = ["--set=bridge.mass_kg_per_m=20000", "--set=bridge.EI_Nm2=2.075057841e10"]


@pytest.mark.parametrize("deck", OPENSEES)
def test_frequencies_and_peaks_are_those_of_opensees(desk, deck):
    desk.call("run", PEERS / f"{deck}.toml", "--out=out")
    ours = {name: effect["max"] for name, effect in desk.summary()["effects"].items()}
    for row in desk.table("modes.csv"):
        ours[f"frequency_{row['mode']}_hz"] = float(row["frequency_hz"])
    for name, theirs in OPENSEES[deck].items():
        # Its shells are coarser than our plate, and it reads moments at closer stations.
        assert ours[name] == pytest.approx(theirs, rel=0.01 if "moment" in name else 0.003), name


@pytest.mark.parametrize(
    "deck", ["haunched_girder", "portal_frame", "skew_box", "skew_slab", "imported_matrices"]
)
def test_modes_that_are_written_and_read_back_give_the_same_peaks(desk, deck):
    text = (ROOT / "configs" / f"{deck}.toml").read_text()
    (desk.folder / "data").symlink_to(ROOT / "configs" / "data")
    (desk.folder / "deck.toml").write_text(text[: text.index("[traffic]")])
    traffic = ["--set=traffic.trains=['HSLM-A2', 'ICE3']", "--set=traffic.speeds_kmh=[200, 310]"]
    means = {
        "haunched_girder": [
            "E_Pa=36e9",
            "spans_m=[24, 32, 24]",
            "ballast_depth_m=0.5",
            "support_stiffness_N_per_m=2e10",
        ],
        "skew_slab": ["E_Pa=34e9"],
    }
    fixed = [f"--set=bridge.{change}" for change in means.get(deck, [])]
    desk.call("run", "deck.toml", "--out=first", *traffic, *fixed)

    shapes = sorted(f"first/{name}" for name in desk.files("first", "shapes*.csv"))
    (desk.folder / "back.toml").write_text(
        f"[bridge]\nmodel = 'modes'\nfrequencies = 'first/modes.csv'\nshapes = {shapes}\n"
    )
    desk.call("run", "back.toml", "--out=out", *traffic)
    for name, key, share in [("modes.csv", "frequency_hz", 1e-6)] + [
        ("crossings.csv", peak, 0.01) for peak in PEAKS
    ]:
        assert desk.column(name, key) == pytest.approx(desk.column(name, key, "first"), rel=share)


def test_refinement_raises_the_summary_and_keeps_the_grid(desk):
    coarse = [*FIXED, "--set=traffic.speeds_kmh={ from = 145, to = 415, step = 10 }"]
    assert "no peak between the speeds" in desk.run(*coarse, out="coarse").stdout
    assert desk.summary("coarse")["max_acceleration_ms2"] < 18

    desk.run(*coarse, "--set=analysis.refine_speeds=true", "--set=traffic.trains=HSLM-A1")
    summary = desk.summary()
    assert summary["max_acceleration_ms2"] == pytest.approx(20.26, rel=0.002)
    assert summary["governing"]["speed_kmh"] == pytest.approx(260.2, abs=0.3)
    assert summary["warnings"] == []
    assert desk.table("crossings.csv") == desk.table("crossings.csv", "coarse")[:28]
    for name in "resonances.csv", "samples.csv":
        assert max(desk.column(name, PEAKS[1])) == summary[PEAKS[1]]
    assert summary["governing"]["speed_kmh"] in desk.column("effects.csv", "speed_kmh")


def test_effects_are_those_of_the_mean_bridge_or_of_every_sample(desk):
    desk.run(out="mean")
    desk.run(*FIXED, out="fixed")
    assert {row["sample"] for row in desk.table("effects.csv", "mean")} == {"mean"}
    moments = desk.column("effects.csv", "max_moment_Nm", "mean")
    assert moments == desk.column("effects.csv", "max_moment_Nm", "fixed")

    desk.run("--set=output.effects=all")
    for peak in PEAKS:
        swept = desk.column("crossings.csv", peak)
        assert desk.column("effects.csv", peak) == pytest.approx(swept, rel=1e-4)
    assert desk.summary()["effects"]["shear_N"]["max"] == max(
        desk.column("effects.csv", "max_shear_N")
    )


def test_the_history_of_any_crossing_reaches_its_peaks(desk):
    desk.run()
    governing = desk.summary()["governing"]
    crossing = [f"--{key.replace('_', '-')}={governing[key]}" for key in governing if key != "x_m"]
    done = desk.call("history", "span.toml", *crossing)
    assert done.stdout.encode() == desk.files()["history.csv"]

    done = desk.call("history", "span.toml", "--train=ave", "--speed-kmh=300", "--sample=7")
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    swept = desk.table("crossings.csv")[6 * 7 + 5]
    for key in "displacement_m", "acceleration_ms2":
        most = max(abs(float(row[key])) for row in rows)
        assert most == pytest.approx(float(swept[f"max_{key}"]), rel=0.005)

    done = desk.call("history", "span.toml", "--train=AVE", "--speed-kmh=20", "--x-m=5")
    assert "displacement  at x = 5 m" in done.stderr
    rows = list(csv.DictReader(io.StringIO(done.stdout)))
    for key in "displacement_m", "moment_Nm", "reaction_N":  # down, sagging and up are positive
        assert sum(float(row[key]) for row in rows) > 0
    for wrong, words in [
        ("--train=A1", "HSLM-A1"),
        ("--sample=40", "has 40, and counts them from 0"),
        ("--x-m=nan", "nan"),
    ]:
        usage = ["--train=AVE", "--speed-kmh=300", wrong]
        assert words in desk.call("history", "span.toml", *usage, status=2).stderr


def test_trains_are_listed_and_a_printed_one_runs_like_itself(desk):
    listing = desk.call("trains").stdout
    assert listing.splitlines()[1].split()[:6] == [
        "HSLM-A1",
        "50",
        "397.5",
        "8,500",
        "170.0",
        "yes",
    ]
    assert "HSLM-B" in listing
    (desk.folder / "copy.csv").write_text(desk.call("trains", "ice3").stdout)
    desk.run(*FIXED, "--set=traffic.trains=['ICE3', 'copy.csv']")
    peaks = desk.column("crossings.csv", PEAKS[1])
    assert peaks[3:] == pytest.approx(peaks[:3], rel=1e-5)

    rows = csv.DictReader(io.StringIO(desk.call("trains", "--signature").stdout))
    assert float(max(rows, key=lambda row: float(row["HSLM-A5_kN"]))["wavelength_m"]) == (
        pytest.approx(22, abs=0.2)
    )
