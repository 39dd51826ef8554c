#!/usr/bin/env python3
"""Measures the methods of reliability against known answers, brute force and OpenTURNS."""

import argparse
import csv
import importlib
import json
import math
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from measuring import ROOT, Figure, Run, Runner, show

PEERS = ROOT / "tests" / "peers"
KNOWN = (PEERS / "known.toml").read_text() + "crossings = false\nsamples = false\n"
SLOW = """\
[bridge]
spans_m = [20.0]
mass_kg_per_m = { distribution = "lognormal", mean = 20000, cov = 0.05 }
EI_Nm2 = { distribution = "lognormal", mean = 2.075e10, cov = 0.05 }
damping_percent = { distribution = "lognormal", mean = 1.0, cov = 0.2 }
[[bridge.dampers]]
type = "viscous"
x_m = 7.0
damping_Ns_per_m = { distribution = "lognormal", mean = 2e5, cov = 0.2 }
exponent = 0.5
stiffness_N_per_m = 4e8
[traffic]
trains = ["HSLM-A1"]
speeds_kmh = { from = 240, to = 275, count = 8 }
[analysis]
modes = 1
elements_per_span = 8
refine_speeds = false
[limits]
acceleration_ms2 = 9.4
waive = ["track_defects", "deflection", "uplift"]
"""
PEER_CASE = PEERS / "openturns.toml"
# Limits that the benchmark's bridges pass with about these probabilities.
BENCHMARK_LIMITS = {"1e-4": 42.0, "1e-5": 43.5, "1e-6": 44.9}

Part = Callable[[Runner, argparse.Namespace], Iterator[Figure]]


def sampling(**keys: object) -> list[str]:
    return [f"--set=sampling.{key}={value}" for key, value in keys.items()]


def benchmark_limit(probability: str) -> list[str]:
    limit = f"--set=limits.acceleration_ms2={BENCHMARK_LIMITS[probability]}"
    return [limit, "--set=reliability.check=acceleration"]


def told(found: Any) -> str:
    return f"{found['probability']:.3g} ({found['low']:.3g} to {found['high']:.3g})"


def overlap(one: Any, other: Any) -> bool:
    return bool(one["low"] <= other["high"] and other["low"] <= one["high"])


def known_limits(runner: Runner) -> Callable[[float], str]:
    """The response is proportional to a lognormal load factor."""
    (runner.scratch / "known.toml").write_text(KNOWN)
    peak = runner.run("known.toml", "--set=traffic.load_factor=1").summary["max_acceleration_ms2"]
    spread = math.sqrt(math.log(1.01))
    factor = statistics.NormalDist(-(spread**2) / 2, spread)
    return lambda p: f"--set=limits.acceleration_ms2={peak * math.exp(factor.inv_cdf(1 - p))}"


def known(runner: Runner, arguments: argparse.Namespace) -> Iterator[Figure]:
    limit_for = known_limits(runner)
    cases = [runner.scratch / f"{seed}.toml" for seed in range(arguments.seeds)]
    for seed, case in enumerate(cases):
        case.write_text(f"{KNOWN}[sampling]\nseed = {seed}\n")
    for method, samples, truth, within in (
        ("monte_carlo", 40_000, 1e-2, 1.15),
        ("latin_hypercube", 4000, 1e-2, 1.15),
        ("sobol", 4096, 1e-2, 1.15),
        ("subset", 4000, 1e-6, 2),
        ("importance", 2000, 1e-6, 2),
        ("surrogate", 500, 1e-6, 2),
    ):
        if arguments.method not in (None, method):
            continue
        out = runner.scratch / method
        options = [*sampling(method=method, samples=samples), limit_for(truth), f"--out={out}"]
        subprocess.run([runner.program, "run", *cases, *options], check=True, capture_output=True)
        found = [Run(out / case.stem).summary["exceedance"] for case in cases]
        held = statistics.fmean(own["low"] <= truth <= own["high"] for own in found)
        near = statistics.fmean(1 / within < own["probability"] / truth < within for own in found)
        most = max(own["evaluations"] for own in found)
        yield Figure(f"{method}: intervals that hold {truth}", f"{held:.1%}", "90 %", held >= 0.9)
        yield Figure(
            f"{method}: seeds within a factor of {within}", f"{near:.1%}, {most:,} bridges"
        )


def survey(runner: Runner, arguments: argparse.Namespace) -> Iterator[Figure]:
    """Random spans with real resonances, against quadrature. A hidden test does the work."""
    section = ["--section", arguments.method] if arguments.method else []
    command = [runner.program.with_name("viaduct_tests"), "on random bridges*", *section]
    output = subprocess.run(command, check=False, capture_output=True, text=True)
    rows = [line.split()[1:] for line in output.stdout.splitlines() if line.startswith("survey: ")]
    if not rows:
        sys.exit(f"the survey gave no figures:\n{output.stdout}{output.stderr}")
    for row in rows:
        fields = dict(field.split("=") for field in row)
        method = fields.pop("method")
        count = {key: int(value) for key, value in fields.items()}
        for name, held in (
            (f"{method}: intervals that hold the truth", count["covered"] / count["bridges"]),
            ("  the same, at every speed", count["covered_speeds"] / count["speeds"]),
        ):
            yield Figure(name, f"{held:.1%}", "90 %", held >= 0.9)
        low = count["far_too_low"]
        yield Figure("  low by a factor of three", f"{low} of {count['bridges']}", "none", low == 0)
        yield Figure("  false passes, and unsettled", f"{count['false_passes']}, {count['open']}")
        yield Figure(
            "  permitted speed: right, too high, two steps too low",
            f"{count['right_permits']}, {count['unsafe_permits']}, {count['permits_far_too_low']}",
        )
        yield Figure(
            "  trials: median and most", f"{count['median_trials']:,}, {count['most_trials']:,}"
        )


def speed(runner: Runner, _: argparse.Namespace) -> Iterator[Figure]:
    limit = benchmark_limit("1e-6")
    for method, samples in (("subset", 4000), ("importance", 2000), ("surrogate", 500)):
        run = runner.run("benchmark", *limit, *sampling(method=method, samples=samples))
        most = 10 if run.summary["servers"] else 120
        found = run.summary["exceedance"]
        yield Figure(f"{method}, {found['evaluations']:,} bridges of 600 crossings", told(found))
        yield Figure("  takes", f"{run.seconds:.1f} s", f"{most} s", run.seconds < most)


def brute_force(runner: Runner, arguments: argparse.Namespace) -> Iterator[Figure]:
    limit = benchmark_limit(arguments.near)
    samples = round(arguments.failures / float(arguments.near))
    plain = runner.run(
        "benchmark", *limit, "--set=output.samples=false", *sampling(samples=samples)
    )
    theirs = plain.summary["exceedance"]
    yield Figure(f"{samples:,} bridges in {plain.seconds:.0f} s", told(theirs))
    for method in ("subset", "importance", "surrogate"):
        ours = runner.run("benchmark", *limit, *sampling(method=method)).summary["exceedance"]
        yield Figure(method, told(ours), "the intervals overlap", overlap(ours, theirs))


def surrogate(runner: Runner, _: argparse.Namespace) -> Iterator[Figure]:
    (runner.scratch / "slow.toml").write_text(SLOW)
    runs = [
        runner.run("slow.toml", *sampling(**keys))
        for keys in ({"samples": 5250}, {"method": "surrogate"})
    ]
    plain, ours = (run.summary["exceedance"] for run in runs)
    yield Figure(f"direct method, 5,250 bridges in {runs[0].seconds:.0f} s", told(plain))
    narrower = ours["high"] - ours["low"] <= plain["high"] - plain["low"]
    yield Figure(
        f"with a surrogate, {ours['evaluations']} in {runs[1].seconds:.0f} s",
        told(ours),
        "overlaps, and is no wider",
        overlap(ours, plain) and narrower,
    )
    yield Figure(
        "its error on unseen bridges", f"{runs[1].summary['reliability']['surrogate']['error']:.2%}"
    )


def memory(runner: Runner, _: argparse.Namespace) -> Iterator[Figure]:
    limit = known_limits(runner)(1e-2)
    for method in ("sobol", "importance"):
        runs = [
            runner.run("known.toml", limit, *sampling(method=method, samples=n))
            for n in (10**4, 10**7)
        ]
        few, many = (max(run.megabytes.values()) for run in runs)
        yield Figure(
            f"{method}: largest rank, 10,000 and 10 million samples", f"{few:.0f} and {many:.0f} MB"
        )


def their_model(ot: Any, runner: Runner) -> Any:
    """OpenTURNS draws the inputs, and viaduct only gives the peaks of a file of samples."""
    fixed = PEER_CASE.read_text().split("[sampling]")[0]
    (runner.scratch / "given.toml").write_text(f"{fixed}[sampling]\nfile = 'given.csv'\n")

    def utilisations(inputs: Any) -> list[list[float]]:
        rows = [list(row) for row in inputs]
        with (runner.scratch / "given.csv").open("w") as file:
            header = ["mass_kg_per_m", "damping_percent", "load_factor", "acceleration_ms2"]
            csv.writer(file).writerows([header, *rows])
        peaks = runner.run("given.toml").column("samples.csv", "max_acceleration_ms2")
        return [[peak / row[3]] for peak, row in zip(peaks, rows, strict=True)]

    return ot.PythonFunction(4, 1, func_sample=utilisations)


def their_indices(ot: Any, runner: Runner, model: Any, marginals: Any) -> Iterator[Figure]:
    size = 20_000
    design = ot.SobolIndicesExperiment(ot.JointDistribution(marginals), size).generate()
    theirs = ot.JansenSensitivityAlgorithm(design, model(design), size)
    theirs.setUseAsymptoticDistribution(True)
    (runner.scratch / "apart.toml").write_text(PEER_CASE.read_text().split("correlations")[0])
    run = runner.run("apart.toml", "--set=reliability.sensitivity_samples=4096")
    with (run.folder / "sensitivity.csv").open() as file:
        rows = {row["input"]: row for row in csv.DictReader(file)}
    for key, values, ends in (
        ("first_order", theirs.getFirstOrderIndices(), theirs.getFirstOrderIndicesInterval()),
        ("total", theirs.getTotalOrderIndices(), theirs.getTotalOrderIndicesInterval()),
    ):
        for i, name in enumerate(run.summary["reliability"]["design_points"][0]["inputs"]):
            ours = {end: float(rows[name][f"{key}_{end}"]) for end in ("low", "high")}
            met = overlap(ours, {"low": ends.getLowerBound()[i], "high": ends.getUpperBound()[i]})
            both = f"{float(rows[name][key]):.3f} and {values[i]:.3f}"
            yield Figure(f"{key} index of {name}", both, "the intervals overlap", met)


def openturns(runner: Runner, arguments: argparse.Namespace) -> Iterator[Figure]:
    """Needs the package openturns."""
    ot = importlib.import_module("openturns")
    marginals = [
        ot.TruncatedDistribution(ot.Normal(20_000, 1200), 15_000, ot.TruncatedDistribution.LOWER),
        ot.WeibullMinMuSigma(1.5, 0.225, 0).getDistribution(),
        ot.GumbelMuSigma(1, 0.04).getDistribution(),
        ot.Triangular(22, 27, 29),
    ]

    def joint(of_normals: float) -> Any:
        matrix = ot.CorrelationMatrix(4)
        matrix[0, 1] = of_normals
        return ot.JointDistribution(marginals, ot.NormalCopula(matrix))

    of_normals = 0.4
    for _ in range(3):
        of_normals *= 0.4 / joint(of_normals).getCorrelation()[0, 1]
    inputs, model = joint(of_normals), their_model(ot, runner)
    model.setGradient(
        ot.CenteredFiniteDifferenceGradient([100, 0.02, 0.004, 0.02], model.getEvaluation())
    )
    event = ot.ThresholdEvent(
        ot.CompositeRandomVector(model, ot.RandomVector(inputs)), ot.Greater(), 1
    )

    subset = ot.SubsetSampling(event)
    subset.setMaximumOuterSampling(1)
    subset.setBlockSize(100_000)
    subset.run()
    estimate, half = (
        subset.getResult().getProbabilityEstimate(),
        1.96 * subset.getResult().getStandardDeviation(),
    )
    theirs = {"probability": estimate, "low": estimate - half, "high": estimate + half}
    yield Figure(f"OpenTURNS {ot.__version__}, subset simulation", told(theirs))
    for method, samples in (("subset", 100_000), ("surrogate", 2000), ("importance", 20_000)):
        ours = runner.run(str(PEER_CASE), *sampling(method=method, samples=samples)).summary
        met = overlap(ours["exceedance"], theirs)
        yield Figure(method, told(ours["exceedance"]), "the intervals overlap", met)

    solver = ot.AbdoRackwitz()
    solver.setStartingPoint(inputs.getMean())
    solver.setMaximumAbsoluteError(3e-3)
    solver.setMaximumRelativeError(3e-3)
    solver.setMaximumResidualError(3e-3)
    solver.setMaximumConstraintError(1e-3)
    form = ot.FORM(solver, event)
    form.run()
    point = ours["reliability"]["design_points"][0]
    index = theirs["form_index"] = form.getResult().getHasoferReliabilityIndex()
    theirs["design_point"] = dict(
        zip(point["inputs"], form.getResult().getPhysicalSpaceDesignPoint(), strict=True)
    )
    both = f"{point['reliability_index']:.3f} and {index:.3f}"
    yield Figure(
        "FORM's index", both, "within 0.02", abs(point["reliability_index"] - index) < 0.02
    )
    yield from their_indices(ot, runner, model, marginals)
    if arguments.write:
        PEER_CASE.with_suffix(".json").write_text(json.dumps(theirs, indent=1) + "\n")


def main() -> int:
    parts: dict[str, Part] = {
        part.__name__: part
        for part in (known, survey, speed, brute_force, surrogate, memory, openturns)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    parser.add_argument("--seeds", type=int, default=200, help="of `known`")
    parser.add_argument("--method", help="the only one that `known` or `survey` tries")
    parser.add_argument("--near", choices=BENCHMARK_LIMITS, default="1e-5", help="of `brute_force`")
    parser.add_argument("--failures", type=int, default=100, help="that `brute_force` should see")
    parser.add_argument(
        "--write", action="store_true", help="keep OpenTURNS's answers for the tests"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(arguments.program.resolve(), Path(scratch))
        met = [show(parts[name](runner, arguments)) for name in arguments.parts]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
