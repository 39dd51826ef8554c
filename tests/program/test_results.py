"""What a run writes, and that it does not depend on who did the work."""

import math
import statistics
from pathlib import Path

import pytest

FIXED = ["--set=bridge.mass_kg_per_m=20000", "--set=bridge.EI_Nm2=2.075057841e10"]
STATE_SPACE = ["--set=analysis.method=state_space", "--set=sampling.samples=3"]
OWN_SHAPES = ["--set=bridge.support_stiffness_N_per_m=4e9"]
IN_FULL = ["--set=analysis.refine_speeds=true", "--set=output.effects=all"]
ACCELERATION = "max_acceleration_ms2"
CONFIGS = Path(__file__).parents[2] / "configs"
BRIDGE_EXAMPLES = [
    path
    for path in sorted(CONFIGS.glob("*.toml"))
    if not path.name.startswith(("matrix_", "network_", "wavelet_", "dmr_", "records"))
]


def test_one_bridge_gives_the_reference_peak_and_says_what_governs(desk):
    done = desk.run(*FIXED)
    summary = desk.summary()
    assert summary[ACCELERATION] == pytest.approx(20.1216, rel=0.01)
    assert summary["max_displacement_m"] == pytest.approx(0.0355992, rel=0.002)
    assert summary["governing"] == {"sample": 0, "train": "HSLM-A1", "speed_kmh": 259.2, "x_m": 10}
    assert summary["checks"][0]["passed"] is False
    assert summary["exceedance"]["low"] == 1
    assert "HSLM-A1 at 259.2 km/h" in done.stdout
    assert desk.column("modes.csv", "frequency_hz") == pytest.approx([4, 16, 36], rel=2e-5)
    assert desk.column("modes.csv", "modal_mass_kg") == pytest.approx([200_000] * 3, rel=1e-4)
    sine = [math.sin(math.pi * x / 10) for x in desk.column("shapes.csv", "x_m")]
    assert desk.column("shapes.csv", "mode_2") == pytest.approx(sine, abs=1e-4)


def test_samples_envelope_and_summary_follow_from_the_crossings(desk):
    desk.run()
    crossings = desk.table("crossings.csv")
    assert [(row["sample"], row["train"], row["speed_kmh"]) for row in crossings] == [
        (str(sample), train, speed)
        for sample in range(40)
        for train in ("HSLM-A1", "AVE")
        for speed in ("200", "259.2", "300")
    ]
    for i, sample in enumerate(desk.table("samples.csv")):
        worst = max(crossings[6 * i : 6 * i + 6], key=lambda row: float(row[ACCELERATION]))
        assert all(sample[key] == worst[key] for key in (ACCELERATION, "train", "speed_kmh"))
        root = math.sqrt(float(sample["EI_Nm2"]) / float(sample["mass_kg_per_m"]))
        assert float(sample["first_frequency_hz"]) == pytest.approx(math.pi / 800 * root)
    for i, cell in enumerate(desk.table("envelope.csv")):
        peaks = [float(row[ACCELERATION]) for row in crossings[i::6]]
        p95 = statistics.quantiles(peaks, n=20, method="inclusive")[-1]
        assert float(cell["mean_acceleration_ms2"]) == pytest.approx(statistics.mean(peaks))
        assert float(cell["p95_acceleration_ms2"]) == pytest.approx(p95, rel=1 / 256)
        assert float(cell[ACCELERATION]) == max(peaks)
        assert float(cell["share_over_limit"]) == sum(peak > 12 for peak in peaks) / 40
    share = sum(peak > 12 for peak in desk.column("samples.csv", ACCELERATION)) / 40
    exceedance = desk.summary()["exceedance"]
    assert 0 < exceedance["low"] < exceedance["probability"] == share < exceedance["high"] < 1
    assert exceedance["evaluations"] == 40


@pytest.mark.parametrize(
    "case",
    [[], ["--set=sampling.samples=3"], OWN_SHAPES, [*OWN_SHAPES, *IN_FULL], IN_FULL, STATE_SPACE],
    ids=["many samples", "few samples", "own shapes", "both", "in full", "state_space"],
)
def test_any_number_of_workers_writes_the_same_bytes(desk, case):
    desk.run(*case, "--workers=1", "--servers=0", out="one")
    desk.run(*case, "--workers=4", "--servers=0", out="four")
    assert len(desk.files("one")) >= 7
    assert desk.files("one") == desk.files("four")
    for key in "checks", "effects", "highest_passing_speed_kmh":
        assert desk.summary("one")[key] == desk.summary("four")[key]


@pytest.mark.parametrize("ranks", [None, 1, 4], ids=["alone", "mpiexec -n 1", "mpiexec -n 4"])
def test_every_way_of_launching_gives_the_same_roles_and_bytes(desk, ranks):
    options = ["--workers=2", "--servers=1", "--device=cpu"]
    if ranks == 1 and not desk.can_spawn:
        assert "mpiexec -n 4" in desk.run(*options, ranks=1, status=1).stderr
        return
    desk.run("--servers=0", out="plain")
    done = desk.run(*options, ranks=ranks)
    summary = desk.summary()
    assert summary["launch"] == ("spawn" if desk.can_spawn and ranks != 4 else "static")
    assert summary["workers"] == 2
    assert [server["device"] for server in summary["servers"]] == ["cpu"]
    assert all(f"[{rank}]" in done.stderr for rank in ("master", "worker 1", "server 0"))
    assert desk.files() == desk.files("plain")


@pytest.mark.parametrize("device", ["cpu", "opencl", "cuda"])
def test_servers_shared_by_several_workers_agree_with_the_workers_alone(desk, device):
    if f"no {device} device" in desk.call("devices").stdout:
        pytest.skip(f"this machine has no {device} device")
    served = ["--workers=3", "--servers=2", f"--device={device}"]
    short = [*STATE_SPACE, "--set=traffic.trains=[{type='HSLM-B', axles=4, spacing_m=3}]"]
    for case, option in ([], "--sweep-on=servers"), (short, "--offload-threshold=16"):
        desk.run(*case, "--servers=0", out="local")
        desk.run(*case, *served, option)
        summary = desk.summary()
        assert summary["offloaded_products"] > 0 if case else summary["sweep_on"] == "servers"
        for peak in "max_displacement_m", ACCELERATION:
            local = desk.column("crossings.csv", peak, "local")
            assert desk.column("crossings.csv", peak) == pytest.approx(local, rel=1e-4)


def test_the_summary_accounts_for_the_time_of_each_rank(desk):
    served = ["--workers=2", "--servers=1", "--device=cpu", "--sweep-on=servers"]
    desk.run("--set=sampling.samples=20000", *served)
    summary = desk.summary()
    master, *workers, _ = ranks = summary["ranks"]
    assert [rank["name"] for rank in ranks] == ["master", "worker 0", "worker 1", "server 0"]
    assert master["tasks"] == sum(worker["tasks"] for worker in workers) > 2
    assert [worker["server"] for worker in workers] == ["server 0"] * 2
    for rank in ranks:
        parts = [rank[f"{part}_seconds"] for part in ("computing", "waiting", "moving")]
        assert min(parts[::2] if rank["name"] == "server 0" else parts) > 0  # it may never wait
        assert sum(parts) == pytest.approx(summary["seconds"], rel=0.5)


def test_the_automatic_threshold_is_measured_and_keeps_small_products_local(desk):
    done = desk.run(*STATE_SPACE, "--servers=1", "--device=cpu")
    assert "a product of order 64 takes" in done.stderr
    assert desk.summary()["offloaded_products"] == 0


def test_the_samples_of_one_run_repeat_it_when_read_from_a_file(desk):
    desk.run(out="drawn")
    desk.run(*FIXED, "--set=sampling.file=drawn/samples.csv", "--workers=3")
    for name in "crossings.csv", "samples.csv":
        assert desk.files()[name] == desk.files("drawn")[name]


def test_several_cases_get_a_folder_each(desk):
    desk.call("init", "starter.toml")
    desk.call("run", "span.toml", "starter.toml", "--set=sampling.samples=2")
    assert desk.summary("results/span")["crossings"] == 12
    assert desk.summary("results/starter")["crossings"] == 2 * 10 * 81


@pytest.mark.parametrize("samples", [3, 40])
def test_tables_left_out_do_not_linger_from_an_earlier_run(desk, samples):
    case = [f"--set=sampling.samples={samples}", "--workers=2"]
    desk.run(*case)
    before, exceedance = desk.files(), desk.summary()["exceedance"]
    desk.run(*case, "--set=output.crossings=false", "--set=output.samples=false")
    del before["crossings.csv"], before["samples.csv"]
    assert desk.summary()["exceedance"] == exceedance
    assert desk.files() == before


def test_a_train_named_like_a_formula_stays_text(desk):
    (desk.folder / "=sum(1,2).csv").write_text("position_m;load_kN\n0;170,5\n")
    desk.run("--set=traffic.trains=['=sum(1,2).csv']", out="a folder's $(name)")
    assert desk.table("crossings.csv", "a folder's $(name)")[0]["train"] == "'=sum(1,2)"


@pytest.mark.parametrize("case", BRIDGE_EXAMPLES, ids=lambda path: path.stem)
def test_every_example_runs(desk, case):
    small = ["--set=sampling.samples=2", "--set=traffic.speeds_kmh=[400]"]
    if case.stem == "long_viaduct":
        small += ["--set=analysis.elements_per_span=4", "--set=traffic.trains=ICE3"]
    if case.stem == "own_solver":
        small += [f"--set=solver.library={Path(desk.program).parents[1]}/lib/own_solver.so"]
    desk.call("run", case, "--out=out", *small)
    assert 0.05 < desk.summary()[ACCELERATION] < 50


def test_a_file_of_the_users_with_the_name_of_a_result_is_not_replaced(desk):
    (desk.folder / "modes.csv").write_text("mine")
    assert "modes.csv, which no run wrote" in desk.run(out=".", status=2).stderr
    assert (desk.folder / "modes.csv").read_text() == "mine"
