"""Sets export_opensees.py, and viaduct on its tables, beside the closed forms of a simple span.

    pip install openseespy
    scripts/compare_exporter.py [--viaduct build/bin/viaduct]

Each kind of beam stands on each kind of support. The exit status is 1 if a figure misses.
"""

import argparse
import csv
import importlib
import itertools
import math
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "configs" / "data"))
ops: Any = importlib.import_module("openseespy.opensees")
exporter: Any = importlib.import_module("export_opensees")

SPAN, MASS, SPRING = 20.0, 1e4, 3e9  # m, kg/m, N/m
E, G, AREA, TORSION, IY, IZ = 36e9, 15e9, 5.0, 1.0, 1.0, 10.0
WEIGHT, AXLE = 9.81 * MASS, 1e5
COUNT = 40  # of elements, each of which has the number of its first node
STEP, MIDDLE = SPAN / COUNT, COUNT // 2
MASSES = [MASS * STEP * (0.5 if n in (0, COUNT) else 1) for n in range(COUNT + 1)]
BEAMS = ["elasticBeamColumn", "ElasticTimoshenkoBeam", "forceBeamColumn", "dispBeamColumn"]
SUPPORTS = ["fix", "zeroLength", "twoNodeLink"]
EXACT = 1e-6
CASE = f"""[bridge]
model = "fe"
file = ["nodes.csv", "elements.csv", "modes.csv", "shapes.csv", "statics.csv", "forces.csv"]
units = "m-kg-N"
up = "z"
spans_m = [{SPAN}]
type = "prestressed"
deck_depth_m = 1.4
tracks = [{{ path = [[0, 0, 0], [{SPAN}, 0, 0]] }}]
outputs = [{{ name = "M", component = "My", element = {MIDDLE} }}]
[traffic]
trains = ["HSLM-A1"]
line_speed_kmh = 160
"""

Row = dict[str, str]
Figure = tuple[str, float, float, float]  # its name, the value, the closed form, the tolerance


def build(beam: str, support: str) -> None:
    ops.wipe()
    ops.model("basic", "-ndm", 3, "-ndf", 6)
    ops.geomTransf("Linear", 1, 0, 0, 1)
    ops.section("Elastic", 1, E, AREA, IZ, IY, G, TORSION)
    ops.beamIntegration("Lobatto", 1, 1, 4)
    ops.uniaxialMaterial("Elastic", 1, SPRING)
    for n, mass in enumerate(MASSES):
        ops.node(n, n * STEP, 0.0, 0.0)
        ops.mass(n, mass, mass, mass, 3 * mass, 0, 0)
    properties = {
        "elasticBeamColumn": [AREA, E, G, TORSION, IY, IZ, 1],
        "ElasticTimoshenkoBeam": [E, G, AREA, TORSION, IY, IZ, 1e4, 1e4, 1],  # rigid in shear
    }
    for n in range(COUNT):
        ops.element(beam, n, n, n + 1, *properties.get(beam, [1, 1]))
    for n in (0, COUNT):
        if support == "fix":
            ops.fix(n, 1, 1, 1, 1, 0, 0)
            continue
        is_link = support == "twoNodeLink"  # its first axis is upright, and its third along -x
        ops.node(100 + n, n * STEP, 0.0, -0.3 * is_link)
        ops.fix(100 + n, 1, 1, 1, 1, 1, 1)
        axes = [6, "-shearDist", 1.0, 1.0, "-orient", 0, 1, 0] if is_link else [4]
        ops.element(support, 100 + n, 100 + n, n, "-mat", 1, 1, 1, 1, "-dir", 1, 2, 3, *axes)


def solve(folder: Path, name: str) -> None:
    """The axle stands at a quarter of an element."""
    ops.pattern("Plain", 1, 1)
    if name == "axle":
        ops.eleLoad("-ele", MIDDLE, "-type", "-beamPoint", 0, -AXLE, 0.25)
    else:
        ops.eleLoad("-ele", *range(COUNT), "-type", "-beamUniform", 0, -WEIGHT)
    ops.analyze(1)
    if folder.exists():
        exporter.add_static_case(folder, name)
    ops.remove("loadPattern", 1)


def history(folder: Path, beam: str, support: str, exports: bool) -> str:
    """All that a recorder sees of the static analyses."""
    build(beam, support)
    record = folder.with_suffix(".out")
    nodes = ["-node", *ops.getNodeTags(), "-dof", 1, 2, 3, 4, 5, 6]
    ops.recorder("Node", "-file", str(record), "-precision", 17, *nodes, "disp")
    if exports:
        exporter.export_modes(folder, 30)
    ops.timeSeries("Constant", 1)
    ops.system("BandGeneral")
    ops.numberer("RCM")
    ops.constraints("Plain")
    ops.integrator("LoadControl", 1)
    ops.test("NormDispIncr", 1e-12, 10)
    ops.algorithm("Newton" if beam == "forceBeamColumn" else "Linear")
    ops.analysis("Static")
    solve(folder, "dead")
    if beam != "ElasticTimoshenkoBeam":  # which takes no point load
        solve(folder, "axle")
    ops.wipe()
    return record.read_text()


def rows_of(path: Path, **wanted: object) -> list[Row]:
    with path.open(encoding="utf-8-sig") as file:
        rows = csv.DictReader(file)
        return [row for row in rows if all(row[key] == str(wanted[key]) for key in wanted)]


def cell(row: Row, heading: str) -> float:
    return float(row[heading] or 0)


def first_frequency(spring: float) -> float:
    """With a = β·L/2: EI·β³·(tan a + tanh a) = 2·k, and ω² = EI·β⁴/m."""
    low, high = 0.0, math.pi / SPAN
    for _ in range(60):
        beta = (low + high) / 2
        shear = E * IY * beta**3 * (math.tan(beta * SPAN / 2) + math.tanh(beta * SPAN / 2))
        low, high = (beta, high) if shear < 2 * spring else (low, beta)
    return low**2 * math.sqrt(E * IY / MASS) / (2 * math.pi)


def modal_figures(folder: Path, support: str) -> Iterator[Figure]:
    """Each mode's inertia forces load a statically determinate span."""
    modes = rows_of(folder / "modes.csv")
    spring = math.inf if support == "fix" else SPRING
    yield "frequency", cell(modes[0], "frequency_hz"), first_frequency(spring), 1e-3
    for mode in modes:
        rows = rows_of(folder / "shapes.csv", mode=mode["mode"])
        square = (2 * math.pi * cell(mode, "frequency_hz")) ** 2
        shape = {int(row["node"]): row for row in rows}
        if sum(m * cell(shape[n], "uz") ** 2 for n, m in enumerate(MASSES)) < 0.5:
            continue
        forces = [square * m * cell(shape[n], "uz") for n, m in enumerate(MASSES)]
        right = -sum(force * n / COUNT for n, force in enumerate(forces))
        left, first = -sum(forces) - right, 0 if support == "fix" else 100
        yield "modal reaction", cell(shape[first], "reaction_fz"), left, EXACT
        yield "modal reaction", cell(shape[first + COUNT], "reaction_fz"), right, EXACT
        [beam] = rows_of(folder / "forces.csv", mode=mode["mode"], element=0)
        yield "modal Vz", cell(beam, "Vz"), -left - forces[0], EXACT
        yield "modal My_end", cell(beam, "My_end"), -(left + forces[0]) * STEP, EXACT


def static_figures(folder: Path, support: str) -> Iterator[Figure]:
    first = 0 if support == "fix" else 100
    [end] = rows_of(folder / "statics.csv", case="dead", node=first)
    [beam] = rows_of(folder / "forces.csv", case="dead", element=MIDDLE)
    yield "reaction", cell(end, "reaction_fz"), WEIGHT * SPAN / 2, EXACT
    yield "My", cell(beam, "My"), -WEIGHT * SPAN**2 / 8, EXACT
    yield "Vz_end", cell(beam, "Vz_end"), WEIGHT * STEP, EXACT
    for name, load in [("dead", WEIGHT * SPAN), ("axle", AXLE)]:
        if rows := rows_of(folder / "statics.csv", case=name):
            yield "load", sum(cell(row, "load_fz") for row in rows), -load, EXACT
    for beam in rows_of(folder / "forces.csv", case="axle", element=MIDDLE):
        share = (MIDDLE + 0.25) / COUNT
        yield "Vz", cell(beam, "Vz"), -AXLE * (1 - share), EXACT
        yield "Vz_end", cell(beam, "Vz_end"), AXLE * share, EXACT


def viaduct_figures(folder: Path, viaduct: Path) -> Iterator[Figure]:
    (folder / "span.toml").write_text(CASE)
    run = subprocess.run(
        [viaduct, "run", "span.toml"], cwd=folder, capture_output=True, text=True, check=False
    )
    outputs = next(folder.rglob("outputs.csv"), None)
    if outputs is None:
        sys.exit(run.stdout + run.stderr)
    [moment] = rows_of(outputs, name="M")
    # LM71 with an axle at midspan: 250 kN at -1.6, 0, 1.6 and 3.2 m, and 80 kN/m outside them.
    axles = sum(250e3 * (SPAN / 2 - abs(x)) / 2 for x in (-1.6, 0, 1.6, 3.2))
    uniform = sum(80e3 * (SPAN / 2 - x) ** 2 / 4 for x in (2.4, 4))
    yield "viaduct's permanent My", cell(moment, "permanent_min"), -WEIGHT * SPAN**2 / 8, 1e-4
    # The sleepers spread each axle, and the modes miss a part of the moment under it.
    yield "viaduct's My of LM71", cell(moment, "lm71_min"), -axles - uniform, 0.03
    bearings = [row for row in rows_of(outputs) if row != moment]
    total = sum(cell(row, "permanent_min") for row in bearings)
    yield "viaduct's bearings", total, WEIGHT * SPAN, 1e-4


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--viaduct", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    viaduct = parser.parse_args().viaduct.resolve()
    worst: dict[str, float] = {}
    misses = 0
    for beam, support in itertools.product(BEAMS, SUPPORTS):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch) / "span"
            alone, exported = (history(folder, beam, support, own) for own in (False, True))
            figures = [("unchanged results", float(alone == exported != ""), 1.0, 0.0)]
            figures += [*modal_figures(folder, support), *static_figures(folder, support)]
            figures += viaduct_figures(folder, viaduct) if beam == BEAMS[0] else []
        for name, value, exact, tolerance in figures:
            error = abs(value / exact - 1)
            worst[name] = max(worst.get(name, 0), error)
            if not error <= tolerance:
                misses += 1
                print(f"MISS {beam} on {support}: {name} is {value:.8g}, not {exact:.8g}")
    for name, error in worst.items():
        print(f"{name:24} within {error:.1e}")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
