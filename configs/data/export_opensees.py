"""Writes a linear 3-D OpenSeesPy model as tables that viaduct reads, in the model's own units.

    from export_opensees import add_static_case, export_modes

    export_modes("deck", 30)          # nodes.csv, elements.csv, modes.csv and shapes.csv
    ...                               # apply loads, and analyse
    add_static_case("deck", "dead")   # statics.csv; the case is all the load that now acts

Both leave the model as they found it. Some elements, such as forceBeamColumn, ASDShellQ4 and the
bricks, do not give the right forces for a displacement that is set by hand. The modes then have no
reactions, and the static cases have no loads. A warning says so.
"""

import csv
import math
import warnings
from pathlib import Path

import openseespy.opensees as ops

FREEDOMS = ["ux", "uy", "uz", "rx", "ry", "rz"]
REACTIONS, LOADS = (
    [f"{kind}_{part}{axis}" for part in "fm" for axis in "xyz"] for kind in ("reaction", "load")
)
# By a word in the element's class: its type, and how many of its first nodes give its form.
TYPES = {"truss": ("truss", 2), "beam": ("beam", 2), "shell": ("shell", 8)}
TYPES |= {"tet": ("solid", 4), "brick": ("solid", 20)}


def export_modes(folder, count, solver="-genBandArpack"):
    """Solves for so many modes. Starts the folder's tables afresh."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "statics.csv").unlink(missing_ok=True)
    nodes = ops.getNodeTags()
    if any(len(ops.nodeCoord(n)) != 3 or len(ops.nodeDisp(n)) not in (3, 6) for n in nodes):
        raise ValueError("the model must have -ndm 3, and -ndf 3 or 6")
    _write(folder / "nodes.csv", ["node", "x", "y", "z"], ([n, *ops.nodeCoord(n)] for n in nodes))
    headings = ["element", "type", *(f"node_{i}" for i in range(1, 21))]
    _write(folder / "elements.csv", headings, _elements())

    supports, modes, solved, is_balanced = _supports(), [], [], True
    for mode, eigenvalue in enumerate(ops.eigen(solver, count), 1):
        shape = {n: ops.nodeEigenvector(n, mode) for n in nodes}
        inertia = _change_of_forces(ops.setNodeAccel, ops.nodeAccel, shape)  # M·φ
        elastic = _change_of_forces(ops.setNodeDisp, ops.nodeDisp, shape)  # K·φ
        mass = _dot(shape, inertia)
        is_balanced &= math.isclose(_dot(shape, elastic), eigenvalue * mass, rel_tol=1e-4)
        if not (is_balanced or math.isclose(mass, 1, rel_tol=0.01)):  # as the solvers scale it
            raise ValueError(f"mode {mode} has no certain modal mass; use linear elastic elements")
        modes.append([mode, math.sqrt(eigenvalue) / (2 * math.pi), mass])
        solved.append((shape, {n: _sum(elastic[n], -eigenvalue, inertia[n]) for n in supports}))
    if not is_balanced:
        warnings.warn("these elements give no modal reactions and no loads", stacklevel=2)
    _write(folder / "modes.csv", ["mode", "frequency_hz", "modal_mass"], modes)
    rows = (
        [mode, n, *_six(shape[n]), *(reactions.get(n, []) if is_balanced else [])]
        for mode, (shape, reactions) in enumerate(solved, 1)
        for n in nodes
    )
    _write(folder / "shapes.csv", ["mode", "node", *FREEDOMS, *REACTIONS * is_balanced], rows)


def add_static_case(folder, name):
    """Adds the present displacements, the reactions, and all loads as forces at the nodes."""
    folder = Path(folder)
    moved = {n: ops.nodeDisp(n) for n in ops.getNodeTags()}
    supports, reactions, loads = _supports(), _forces(), {}
    with (folder / "shapes.csv").open(encoding="utf-8") as shapes:
        is_balanced = REACTIONS[0] in shapes.readline()
    if is_balanced:
        elastic = _change_of_forces(ops.setNodeDisp, ops.nodeDisp, moved)
        loads = {n: _sum(elastic[n], -1, reactions[n]) for n in moved}  # f = K·u - r
        noise = 1e-6 * max(abs(value) for own in loads.values() for value in own)
        loads = {n: own for n, own in loads.items() if max(map(abs, own)) > noise}
    rows = (
        [name, n, *_six(u), *_six(reactions[n] if n in supports else []), *_six(loads.get(n, []))]
        for n, u in moved.items()
    )
    _write(folder / "statics.csv", ["case", "node", *FREEDOMS, *REACTIONS, *LOADS], rows, "a")


def _elements():
    for tag in ops.getEleTags():
        name = ops.eleType(tag).lower()
        for kind, most in [own for word, own in TYPES.items() if word in name][:1]:
            yield [tag, kind, *ops.eleNodes(tag)[:most]]


def _supports():
    fixed = set(ops.getFixedNodes())
    if fixed.isdisjoint([*ops.getRetainedNodes(), *ops.getConstrainedNodes()]):
        return fixed
    warnings.warn(
        "reactions are left out: they miss what constraints put on a support", stacklevel=3
    )
    return set()


def _forces():
    ops.reactions("-dynamic")
    return {n: ops.nodeReaction(n) for n in ops.getNodeTags()}


def _set(setter, state):
    for n, values in state.items():
        for freedom, value in enumerate(values, 1):
            setter(n, freedom, value, "-commit")
    ops.updateElementDomain()


def _change_of_forces(setter, getter, shape):
    """Per unit of the shape. The step is small, so that no material yields."""
    step = 1e-4 / max(abs(value) for own in shape.values() for value in own)
    state, before = {n: getter(n) for n in shape}, _forces()
    _set(setter, {n: _sum(state[n], step, shape[n]) for n in shape})
    after = _forces()
    _set(setter, state)
    return {n: [change / step for change in _sum(after[n], -1, before[n])] for n in shape}


def _sum(one, factor, other):
    return [a + factor * b for a, b in zip(one, other, strict=True)]


def _dot(one, other):
    return sum(a * b for n in one for a, b in zip(one[n], other[n], strict=True))


def _six(values):
    return [*values, *[""] * (6 - len(values))]


def _write(path, headings, rows, mode="w"):
    with path.open(mode, newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        if file.tell() == 0:
            writer.writerow(headings)
        writer.writerows(rows)
