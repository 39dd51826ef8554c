"""Sets the direct method beside OpenSees, for its peaks and its speed. scripts/verify runs it.

Both have the same elements, consistent masses and loads, damping, rule and step, on the decks of
tests/peers/direct. OpenSees takes all its steps in one call, and only that call is timed.
"""

import csv
import itertools
import json
import math
import subprocess
import sys
import tempfile
import time
import tomllib
from pathlib import Path

from compare_opensees import (
    PEERS,
    ROOT,
    Case,
    add_member,
    axles_of,
    cut,
    index_of,
    ops,
    wants_saving,
)

DIFFERENCE, GAIN = 0.02, 10
SWEPT_SPEEDS = 16


def ground(node: int, direction: int, *material: str | float, damped: bool = False) -> None:
    """Ties one of a node's movements to the ground."""
    tag = len(ops.getNodeTags())
    ops.node(tag, *ops.nodeCoord(node))
    ops.fix(tag, 1, 1, 1)
    ops.uniaxialMaterial(material[0], tag, *material[1:])
    options = ["-mat", tag, "-dir", direction, "-doRayleigh", int(damped)]
    ops.element("zeroLength", len(ops.getEleTags()) + 1, tag, node, *options)


def build(case: Case) -> tuple[list[float], float]:
    """Gives the x of the deck's nodes, and the first circular frequency of the bare deck."""
    bridge = case["bridge"]
    ops.wipe()
    ops.model("basic", "-ndm", 2, "-ndf", 3)
    ops.geomTransf("Linear", 1)
    marks = [0.0, *itertools.accumulate(bridge["spans_m"])]
    xs = cut(marks, bridge["spans_m"][0] / case["analysis"]["elements_per_span"])
    supports = [index_of(xs, x) for x in marks]
    spring = bridge.get("support_stiffness_N_per_m")
    for node, x in enumerate(xs):
        ops.node(node, x, 0.0)
        ops.fix(node, 1, int(node in supports and not spring), 0)
        if node:
            add_member(node - 1, node, 1.0, bridge["EI_Nm2"], float(bridge["mass_kg_per_m"]))
    bearings = {bearing["type"]: bearing for bearing in bridge.get("bearings", [])}
    for node in supports if spring else []:
        own = bearings["bilinear"]
        ground(
            node, 2, "Steel01", own["yield_force_N"], spring, own["stiffness_ratio"], damped=True
        )
    frequency = math.sqrt(ops.eigen(1)[0])
    ops.rayleigh(0.0, 0.0, 2 * bridge["damping_percent"] / 100 / frequency, 0.0)
    for node in supports if "friction" in bearings else []:
        force, lever, k = (
            bearings["friction"][key]
            for key in ("friction_force_N", "lever_m", "stiffness_N_per_m")
        )
        ground(node, 3, "ElasticPP", k * lever**2, force / k / lever)
    for damper in bridge.get("dampers", []):
        law = (damper[key] for key in ("stiffness_N_per_m", "damping_Ns_per_m", "exponent"))
        ground(index_of(xs, damper["x_m"]), 2, "ViscousDamper", *law)
    return xs, frequency


def add_loads(case: Case, xs: list[float], steps: int) -> None:
    h = xs[1]
    stride = case["traffic"]["speeds_kmh"] / 3.6 * case["analysis"]["time_step_s"]
    loads = [[0.0] * (steps + 1) for _ in range(2 * len(xs))]
    for step, axle in itertools.product(range(steps + 1), axles_of(case)):
        element, s = divmod((step * stride - axle) / h, 1)
        if 0 <= element < len(xs) - 1:
            rise = s * s * (3 - 2 * s)
            for i, share in enumerate([1 - rise, h * s * (1 - s) ** 2, rise, h * s * s * (s - 1)]):
                loads[2 * int(element) + i][step] += share
    force = -1000.0 * case["traffic"]["trains"][0]["axle_load_kN"]
    for tag, values in enumerate(loads):
        ops.timeSeries("Path", tag + 1, "-dt", case["analysis"]["time_step_s"], "-values", *values)
        ops.pattern("Plain", tag + 1, tag + 1)
        ops.load(tag // 2, 0.0, *([0.0, force] if tag % 2 else [force, 0.0]))


def by_opensees(case: Case, folder: Path) -> tuple[float, float]:
    """Gives the peak displacement, and the seconds that the steps took."""
    xs, frequency = build(case)
    step = case["analysis"]["time_step_s"]
    travel = (xs[-1] + axles_of(case)[-1]) / (case["traffic"]["speeds_kmh"] / 3.6)
    steps = math.ceil((travel + 3 * math.tau / frequency) / step)
    add_loads(case, xs, steps)
    nodes = [index_of(xs, x) for x in case["analysis"]["points_m"]]
    envelope = folder / "envelope.txt"
    ops.recorder("EnvelopeNode", "-file", str(envelope), "-node", *nodes, "-dof", 2, "disp")
    ops.wipeAnalysis()
    ops.constraints("Plain")
    ops.numberer("RCM")
    ops.system("BandSPD")
    ops.test("NormDispIncr", 1e-8, 50)
    ops.algorithm("Newton")
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")
    start = time.perf_counter()
    if ops.analyze(steps, step) != 0:
        raise RuntimeError("OpenSees failed to take a step")
    seconds = time.perf_counter() - start
    ops.wipe()
    return max(abs(float(value)) for value in envelope.read_text().split()), seconds


def by_viaduct(file: Path, speeds: list[float], out: Path) -> tuple[float, float]:
    """Gives the first speed's peak, and the seconds for each of a whole case's crossings."""
    options = ["--workers=1", "--servers=0", f"--set=traffic.speeds_kmh={speeds}"]
    command = [ROOT / "build" / "bin" / "viaduct", "run", file, "--out", out, *options]
    subprocess.run(list(map(str, command)), check=True, capture_output=True)
    first = next(csv.DictReader((out / "crossings.csv").read_text().splitlines()))
    seconds = json.loads((out / "summary.json").read_text())["seconds"]
    return float(first["max_displacement_m"]), seconds / len(speeds)


def main() -> int:
    save = wants_saving(__doc__)
    answers = {}
    missed = False
    print(f"{'':10}{'peak displacement, mm':>33}{'seconds a crossing':>42}")
    heads = "viaduct", "OpenSees", "difference", "OpenSees", "alone", "gain", "of 16", "gain"
    print(f"{'':10}{''.join(f'{head:>11}' for head in heads)}")
    for file in sorted((PEERS / "direct").glob("*.toml")):
        case = tomllib.loads(file.read_text())
        speeds = [case["traffic"]["speeds_kmh"] + i / 10 for i in range(SWEPT_SPEEDS)]
        with tempfile.TemporaryDirectory() as folder:
            theirs, their_seconds = by_opensees(case, Path(folder))
            ours, alone = by_viaduct(file, speeds[:1], Path(folder))
            _, swept = by_viaduct(file, speeds, Path(folder))
        answers[file.stem] = theirs
        beyond = abs(ours / theirs - 1) > DIFFERENCE or their_seconds < GAIN * swept
        missed |= beyond
        peaks = f"{1000 * ours:11.4f}{1000 * theirs:11.4f}{100 * (ours / theirs - 1):+9.3f} %"
        times = "".join(f"{own:11.4f}{their_seconds / own:11.0f}" for own in (alone, swept))
        print(f"{file.stem:10}{peaks}{their_seconds:11.3f}{times}{'  MISSED' * beyond}", flush=True)
    if save:
        (PEERS / "direct" / "opensees.json").write_text(json.dumps(answers, indent=2) + "\n")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
