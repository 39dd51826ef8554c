"""The direct method, through the program."""

import json
import math
from pathlib import Path

import pytest
from test_report import browse

ROOT = Path(__file__).parents[2]
PEERS = ROOT / "tests" / "peers" / "direct"
OPENSEES = json.loads((PEERS / "opensees.json").read_text())
PEAKS = "max_displacement_m", "max_acceleration_ms2"
SHORT = ["--set=traffic.trains=[{type='HSLM-B', axles=4, spacing_m=18}]"]
DIRECT = "--set=analysis.method=direct"


@pytest.mark.parametrize("deck", OPENSEES)
def test_bearings_and_dampers_give_the_peaks_of_opensees(desk, deck):
    desk.call("run", PEERS / f"{deck}.toml", "--out=out")
    summary = desk.summary()
    # Both have one model and one step. Ours also runs with the damping of the yielded deck.
    assert summary[PEAKS[0]] == pytest.approx(OPENSEES[deck], rel=5e-4)
    assert summary["plain"][PEAKS[0]] != pytest.approx(OPENSEES[deck], rel=0.1)


def test_results_are_the_same_on_any_workers(desk):
    random = "{distribution='lognormal', mean=2e5, cov=0.3}"
    options = [f"--set=bridge.dampers=[{{type='viscous', x_m=8, damping_Ns_per_m={random}}}]"]
    options += ["--set=sampling.samples=3", "--set=traffic.trains=['Manchester', 'ICE3']"]
    desk.run(*options, "--workers=1")
    desk.run(*options, "--workers=3", out="b")
    assert desk.files() == desk.files("b")
    assert len(set(desk.column("samples.csv", "damper_1_damping_Ns_per_m"))) == 3
    assert [chart["place"] for chart in browse(desk)["charts"]].count("loops") == 1


@pytest.mark.parametrize("deck", ["imported_modes", "imported_matrices"])
def test_an_imported_deck_gives_its_modal_peaks(desk, deck):
    options = [*SHORT, DIRECT, "--set=traffic.speeds_kmh=300", "--set=sampling.samples=1"]
    desk.call("run", ROOT / "configs" / f"{deck}.toml", "--out=out", *options)
    summary = desk.summary()
    for key in PEAKS:
        assert summary[key] == pytest.approx(summary["plain"][key], rel=0.02)


def write_dense_span(folder, nodes):
    """The reference span, condensed onto its deflections: sums over its sine modes."""
    h = 20 / (nodes + 1)
    sines = [
        [math.sin(math.pi * n * i / (nodes + 1)) for n in range(1, nodes + 1)]
        for i in range(1, nodes + 1)
    ]
    rigidity = [2.075057841e10 * (n * math.pi / 20) ** 4 * h * h / 10 for n in range(1, nodes + 1)]
    head = f"%%MatrixMarket matrix coordinate real symmetric\n{nodes} {nodes} "
    entries = [
        f"{i + 1} {j + 1} {sum(k * sines[i][n] * sines[j][n] for n, k in enumerate(rigidity))!r}"
        for i in range(nodes)
        for j in range(i + 1)
    ]
    (folder / "k.mtx").write_text(f"{head}{len(entries)}\n" + "\n".join(entries))
    masses = [f"{i} {i} {20000 * h}" for i in range(1, nodes + 1)]
    (folder / "m.mtx").write_text(f"{head}{nodes}\n" + "\n".join(masses))
    rows = [f"{i * h},{i % (nodes + 1)}" for i in range(nodes + 2)]
    (folder / "track.csv").write_text("x_m,dof\n" + "\n".join(rows))


def test_a_dense_deck_stays_on_a_server_and_a_band_never_goes(desk):
    served = ["--servers=1", "--device=cpu", "--offload-threshold=32"]
    options = [*SHORT, DIRECT, "--set=sampling.samples=1"]
    mean = ["--set=bridge.mass_kg_per_m=20000", "--set=bridge.EI_Nm2=2.075057841e10"]
    desk.run(*options, *mean, *served, out="band")
    assert desk.summary("band")["offloaded_products"] == 0

    write_dense_span(desk.folder, 49)
    files = "stiffness='k.mtx', mass='m.mtx', track='track.csv'"
    deck = f"--set=bridge={{model='matrices', {files}, damping_percent=1}}"
    desk.run(*options, deck, "--servers=0", out="here")
    desk.run(*options, deck, *served, out="served")
    assert desk.summary("served")["offloaded_factorisations"] == 2  # the second for its history
    assert desk.summary("served")["offloaded_products"] > 1000
    for key in PEAKS:
        band, here, there = (
            desk.column("crossings.csv", key, out) for out in ("band", "here", "served")
        )
        assert there == pytest.approx(here, rel=1e-6)
        assert here == pytest.approx(band, rel=0.002)


def test_a_crossing_that_does_not_converge_is_named_and_never_safe(desk):
    # One iteration is too few for wheels, and constant loads need no more.
    options = [DIRECT, "--set=analysis.newton_iterations=1", "--set=sampling.samples=2"]
    options += [
        "--set=traffic.trains=['ICE3', 'Manchester']",
        "--set=traffic.speeds_kmh=[200, 230]",
    ]
    done = desk.run(*options)
    assert "verdict       incomplete" in done.stdout
    assert "did not converge for sample 0 under Manchester at 200 km/h, at 0.0" in done.stdout
    summary = desk.summary()
    assert (summary["passed"], summary["failed_crossings"]) == (False, 4)
    assert not any(c["passed"] for c in summary["checks"] if c["name"] == "acceleration")
    assert summary["highest_passing_speed_kmh"] is None
    assert summary["exceedance"]["probability"] == 1
    assert [(f["sample"], f["speed_kmh"]) for f in summary["failures"]] == [
        (int(row["sample"]), float(row["speed_kmh"])) for row in desk.table("failures.csv")
    ]
    for row in desk.table("crossings.csv"):
        assert math.isnan(float(row[PEAKS[1]])) == (row["train"] == "Manchester")
    assert desk.column("envelope.csv", "share_over_limit") == [0, 0, 1, 1]
    assert "Crossings that did not converge" in browse(desk)["text"]

    history = ["history", "span.toml", "--speed-kmh=200", *options]
    assert "did not converge" in desk.call(*history, "--train=Manchester", status=1).stderr
    assert "absorbed_J" in desk.call(*history, "--train=ICE3").stdout

    desk.run(*options, "--set=traffic.trains=Manchester")
    assert desk.summary()["failed_crossings"] == desk.summary()["crossings"]
    assert desk.summary()[PEAKS[1]] is None
    desk.run(DIRECT, *SHORT, "--set=sampling.samples=1")
    assert "failures.csv" not in desk.files()


def test_the_history_of_a_train_that_is_sped_up_is_whole(desk):
    crossing = ["history", "span.toml", *SHORT, DIRECT, "--train=HSLM-B"]
    sped = desk.call(*crossing, "--speed-kmh=300", "--set=traffic.speed_factor=1.25").stdout
    assert len(sped.split()) == len(desk.call(*crossing, "--speed-kmh=375").stdout.split())
