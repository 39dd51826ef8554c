"""Job scripts, run by bash with stand-ins for the schedulers' commands."""

import signal
import subprocess
from pathlib import Path

import pytest

SCRIPTS = Path(__file__).parents[2] / "scripts"
TORQUE = ["--scheduler=torque", "--cores-per-node=16"]
ENDLESS = ["span.toml", "--out=out", "--set=sampling.samples=1e9"]


def start_job(desk, script):
    (desk.folder / "job").write_text(script, newline="")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen(["bash", desk.folder / "job"], cwd="/", env=desk.environment, **pipes)


@pytest.mark.parametrize("scheduler", [[], TORQUE], ids=["slurm", "torque"])
def test_awkward_paths_stay_text(desk, scheduler):
    name = "a 'b' \"c\" $(touch hacked) `touch hacked`;\n#SBATCH --nodes=9 \\ é"
    desk.folder = desk.folder / name
    desk.folder.mkdir()
    (desk.folder.parent / "span.toml").rename(desk.folder / f"{name}.toml")
    script = desk.call("batch", f"{name}.toml", f"--out={name}", *scheduler).stdout
    desk.finish(start_job(desk, script), 0)
    assert desk.summary(name)["crossings"] == 240
    assert not list(desk.folder.parent.rglob("hacked"))
    assert "--nodes=9" not in script[: script.index("\n\n")]
    assert "not a name" in desk.call("batch", f"{name}.toml", "--queue=a\nb", status=2).stderr


@pytest.mark.parametrize(
    ("scheduler", "wishes", "lines"),
    [
        (
            "slurm",
            ["--gpu-type=a100", "--constraint=ib&(rome|milan)"],
            [
                "#SBATCH --gres=gpu:a100:2",
                "#SBATCH --mem=1536M",
                "#SBATCH --constraint=ib&(rome|milan)",
            ],
        ),
        (
            "torque",
            ["--gpu-type=a100", "--constraint=ib"],
            ["#PBS -l nodes=3:ppn=8:gpus=2:a100:ib", "#PBS -l mem=4608mb"],
        ),
        (
            "openpbs",
            ["--constraint=gpu_model=a100"],
            ["#PBS -l select=3:ncpus=8:mpiprocs=8:ngpus=2:mem=1536mb:gpu_model=a100"],
        ),
    ],
)
def test_a_script_asks_for_what_a_site_requires(desk, scheduler, wishes, lines):
    desk.write_program("module", f'echo "$@" >>{desk.folder}/calls')
    options = ["--nodes=3", "--cores-per-node=8", "--gpus-per-node=2", "--memory-per-node=1.5 GB"]
    options += ["--module", "cuda/13.0", "--module=gcc", "--directive=-M $(touch hacked)"]
    script = desk.call("batch", *options, "span.toml", f"--scheduler={scheduler}", *wishes).stdout
    directives = script[: script.index("\n\n")].splitlines()
    assert set(lines) < set(directives)
    assert directives[-1].endswith(" -M $(touch hacked)")
    desk.finish(start_job(desk, script), 0)
    assert (desk.folder / "calls").read_text() == "load cuda/13.0\nload gcc\n"
    assert not (desk.folder / "hacked").exists()


@pytest.mark.parametrize(("restarts", "requeued"), [(0, "requeue 7\n"), (2, "")])
def test_slurms_warning_saves_and_requeues_a_bounded_number_of_times(desk, restarts, requeued):
    calls = desk.folder / "calls"
    calls.touch()
    desk.write_program("scontrol", f'echo "$@" >>{calls}')
    desk.environment |= {"SLURM_JOB_ID": "7", "SLURM_RESTART_COUNT": str(restarts)}
    job = start_job(
        desk, desk.call("batch", *ENDLESS, "--requeues=2", "--checkpoint-every-s=0").stdout
    )
    desk.await_saved_samples()
    job.send_signal(signal.SIGUSR1)
    desk.finish(job, 75)
    assert calls.read_text() == requeued
    assert desk.checkpoint().exists()


def test_a_job_of_torque_stops_before_its_limit_and_submits_itself_again(desk):
    desk.write_program("qsub", f'{{ echo "$@"; cat; }} >{desk.folder}/calls; echo 7.server')
    options = [*ENDLESS, *TORQUE, "--time=0:00:10"]
    assert desk.call("batch", *options, "--submit", "--script=own").stdout == "7.server\n"
    script = (desk.folder / "own").read_text()
    assert (desk.folder / "calls").read_text() == "\n" + script
    desk.finish(start_job(desk, script), 75)
    assert (desk.folder / "calls").read_text() == "-v VIADUCT_ROUND=1\n" + script
    assert desk.checkpoint().exists()


def test_faults_show_before_the_job_is_queued(desk):
    desk.write_program("sbatch", "echo 'sbatch: error: invalid partition' >&2; exit 1")
    assert "invalid partition" in desk.call("batch", "span.toml", "--submit", status=1).stderr
    for option, words in (
        ("--set=analysis.modes=0", "modes is 0"),
        ("--time=1:30", "H:MM:SS"),
        ("--scheduler=torque", "--cores-per-node"),
        ("--memory-per-node=64", "with its unit"),
        ("--module=gcc; id", "not a name"),
        ("--directive=--qos=long\nid", "must be one line"),
        ("--script=span.toml", "exists already"),
    ):
        assert words in desk.call("batch", "span.toml", "--submit", option, status=2).stderr


@pytest.mark.parametrize(("example", "scheduler"), [("slurm", []), ("pbs", TORQUE)])
def test_the_examples_are_what_batch_writes(desk, example, scheduler):
    options = ["--nodes=4", "--gpus-per-node=2", "--time=2:00:00", *scheduler]
    script = desk.call("batch", "span.toml", *options).stdout
    script = script.replace(str(desk.folder), "/scratch/bridges").replace(desk.program, "viaduct")
    words = (SCRIPTS / f"example.{example}").read_text().replace("\\\n", "").split()
    assert script.replace("\\\n", "").split() == words


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--workers=0"], "need a worker"),
        (["--servers=0", "--sweep-on=servers"], "needs a server"),
        (["--hostfile=nowhere"], "nowhere"),
    ],
)
def test_options_that_cannot_run_are_refused_before_the_queue(desk, options, words):
    assert words in desk.call("batch", "span.toml", *options, status=2).stderr
