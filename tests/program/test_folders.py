"""A run loses no file, mixes no inputs, and listens only on its own host."""

import resource
import shutil
import subprocess
import tarfile
from pathlib import Path

import numpy as np
import pytest

LONG = "--set=sampling.samples=100000000"


def test_a_run_leaves_the_users_files_and_moves_an_edited_result_aside(desk):
    desk.run()
    out = desk.folder / "out"
    own = ["profile.csv", "ranking.csv", "failures.csv", "model.safetensors"]
    for name in [*own, "envelope.csv"]:
        (out / name).write_text("mine")
    text = desk.run("--set=output.crossings=false").stdout
    assert [(out / name).read_text() for name in own] == 4 * ["mine"]
    assert not (out / "crossings.csv").exists()
    assert desk.files("out/earlier-1") == {"envelope.csv": b"mine"}
    assert "out/earlier-1" in text
    (out / "crossings.csv").write_text("mine")
    assert "crossings.csv, which no run wrote" in desk.run(status=2).stderr
    (out / ".partial").mkdir()
    (out / "crossings.csv").rename(out / ".partial" / "notes.txt")
    assert "notes.txt, which no run wrote" in desk.run(status=2).stderr
    assert (out / ".partial" / "notes.txt").read_text() == "mine"


def test_results_of_another_case_or_of_the_last_release_are_moved_aside(desk):
    for place in "north", "south":
        (desk.folder / place).mkdir()
        shutil.copy(desk.folder / "span.toml", desk.folder / place)
    desk.call("run", "north/span.toml")
    north = desk.files("results/span", "[!.]*")
    assert "another case's" in desk.call("run", "south/span.toml", "--set=sampling.seed=2").stdout
    assert desk.files("results/span/earlier-1", "*") == north

    with tarfile.open(Path(__file__).parents[1] / "stored" / "results-1.tar.xz") as archive:
        archive.extractall(desk.folder / "old")
    old = min((desk.folder / "old").rglob("envelope.csv")).parent
    stored = desk.files(old, "*")
    (old / "failures.csv").write_text("mine")
    desk.run(out=old)
    assert desk.files(old / "earlier-1", "*") == stored
    assert (old / "failures.csv").read_text() == "mine"


def test_inputs_that_are_saved_again_during_a_run_do_not_mix_into_it(desk):
    samples = desk.folder / "given.csv"
    samples.write_text("damping_percent\n" + 4000 * "1.5\n")
    with (desk.folder / "span.toml").open("r+") as case:
        text = case.read().replace("samples = 40", "file = 'given.csv'")
        case.seek(0)
        case.write(text)
    np.save(desk.folder / "a.npy", np.eye(3))
    (desk.folder / "later.toml").write_text("kind = 'matrix'\noperation = 'norm1'\na = 'a.npy'")
    process = desk.start("run", "span.toml", "later.toml", "--workers=1")
    desk.read_until(process, "span: ")
    samples.write_text("damping_percent\n" + 4000 * "2.5\n")
    np.save(desk.folder / "a.npy", 2 * np.eye(3))
    assert "a.npy has changed since the run began" in desk.finish(process, 2).stderr
    assert set(desk.column("samples.csv", "damping_percent", "results/span")) == {1.5}
    assert not (desk.folder / "results/later").exists()


def test_a_failed_write_is_an_error_and_leaves_no_stump(desk):
    with Path("/dev/full").open("w") as full:
        for command in "trains", "init", "batch span.toml", "check span.toml", "run span.toml":
            assert "cannot write" in desk.call(*command.split(), stdout=full, status=1).stderr

    def allow_little():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    for command in "init new", "batch span.toml --script new":
        desk.call(*command.split(), preexec_fn=allow_little, status=1)
        assert not (desk.folder / "new").exists()


def test_too_little_memory_is_an_error(desk):
    if b"libasan" in Path(desk.program).read_bytes():
        pytest.skip("AddressSanitizer needs the whole address space")

    def allow_little():
        room = 800_000_000 if desk.has_open_mpi else 400_000_000  # which maps more of its own
        resource.setrlimit(resource.RLIMIT_AS, (room, room))

    large = [
        "--device=cpu",  # PoCL aborts if it cannot start its threads
        "--set=bridge.spans_m=[20,20,20,20]",
        "--set=analysis={method='state_space',elements_per_span=400}",
    ]
    assert "memory" in desk.run(*large, preexec_fn=allow_little, status=1).stderr


@pytest.mark.parametrize(
    "command",
    [
        ["run", "span.toml", LONG],
        ["run", "span.toml", LONG, "--servers=1", "--device=cpu", "--launch=static"],
        ["serve", "spool", "--servers=1", "--device=cpu"],
    ],
)
def test_on_one_host_nothing_listens_beyond_the_loopback_address(desk, command):
    process = desk.start(*command)
    desk.read_until(process, "serving" if "serve" in command else "span: ")
    sockets = subprocess.run(["ss", "-Hltunp"], capture_output=True, text=True, check=True).stdout
    ours = [f"pid={pid}," for pid in desk.processes()]
    process.terminate()
    process.communicate(timeout=600)
    addresses = [row.split()[4] for row in sockets.splitlines() if any(p in row for p in ours)]
    assert addresses
    assert all(address.startswith(("127.", "[::1]")) for address in addresses), addresses
