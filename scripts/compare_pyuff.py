"""Sets viaduct's reading of Universal Files beside pyuff's, value by value.

    pip install pyuff
    scripts/compare_pyuff.py [--dump build/bin/fe_dump] FILE...

Each file must have its own nodes. It compares their coordinates, the elements' nodes, the units,
and the real normal modes. pyuff reads no static case of dataset 55, so none is compared.
"""

import argparse
import importlib
import json
import math
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

pyuff: Any = importlib.import_module("pyuff")

ROOT = Path(__file__).resolve().parents[1]
TOLERANCE = 1e-6  # viaduct holds shapes in single precision
NORMAL_MODE, DISPLACEMENT = 2, 8
ASTER_NAMES = ["DX", "DY", "DZ", "DRX", "DRY", "DRZ"]

Dataset = dict[str, Any]
Pair = tuple[str, list[float], list[float]]  # what it is, viaduct's values, and pyuff's


def for_pyuff(text: str) -> str:
    """pyuff takes no comments of Code_Aster, and only one line of nodes for an element."""
    text = re.sub(r"(?m)^( *\d+) +%.*$", r"\1", text)
    return re.sub(
        r"(?ms)^  2412 *$.*?^    -1",
        lambda elements: re.sub(r"(?m)^((?:[ \d]{9}\d){8}) *\n(?=[ \d]{10})", joined, elements[0]),
        text,
    )


def joined(line: re.Match[str]) -> str:
    """A full line of nodes runs on, unless it is all that the element has."""
    previous = line.string[: line.start()].rsplit("\n", 2)[-2].split()
    return line[0] if len(previous) == 6 and previous[5] == "8" else line[1]


def datasets_of(path: Path) -> list[Dataset]:
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy.uff"
        copy.write_text(for_pyuff(path.read_text("latin-1")), "latin-1")
        file = pyuff.UFF(str(copy))
        wanted = {15, 55, 164, 2411, 2412, 2414}
        return [file.read_sets(i) for i, kind in enumerate(file.get_set_types()) if kind in wanted]


def mode_in(own: Dataset) -> tuple[int, float, float, list[list[float]]] | None:
    """Its number, frequency and modal mass, and the freedoms of each node."""
    if own.get("analysis_type") != NORMAL_MODE:
        return None
    if own["type"] == 55 and own["spec_data_type"] == DISPLACEMENT:
        columns = [own[f"r{i + 1}"] for i in range(own["n_data_per_node"])]
        if names := re.findall(r" (DR?[XYZ])\b", own["id2"]):
            columns = [columns[names.index(name)] for name in ASTER_NAMES if name in names]
        rows = [list(row) for row in zip(*columns, strict=True)]
        return own["mode_n"], own["freq"], own["modal_m"], rows
    if own.get("result_type") == DISPLACEMENT and own["dataset_location"] == 1:
        rows = [list(row[:: 2 if own["data_type"] >= 5 else 1]) for row in own["data_at_node"]]
        return own["record10_field6"], own["record12_field2"], own["record12_field4"], rows
    return None


def pairs_of(ours: Dataset, own: Dataset) -> Iterator[Pair]:
    places = {node: i for i, node in enumerate(ours["nodes"])}
    if own["type"] in (15, 2411):
        for node, *point in zip(own["node_nums"], own["x"], own["y"], own["z"], strict=True):
            yield f"node {node}", ours["points"][places[node]], point
    elif own["type"] == 164:
        yield "units", list(ours["units"].values()), [1 / own["length"], 1 / own["force"]]
    elif own["type"] == 2412:
        nodes = {element["id"]: sorted(element["nodes"]) for element in ours["elements"]}
        for descriptor in (key for key in own if isinstance(key, int) and key < 121):
            for element in own[descriptor]:
                number = element["element_nums"]
                yield f"element {number}", nodes[number], sorted(element["nodes_nums"])
    elif found := mode_in(own):
        number, hertz, mass, rows = found
        mode = next(
            mode
            for mode in ours["modes"]
            if (mode["number"] == number if number else mode["frequency_hz"] == hertz)
        )
        yield f"mode {number}", [mode["frequency_hz"], mode["modal_mass"] or 0], [hertz, mass]
        for node, row in zip(own["node_nums"], rows, strict=True):
            three = slice(3 * places[node], 3 * places[node] + 3)
            values = mode["translations"][three] + (mode["rotations"][three] or [0, 0, 0])
            yield f"mode {number}, node {node}", values[: len(row)], row


def agrees(path: Path, dump: Path) -> bool:
    run = subprocess.run([dump.resolve(), path], capture_output=True, text=True)
    if run.returncode != 0:
        print(f"{path.name}: refused: {run.stderr.strip()}")
        return False
    ours = json.loads(run.stdout)
    count, worst, where = 0, 0.0, ""
    for own in datasets_of(path):
        for name, one, other in pairs_of(ours, own):
            count += len(other)
            difference = math.dist(one, other) / max(math.hypot(*other), 1e-30)
            worst, where = max((worst, where), (difference, name))
    print(f"{path.name}: {count} values, which differ by up to {worst:.1e} ({where})")
    return count > 0 and worst <= TOLERANCE


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--dump", type=Path, default=ROOT / "build" / "bin" / "fe_dump")
    arguments = parser.parse_args()
    return 0 if sum(not agrees(path, arguments.dump) for path in arguments.files) == 0 else 1


if __name__ == "__main__":
    sys.exit(main())
