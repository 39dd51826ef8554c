"""The service, and its clients."""

import json
import os
import shutil
import signal
import stat
import subprocess
import tarfile
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
ENDLESS = "--set=sampling.samples=1e9"
LONG = ["--set=traffic.speeds_kmh={from=150, to=400, count=200}", "--set=sampling.samples=2000"]


class Service:
    def __init__(self, desk):
        self.desk = desk
        self.spool = desk.folder / "spool"
        self.process = None

    def start(self, *options):
        with (self.desk.folder / "log").open("w") as log:
            self.process = self.desk.start("serve", self.spool, "--workers=2", *options, stderr=log)
        self.desk.wait_until(lambda: "serving" in (self.desk.folder / "log").read_text())

    def stop(self, status=0, sent=signal.SIGTERM):
        self.process.send_signal(sent)
        self.desk.finish(self.process, status)

    def submit(self, *options, case="span.toml"):
        return self.desk.call("submit", self.spool, case, *options).stdout.split()[0]

    def forge(self, content, name="forged-0123456789"):
        """Puts a job there without viaduct submit, and returns its record."""
        (self.spool / "draft").write_bytes(content)
        (self.spool / "draft").rename(self.spool / f"{name}.job")
        self.desk.wait_until(lambda: not (self.spool / f"{name}.job").exists())
        record = self.record(name)
        shutil.rmtree(self.spool / "jobs" / name)
        return record

    def record(self, job):
        path = self.spool / "jobs" / job / "job.json"
        return json.loads(path.read_text()) if path.exists() else {"state": "waiting"}

    def await_state(self, job, state):
        self.desk.wait_until(lambda: self.record(job)["state"] == state)

    def results(self, job):
        return self.spool / "jobs" / job / "results"


@pytest.fixture
def service(desk):
    made = Service(desk)
    yield made
    if made.process and made.process.poll() is None:
        made.process.terminate()
        made.process.communicate(timeout=600)


def job_file(files, changes=()):
    entries = [{"written": at, "name": name, "bytes": len(text)} for at, name, text in files]
    head = "viaduct job 1\n" + json.dumps({"changes": changes, "files": entries}) + "\n"
    return head.encode() + b"".join(text for _, _, text in files)


def test_a_job_takes_its_inputs_along_and_gives_what_run_gives(desk, service):
    shutil.copytree(ROOT / "configs", desk.folder / "mine")
    cases = ["imported_modes.toml", "line.toml", "new_train.toml", "interaction_benchmark.toml"]
    small = ["--set=traffic.speeds_kmh=[300]", "--set=sampling.samples=2"]
    desk.call("run", *(f"mine/{case}" for case in cases), "--out=out", *small)
    service.spool.mkdir()
    done = desk.call("submit", "spool", *(f"mine/{case}" for case in cases), *small)
    assert "no service is running" in done.stderr
    shutil.rmtree(desk.folder / "mine")
    jobs = done.stdout.split()
    listed = [line.split()[:2] for line in desk.call("status", "spool").stdout.splitlines()[1:]]
    assert sorted(listed) == sorted([job, "waiting"] for job in jobs)

    service.start()
    assert "verdict" in desk.call("submit", "spool", "span.toml", "--wait").stdout
    for job, case in zip(jobs, cases, strict=True):
        service.await_state(job, "done")
        assert desk.files(service.results(job)) == desk.files(f"out/{Path(case).stem}") != {}
        assert desk.call("status", "spool", job).stdout.startswith(f"{job}: done\n")
    service.stop()


def test_jobs_from_many_clients_each_run_once(desk, service):
    service.start()
    clients = [desk.start("submit", "spool", *["span.toml"] * 5, "--wait") for _ in range(8)]
    jobs = [job for client in clients for job in desk.finish(client, 0).stdout.split()[:5]]
    assert sorted(jobs) == sorted(path.name for path in (service.spool / "jobs").glob("span-*"))
    assert [service.record(job)["attempts"] for job in jobs] == [1] * 40


def test_a_bad_submission_fails_alone(desk, service):
    service.start()
    workers = desk.ranks("worker")
    (desk.folder / "bad.toml").write_text("[bridge]\nspan = 20\n")
    done = desk.call("submit", "spool", "bad.toml", "span.toml", "--wait", status=2)
    assert 'bad.toml:2: unknown key "span"' in done.stderr
    assert "verdict" in done.stdout

    (desk.folder / "soft.csv").write_text("support_stiffness_N_per_m\n" + "4e9\n" * 39 + "1\n")
    soft = ["submit", "spool", "span.toml", "--set=sampling.file=soft.csv", "--wait"]
    assert "free to move" in desk.call(*soft, status=2).stderr
    case = ("", "span.toml", (desk.folder / "span.toml").read_bytes())
    for content, words in (
        (b"", "not a job"),
        (b"viaduct job 1\n" + b"[" * 2_000_000, "damaged"),
        (job_file([case])[:-1], "cut short"),
        (job_file([]), "1 to 2000 files"),
    ):
        assert words in service.forge(content)["message"]
    assert service.forge(job_file([case]))["state"] == "done"
    assert desk.ranks("worker") == workers


def test_a_job_reaches_nothing_outside_itself(desk, service):
    service.start()
    case = ("", "span.toml", (desk.folder / "span.toml").read_bytes())
    secret = desk.folder / "secret.csv"
    secret.write_text("position_m,load_kN\n0,170\n")
    for path in secret, "../../../../../secret.csv":
        record = service.forge(job_file([case], [f"traffic.trains=['{path}']"]))
        assert "neither a built-in train nor a file" in record["message"]
        record = service.forge(job_file([case], [f"sampling.file='{path}'"]))
        assert "does not exist" in record["message"]
        register = ("", "line.csv", f"name,spans_m,case_file\nown,,{path}\n".encode())
        assert "is not a file" in service.forge(job_file([register]))["message"]
        record = service.forge(job_file([case, ("x", str(path), b"overwritten")]))
        assert "cannot hold a file named" in record["message"]
    assert secret.read_text().startswith("position_m")

    (desk.folder / "elsewhere").write_bytes(job_file([case]))
    (service.spool / "link-0123456789.job").symlink_to(desk.folder / "elsewhere")
    os.mkfifo(service.spool / "pipe-0123456789.job")
    service.forge(job_file([case], ['sampling.file="x\\n\\u001eX0\\n"']))  # the master's farewell
    job = service.submit("--wait")
    assert [path.name for path in (service.spool / "jobs").glob("*-*")] == [job]
    assert not any(path.stat().st_mode & 0o022 for path in (service.spool / "jobs").rglob("*"))
    assert service.spool.stat().st_mode & stat.S_ISVTX


def test_only_a_solver_that_the_owner_allows_is_loaded(desk, service):
    library = Path(desk.program).parents[1] / "lib" / "own_solver.so"
    shutil.copy(library, desk.folder / "same.so")
    (desk.folder / "other.so").write_bytes(library.read_bytes() + b"\0")
    service.start(f"--allow-solver=CROSS={library}")
    case = ["submit", "spool", ROOT / "configs" / "own_solver.toml", "--wait"]
    case += ["--set=traffic.speeds_kmh=[300]", "--set=sampling.samples=1"]
    desk.call(*case, f"--set=solver.library={desk.folder}/same.so")
    other = desk.call(*case, f"--set=solver.library={desk.folder}/other.so", status=2)
    assert "--allow-solver" in other.stderr
    for pid in desk.processes():
        assert "/inputs/" not in Path(f"/proc/{pid}/maps").read_text()


def test_cancelling_frees_the_service_for_the_next_job(desk, service):
    service.start()
    running, waiting, wanted = service.submit(ENDLESS), service.submit(), service.submit()
    service.await_state(running, "running")
    assert f"{running}: running, 0 %" in desk.call("status", "spool", running).stdout
    done = desk.call("cancel", "spool", waiting, "unknown", running, status=2)
    assert done.stdout == f"{waiting}: cancelled\n{running}: cancelled\n"
    for job, state in (wanted, "done"), (running, "cancelled"), (waiting, "cancelled"):
        service.await_state(job, state)
    assert desk.call("cancel", "spool", wanted).stdout == f"{wanted}: done already\n"


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGTERM, 75), (signal.SIGKILL, -9)])
def test_the_queue_outlives_the_service(desk, service, sent, status):
    desk.run(*LONG)
    service.start("--checkpoint-every-s=0")
    long, short = service.submit(*LONG), service.submit()
    desk.await_saved_samples(service.results(long))
    if sent == signal.SIGKILL:
        for pid in sorted(desk.processes()):
            subprocess.run(["kill", "-KILL", str(pid)], capture_output=True)
    service.stop(status, sent)
    service.start()
    for job in short, long:
        service.await_state(job, "done")
    assert desk.summary(service.results(long))["resumed_crossings"] > 0
    assert desk.files(service.results(long)) == desk.files()


def test_a_job_that_keeps_killing_the_ranks_is_given_up(desk, service):
    service.start("--checkpoint-every-s=1000")
    poison, wanted = service.submit(ENDLESS), service.submit()
    for attempt in 1, 2, 3:
        desk.wait_until(lambda attempt=attempt: service.record(poison).get("attempts") == attempt)
        os.kill(desk.ranks("worker")[0], signal.SIGKILL)
    service.await_state(wanted, "done")
    service.await_state(poison, "failed")
    assert "died in each of 3 attempts" in service.record(poison)["message"]


def test_a_folder_has_one_service_and_a_wrong_name_is_caught(desk, service):
    service.start()
    second, astray = desk.start("serve", "spool"), desk.start("submit", "spol", "span.toml")
    assert "another service is running" in desk.finish(second, 2).stderr
    assert "viaduct serve spol" in desk.finish(astray, 2).stderr


@pytest.mark.skipif(os.geteuid() != 0, reason="it takes root to act as other users")
def test_file_permissions_decide_who_may_submit_and_cancel(desk, service):
    with tempfile.TemporaryDirectory() as name:
        shared = Path(name)
        shared.chmod(0o755)
        shutil.copy(desk.folder / "span.toml", shared)
        desk.folder, service.spool = shared, shared / "spool"
        service.start()
        os.chown(service.spool, 0, 4000)
        service.spool.chmod(0o1775)
        member, colleague, stranger = (
            {"user": user, "group": group, "extra_groups": [], "umask": 0o077}
            for user, group in ((4001, 4000), (4002, 4000), (4003, 4003))
        )
        try:
            desk.call("--version", **member)
        except PermissionError:
            pytest.skip("other users cannot reach this build")
        submit = ["submit", "spool", "span.toml"]
        assert "may not write" in desk.call(*submit, status=2, **stranger).stderr
        assert "verdict" in desk.call(*submit, "--wait", **member).stdout
        job = desk.call(*submit, ENDLESS, **member).stdout.strip()
        assert (
            "only its submitter" in desk.call("cancel", "spool", job, status=2, **colleague).stderr
        )
        desk.call("cancel", "spool", job, **member)
        service.await_state(job, "cancelled")
        service.stop()


def test_a_spool_of_format_1_still_opens(desk, service):
    with tarfile.open(ROOT / "tests" / "stored" / "spool-1.tar.xz") as stored:
        stored.extractall(desk.folder)
    rows = [line.split() for line in desk.call("status", "spool").stdout.splitlines()[1:]]
    assert [row[1] for row in rows] == ["done", "cancelled", "waiting"]
    assert "verdict" in desk.call("status", "spool", rows[0][0]).stdout
    service.start()
    service.await_state(rows[2][0], "done")
    assert desk.table("crossings.csv", service.results(rows[2][0]))[0]["train"] == "own"


def test_a_short_job_passes_long_ones_and_none_loses_its_work(desk, service):
    desk.run()
    service.start()
    first = service.submit(ENDLESS)
    service.await_state(first, "running")
    second = service.submit(ENDLESS)
    service.await_state(second, "running")
    assert service.record(second)["attempts"] == 0  # so that the first job's faults never count
    short = service.submit()
    service.await_state(short, "done")
    assert desk.files(service.results(short)) == desk.files()
    assert (service.record(first)["state"], service.record(first)["attempts"]) == ("running", 1)
    assert (service.record(second)["state"], service.record(second)["attempts"]) == ("waiting", 0)
    desk.call("cancel", "spool", first)
    desk.wait_until(lambda: service.record(second)["resumed_crossings"] > 0)
