"""Sets viaduct beside OpenSees on the decks of tests/peers. scripts/verify installs and runs it.

OpenSees has its own mesh, lumps each axle on the nearest nodes, and integrates every degree of
freedom by Newmark's method. Its Rayleigh damping has the case's ratio at two of the first modes.
"""

import argparse
import bisect
import csv
import importlib
import itertools
import json
import math
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ops: Any = importlib.import_module("openseespy.opensees")

ROOT = Path(__file__).resolve().parents[1]
PEERS = ROOT / "tests" / "peers"
MODES = 5
STEPS_PER_PERIOD = 300
ELEMENT_M = 0.25
GAUGE_M = 1.435
TARGETS = {"frequency": 0.01, "displacement": 0.02}

Case = dict[str, Any]
Figures = dict[str, float]


@dataclass
class Rail:
    share: float  # of an axle's load
    xs: list[float]
    nodes: list[int]


@dataclass
class Model:
    rails: list[Rail]
    vertical: int  # the number of that degree of freedom
    dofs: int
    read: list[int]  # the nodes whose displacement counts
    damped: tuple[int, int]  # the modes that have the case's damping, from 0
    gauges: dict[str, Callable[[], float]] = field(default_factory=dict)


def cut(marks: list[float], longest: float) -> list[float]:
    points = marks[:1]
    for start, end in itertools.pairwise(marks):
        count = math.ceil((end - start) / longest - 1e-9)
        points += [start + (end - start) * (i + 1) / count for i in range(count)]
    return points


def index_of(values: list[float], value: float) -> int:
    return min(range(len(values)), key=lambda i: abs(values[i] - value))


def add_member(first: int, second: int, ea: float, ei: float, mass: float) -> int:
    tag = len(ops.getEleTags()) + 1
    ops.element("elasticBeamColumn", tag, first, second, ea, 1.0, ei, 1, "-mass", mass, "-cMass")
    return tag


def plane_deck(case: Case) -> tuple[list[float], list[float]]:
    """Makes the deck, with nodes numbered from 0. Gives their x, and that of the supports."""
    bridge = case["bridge"]
    ops.model("basic", "-ndm", 2, "-ndf", 3)
    ops.geomTransf("Linear", 1)
    supports = [0.0, *itertools.accumulate(bridge["spans_m"])]
    xs = cut(supports, ELEMENT_M)
    ea = bridge.get("portal", {}).get("deck_EA_N", 1e14)
    for node, x in enumerate(xs):
        ops.node(node, x, 0.0)
        if node:
            span = bisect.bisect(supports, x - ELEMENT_M / 2) - 1
            own = [bridge[key] for key in ("EI_Nm2", "mass_kg_per_m")]
            ei, mass = (float(v[span] if isinstance(v, list) else v) for v in own)
            add_member(node - 1, node, ea, ei, mass)
    return xs, supports


def largest_moment(elements: int) -> float:
    forces = (ops.eleForce(tag) for tag in range(1, elements + 1))
    return float(max(max(abs(force[2]), abs(force[5])) for force in forces))


def continuous(case: Case) -> Model:
    xs, supports = plane_deck(case)
    held = [index_of(xs, x) for x in supports]
    for node in held:
        ops.fix(node, 1, 1, 0)

    def largest_reaction() -> float:
        ops.reactions()
        return float(max(abs(ops.nodeReaction(node, 2)) for node in held))

    read = [index_of(xs, x) for x in case["analysis"]["points_m"]]
    gauges = {
        "moment_Nm": lambda: largest_moment(len(xs) - 1),
        "reaction_N": largest_reaction,
        "rotation_rad": lambda: float(max(abs(ops.nodeDisp(node, 3)) for node in (0, held[-1]))),
    }
    return Model([Rail(1, xs, list(range(len(xs))))], 2, 3, read, (0, 2), gauges)


def portal(case: Case) -> Model:
    xs, supports = plane_deck(case)
    leg = case["bridge"]["portal"]
    for x in supports:
        upper = index_of(xs, x)
        for depth in cut([0, leg["leg_height_m"]], ELEMENT_M)[1:]:
            lower = len(ops.getNodeTags())
            ops.node(lower, x, -depth)
            mass = float(leg["leg_mass_kg_per_m"])
            add_member(upper, lower, leg["leg_EA_N"], leg["leg_EI_Nm2"], mass)
            upper = lower
        ops.fix(upper, 1, 1, 1)
    read = [index_of(xs, x) for x in case["analysis"]["points_m"]]
    gauges = {"moment_Nm": lambda: largest_moment(len(xs) - 1)}
    return Model([Rail(1, xs, list(range(len(xs))))], 2, 3, read, (0, 1), gauges)


def skew_slab(case: Case) -> Model:
    """Of thin shells, with lines of nodes under the rails and under the track's centre."""
    bridge = case["bridge"]
    skew = math.tan(math.radians(bridge["skew_deg"]))
    track, edge = bridge["track_offsets_m"], bridge["width_m"] / 2
    rails = [track - GAUGE_M / 2, track + GAUGE_M / 2]
    us = cut([0, bridge["spans_m"][0]], 0.4)
    ys = cut([-edge, rails[0], track, rails[1], edge], 0.4)

    def node(i: int, j: int) -> int:
        return i * len(ys) + j

    ops.model("basic", "-ndm", 3, "-ndf", 6)
    slab = [float(bridge[key]) for key in ("E_Pa", "poisson", "thickness_m", "density_kg_per_m3")]
    ops.section("ElasticMembranePlateSection", 1, *slab)
    for (i, u), (j, y) in itertools.product(enumerate(us), enumerate(ys)):
        ops.node(node(i, j), u + skew * y, float(y), 0.0)
        ops.fix(node(i, j), 1, 1, int(i in (0, len(us) - 1)), 0, 0, 1)
        if i and j:
            corners = node(i - 1, j - 1), node(i, j - 1), node(i, j), node(i - 1, j)
            ops.element("ShellDKGQ", node(i, j), *corners, 1)
    lines = [
        Rail(
            0.5,
            [u + skew * (y - track) for u in us],
            [node(i, index_of(ys, y)) for i in range(len(us))],
        )
        for y in rails
    ]
    read = [node(index_of(us, x), index_of(ys, track)) for x in case["analysis"]["points_m"]]
    return Model(lines, 3, 6, read, (0, 1))


def axles_of(case: Case) -> list[float]:
    train = case["traffic"]["trains"][0]
    bogies = [i * train["coach_length_m"] for i in range(train["coaches"] + 1)]
    return [x + behind for x in bogies for behind in (0, train["wheelbase_m"])]


def add_loads(case: Case, model: Model, step: float, after: float) -> int:
    """Gives each node of a rail its load at every step, and returns the number of steps."""
    train = case["traffic"]["trains"][0]
    axles = axles_of(case)
    speed = case["traffic"]["speeds_kmh"] / 3.6
    start = min(rail.xs[0] for rail in model.rails)
    end = max(rail.xs[-1] for rail in model.rails)
    steps: int = round(((end - start + axles[-1]) / speed + after) / step)
    for rail in model.rails:
        loads = [[0.0] * (steps + 1) for _ in rail.nodes]
        for k, axle in itertools.product(range(steps + 1), axles):
            x = start + speed * step * k - axle
            if rail.xs[0] <= x < rail.xs[-1]:
                i = bisect.bisect(rail.xs, x) - 1
                share = (x - rail.xs[i]) / (rail.xs[i + 1] - rail.xs[i])
                loads[i][k] += 1 - share
                loads[i + 1][k] += share
        force = [0.0] * model.dofs
        force[model.vertical - 1] = -1000.0 * train["axle_load_kN"] * rail.share
        for tag, values in zip(rail.nodes, loads, strict=True):
            ops.timeSeries("Path", tag + 1, "-dt", step, "-values", *values)
            ops.pattern("Plain", tag + 1, tag + 1)
            ops.load(tag, *force)
    return steps


def by_opensees(case: Case, build: Callable[[Case], Model]) -> Figures:
    ops.wipe()
    model = build(case)
    omegas = [math.sqrt(value) for value in ops.eigen(MODES)]
    figures = {f"frequency_{i + 1}_hz": omega / math.tau for i, omega in enumerate(omegas)}
    low, high = (omegas[mode] for mode in model.damped)
    factor = 2 * case["bridge"]["damping_percent"] / 100 / (low + high)
    ops.rayleigh(factor * low * high, 0.0, factor, 0.0)
    step = math.tau / omegas[0] / STEPS_PER_PERIOD
    steps = add_loads(case, model, step, 3 * math.tau / omegas[0])
    ops.wipeAnalysis()
    ops.constraints("Plain")
    ops.numberer("RCM")
    ops.system("BandSPD")
    ops.algorithm("Linear", "-factorOnce")
    ops.integrator("Newmark", 0.5, 0.25)
    ops.analysis("Transient")

    def displacement() -> float:
        return float(max(abs(ops.nodeDisp(node, model.vertical)) for node in model.read))

    for _ in range(steps):
        if ops.analyze(1, step) != 0:
            raise RuntimeError("OpenSees failed to take a step")
        for name, gauge in {"displacement_m": displacement, **model.gauges}.items():
            figures[name] = max(figures.get(name, 0), gauge())
    return figures


def by_viaduct(file: Path) -> Figures:
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder)
        command = [ROOT / "build" / "bin" / "viaduct", "run", file, "--out", out]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        modes = csv.DictReader((out / "modes.csv").read_text().splitlines())
        figures = {f"frequency_{row['mode']}_hz": float(row["frequency_hz"]) for row in modes}
        effects = json.loads((out / "summary.json").read_text())["effects"]
    return figures | {name: effect["max"] for name, effect in effects.items()}


def wants_saving(description: str) -> bool:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--save", action="store_true", help="renew the answers that tests keep")
    return bool(parser.parse_args().save)


def main() -> int:
    save = wants_saving(__doc__)
    answers = {}
    missed = False
    print(f"OpenSees {ops.version()}\n{'':28}{'viaduct':>12}{'OpenSees':>12}{'difference':>12}")
    for build in continuous, portal, skew_slab:
        name = build.__name__
        ours = by_viaduct(PEERS / f"{name}.toml")
        theirs = by_opensees(tomllib.loads((PEERS / f"{name}.toml").read_text()), build)
        answers[name] = {key: float(f"{value:.6g}") for key, value in theirs.items()}
        for key, value in theirs.items():
            difference = ours[key] / value - 1
            beyond = abs(difference) > TARGETS.get(key.partition("_")[0], math.inf)
            missed |= beyond
            figures = f"{ours[key]:12.6g}{value:12.6g}{100 * difference:+10.3f} %"
            print(f"{name:12}{key:16}{figures}{'  MISSED' if beyond else ''}", flush=True)
    if save:
        (PEERS / "opensees.json").write_text(json.dumps(answers, indent=2) + "\n")
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
