#!/usr/bin/env python3
"""Kills a run's processes at random, and checks that nothing is lost. Exits 1 if something is."""

import argparse
import contextlib
import filecmp
import json
import os
import random
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ROLES = ("worker", "server", "master", "launcher")
MOST_REDONE_SECONDS = 10
CROSSINGS_PER_SAMPLE = 600


@dataclass
class Soak:
    program: Path
    options: list[str]
    scratch: Path
    draw: random.Random
    samples: int = 200
    rate: float = 0  # crossings a second, undisturbed
    victims: Counter[str] = field(default_factory=Counter)
    redone: list[float] = field(default_factory=list)

    def start(self, out: str, *options: str) -> subprocess.Popen[bytes]:
        case = [ROOT / "configs" / "benchmark.toml", f"--set=sampling.samples={self.samples}"]
        ranks = ["--workers=2", "--servers=1", "--restarts=1000", "--set=output.crossings=true"]
        command = [self.program, "run", *case, *ranks, f"--out={out}", *self.options, *options]
        marked = {**os.environ, "VIADUCT_SOAK": str(self.scratch)}
        with (self.scratch / "log").open("a") as log:
            return subprocess.Popen(
                list(map(str, command)), cwd=self.scratch, env=marked, stdout=log, stderr=log
            )

    def processes(self) -> dict[int, str]:
        """The role of each that this soak has started."""
        found = {}
        for path in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError, IndexError):
                variables = (path / "environ").read_bytes().decode(errors="replace").split("\0")
                if f"VIADUCT_SOAK={self.scratch}" in variables:
                    role = (path / "cmdline").read_text().split("\0")[1]
                    if role == "run":
                        is_rank = {"PMI_RANK=0", "PMIX_RANK=0"}.intersection(variables)
                        role = "master" if is_rank else "launcher"
                    found[int(path.name)] = role
        return found

    def log(self) -> str:
        return (self.scratch / "log").read_text()

    def expect(self, holds: bool, fault: str) -> None:
        if not holds:
            sys.exit(f"{self.log()}\n{fault}")

    def finish(self, launcher: subprocess.Popen[bytes]) -> None:
        self.expect(launcher.wait() == 0, f"the run exited {launcher.returncode}")
        # Open MPI takes two seconds to end the ranks of a launcher that was killed.
        deadline = time.monotonic() + (5 if self.victims["launcher"] else 0)
        while self.processes() and time.monotonic() < deadline:
            time.sleep(0.1)
        self.expect(not self.processes(), f"processes are left: {self.processes()}")

    def run_undisturbed(self, seconds: float) -> None:
        """Each run tells better how many samples take that long, as its launch counts for less."""
        taken = 0.0
        while taken < seconds / 2:
            self.samples = int(seconds * self.rate / CROSSINGS_PER_SAMPLE) or self.samples
            self.finish(self.start("undisturbed"))
            summary = json.loads((self.scratch / "undisturbed" / "summary.json").read_text())
            taken = summary["seconds"]
            self.rate = summary["crossings"] / taken

    def await_work(self, launcher: subprocess.Popen[bytes], seen: int) -> int | None:
        """The crossings that were saved before the next attempt, unless the run ends first."""
        while launcher.poll() is None:
            if begun := re.search(
                r"\[master\] benchmark: .*?(?:after ([\d,]+).*)?\n", self.log()[seen:]
            ):
                return int((begun[1] or "0").replace(",", ""))
            time.sleep(0.01)
        return None

    def kill(self, role: str) -> bool:
        pids = [pid for pid, own in self.processes().items() if own == role]
        with contextlib.suppress(ProcessLookupError, IndexError):
            os.kill(self.draw.choice(pids), signal.SIGKILL)
            self.victims[role] += 1
            return True
        return False

    def run_disturbed(self, kills: int, longest_wait: float) -> None:
        (self.scratch / "log").write_text("")
        launch = f"--launch={self.draw.choice(['auto', 'static'])}"
        launcher = self.start("disturbed", launch)
        saved = self.await_work(launcher, 0)
        while kills > 0 and saved is not None:
            kills -= 1
            role = ROLES[self.victims.total() % len(ROLES)]
            began = time.monotonic()
            time.sleep(self.draw.uniform(0, longest_wait))
            seen, worked = len(self.log()), time.monotonic() - began
            if not self.kill(role):
                break
            if role == "launcher":
                launcher.wait()
                launcher = self.start("disturbed", launch, "--resume")
            before, saved = saved, self.await_work(launcher, seen)
            if saved is not None:
                self.redone.append(worked - (saved - before) / self.rate)
        self.finish(launcher)
        self.compare()

    def compare(self) -> None:
        ours, theirs = self.scratch / "disturbed", self.scratch / "undisturbed"
        names = [{path.name for path in folder.iterdir()} for folder in (ours, theirs)]
        self.expect(names[0] == names[1], "other files are there")
        for table in theirs.glob("*.csv"):
            same = filecmp.cmp(table, ours / table.name, shallow=False)
            self.expect(same, f"{table.name} differs")
        shutil.rmtree(ours)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to viaduct run.")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=24, help="of an undisturbed run")
    parser.add_argument("--seed", type=int, default=1)
    arguments, options = parser.parse_known_args()
    with tempfile.TemporaryDirectory() as scratch:
        soak = Soak(
            arguments.program.resolve(), options, Path(scratch), random.Random(arguments.seed)
        )
        soak.run_undisturbed(arguments.seconds)
        runs = 0
        while (left := arguments.kills - soak.victims.total()) > 0:
            soak.run_disturbed(min(left, 5), arguments.seconds / 2)
            runs += 1
    most = max(soak.redone, default=0)
    print("killed:", ", ".join(f"{role} {count}" for role, count in soak.victims.items()))
    print(f"all {runs} runs wrote the undisturbed run's bytes, and left no process")
    print(f"most work redone after a kill: {most:.1f} s; the target is {MOST_REDONE_SECONDS} s")
    return int(most > MOST_REDONE_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
