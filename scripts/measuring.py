"""Running the built program, and noting its time and memory."""

import csv
import json
import os
import select
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
CORES = len(os.sched_getaffinity(0))


@dataclass
class Figure:
    name: str
    measured: str
    target: str = ""
    met: bool = True


def show(figures: Iterable[Figure]) -> bool:
    """Whether all met their targets."""
    met = True
    for figure in figures:
        verdict = f"{'met' if figure.met else 'MISSED'} ({figure.target})" if figure.target else ""
        print(f"{figure.name:<60}{figure.measured:<30}{verdict}", flush=True)
        met &= figure.met
    return met


@dataclass
class Run:
    folder: Path
    seconds: float = 0
    megabytes: dict[str, float] = field(default_factory=dict)  # each role's highest

    @property
    def summary(self) -> Any:
        return json.loads((self.folder / "summary.json").read_text())

    @property
    def rate(self) -> float:
        return float(self.summary["crossings"]) / self.seconds

    def column(self, table: str, key: str) -> list[float]:
        with (self.folder / table).open(newline="") as file:
            return [float(row[key]) for row in csv.DictReader(file)]


def note_memory(pid: int, megabytes: dict[str, float], depth: int = 0) -> None:
    """Records the peak resident memory of the ranks among a process's descendants."""
    process = Path("/proc", str(pid))
    try:
        command = (process / "cmdline").read_text().split("\0")
        status = (process / "status").read_text().split()
        children = (process / "task" / str(pid) / "children").read_text().split()
    except OSError:
        return
    if depth > 0 and command[0].endswith("viaduct") and "VmHWM:" in status:
        role = "master" if command[1] in ("run", "serve") else command[1]
        peak = int(status[status.index("VmHWM:") + 1]) / 1000
        megabytes[role] = max(megabytes.get(role, 0), peak)
    for child in children:
        note_memory(int(child), megabytes, depth + 1)


@dataclass
class Runner:
    program: Path
    scratch: Path

    def run(self, case: str, *options: str) -> Run:
        """The case is a file in the scratch folder, or else one of the examples."""
        file = self.scratch / case if "." in case else ROOT / "configs" / f"{case}.toml"
        run = Run(Path(tempfile.mkdtemp(dir=self.scratch)))
        command = [self.program, "run", file, "--out", run.folder]
        with (run.folder / "log").open("w") as log:
            start = time.perf_counter()
            process = subprocess.Popen([*map(str, command), *options], stdout=log, stderr=log)
            with os.fdopen(os.pidfd_open(process.pid)) as ending:
                while not select.select([ending], [], [], 0.05)[0]:
                    note_memory(process.pid, run.megabytes)
            run.seconds = time.perf_counter() - start
        if process.wait() != 0:
            sys.exit((run.folder / "log").read_text())
        return run

    def median_run(self, case: str, *options: str) -> Run:
        return sorted((self.run(case, *options) for _ in range(3)), key=lambda run: run.seconds)[1]
