"""Fixtures that run the real program, as a user would."""

import csv
import json
import os
import signal
import subprocess
import time
import uuid
from pathlib import Path

import pytest

PATIENCE_S = 600  # only against a hang: a slow host with the sanitizers needs minutes

CASE = """\
[bridge]
spans_m = [20.0]
mass_kg_per_m = { distribution = "lognormal", mean = 20000, cov = 0.05 }
EI_Nm2 = { distribution = "lognormal", mean = 2.075057841e10, cov = 0.1 }
damping_percent = 1.0
[traffic]
trains = ["HSLM-A1", "AVE"]
speeds_kmh = [200, 259.2, 300]
[analysis]
modes = 3
points_m = [5, 10, 15]
refine_speeds = false
[sampling]
samples = 40
[limits]
acceleration_ms2 = 12
"""


class Desk:
    """A folder that holds span.toml, and the means to run viaduct in it."""

    program = os.environ["VIADUCT"]
    mpiexec = f"{program}-mpiexec"
    has_open_mpi = os.environ["OPEN_MPI"] == "true"
    srun_plugin = "pmix" if has_open_mpi else "pmi2"
    can_spawn = os.environ["CAN_SPAWN"] == "true"

    def __init__(self, folder):
        self.folder = folder
        # Every process of ours inherits this, which is how strays are told from others'.
        self.mark = str(uuid.uuid4())
        self.environment = {**os.environ, "VIADUCT_TEST_MARK": self.mark}
        (folder / "span.toml").write_text(CASE)

    def start(self, *arguments, ranks=None, **options):
        launcher = [self.mpiexec, "-n", str(ranks)] if ranks else []
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(
            [*launcher, self.program, *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            **{**pipes, **options},
        )

    def finish(self, process, status):
        try:
            out, err = process.communicate(timeout=PATIENCE_S)
        finally:
            process.kill()
        assert process.returncode == status, err
        return subprocess.CompletedProcess(process.args, status, out, err)

    def call(self, *arguments, status=0, **options):
        return self.finish(self.start(*arguments, **options), status)

    def run(self, *arguments, out="out", **options):
        return self.call("run", "span.toml", "--out", out, *arguments, **options)

    def table(self, name, out="out"):
        with (self.folder / out / name).open(newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, key, out="out"):
        return [float(row[key]) for row in self.table(name, out)]

    def summary(self, out="out"):
        return json.loads((self.folder / out / "summary.json").read_text())

    def files(self, out="out", pattern="*.csv"):
        return {path.name: path.read_bytes() for path in (self.folder / out).glob(pattern)}

    def processes(self):
        """The command line of each living process that was started here, by its id."""
        found = {}
        for path in Path("/proc").glob("[0-9]*"):
            try:
                if self.mark.encode() in (path / "environ").read_bytes():
                    found[int(path.name)] = (path / "cmdline").read_text().split("\0")
            except OSError:
                continue
        return found

    def ranks(self, role):
        return [pid for pid, words in self.processes().items() if words[1:2] == [role]]

    def checkpoint(self, out="out"):
        return self.folder / out / ".partial" / "checkpoint"

    def await_saved_samples(self, out="out"):
        """The first checkpoints may hold the mean bridge alone."""
        checkpoint = self.checkpoint(out)
        rows = checkpoint.with_name("samples.csv")
        self.wait_until(lambda: checkpoint.exists() and b"\n0," in rows.read_bytes())
        earlier = checkpoint.read_bytes()
        self.wait_until(lambda: checkpoint.read_bytes() != earlier)

    def write_program(self, name, text):
        """A shell script, which then comes first on PATH."""
        path = self.folder / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        self.environment["PATH"] = f"{path.parent}:{os.environ['PATH']}"
        return path

    def reach_hosts_by(self, rsh):
        agents = "HYDRA_LAUNCHER_EXEC", "OMPI_MCA_plm_rsh_agent", "PRTE_MCA_plm_ssh_agent"
        self.environment |= {"HYDRA_LAUNCHER": "rsh"} | dict.fromkeys(agents, str(rsh))

    def have_frail_gpus(self, visible):
        """For --device=opencl; see tests/support/frail_device.cpp."""
        module = Path(self.program).parents[1] / "lib" / "frail"
        self.environment["LD_LIBRARY_PATH"] = f"{module}:{os.environ.get('LD_LIBRARY_PATH', '')}"
        self.environment["CUDA_VISIBLE_DEVICES"] = visible

    @staticmethod
    def read_until(process, words):
        assert any(words in line for line in process.stderr)

    @staticmethod
    def wait_until(condition, seconds=PATIENCE_S):
        deadline = time.monotonic() + seconds
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def desk(tmp_path):
    made = Desk(tmp_path)
    yield made
    try:
        made.wait_until(lambda: not made.processes())
    finally:
        for pid in made.processes():
            os.kill(pid, signal.SIGKILL)
