"""Sets the Nastran readers beside pyNastran, value by value and for their time.

    pip install pyNastran
    python scripts/compare_pynastran.py [--program build/bin/fe_dump] FOLDER_OR_FILE...

A result file with no nodes takes the deck of the same name. pyNastran reads no punched results, so
a .pch is set beside its reading of the .op2 of the same name. The status is 1 if a value differs.
"""

import argparse
import importlib
import io
import json
import math
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

# Each is a key, such as ("mode", 3, "translations", 12), and its numbers.
Values = dict[tuple[Any, ...], Any]

DECKS = (".bdf", ".dat", ".nas", ".blk")
TOLERANCE = 2e-6  # of the largest value of its kind, since a punch file has seven digits
MOST_ELEMENTS = 2000
ELEMENTS = {
    *("CROD", "CONROD", "CTUBE", "CBAR", "CBEAM", "CTETRA", "CPENTA", "CHEXA"),
    *("CTRIA3", "CTRIA6", "CTRIAR", "CQUAD4", "CQUAD8", "CQUADR"),
}
CORNERS = {"CTRIA6": 3, "CQUAD8": 4, "CTETRA": 4, "CPENTA": 6, "CHEXA": 8}
VTK_ORDER = {
    15: [*range(9), 12, 13, 14, 9, 10, 11],
    20: [*range(12), 16, 17, 18, 19, 12, 13, 14, 15],
}
RODS = ("crod", "conrod", "ctube")
SHELLS = ("ctria3", "ctria6", "ctriar", "cquad4", "cquad8", "cquadr")
SOLIDS = ("ctetra", "cpenta", "chexa")
BEAM = ("Mz", "My", "Vy", "Vz", "N", "T")


def our_values(dump: dict[str, Any]) -> Values:
    values: Values = {("point", n): p for n, p in zip(dump["nodes"], dump["points"], strict=True)}
    values |= {("element", element["id"]): element["nodes"] for element in dump["elements"]}
    solutions = [(("mode", mode["number"]), mode) for mode in dump["modes"]]
    solutions += [(("subcase", case["number"]), case) for case in dump["load_cases"]]
    for key, solution in solutions:
        for name in ("frequency_hz", "modal_mass"):
            if solution.get(name) is not None:
                values[*key, name, 0] = solution[name]
        for name in ("translations", "rotations"):
            rows = np.array(solution[name], dtype=float).reshape(-1, 3)
            for node, row in zip(dump["nodes"], rows, strict=False):
                if not np.isnan(row[0]):
                    values[*key, name, node] = row
        for name in ("reactions", "loads"):
            for force in solution.get(name, []):
                values[*key, name, force["node"]] = force["force"] + force["moment"]
        for element, components in solution["values"]["element"].items():
            values |= {(*key, name, int(element)): value for name, value in components.items()}
    return values


def peer_mesh(model: Any) -> tuple[Values, dict[int, Any]]:
    """Also gives the axes of each node's results, as rows."""
    for system in model.coords.values():
        system.cross_reference(model)
    for node in model.nodes.values():
        node.cross_reference(model, model.grdset)
    for system in model.coords.values():
        system.setup()
    values: Values = {("point", n): node.get_position() for n, node in model.nodes.items()}
    for number, element in model.elements.items():
        if element.type in ELEMENTS:
            nodes = list(element.node_ids)
            nodes = nodes if all(nodes) else nodes[: CORNERS[element.type]]
            values["element", number] = [
                nodes[i] for i in VTK_ORDER.get(len(nodes), range(len(nodes)))
            ]
    axes = {}
    for number, node in model.nodes.items():
        axes[number] = np.eye(3)
        if node.Cd() > 0:
            # By differences of the positions, which shares no formula with our reader.
            place = model.coords[node.Cd()].transform_node_to_global
            own = model.coords[node.Cd()].transform_node_to_local(values["point", number])
            rows = np.array([place(own + step) - place(own - step) for step in 1e-3 * np.eye(3)])
            axes[number] = rows / np.linalg.norm(rows, axis=1, keepdims=True)
    return values, axes


def solutions_in(tables: dict[Any, Any]) -> Iterator[tuple[tuple[str, int], Any, Any]]:
    """Each real mode and linear static subcase, with its table and its rows."""
    for table in tables.values():
        if table.analysis_code == 1 and table.is_real:
            yield ("subcase", table.isubcase), table, table.data[0]
        elif table.analysis_code == 2 and table.is_real:
            for mode, rows in zip(table.modes, table.data, strict=True):
                yield ("mode", int(mode)), table, rows


def peer_nodal(op2: Any, axes: dict[int, Any]) -> Values:
    values: Values = {}
    for name in ("displacements", "eigenvectors", "spc_forces", "load_vectors"):
        for key, table, rows in solutions_in(getattr(op2, name)):
            is_basic = table.table_name in ("BOUGV1", "BOPHIG", "OUGV1PAT")
            for (node, kind), row in zip(table.node_gridtype.tolist(), rows, strict=True):
                if kind != 1 or node not in axes:
                    continue
                both = row.reshape(2, 3) @ (np.eye(3) if is_basic else axes[node])
                if name in ("displacements", "eigenvectors"):
                    values[*key, "translations", node], values[*key, "rotations", node] = both
                elif row.any() and name == "spc_forces":
                    values[*key, "reactions", node] = both.ravel()
                elif row.any() and key[0] == "subcase":
                    values[*key, "loads", node] = both.ravel()
    return values


def peer_roots(op2: Any) -> Values:
    values: Values = {}
    for table in op2.eigenvectors.values():
        if table.analysis_code == 2:
            for mode, root in zip(table.modes, table.eigns, strict=True):
                values["mode", mode, "frequency_hz", 0] = math.sqrt(max(root, 0)) / math.tau
    for table in op2.eigenvalues.values():
        for mode, mass in zip(table.mode, getattr(table, "generalized_mass", []), strict=False):
            if ("mode", mode, "frequency_hz", 0) in values and mass > 0:
                values["mode", mode, "modal_mass", 0] = mass
    return values


def named_items(kind: str, is_force: bool, rows: Any) -> dict[str, float]:
    """From pyNastran's rows of one element, of which the first is the centre or the start."""
    first = rows[0]
    if kind in RODS:
        return {"N": first[0], "T": first[1]} if is_force else {"sxx": first[0]}
    if kind in SOLIDS:
        return dict(zip(("sxx", "syy", "szz", "sxy", "syz", "szx"), first, strict=False))
    if kind in SHELLS and is_force:
        return dict(zip(("nxx", "nyy", "nxy", "mxx", "myy", "mxy", "qx", "qy"), first, strict=True))
    if kind in SHELLS:
        faces = zip(("bottom", "top"), rows, strict=False)
        names = ("sxx", "syy", "sxy")
        return {f"{name}_{face}": row[i] for face, row in faces for i, name in enumerate(names, 1)}
    is_plain_bar = len(rows) == 1
    start = [*first[:2], *first[4:]] if is_plain_bar else first[1:7]
    end = first[2:] if is_plain_bar else max(rows, key=lambda row: row[0])[1:7]
    names_at_ends = (*BEAM, *(f"{name}_end" for name in BEAM))
    return dict(zip(names_at_ends, [*start, *end], strict=True))


def peer_elements(op2: Any, wanted: set[int]) -> Values:
    values: Values = {}
    forces = [(kind, "force") for kind in (*RODS, "cbar", "cbeam", *SHELLS)]
    for kind, name in forces + [(kind, "stress") for kind in (*RODS, *SHELLS, *SOLIDS)]:
        for key, table, rows in solutions_in(op2.get_result(f"{name}.{kind}_{name}")):
            numbers = table.element_node[:, 0] if hasattr(table, "element_node") else table.element
            for number in wanted.intersection(numbers.tolist()):
                items = named_items(kind, name == "force", rows[numbers == number])
                values |= {(*key, item, number): value for item, value in items.items()}
    return values


def read_by_peer(files: list[Path], wanted: set[int]) -> tuple[Values, float]:
    start = time.perf_counter()
    model = op2 = None
    if files[-1].suffix.lower() not in DECKS:
        reader = importlib.import_module("pyNastran.op2.op2_geom").read_op2_geom
        model = op2 = reader(files[-1].with_suffix(".op2"), xref=False, validate=False, debug=None)
    if files[0].suffix.lower() in DECKS:
        # Our reader opens no INCLUDE, so pyNastran gets the bulk data without them.
        text = re.split(r"(?im)^BEGIN +BULK.*", files[0].read_text("latin-1"))[-1]
        bulk_data = io.StringIO(re.sub(r"(?im)^INCLUDE.*", "", text))
        reader = importlib.import_module("pyNastran.bdf.bdf").read_bdf
        model = reader(bulk_data, xref=False, validate=False, punch=True, debug=None)
    seconds = time.perf_counter() - start
    values, axes = peer_mesh(model)
    if op2:
        values |= peer_nodal(op2, axes) | peer_roots(op2) | peer_elements(op2, wanted)
    return values, seconds


def read_by_us(program: str, files: list[Path], wanted: set[int]) -> dict[str, Any]:
    sites = [word for number in wanted for word in ("--element", str(number))]
    done = subprocess.run([program, *sites, *files], capture_output=True, text=True, check=False)
    if done.returncode not in (0, 2):
        sys.exit(f"{files[-1]}: {program} ended with status {done.returncode}\n{done.stderr}")
    return {"refusal": done.stderr.strip()} if done.returncode else dict(json.loads(done.stdout))


def differences(ours: Values, theirs: Values, is_punched: bool) -> list[tuple[Any, ...]]:
    """A punch file may hold fewer kinds of result than the OUTPUT2 file of its run."""
    largest: dict[tuple[Any, ...], float] = {}
    for key, value in theirs.items():
        largest[key[:-1]] = max(largest.get(key[:-1], 0), np.abs(value).max())
    kinds = {key[:-1] for key in (ours if is_punched else ours | theirs)}
    return [
        key
        for key in ours | theirs
        if key[:-1] in kinds
        and not (
            key in ours
            and key in theirs
            and np.shape(ours[key]) == np.shape(theirs[key])
            and np.abs(np.subtract(ours[key], theirs[key])).max()
            <= (0 if key[0] == "element" else TOLERANCE * largest[key[:-1]])
        )
    ]


def compare(program: str, file: Path) -> tuple[str, int, str]:
    """Gives the outcome, the count of values compared, and a remark."""
    files = [file]
    dump = read_by_us(program, files, set())
    decks = [deck for ending in DECKS if (deck := file.with_suffix(ending)).exists()]
    if not dump.get("nodes") and decks and file not in decks:
        files.insert(0, decks[0])
        dump = read_by_us(program, files, set())
    numbers = [element["id"] for element in dump.get("elements", [])]
    wanted = set(numbers[:: len(numbers) // MOST_ELEMENTS + 1])
    dump = read_by_us(program, files, wanted)
    if not dump.get("nodes"):
        return "refused", 0, dump.get("refusal", "no nodes").split(": ", 1)[-1]
    try:
        theirs, seconds = read_by_peer(files, wanted)
    except Exception as error:  # pyNastran raises many kinds
        return "ours alone", 0, f"pyNastran: {type(error).__name__}: {str(error)[:60]!r}"
    ours = our_values(dump)
    count = sum(np.size(value) for value in ours.values())
    if wrong := differences(ours, theirs, file.suffix.lower() == ".pch"):
        key = wrong[0]
        return "differs", count, f"{len(wrong)}, as {key}: {ours.get(key)} and {theirs.get(key)}"
    return "agrees", count, f"{count} values in {dump['seconds']:.4f} s, against {seconds:.4f} s"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--program", default="build/bin/fe_dump")
    parser.add_argument("paths", nargs="+", type=Path)
    options = parser.parse_args()
    importlib.import_module("pyNastran.op2.op2_geom")  # so that no file's time includes it
    outcomes: Counter[str] = Counter()
    total = 0
    for path in options.paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.suffix.lower() in (".op2", ".pch", *DECKS):
                outcome, count, remark = compare(options.program, file)
                print(f"{outcome:10} {file}: {remark}", flush=True)
                outcomes[outcome] += 1
                total += count
    print(", ".join(f"{name}: {count}" for name, count in outcomes.items()), f"({total} values)")
    return int(outcomes["differs"] > 0)


if __name__ == "__main__":
    sys.exit(main())
