"""Two hosts in network namespaces, under a real SLURM. scripts/two-nodes provides them."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

pytestmark = pytest.mark.skipif("TWO_NODES" not in os.environ, reason="run scripts/two-nodes")

CLUSTER = Path(os.environ.get("TWO_NODES", ""))
CONFIGS = Path(__file__).parents[2] / "configs"
STUDY = ["--set=traffic.speeds_kmh={from=150, to=400, count=200}", "--set=output.crossings=false"]


def shell(desk, *command):
    return subprocess.check_output(command, cwd=desk.folder, env=desk.environment, text=True)


def busy_hosts(desk):
    return {rank["host"] for rank in desk.summary()["ranks"][1:] if rank["tasks"] > 0}


def await_empty_queue(desk):
    desk.wait_until(lambda: not shell(desk, "sh", "-c", "sleep 0.5; squeue --noheader"), 600)


@pytest.fixture
def hosts(desk):
    desk.reach_hosts_by(CLUSTER / "on")
    (desk.folder / "hosts").write_text("node1:1\nnode2:1\n")
    return f"--hostfile={desk.folder}/hosts"


@pytest.mark.parametrize("launch", ["spawn", "static"])
def test_a_second_host_gives_the_same_bytes_without_the_files(desk, hosts, launch):
    desk.folder = shutil.copytree(CONFIGS, CLUSTER / "private" / launch)
    shutil.copy(Path(desk.program).parents[1] / "lib" / "own_solver.so", desk.folder)
    few = ["--set=traffic.speeds_kmh=[250, 300]", "--set=sampling.samples=8"]
    for case in (
        ["high_speed_span.toml"],
        ["line.toml"],
        ["imported_matrices.toml"],
        ["own_solver.toml", "--set=solver.library=own_solver.so", *few],
    ):
        desk.call("run", *case, "--out=one")
        desk.call("run", *case, "--out=out", hosts, f"--launch={launch}")
        assert busy_hosts(desk) == {"node1", "node2"}
        assert desk.files() == desk.files("one")


def test_a_matrix_is_shared_between_the_hosts(desk, hosts):
    a = np.random.default_rng(1).normal(size=(600, 600))
    np.save(desk.folder / "a.npy", a)
    (desk.folder / "m.toml").write_text("kind = 'matrix'\noperation = 'multiply'\na = 'a.npy'")
    desk.call("run", "m.toml", "--set=b=a.npy", "--out=out", hosts)
    assert [server["host"] for server in desk.summary()["servers"]] == ["node1", "node2"]
    assert desk.summary()["transport"] == "mpi"
    assert np.allclose(np.load(desk.folder / "out" / "result.npy"), a @ a)


def test_two_hosts_train_a_network_as_one_does(desk, hosts):
    case = CONFIGS.parent / "tests" / "peers" / "networks" / "classifier.toml"
    desk.call("run", case, "--out=out", hosts)
    assert [server["host"] for server in desk.summary()["servers"]] == ["node1", "node2"]
    predictions = np.load(desk.folder / "out" / "predictions.npy")
    np.testing.assert_allclose(predictions, np.load(case.with_suffix(".npz"))["after"], atol=2e-5)


def test_the_offload_threshold_rises_on_a_slow_link(desk, hosts):
    if desk.has_open_mpi:
        pytest.skip("it places its ranks by Hydra's options")

    def threshold():
        """The worker is given an old processor's BLAS, so that the server has something to win."""
        master = ["run", CONFIGS / "own_solver.toml", "--out=out", "--servers=1", "--device=cpu"]
        master += ["--set=traffic.speeds_kmh=[300]", "--set=sampling.samples=1"]
        server = [":", "-n", "1", desk.program, "server"]
        worker = [":", "-n", "1", "-env", "OPENBLAS_CORETYPE", "Prescott", desk.program, "worker"]
        shell(
            desk,
            desk.mpiexec,
            "-hosts",
            "node1,node2",
            "-n",
            "1",
            desk.program,
            *master,
            *server,
            *worker,
        )
        assert [rank["host"] for rank in desk.summary()["ranks"]] == ["node1", "node2", "node1"]
        return desk.summary()["offload_threshold"]

    fast = threshold()
    brake = ["dev", "wire", "root", "tbf", "rate", "200mbit", "burst", "64kb", "latency", "50ms"]
    shell(desk, "tc", "qdisc", "add", *brake)
    try:
        slow = threshold()
    finally:
        shell(desk, "tc", "qdisc", "delete", *brake[:3])
    print(f"threshold {fast} on the bare link, and {slow} at 200 Mbit/s")
    assert slow > 2 * fast


def test_a_host_that_drops_off_the_network_is_left_behind(desk, hosts):
    case = [*STUDY, "--set=sampling.samples=12000"]
    desk.run(*case, out="one")
    process = desk.start("run", "span.toml", *case, "--out=out", hosts, "--rank-timeout-s=2")
    desk.wait_until(desk.checkpoint().exists)
    shell(desk, CLUSTER / "on", "node2", "ip address delete 192.0.2.2/24 dev wire")
    try:
        assert "going on without node2" in desk.finish(process, 0).stderr
    finally:
        shell(desk, CLUSTER / "on", "node2", "ip address add 192.0.2.2/24 dev wire")
    assert desk.summary()["resumed_crossings"] > 0
    assert desk.files() == desk.files("one")


@pytest.mark.parametrize("launch", ["spawn", "static"])
def test_a_submitted_script_uses_both_nodes(desk, launch):
    case = [*STUDY, "--set=sampling.samples=500"]
    desk.run(*case, out="one")
    options = ["--out=out", "--nodes=2", f"--launch={launch}", "--submit"]
    assert "Submitted batch job" in desk.call("batch", "span.toml", *case, *options).stdout
    await_empty_queue(desk)
    assert (desk.summary()["launch"], desk.summary()["workers"]) == (launch, 4)
    assert busy_hosts(desk) == {"node1", "node2"}
    assert desk.files() == desk.files("one")


@pytest.mark.parametrize(
    "start", ["srun --mpi={plugin}", "srun --mpi={plugin} -N1 -n1", "{mpiexec}", "{mpiexec} -n 1"]
)
def test_a_script_of_ones_own_uses_both_nodes(desk, start):
    desk.environment.pop("PRTE_MCA_rmaps_default_mapping_policy", None)  # which fills one node
    start = start.format(mpiexec=desk.mpiexec, plugin=desk.srun_plugin)
    command = f"{start} {desk.program} run span.toml --out=out"
    shell(desk, "sbatch", "--nodes=2", "--ntasks-per-node=2", f"--wrap={command}")
    await_empty_queue(desk)
    assert busy_hosts(desk) == {"node1", "node2"}


def test_a_job_takes_the_gpus_that_each_node_gives_it(desk):
    desk.have_frail_gpus("")
    del desk.environment["CUDA_VISIBLE_DEVICES"]
    rival = ["--nodelist=node2", "--gres=gpu:1", "--wrap=touch started; sleep 5"]
    shell(desk, "sbatch", *rival)
    desk.wait_until((desk.folder / "started").exists)
    request = ["--nodes=2", "--cores-per-node=1", "--gpus-per-node=1", "--submit"]
    desk.call("batch", "span.toml", "--out=out", "--device=opencl", *request)
    await_empty_queue(desk)
    servers = [(server["host"], server["name"]) for server in desk.summary()["servers"]]
    assert servers == [("node1", "0"), ("node2", "1")]


@pytest.mark.parametrize("start", ["sbatch", "salloc", "pty"])
@pytest.mark.parametrize(
    ("request_", "cores", "gpus"),
    [
        ("--ntasks=3", [2, 1], [0, 0]),
        ("--nodes=2 --ntasks-per-node=2 --cpus-per-task=1", [2, 2], [0, 0]),
        ("--nodes=2 --cpus-per-task=2 --gpus=4", [2, 2], [2, 2]),
        ("--nodes=2 --ntasks=4 --gpus-per-task=1", [2, 2], [2, 2]),
        ("--nodes=2 --cpus-per-task=2 --gres=gpu:1", [2, 2], [1, 1]),
        ("--nodelist=node1 --ntasks=2 --gpus-per-task=1", [2, 0], [2, 0]),
    ],
)
def test_a_job_has_just_what_it_asked_for_on_every_node(desk, start, request_, cores, gpus):
    desk.have_frail_gpus("")
    del desk.environment["CUDA_VISIBLE_DEVICES"]
    desk.environment["SLURM_MPI_TYPE"] = "pmix"
    run = f"{desk.program} run span.toml --out=out --set=sampling.samples=200"
    run += " --device=opencl" if any(gpus) else ""
    typed = f"sh -c '[ ! -t 0 ] || {run}; exit'"  # only the first task has the terminal
    commands = {
        "sbatch": f"sbatch {request_} --wrap='{run}'",
        "salloc": f"salloc {request_} {run}",
        "pty": f'script -qec "srun {request_} --pty {typed}" /dev/null',
    }
    shell(desk, "sh", "-c", f"{commands[start]} >&2")
    await_empty_queue(desk)
    ranks = [(rank["name"].split()[0], rank["host"]) for rank in desk.summary()["ranks"]]
    workers = np.subtract(cores, gpus).tolist() if cores != gpus else [1, 0]
    for role, counts in ("server", gpus), ("worker", workers):
        assert [ranks.count((role, host)) for host in ("node1", "node2")] == counts


def test_copies_that_srun_starts_for_another_mpi_are_refused(desk):
    plugin = "pmi2" if desk.has_open_mpi else "pmix"
    command = f"srun --mpi={plugin} --ntasks=2 {desk.program} run span.toml 2>&1 || true"
    assert "start viaduct with no srun" in shell(desk, "sh", "-c", command)


def test_a_service_in_a_job_lets_a_short_case_pass(desk):
    shell(desk, "sbatch", "--nodes=2", f"--wrap=exec {desk.program} serve spool")
    desk.wait_until((desk.folder / "spool" / "jobs").exists)
    desk.call("submit", "spool", "span.toml", "--set=sampling.samples=1e9")
    try:
        assert "verdict" in desk.call("submit", "spool", "span.toml", "--wait").stdout
    finally:
        shell(desk, "scancel", "--me")
    await_empty_queue(desk)


def test_a_job_that_reaches_its_limit_finishes_after_its_requeue(desk):
    desk.run(*STUDY, "--set=sampling.samples=3000", out="one")
    case = [*STUDY, f"--set=sampling.samples={int(3000 * 55 / desk.summary('one')['seconds'])}"]
    desk.run(*case, out="one")
    desk.call("batch", "span.toml", *case, "--out=out", "--nodes=2", "--time=1", "--submit")
    await_empty_queue(desk)
    assert "% of the work saved" in next(desk.folder.glob("slurm-*.out")).read_text()
    assert desk.summary()["resumed_crossings"] > 0
    assert desk.files() == desk.files("one")
