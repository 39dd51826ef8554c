"""The time to a verdict on the six jobs of configs/jobs, beside slower ways to the same verdict."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from measuring import CORES, ROOT, Figure, Run, Runner

JOBS = ROOT / "configs" / "jobs"


@dataclass
class Job:
    name: str
    two_cores: float  # the targets, in seconds
    sixteen_cores: float
    few: int = 0  # samples, or bridges of the line, that a slower way can afford


def bridges_of(run: Run) -> int:
    summary = run.summary
    if summary["kind"] == "line":
        return int(summary["bridges"])
    return int(summary["inputs"]["sampling"]["samples"] + summary["reliability"]["trials"])


def run_part(runner: Runner, job: Job, size: int, *options: str) -> Run:
    if job.name != "line":
        return runner.run(f"jobs/{job.name}", f"--set=sampling.samples={size}", *options)
    shutil.copy(JOBS / "line.toml", runner.scratch)
    rows = (JOBS / "line.csv").read_text().splitlines(keepends=True)
    (runner.scratch / "line.csv").write_text("".join(rows[: 1 + size]))
    return runner.run("line.toml", *options)


def extrapolated(runner: Runner, job: Job, bridges: int, *options: str) -> float:
    """From two parts of the job, so that what is done once counts once."""
    if job.name == "decision":  # whose trials are nearly all of its work
        text = (JOBS / "decision.toml").read_text()
        (runner.scratch / "part.toml").write_text(text[: text.index("sensitivity_samples")])
        part = runner.run("part.toml", *options)
        return part.seconds * bridges / bridges_of(part)
    small, large = (run_part(runner, job, times * job.few, *options) for times in (1, 3))
    each = (large.seconds - small.seconds) / (bridges_of(large) - bridges_of(small))
    return large.seconds + each * (bridges - bridges_of(large))


def deck_alone(runner: Runner, job: Job) -> Figure:
    """With each random input at its mean, or at its lower end."""
    text = (JOBS / f"{job.name}.toml").read_text()
    fixed = re.sub(r"\{ distribution.*?(?:mean|low) = ([^,]+),.*?\}", r"\1", text)
    (runner.scratch / "alone.toml").write_text(fixed[: fixed.index("[sampling]")])
    seconds = runner.median_run("alone.toml").seconds
    target = 3 if job.name == "viaduct" else 1
    return Figure("  its deck alone", f"{seconds:.1f} s", f"{target} s", seconds <= target)


def jobs(runner: Runner, earlier: Path | None, compares: bool) -> Iterator[Figure]:
    for job in (
        Job("span", 20, 3, 250 * CORES),
        Job("girder", 40, 5, CORES),
        Job("viaduct", 10, 3, CORES),
        Job("slab", 20, 4, 5 * CORES),
        Job("decision", 5, 3),
        Job("line", 30, 5, 3 * CORES),
    ):
        run = runner.run(f"jobs/{job.name}")
        target = job.sixteen_cores if CORES >= 16 else job.two_cores
        yield Figure(job.name, f"{run.seconds:.1f} s", f"{target} s", run.seconds <= target)
        most = max(run.megabytes.values(), default=0)
        yield Figure("  its largest rank", f"{most:.0f} MB", "500 MB", most <= 500)
        if job.few and job.name != "line":
            yield deck_alone(runner, job)
        if compares:
            seconds = extrapolated(runner, job, bridges_of(run), "--set=analysis.screening=false")
            yield Figure("  with screening = false, extrapolated", f"{seconds:,.0f} s")
        if compares and earlier:
            seconds = extrapolated(replace(runner, program=earlier), job, bridges_of(run))
            yield Figure("  the earlier build's own defaults, extrapolated", f"{seconds:,.0f} s")
