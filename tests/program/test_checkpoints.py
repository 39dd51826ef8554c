"""A run that is stopped or killed goes on to the bytes of one that was not."""

import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
OFTEN = "--checkpoint-every-s=0"
SPEEDS = "--set=traffic.speeds_kmh={from=150, to=400, count=200}"
LONG = [SPEEDS, "--set=sampling.samples=2000"]
# With more workers than samples, a task is one train, so a checkpoint can fall within a sample.
IN_PARTS = [
    "--set=traffic.trains=HSLM-A",
    "--set=traffic.speeds_kmh={from=150, to=400, count=60}",
    "--set=sampling.file=masses.csv",
    "--set=sampling.samples=3",
    "--set=analysis.modes=8",
    "--set=analysis.refine_speeds=true",
    "--set=output.effects=all",
]


def stop_early(desk, *options, case="span.toml", victim=None, sent=signal.SIGTERM, **how):
    process = desk.start("run", case, "--out=out", OFTEN, "--workers=2", *options, **how)
    desk.await_saved_samples() if case == "span.toml" else desk.wait_until(desk.checkpoint().exists)
    os.kill(desk.ranks(victim)[0] if victim else process.pid, sent)
    return desk.finish(process, 75)


def assert_resumed(desk):
    summary = desk.summary()
    assert 0 < summary["resumed_crossings"] < summary["crossings"]
    assert desk.files() == desk.files("whole")
    names = [{path.name for path in (desk.folder / out).iterdir()} for out in ("out", "whole")]
    assert names[0] == names[1]
    for key in summary.keys() & {"checks", "effects", "exceedance", "highest_passing_speed_kmh"}:
        assert summary[key] == desk.summary("whole")[key]


def test_a_run_goes_on_with_other_ranks_however_it_was_stopped(desk):
    desk.run(*LONG, out="whole")
    for workers, how in (
        (1, {}),
        # Open MPI 4's mpiexec passes a signal on too late, so a rank gets it.
        (10, {"ranks": 3, "sent": signal.SIGUSR1, "victim": "run" if desk.has_open_mpi else None}),
        (3, {"victim": "worker", "sent": signal.SIGINT}),
    ):
        shutil.rmtree(desk.folder / "out", ignore_errors=True)
        assert "% of the work saved" in stop_early(desk, *LONG, **how).stderr
        desk.run(*LONG, "--resume", OFTEN, f"--workers={workers}")
        assert_resumed(desk)


def test_a_sample_from_a_file_is_taken_up_between_two_trains(desk):
    (desk.folder / "masses.csv").write_text("mass_kg_per_m\n19000\n20000\n21000\n")
    case = [*IN_PARTS, "--set=bridge.mass_kg_per_m=20000"]
    desk.run(*case, out="whole")
    process = desk.start("run", "span.toml", "--out=out", OFTEN, "--workers=2", *case)
    rows = desk.checkpoint().with_name("crossings.csv")
    desk.wait_until(lambda: rows.exists() and b"\n1," in rows.read_bytes())
    process.terminate()
    desk.finish(process, 75)
    desk.run(*case, "--resume", "--workers=1")
    assert_resumed(desk)


def test_a_line_goes_on_with_the_bridges_that_are_left(desk):
    rows = "".join(f"{i},{15 + i / 10},15000,6,1.5\n" for i in range(80))
    header = "name,spans_m,mass_kg_per_m,first_frequency_hz,damping_percent\n"
    (desk.folder / "line.csv").write_text(header + rows)
    desk.call("run", "line.csv", "--out=whole")
    stop_early(desk, case="line.csv")
    desk.call("run", "line.csv", "--out=out", "--resume", "--workers=3")
    assert_resumed(desk)


def test_a_checkpoint_that_does_not_fit_is_refused_and_kept(desk):
    stop_early(desk, *LONG)
    saved = desk.files("out/.partial", "*")
    whole = saved["checkpoint"]

    def refused(name, damaged, *options):
        desk.checkpoint().with_name(name).write_bytes(damaged)
        message = desk.run(*LONG, "--resume", *options, status=2).stderr
        assert desk.files("out/.partial", "*") == {**saved, name: damaged}
        desk.checkpoint().with_name(name).write_bytes(saved[name])
        return message

    assert 'of another case, "span"' in refused("checkpoint", whole, "--set=sampling.seed=2")
    for damaged in b"", whole[:25], whole[:-1], whole[:99] + bytes([whole[99] ^ 1]) + whole[100:]:
        assert "checkpoint is cut short or damaged" in refused("checkpoint", damaged)
    assert "a later viaduct" in refused("checkpoint", whole.replace(b"point 2", b"point 3", 1))
    assert "lost rows of samples.csv" in refused("samples.csv", saved["samples.csv"][:50])

    assert "now in out/.partial.old" in desk.run().stderr
    assert desk.files("out/.partial.old", "*") == saved


def test_a_case_is_known_by_its_content_and_not_by_its_spelling(desk):
    train = desk.folder / "own.csv"
    train.write_text("position_m,load_kN\n0,170\n")
    own = "--set=traffic.trains=own.csv"
    desk.run(own)
    text = (desk.folder / "span.toml").read_text()
    (desk.folder / "span.toml").write_text("# a remark\n" + text.replace("[20.0]", "[ 20 ]"))
    assert "span: finished already" in desk.run(own, "--resume").stdout
    train.write_text("position_m,load_kN\n0,171\n")
    assert "verdict" in desk.run(own, "--resume").stdout


def test_a_full_disk_keeps_the_last_checkpoint(desk):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20_000_000, 20_000_000))

    desk.run(*LONG, out="whole")
    assert "File too large" in desk.run(*LONG, OFTEN, status=1, preexec_fn=limit_files).stderr
    desk.run(*LONG, "--resume")
    assert_resumed(desk)


def test_random_kills_lose_nothing(desk):
    soak = [ROOT / "scripts" / "soak.py", "--program", desk.program, "--kills=4", "--seconds=2"]
    done = subprocess.run([sys.executable, *soak, OFTEN], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "worker 1, server 1, master 1, launcher 1" in done.stdout


@pytest.mark.parametrize("case", ["bridge.toml", "line.csv"])
def test_a_checkpoint_of_format_1_still_opens(desk, case):
    with tarfile.open(ROOT / "tests" / "stored" / "checkpoints-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    released_search = [
        "--set=traffic.speeds_kmh={from=144, to=420, count=60}",
        "--set=analysis.refine_speeds=false",
    ]
    desk.call("run", case, "--out=whole", *(released_search if case == "line.csv" else []))
    (desk.folder / Path(case).stem).rename(desk.folder / "out")
    desk.call("run", case, "--out=out", "--resume")
    summary, whole = desk.summary(), desk.summary("whole")
    assert 0 < summary["resumed_crossings"] < summary["crossings"]
    assert not summary["passed"]
    assert "earlier settings" in [own["name"] for own in summary["not_checked"]]
    # The stored part keeps the last digits of the release and the processor that made it.
    for table in desk.files().keys() & {"crossings.csv", "envelope.csv", "ranking.csv"}:
        expected = desk.column(table, "max_acceleration_ms2", "whole")
        assert desk.column(table, "max_acceleration_ms2") == pytest.approx(expected, rel=0.01)
    assert summary["max_displacement_m"] == pytest.approx(whole["max_displacement_m"], rel=0.002)


def test_a_logbook_of_trials_of_format_1_still_opens(desk):
    with tarfile.open(ROOT / "tests" / "stored" / "checkpoints-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    desk.call("run", "subset.toml", "--out=subset", "--resume")
    summary = desk.summary("subset")
    assert summary["resumed_crossings"] > summary["crossings"]
    assert "earlier settings" in [own["name"] for own in summary["not_checked"]]


@pytest.mark.parametrize("name", ["scenarios", "subset", "line"])
def test_a_checkpoint_of_format_2_still_opens(desk, name):
    with tarfile.open(ROOT / "tests" / "stored" / "checkpoints-2.tar.xz") as stored:
        stored.extractall(desk.folder)
    desk.call("run", f"{name}.toml", "--out=whole")
    desk.call("run", f"{name}.toml", f"--out={name}", "--resume")
    summary, whole = desk.summary(name), desk.summary("whole")
    assert summary["resumed_crossings"] > 0
    assert summary["verdict"] == whole["verdict"]
    assert desk.files(name).keys() == desk.files("whole").keys()
    # The stored part keeps the last digits of the processor that made it.
    for key in "max_acceleration_ms2", "permitted_line_speed_kmh":
        assert summary[key] == pytest.approx(whole[key], rel=0.01)


def test_results_are_not_credited_to_a_file_that_changed_while_they_waited(desk):
    train = desk.folder / "mine.csv"
    train.write_text("position_m,load_kN\n0,100\n")
    text = (desk.folder / "span.toml").read_text()
    (desk.folder / "later.toml").write_text(re.sub("(?m)^trains.*", "trains = 'mine.csv'", text))
    both = "run", "span.toml", "later.toml", "--out=out", "--set=sampling.samples=5000"
    job = desk.start(*both)
    desk.read_until(job, "ready on")
    train.write_text("position_m,load_kN\n0,900\n")
    desk.finish(job, 0)
    assert "later: finished already" not in desk.call(*both, "--resume").stdout
