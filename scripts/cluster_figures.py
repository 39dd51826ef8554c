"""The parts of benchmark.py that measure scaling, checkpoints and the service."""

import json
import statistics
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from measuring import CORES, ROOT, Figure, Run, Runner, note_memory

NEVER = "--checkpoint-every-s=1e9"


def sweep(runner: Runner, samples: int, *options: str) -> Run:
    sized = f"--set=sampling.samples={samples}", "--set=output.crossings=false"
    return runner.run("benchmark", "--servers=0", *sized, *options)


def scaling(runner: Runner) -> Iterator[Figure]:
    """The rate of a whole process with a worker on each core but the master's, against that of one
    worker without its launch. Separate jobs on all those cores show what the machine allows."""
    workers, samples = max(2, CORES - 1), 7000

    def alone(_: int) -> float:
        return float(sweep(runner, samples, "--workers=1").summary["seconds"])

    one = alone(0)
    many = sweep(runner, samples * workers, f"--workers={workers}")
    with ThreadPoolExecutor(workers) as jobs:
        separate = statistics.harmonic_mean(list(jobs.map(alone, range(workers))))
    name = f"{samples:,} samples each: 1 worker, {workers}, and {workers} jobs"
    yield Figure(name, f"{one:.1f} s, {many.seconds:.1f} s, {separate:.1f} s")
    share = 100 * one / many.seconds
    yield Figure("efficiency, launch included", f"{share:.1f} %", "85 %", share >= 85)
    yield Figure("against the separate jobs", f"{100 * separate / many.seconds:.1f} %")
    busy = statistics.mean(rank["computing_seconds"] for rank in many.summary["ranks"][1:])
    yield Figure("the workers compute for", f"{100 * busy / many.seconds:.1f} %")


def master(runner: Runner) -> Iterator[Figure]:
    """What a task and a row cost it, from studies of little else, on one worker."""

    def cost(samples: int, *options: str) -> tuple[float, int]:
        """The master's busy seconds, and its tasks."""
        brief = [
            "--set=traffic.trains=[{type='HSLM-B', axles=2, spacing_m=3}]",
            "--set=traffic.speeds_kmh=400",
            "--set=analysis.modes=1",
        ]
        own = sweep(runner, samples, "--workers=1", NEVER, *brief, *options).summary["ranks"][0]
        return own["computing_seconds"] + own["moving_seconds"], own["tasks"]

    one_each = "--set=analysis.method=state_space", "--set=analysis.elements_per_span=2"
    seconds, tasks = cost(40_000, *one_each)
    per_task, per_row = seconds / tasks, cost(3_000_000)[0] / 3e6
    measured = f"{1e6 * per_task:.0f} µs, {1e6 * per_row:.2f} µs"
    yield Figure("the master's cost for a task, and for a row of samples.csv", measured)
    rate = 2000 / sweep(runner, 2000, "--workers=1").summary["seconds"]
    for name, rows in ("without", 0), ("with", rate):
        fed = 1 / (per_task / 2 + per_row * rows)
        title = f"workers fed with tasks of 2 s, {name} samples.csv"
        yield Figure(title, f"{fed:,.0f}", "10,000", fed >= 1e4)


def checkpoints(runner: Runner) -> Iterator[Figure]:
    pairs = [(sweep(runner, 7000 * CORES), sweep(runner, 7000 * CORES, NEVER)) for _ in range(5)]
    costs = sorted(100 * (saving.seconds / bare.seconds - 1) for saving, bare in pairs)
    first = pairs[0][0]
    name = f"{first.summary['checkpoints']} checkpoints in {first.seconds:.0f} s, against none"
    measured = f"{costs[2]:.1f} % ({costs[0]:.1f} to {costs[-1]:.1f})"
    yield Figure(name, measured, "2 %", costs[2] < 2)


def service(runner: Runner) -> Iterator[Figure]:
    """The small case is one bridge under HSLM-A at 60 speeds, with its report."""
    spool = runner.scratch / "spool"
    case = [str(ROOT / "configs" / "benchmark.toml"), "--set=sampling.samples=1"]

    def ask(_: int) -> float:
        start = time.perf_counter()
        subprocess.run(
            [runner.program, "submit", spool, *case, "--wait"], check=True, capture_output=True
        )
        return time.perf_counter() - start

    log = runner.scratch / "log"
    with log.open("w") as file:
        server = subprocess.Popen([runner.program, "serve", spool], stderr=file)
    try:
        ask(0)
        times = sorted(map(ask, range(21)))
        measured = f"{times[10]:.3f} s, at most {times[-1]:.3f}"
        yield Figure("a small case, from submit to its answer", measured, "0.2 s", times[10] <= 0.2)
        memory: list[dict[str, float]] = [{}, {}]
        with ThreadPoolExecutor(8) as clients:
            for count, megabytes in zip((100, 900), memory, strict=True):
                list(clients.map(ask, range(count)))
                note_memory(server.pid, megabytes)
    finally:
        server.terminate()
        server.wait()
    records = [json.loads(path.read_text()) for path in spool.glob("jobs/*/job.json")]
    once = sum(record["state"] == "done" and record["attempts"] == 1 for record in records) - 22
    met = once == log.read_text().count("benchmark: 600 crossings") - 22 == 1000
    yield Figure("of 1,000 jobs from 8 clients, those run exactly once", f"{once:,}", "1,000", met)
    for role in "master", "worker":
        before, after = memory[0][role], memory[1][role]
        measured = f"{before:.0f} MB, {after:.0f} MB"
        yield Figure(f"its {role} after 100 and 1,000", measured, "flat", after < 1.1 * before)
