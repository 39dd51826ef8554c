"""Host files and allocations. The hosts are loopback addresses, reached by a stand-in for rsh."""

import os
import shutil
import signal
from pathlib import Path

import pytest

CORES = sorted(os.sched_getaffinity(0))
FAR, FARTHER = "127.0.0.2", "127.0.0.3"


@pytest.fixture(autouse=True)
def rsh(desk):
    script = f"""\
if [ -e "{desk.folder}/$1.down" ]; then echo Welcome; echo "rsh: no route to $1"; exit 255; fi
export TMPDIR="{desk.folder}/$1"; mkdir -p "$TMPDIR"
# A real host has its own shared memory too.
export OMPI_MCA_btl_vader_backing_directory="$TMPDIR" OMPI_MCA_btl_sm_backing_directory="$TMPDIR"
shift
exec sh -c "$*\""""
    desk.reach_hosts_by(desk.write_program("rsh", script))
    # Open MPI 5 hides that setting from a viaduct that it has started, which then takes ssh.
    desk.write_program("ssh", 'while [ "${1#-}" != "$1" ]; do shift; done; exec rsh "$@"')
    desk.environment["OMPI_MCA_btl_tcp_if_include"] = "lo"


def hosts_of(desk, role):
    return [rank["host"] for rank in desk.summary()["ranks"] if rank["name"].startswith(role)]


def test_workers_are_pinned_to_cores_of_their_own(desk):
    process = desk.start("run", "span.toml", "--set=sampling.samples=1e9", "--servers=0")
    desk.read_until(process, "[master] span:")
    pinned = [core for pid in desk.ranks("worker") for core in os.sched_getaffinity(pid)]
    process.terminate()
    desk.finish(process, 75)
    assert sorted(pinned) == CORES


@pytest.mark.parametrize("launch", ["auto", "static"])
def test_a_host_file_gives_the_hosts_cores_and_gpus(desk, launch):
    desk.run(out="one")
    desk.have_frail_gpus("5,6,7")
    (desk.folder / "hosts").write_text(f"{FAR}:1 gpus=0\nlocalhost:1 gpus=0\n{FARTHER}:1 gpus=2\n")
    desk.run("--hostfile=hosts", "--device=opencl", f"--launch={launch}")
    assert hosts_of(desk, "master") == ["localhost"]
    assert hosts_of(desk, "worker") == ["localhost", FAR]
    servers = [(server["host"], server["name"]) for server in desk.summary()["servers"]]
    assert servers == [(FARTHER, "5"), (FARTHER, "6")]
    assert [rank["server"] for rank in desk.summary()["ranks"][1:3]] == ["server 0", "server 1"]
    assert desk.files() == desk.files("one")


def enter_torque_job(desk, far_name):
    """With a core here, and a core and GPU 3 on the far host, which its file of nodes names so."""
    desk.have_frail_gpus("")
    del desk.environment["CUDA_VISIBLE_DEVICES"]
    (desk.folder / "nodes").write_text(f"localhost\n{far_name}\n")
    (desk.folder / "gpus").write_text(f"{FAR}-gpu3\n")
    for name, file in ("PBS_NODEFILE", "nodes"), ("PBS_GPUFILE", "gpus"):
        desk.environment[name] = str(desk.folder / file)


@pytest.mark.parametrize("ranks", [None, 1])
def test_a_job_of_torque_takes_what_it_was_given(desk, ranks):
    enter_torque_job(desk, FAR)
    desk.run("--device=opencl", ranks=ranks)
    assert hosts_of(desk, "worker") == ["localhost"]
    assert desk.summary()["servers"] == [{"host": FAR, "device": "opencl", "name": "3"}]

    (desk.folder / "hosts").write_text(f"localhost\n{FARTHER}\n")
    assert f"hosts:2: {FARTHER} is not among" in desk.run("--hostfile=hosts", status=2).stderr


def test_a_job_of_openpbs_takes_the_cores_of_its_chunks_and_the_gpus_that_it_sees(desk):
    desk.have_frail_gpus("4")
    (desk.folder / "nodes").write_text("localhost\n")
    desk.environment |= {"PBS_NODEFILE": str(desk.folder / "nodes"), "NCPUS": "2"}
    desk.run("--servers=0")
    assert desk.summary()["workers"] == min(2, len(CORES))
    del desk.environment["CUDA_VISIBLE_DEVICES"]
    desk.run("--device=opencl")
    assert len(desk.summary()["servers"]) == 1


def test_a_gpu_of_torque_is_found_on_a_host_whose_name_has_a_suffix(desk):
    enter_torque_job(desk, f"{FAR}0")
    desk.run("--device=opencl")
    assert desk.summary()["servers"] == [{"host": f"{FAR}0", "device": "opencl", "name": "3"}]


def test_a_sites_choice_of_network_does_not_stop_a_run_on_one_host(desk):
    desk.environment["UCX_TLS"] = "rc,self"
    desk.run("--servers=1", "--device=cpu")
    assert len(desk.summary()["servers"]) == 1


def test_the_mpiexec_of_another_mpi_is_named_with_the_right_one(desk):
    right = desk.mpiexec
    hydra = Path(__file__).parents[2] / "build/mpich/bin/mpiexec"
    desk.mpiexec = shutil.which(hydra if desk.has_open_mpi else "mpiexec.openmpi")
    if desk.mpiexec is None:
        pytest.skip("this machine has no other MPI")
    desk.environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    desk.environment["OMPI_MCA_rmaps_base_oversubscribe"] = "1"
    assert f"or with {right}" in desk.run(ranks=2, status=2).stderr
    assert not (desk.folder / "out").exists()
    assert f"or with {right}" in desk.run(ranks=1).stderr
    assert desk.summary()["workers"] == min(len(CORES), 3)


def test_a_job_of_slurm_keeps_to_its_cores_and_leaves_the_gpus_of_others(desk):
    desk.have_frail_gpus("")
    del desk.environment["CUDA_VISIBLE_DEVICES"]
    desk.environment |= {"SLURM_JOB_NODELIST": "localhost", "SLURM_JOB_CPUS_PER_NODE": "1"}
    desk.run()
    assert (desk.summary()["workers"], desk.summary()["servers"]) == (1, [])
    desk.environment["SLURM_STEP_NUM_TASKS"] = "2"
    assert f"add --mpi={desk.srun_plugin}" in desk.run(status=2).stderr


def test_an_unknown_host_is_named_before_anything_is_written(desk):
    (desk.folder / "hosts").write_text(f"localhost\n{FAR}\n{FARTHER}\n")
    (desk.folder / f"{FAR}.down").touch()
    message = desk.run("--hostfile=hosts", status=2).stderr
    assert (
        f"hosts:2: cannot start viaduct on the host {FAR} (Welcome; rsh: no route to {FAR})"
        in message
    )
    assert not (desk.folder / "out").exists()


def test_a_run_goes_on_without_a_host_that_has_died(desk):
    case = ["--set=sampling.samples=100000", "--servers=0"]
    desk.run(*case, out="one")
    (desk.folder / "hosts").write_text(f"localhost:1\n{FAR}:1\n")
    process = desk.start("run", "span.toml", *case, "--out=out", "--hostfile=hosts")
    desk.read_until(process, "[master] span:")
    (desk.folder / f"{FAR}.down").touch()
    os.kill(desk.ranks("worker")[-1], signal.SIGKILL)
    desk.read_until(process, f"going on without {FAR}")
    desk.finish(process, 0)
    assert hosts_of(desk, "worker") == ["localhost"]
    assert desk.files() == desk.files("one")
