"""Bad input and failures end the job with a message, leave no process, and destroy nothing."""

import os
import resource
import signal
import time

import pytest

ENDLESS = ["run", "span.toml", "--out=out", "--set=sampling.samples=1e9", "--workers=2"]
STATE_SPACE = [
    "--set=analysis.method=state_space",
    "--set=sampling.samples=3",
    "--offload-threshold=16",
]


@pytest.fixture
def earlier(desk):
    desk.run()
    files = desk.files(pattern="[!.]*")
    yield
    assert desk.files(pattern="[!.]*") == files


def start_endless(desk, *options):
    process = desk.start(*ENDLESS, *options)
    rows = desk.folder / "out" / ".partial" / "samples.csv"
    desk.wait_until(lambda: rows.exists() and rows.stat().st_size > 0)
    return process


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("--set=bridge.mass_kg_per_m=-1", "mass_kg_per_m is -1"),
        ("--set=bridge.first_frequency_hz=4", "EI_Nm2 (span.toml:4)"),
        ("--set=bridge.mass_kg_per_m={distribution='normal', mean=1, sd=1}", "in sample"),
        ("--workers=0", "--workers"),
        ("--device=tpu", "--device"),
        ("--offload-threshold=big", "--offload-threshold"),
        ("--out=span.toml/below", "cannot write to"),
        ("absent.toml", "cannot read absent.toml"),
        ("span.toml", "two cases are named span"),
    ],
)
def test_bad_input_exits_2_before_any_rank_starts(desk, option, words):
    done = desk.run(option, status=2)
    assert words in done.stderr
    assert "[master]" not in done.stderr
    assert not (desk.folder / "out").exists()


@pytest.mark.parametrize("ranks", [1, 3])
def test_bad_input_under_mpiexec_is_reported_once(desk, ranks):
    done = desk.run("--set=analysis.modes=0", ranks=ranks, status=2)
    assert done.stderr.count("modes is 0") == 1


def test_roles_that_do_not_fit_the_ranks_are_refused(desk):
    assert "need 6" in desk.run("--workers=4", "--servers=1", ranks=3, status=2).stderr
    assert "needs a server" in desk.run("--servers=0", "--sweep-on=servers", status=2).stderr


def test_a_device_that_is_absent_is_an_error(desk):
    desk.environment["CUDA_VISIBLE_DEVICES"] = ""
    assert "no cuda device" in desk.run("--device=cuda", status=2).stderr


@pytest.mark.usefixtures("earlier")
@pytest.mark.parametrize("ranks", [None, 3])
def test_a_fault_that_only_a_worker_meets_ends_the_job_with_its_message(desk, ranks):
    (desk.folder / "slow.csv").write_text("speed_factor\n" + "1\n" * 39 + "1e-6\n")
    done = desk.run("--set=sampling.file=slow.csv", ranks=ranks, status=2)
    assert "steps, and the limit is" in done.stderr
    assert "sample 39" in done.stderr
    assert not (desk.folder / "out" / ".partial").exists()


@pytest.mark.usefixtures("earlier")
def test_results_never_overwrite_an_input(desk):
    assert "overwrite" in desk.run("--set=sampling.file=out/samples.csv", status=2).stderr


@pytest.mark.usefixtures("earlier")
def test_a_file_that_cannot_grow_ends_the_job_with_its_name(desk):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000_000, 30_000_000))

    rows = "--set=output.crossings=true", "--set=traffic.speeds_kmh={from=300,to=400,step=1}"
    done = desk.call(*ENDLESS, *rows, status=1, preexec_fn=limit_files)
    assert "crossings.csv: File too large" in done.stderr


@pytest.mark.usefixtures("earlier")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGUSR1])
def test_a_signal_saves_the_run_and_leaves_earlier_results(desk, stop):
    process = start_endless(desk)
    assert "another run is writing" in desk.run(status=2).stderr
    process.send_signal(stop)
    assert "saved in out; go on with --resume" in desk.finish(process, 75).stderr
    assert not desk.processes()
    assert desk.checkpoint().exists()


@pytest.mark.usefixtures("earlier")
@pytest.mark.parametrize("victim", range(7))
def test_killing_any_one_process_ends_them_all(desk, victim):
    process = start_endless(desk, "--servers=1", "--device=cpu", "--restarts=0")
    # The launcher, mpiexec, its proxies, the master, two workers and a server.
    pids = sorted(desk.processes())
    pid = pids[victim - 3]
    os.kill(pid, signal.SIGKILL)
    if pid == process.pid:
        desk.finish(process, -signal.SIGKILL)
    else:
        assert "died" in desk.finish(process, 1).stderr


def test_a_rank_that_stops_answering_is_named_and_restarts_are_bounded(desk):
    process = start_endless(desk, "--rank-timeout-s=1", "--restarts=1")
    frozen = desk.ranks("worker")[0]
    os.kill(frozen, signal.SIGSTOP)
    desk.read_until(process, "has not answered for 1 s; restart 1 of 1")
    desk.read_until(process, "[master] span:")
    assert frozen not in desk.processes()
    os.kill(desk.ranks("worker")[0], signal.SIGKILL)
    assert "after 1 restart; go on with --resume" in desk.finish(process, 1).stderr


def test_a_job_that_is_suspended_as_a_whole_goes_on(desk):
    process = start_endless(desk, "--rank-timeout-s=1", "--restarts=0")
    for sent in signal.SIGSTOP, signal.SIGCONT:
        for pid in desk.processes():
            os.kill(pid, sent)
        time.sleep(1.5)
    process.terminate()
    desk.finish(process, 75)


@pytest.mark.parametrize(
    ("case", "gpu", "words"),
    [
        (["--sweep-on=servers"], "0", "its server failed: out of memory"),
        (STATE_SPACE, "0", "its server failed: the GPU has fallen off the bus"),
        (["--sweep-on=servers"], "dead", "its device does not open"),
    ],
    ids=["full", "fails in a task", "never opens"],
)
def test_a_server_whose_gpu_fails_hands_its_work_back(desk, case, gpu, words):
    desk.run(*case[:-1], "--servers=0", out="alone")
    desk.have_frail_gpus(gpu)
    assert words in desk.run(*case, "--device=opencl", "--workers=2").stderr
    assert (desk.summary()["handed_back"] > 0) == (gpu != "dead")
    for table in "crossings.csv", "envelope.csv":
        expected = desk.column(table, "max_displacement_m", "alone")
        assert desk.column(table, "max_displacement_m") == pytest.approx(expected, rel=1e-6)
    means = [desk.column("envelope.csv", "mean_displacement_m", out) for out in ("out", "alone")]
    assert means[0] == pytest.approx(means[1], rel=1e-6)
