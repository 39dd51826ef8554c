"""Writes an Abaqus output database as tables that viaduct reads, in the model's own units.

    abaqus python export_abaqus.py job.odb

The folder job_tables gets nodes.csv, elements.csv, modes.csv and results.csv. The modes are those
of the last frequency step. Each static step, or each of its load cases, is a load case; a general
step includes the loads that go on from earlier steps. Request the field output U, and RF for
reactions. Stresses and applied loads are not written.

It is written for Python 2.7 and 3, and has not been run with Abaqus itself.
"""

# Python 2.7 lacks f-strings, pathlib and starred lists. Abaqus's repositories are not dicts.
# ruff: noqa: PTH103, PTH112, PTH118, PTH122, PTH123, RUF005, SIM118, UP031

import os
import re
import sys

TYPES = [
    ("truss", "T3D2"),
    ("beam", "B3|PIPE3|T3D3|FRAME3D"),
    ("shell", r"S\d|STRI|M3D"),
    ("solid", r"C3D|SC\d|CSS"),
]
FIELDS = [("U", "u"), ("UR", "r"), ("RF", "reaction_f"), ("RM", "reaction_m")]


def offsets_of(instances):
    """Each instance numbers from 1, so each after the first is moved up by a power of ten."""
    labels = [own.label for one in instances for kind in (one.nodes, one.elements) for own in kind]
    step = 10 ** len(str(max(labels)))
    return {instance.name: i * step for i, instance in enumerate(instances)}


def nodes_of(instances, offsets):
    for instance in instances:
        for node in instance.nodes:
            yield [offsets[instance.name] + node.label] + [float(x) for x in node.coordinates]


def elements_of(instances, offsets):
    for instance in instances:
        offset = offsets[instance.name]
        for element in instance.elements:
            for kind in [kind for kind, pattern in TYPES if re.match(pattern, element.type)]:
                nodes = [offset + label for label in element.connectivity]
                if kind == "beam" and len(nodes) == 3:  # Abaqus has the middle node second
                    nodes = [nodes[0], nodes[2], nodes[1]]
                yield [offset + element.label, kind] + nodes[: 8 if kind == "shell" else 20]


def modes_of(step):
    """The generalised mass GM is that of the shape, however the step normalises it."""
    masses = {}
    for region in step.historyRegions.values():
        if "GM" in region.historyOutputs.keys():
            masses = {int(mode): mass for mode, mass in region.historyOutputs["GM"].data}
    for frame in step.frames:
        if frame.mode:
            yield [frame.mode, float(frame.frequency), masses.get(frame.mode, "")]


def solutions_of(modal_step, steps):
    """Each with its mode and its load case, of which one is empty."""
    for frame in modal_step.frames:
        if frame.mode:
            yield frame.mode, "", frame
    for step in steps:
        if "*STATIC" not in step.procedure or len(step.frames) == 0:
            continue
        cases = [frame for frame in step.frames if frame.loadCase is not None]
        for frame in cases:
            yield "", "%s/%s" % (step.name, frame.loadCase.name), frame
        if not cases:
            yield "", step.name, step.frames[len(step.frames) - 1]


def results_of(solutions, offsets):
    for mode, case, frame in solutions:
        rows = {}
        for place, (name, _) in enumerate(FIELDS):
            if name not in frame.fieldOutputs.keys():
                continue
            for value in frame.fieldOutputs[name].values:
                if value.instance is None or value.instance.name not in offsets:
                    continue  # a reference point of the assembly
                is_double = str(value.precision) == "DOUBLE_PRECISION"
                data = [float(x) for x in (value.dataDouble if is_double else value.data)]
                row = rows.setdefault(offsets[value.instance.name] + value.nodeLabel, [""] * 12)
                row[3 * place : 3 * place + 3] = data
        for node, row in sorted(rows.items()):
            yield [mode, case, node] + (row if any(row[6:]) else row[:6])


def cell_of(value):
    if isinstance(value, float):
        return repr(float(value))
    return '"%s"' % value.replace('"', "'") if value and isinstance(value, str) else str(value)


def write(folder, name, headings, rows):
    with open(os.path.join(folder, name), "w") as file:
        file.write(",".join(headings) + "\n")
        file.writelines(",".join(map(cell_of, row)) + "\n" for row in rows)


def export(odb, folder):
    steps = list(odb.steps.values())
    modal = [step for step in steps if step.procedure.startswith("*FREQUENCY")]
    if not modal:
        sys.exit("the database has no frequency step; add *FREQUENCY, and run the job again")
    instances = list(odb.rootAssembly.instances.values())
    offsets = offsets_of(instances)
    for name, offset in sorted(offsets.items()):
        sys.stdout.write("%s: add %d to its node and element numbers\n" % (name, offset))
    if not os.path.isdir(folder):
        os.makedirs(folder)
    write(folder, "nodes.csv", ["node", "x", "y", "z"], nodes_of(instances, offsets))
    headings = ["element", "type"] + ["node_%d" % i for i in range(1, 21)]
    write(folder, "elements.csv", headings, elements_of(instances, offsets))
    write(folder, "modes.csv", ["mode", "frequency_hz", "modal_mass"], modes_of(modal[-1]))
    headings = ["mode", "case", "node"] + [start + axis for _, start in FIELDS for axis in "xyz"]
    write(folder, "results.csv", headings, results_of(solutions_of(modal[-1], steps), offsets))


if __name__ == "__main__":
    from odbAccess import openOdb

    if len(sys.argv) != 2:
        sys.exit("usage: abaqus python export_abaqus.py job.odb")
    export(openOdb(sys.argv[1], readOnly=True), os.path.splitext(sys.argv[1])[0] + "_tables")
