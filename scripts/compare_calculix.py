"""Sets viaduct beside CalculiX on the bridges of ccx_bridges.py. It needs ccx on the PATH.

viaduct reads ccx's modes and static steps, and runs a train and LM71 over them. The figures that it
must meet are those of ccx_reference.py, which take some minutes and so are stored.
"""

import argparse
import csv
import itertools
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from ccx_bridges import BRIDGES, Bridge, job_for_viaduct
from ccx_reference import (
    AXLE_N,
    AXLES,
    DAMPING,
    Figures,
    reference_figures,
    run_ccx,
)

STORED = Path(__file__).resolve().parents[1] / "tests" / "peers" / "calculix.json"
TEXT, BINARY = "*NODE FILE\nU,RF\n*EL FILE\nS", "*NODE OUTPUT\nU,RF\n*ELEMENT OUTPUT\nS"
AS_BEAMS = "*NODE FILE,OUTPUT=2D\nU,RF"
# A bridge, the number of modes that ccx saves for viaduct, and how.
RUNS = {
    "slab": ("slab", 30, BINARY),
    "skew": ("skew", 20, TEXT),
    "curved": ("curved", 20, BINARY),
    "truss": ("truss", 45, AS_BEAMS),
    "truss_as_solids": ("truss", 45, BINARY),
}


def case_text(bridge: Bridge, file: str) -> str:
    lines = ["[bridge]", 'model = "fe"', f'file = "{file}"', f"spans_m = {bridge.spans}"]
    lines += [
        'units = "mm-t-N"\nup = "y"' if bridge.in_mm_with_y_up else 'units = "m-kg-N"\nup = "z"'
    ]
    lines += [f"damping_percent = {100 * DAMPING}", "permanent = 2"]
    for y in bridge.tracks:
        path = [
            bridge.written(bridge.top(s, y))
            for s in np.linspace(-4, sum(bridge.spans) + 4, 17).tolist()
        ]
        lines += ["[[bridge.tracks]]", f"path = {path}"]
    for i, at in enumerate(bridge.points):
        lines += ["[[bridge.points]]", f'name = "point {i + 1}"', f"at = {bridge.written(at)}"]
    for name, (component, at) in bridge.gauges.items():
        lines += ["[[bridge.outputs]]", f'name = "{name}"', f'component = "{component}"']
        lines += [f"at = {bridge.written(at)}"]
    lines += ["[traffic]", 'trains = ["train.csv"]', f"speeds_kmh = [{bridge.speed_kmh}]"]
    lines += ["both_directions = false"]
    lines += [f"ballast_below_sleepers_m = {bridge.ballast}"] if bridge.ballast else []
    return "\n".join([*lines, "[limits]", "deflection_with_phi = false", ""])


def write_case(run: str, folder: Path, wheel_step_m: float | None) -> Path:
    name, modes, output = RUNS[run]
    bridge = BRIDGES[name]()
    if output == AS_BEAMS:
        bridge.gauges = {}
    run_ccx(folder / name, job_for_viaduct(bridge, modes, wheel_step_m, output))
    axles = [f"{i * bridge.axle_spacing},{AXLE_N / 1e3}\n" for i in range(AXLES)]
    (folder / "train.csv").write_text("".join(["position_m,load_kN\n", *axles]))
    case = folder / f"{name}.toml"
    case.write_text(case_text(bridge, f"{name}.frd"))
    return case


def viaduct_figures(out: Path) -> Figures:
    summary = json.loads((out / "summary.json").read_text())
    checks = {check["name"]: check for check in summary["checks"]}
    # The limit of deflection is L/600.
    figures = {
        "acceleration": checks["acceleration"]["value"],
        "sag, train": checks["deflection"]["utilisation"] / 600,
        "sag, LM71": checks["lm71_deflection"]["utilisation"] / 600,
        "twist, train": checks["twist"]["value"],
        "twist, LM71": checks["lm71_twist"]["value"] / summary["factors"]["lm71"],
    }
    with (out / "outputs.csv").open(newline="") as file:
        for row, end in itertools.product(csv.DictReader(file), ("min", "max")):
            if not row["lm71_max"]:
                continue
            figures[f"{row['name']}, train {end}"] = float(row[f"trains_{end}"])
            figures[f"{row['name']}, LM71 {end}"] = float(row[f"lm71_{end}"])
    return figures


def target_of(figure: str) -> float:
    return 0.02 if figure == "acceleration" else 0.03


def differences(ours: Figures, theirs: Figures) -> Figures:
    """Those of a least and a greatest value are both shares of the larger one's size."""

    def size(name: str) -> float:
        stem = name.removesuffix(" min").removesuffix(" max")
        return max(abs(value) for other, value in theirs.items() if other.startswith(stem))

    return {
        name: (ours[name] - value) / size(name) for name, value in theirs.items() if name in ours
    }


def compare(run: str, theirs: Figures, program: str, wheel_step_m: float, folder: Path) -> int:
    """Prints a table, and says how many figures miss their target."""
    columns = []
    for step in (wheel_step_m, None):
        out = folder / f"{run}-{step}"
        command = [program, "run", str(write_case(run, folder, step)), "--out", str(out)]
        subprocess.run(command, check=True, capture_output=True)
        columns.append(differences(viaduct_figures(out), theirs))
    misses = [name for name, share in columns[0].items() if abs(share) > target_of(name)]
    print(f"{run:28}{'CalculiX':>12}{'with statics':>15}{'modes alone':>14}")
    for name, share in columns[0].items():
        remark = "  over the target" if name in misses else ""
        print(f"  {name:26}{theirs[name]:12.4g}{share:+15.1%}{columns[1][name]:+14.1%}{remark}")
    return len(misses)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bridges", nargs="*", default=list(BRIDGES), help=", ".join(BRIDGES))
    parser.add_argument("--program", default="viaduct")
    parser.add_argument("--wheel-step", type=float, default=0.5, help="between static steps, in m")
    parser.add_argument("--store", action="store_true", help="run the references again")
    arguments = parser.parse_args()
    stored = json.loads(STORED.read_text())
    misses = 0
    for name in arguments.bridges:
        with tempfile.TemporaryDirectory() as scratch:
            job = Path(scratch) / "reference"
            if arguments.store:
                stored[name] = reference_figures(BRIDGES[name](), job)
                STORED.write_text(json.dumps(stored, indent=1) + "\n")
            for run in (run for run, (bridge, _, _) in RUNS.items() if bridge == name):
                misses += compare(
                    run, stored[name], arguments.program, arguments.wheel_step, job.parent
                )
    return min(misses, 1)


if __name__ == "__main__":
    sys.exit(main())
