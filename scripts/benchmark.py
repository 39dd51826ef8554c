#!/usr/bin/env python3
"""Measures whole runs of the built program against its targets. Exits 1 if one is missed."""

import argparse
import itertools
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cluster_figures
import line_figures
from job_figures import jobs
from kernel_figures import kernels
from measuring import CORES, ROOT, Figure, Run, Runner, show

PLATE = """\
[bridge]
model = "plate"
spans_m = [20]
width_m = 10
thickness_m = 0.3
E_Pa = 35e9
poisson = 0.2
density_kg_per_m3 = 2500
damping_percent = 1
[traffic]
trains = ["HSLM-A"]
speeds_kmh = { from = 144, to = 420, count = 60 }
[analysis]
modes = 30
elements_per_span = 158
"""


SCENARIOS = """\
scenarios = [{ name = "light", set = { "bridge.mass_kg_per_m" = 18000 } },
             { name = "cracked", set = { "bridge.EI_Nm2" = [6e10, 7e10, 6e10] } }]
bridge = { spans_m = [24, 30, 24], EI_Nm2 = 8e10, mass_kg_per_m = 20000, type = "prestressed" }
traffic = { trains = ["HSLM"], line_speed_kmh = 300 }
"""


DENSE_NODES = 3000
DENSE = """\
[bridge]
model = "matrices"
stiffness = "k.mtx"
mass = "m.mtx"
track = "track.csv"
damping_percent = 1
dampers = [{ type = "viscous", x_m = 8, damping_Ns_per_m = 2e5, exponent = 0.5 }]
[traffic]
trains = [{ type = "HSLM-B", axles = 5, spacing_m = 18 }]
speeds_kmh = { from = 240, to = 420, count = 32 }
both_directions = false
[analysis]
method = "direct"
refine_speeds = false
modes = 3
"""


def write_dense_deck(folder: Path) -> None:
    """The 20 m span as a sum over its sine modes, none stiffer than the 100th."""
    n, h = DENSE_NODES, 20 / (DENSE_NODES + 1)
    sums = [
        sum(
            min(mode, 100) ** 4 * math.cos(math.pi * mode * gap / (n + 1))
            for mode in range(1, n + 1)
        )
        for gap in range(2 * n + 1)
    ]
    factor = 2.075e10 * (math.pi / 20) ** 4 * h / (n + 1)
    head = f"%%MatrixMarket matrix coordinate real symmetric\n{n} {n} "
    with (folder / "k.mtx").open("w") as file:
        print(f"{head}{n * (n + 1) // 2}", file=file)
        for j, i in itertools.combinations_with_replacement(range(1, n + 1), 2):
            print(i, j, factor * (sums[i - j] - sums[i + j]), file=file)
    masses = "".join(f"{i} {i} {20000 * h}\n" for i in range(1, n + 1))
    (folder / "m.mtx").write_text(f"{head}{n}\n{masses}")
    rows = "".join(f"{i * h},{i % (n + 1)}\n" for i in range(n + 2))
    (folder / "track.csv").write_text(f"x_m,dof\n{rows}")
    (folder / "dense.toml").write_text(DENSE)


def difference(values: list[float], others: list[float]) -> float:
    """The largest, in percent."""
    return 100 * max(abs(value / other - 1) for value, other in zip(values, others, strict=False))


def growth(few: Run, many: Run) -> Iterator[Figure]:
    samples = " and ".join(f"{r.summary['inputs']['sampling']['samples']:,}" for r in (few, many))
    for role in "master", "worker":
        before, after = few.megabytes[role], many.megabytes[role]
        flat = after < min(500, 1.25 * before + 20)
        measured = f"{before:.0f} MB, {after:.0f} MB"
        yield Figure(f"{role} at {samples} samples", measured, "500 MB, flat", flat)


@dataclass
class Bench(Runner):
    peer: str | None
    earlier: Path | None

    def peer_rate(self, command: str) -> float:
        copies = [
            subprocess.Popen(command, shell=True, stdout=subprocess.PIPE) for _ in range(CORES)
        ]
        return sum(float(copy.communicate()[0].split()[0]) for copy in copies)

    def first_run(self) -> Iterator[Figure]:
        seconds = self.median_run("high_speed_span", "--servers=0").seconds
        yield Figure("100-sample study, launch included", f"{seconds:.2f} s", "5 s", seconds <= 5)
        seconds = self.median_run("benchmark", "--set=sampling.samples=1").seconds
        yield Figure(
            "one bridge, 600 crossings, its report", f"{seconds:.2f} s", "1 s", seconds < 1
        )
        (self.scratch / "scenarios.toml").write_text(SCENARIOS)
        seconds = self.median_run("scenarios.toml").seconds
        yield Figure("three spans with two scenarios", f"{seconds:.2f} s", "3 s", seconds < 3)
        yield Figure("the worked design check", f"{self.median_run('design_check').seconds:.1f} s")

    def cpu(self) -> Iterator[Figure]:
        run = self.median_run("benchmark", "--servers=0")
        rate = run.rate
        yield Figure(f"4,000 samples on {CORES} cores", f"{rate:,.0f} crossings/s")
        double = self.run("benchmark", "--servers=0", "--set=analysis.double_precision=true")
        apart = difference(
            *(r.column("crossings.csv", "max_acceleration_ms2") for r in (run, double))
        )
        yield Figure("the same in double precision", f"{double.rate:,.0f} crossings/s")
        yield Figure("the peaks of the two", f"{apart:.2g} % apart")
        if self.peer:
            peer = statistics.median(self.peer_rate(self.peer) for _ in range(3))
            yield Figure("the peer on every core", f"{peer:,.0f} crossings/s")
            yield Figure("ours over the peer's", f"{rate / peer:.2f}", "2", rate >= 2 * peer)
        if self.earlier:
            both = self, replace(self, program=self.earlier)
            pairs = [[b.run("benchmark", "--servers=0").rate for b in both] for _ in range(9)]
            gain = statistics.median(ours / earlier for ours, earlier in pairs)
            yield Figure("ours over the earlier build's, in turns", f"{gain:.2f}", "1", gain >= 1)

    def plate(self) -> Iterator[Figure]:
        (self.scratch / "plate.toml").write_text(PLATE)
        run = self.median_run("plate.toml", "--servers=0")
        unknowns = run.summary["inputs"]["analysis"]["degrees_of_freedom"]
        name = f"a plate of {unknowns:,} unknowns, 30 modes, 600 crossings"
        yield Figure(name, f"{run.seconds:.1f} s", "30 s", run.seconds < 30)
        used = run.megabytes["master"] + run.summary["workers"] * run.megabytes["worker"]
        yield Figure("its ranks' memory together", f"{used:.0f} MB", "2,000 MB", used < 2000)

    def memory(self) -> Iterator[Figure]:
        options = ["--servers=0", "--set=output.crossings=true"]
        few, many = (
            self.run("benchmark", *options, f"--set=sampling.samples={samples}")
            for samples in (4000, 40_000)
        )
        yield from growth(few, many)

    def gpu(self) -> Iterator[Figure]:
        host = self.run("benchmark", "--servers=0")
        least = 1e8
        for device in "cuda", "opencl":
            run = self.median_run("benchmark", f"--device={device}", "--set=sampling.samples=1e6")
            name = f"1,000,000 samples, {device} on {run.summary['servers'][0]['name']}"
            yield Figure(name, f"{run.rate:,.0f} crossings/s", f"{least:,.0f}", run.rate >= least)
            least = 0.7 * run.rate
            apart = difference(
                *(r.column("samples.csv", "max_acceleration_ms2") for r in (run, host))
            )
            yield Figure("its peaks against the CPU's", f"{apart:.2g} %", "0.1 %", apart <= 0.1)
            for role in "master", "worker":
                used = run.megabytes[role]
                yield Figure(f"its {role}'s memory", f"{used:.0f} MB", "500 MB", used < 500)

    def vehicles(self) -> Iterator[Figure]:
        few, many = (
            self.run("interaction_benchmark", "--servers=0", f"--set=sampling.samples={samples}")
            for samples in (200 * CORES, 2000 * CORES)
        )
        rate = many.rate / many.summary["workers"]
        name = f"an ICE 3 on uneven track, on each of {CORES} cores"
        yield Figure(name, f"{rate:,.0f} crossings/s", "2,000", rate >= 2000)
        yield from growth(few, many)

    def gpu_vehicles(self, device: str) -> Iterator[Figure]:
        options = [f"--device={device}", "--set=output.crossings=false"]
        few, many = (
            self.run("interaction_benchmark", *options, f"--set=sampling.samples={samples}")
            for samples in (150_000, 450_000)
        )
        name = f"an ICE 3 on uneven track, {device} on {many.summary['servers'][0]['name']}"
        yield Figure(name, f"{many.rate:,.0f} crossings/s", "500,000", many.rate >= 5e5)
        host = self.run("interaction_benchmark", "--servers=0")
        apart = difference(*(r.column("samples.csv", "max_acceleration_ms2") for r in (many, host)))
        yield Figure("its peaks against the CPU's", f"{apart:.2g} %", "0.1 %", apart <= 0.1)
        yield from growth(few, many)

    def dense(self) -> Iterator[Figure]:
        write_dense_deck(self.scratch)
        served, alone = self.run("dense.toml"), self.run("dense.toml", "--servers=0")
        name = f"direct, {DENSE_NODES:,} dense unknowns, with a server"
        yield Figure(name, f"{served.seconds:.1f} s")
        yield Figure(f"the same on {CORES} cores alone", f"{alone.seconds:.1f} s")
        apart = difference(
            *(r.column("crossings.csv", "max_displacement_m") for r in (served, alone))
        )
        yield Figure(
            "its displacements against the CPU's", f"{apart:.2g} %", "0.01 %", apart <= 0.01
        )

    def state_space(self) -> Iterator[Figure]:
        modal = self.run("long_viaduct", "--set=analysis.method=modal", "--set=analysis.modes=100")
        served = self.run("long_viaduct")
        yield Figure("state_space, 4,000 unknowns, with a server", f"{served.seconds:.1f} s")
        alone = self.run("long_viaduct", "--servers=0")
        yield Figure(f"the same on {CORES} cores alone", f"{alone.seconds:.1f} s")
        gain = alone.seconds / served.seconds
        yield Figure("the server's gain", f"{gain:.1f}", "5", gain >= 5)
        for name, other, limit in ("the CPU's", alone, 1e-3), ("100 modes'", modal, 0.5):
            apart = difference(
                *(r.column("crossings.csv", "max_displacement_m") for r in (served, other))
            )
            yield Figure(
                f"its displacements against {name}", f"{apart:.2g} %", f"{limit} %", apart <= limit
            )


PARTS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "jobs": lambda bench: jobs(bench, None, compares=False),
    "jobs-compared": lambda bench: jobs(bench, bench.earlier, compares=True),
    "first-run": Bench.first_run,
    "cpu": Bench.cpu,
    "plate": Bench.plate,
    "line": line_figures.line,
    "network": line_figures.network,
    "memory": Bench.memory,
    "vehicles": Bench.vehicles,
    "scaling": cluster_figures.scaling,
    "master": cluster_figures.master,
    "checkpoints": cluster_figures.checkpoints,
    "service": cluster_figures.service,
    "kernels": lambda bench: kernels(bench, "cpu"),
    "gpu": Bench.gpu,
    "cuda-kernels": lambda bench: kernels(bench, "cuda"),
    "cuda-vehicles": lambda bench: bench.gpu_vehicles("cuda"),
    "opencl-vehicles": lambda bench: bench.gpu_vehicles("opencl"),
    "dense": Bench.dense,
    "state-space": Bench.state_space,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(PARTS), help="the last six need a GPU")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    parser.add_argument(
        "--peer", help="a command that sweeps on one core and prints its crossings/s"
    )
    parser.add_argument("--earlier", type=Path, help="another build, for cpu and jobs-compared")
    arguments = parser.parse_args()
    missed = False
    for part in arguments.parts:
        with tempfile.TemporaryDirectory() as scratch:
            bench = Bench(arguments.program, Path(scratch), arguments.peer, arguments.earlier)
            missed |= not show(PARTS[part](bench))
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
