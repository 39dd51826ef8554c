"""Writes a linear 3-D OpenSeesPy model as tables that viaduct reads, in the model's own units.

    from export_opensees import add_static_case, export_modes

    export_modes("deck", 30)          # nodes.csv, elements.csv, modes.csv, shapes.csv, forces.csv
    ...                               # apply loads, and analyse
    add_static_case("deck", "dead")   # statics.csv, forces.csv; the case is all that now acts

Both leave the model as they found it, since they deform only a copy in a child process. Windows
cannot make that copy. There the modes have no reactions and no section forces, and the static cases
have no loads; use WSL for those.

A section force is in the beam's local axes, on the face that looks along +x: N > 0 is tension.
"""

import csv
import math
import os
import pickle
import warnings
from pathlib import Path

import openseespy.opensees as ops

CAN_COPY = hasattr(os, "fork")
FREEDOMS = ["ux", "uy", "uz", "rx", "ry", "rz"]
REACTIONS, LOADS = (
    [f"{kind}_{part}{axis}" for part in "fm" for axis in "xyz"] for kind in ("reaction", "load")
)
SECTION = [name + end for end in ("", "_end") for name in ("N", "Vy", "Vz", "T", "My", "Mz")]
FORCES = ["mode", "case", "element", *SECTION]
# By a word in the element's class: its type, and how many of its first nodes give its form.
TYPES = {"truss": ("truss", 2), "beam": ("beam", 2), "shell": ("shell", 8)}
TYPES |= {"tet": ("solid", 4), "brick": ("solid", 20)}
# The classes whose section forces have been compared with closed forms.
BEAMS = {"ElasticBeam3d", "ElasticTimoshenkoBeam3d", "ForceBeamColumn3d", "DispBeamColumn3d"}


def export_modes(folder, count, solver="-genBandArpack"):
    """Solves for so many modes. Starts the folder's tables afresh."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    for table in ("modes", "shapes", "forces", "statics"):
        (folder / f"{table}.csv").unlink(missing_ok=True)
    nodes = ops.getNodeTags()
    if any(len(ops.nodeCoord(n)) != 3 or len(ops.nodeDisp(n)) not in (3, 6) for n in nodes):
        raise ValueError("the model must have -ndm 3, and -ndf 3 or 6")
    _write(folder / "nodes.csv", ["node", "x", "y", "z"], ([n, *ops.nodeCoord(n)] for n in nodes))
    headings = ["element", "type", *(f"node_{i}" for i in range(1, 21))]
    _write(folder / "elements.csv", headings, _elements())

    supports = _supports()
    solved = _in_copy(_modes, solver, count) if CAN_COPY else _modes(solver, count)
    elastic = _in_copy(_elastic_forces, [shape for _, shape, _ in solved]) if CAN_COPY else []
    modes, shapes, forces = [], [], []
    zero = 1e-9 * max(eigenvalue for eigenvalue, _, _ in solved)  # the ω² of a mechanism
    is_balanced = CAN_COPY and all(
        abs(_dot(shape, nodal) / _dot(shape, inertia) - eigenvalue) < 1e-4 * eigenvalue + zero
        for (eigenvalue, shape, inertia), (nodal, _) in zip(solved, elastic, strict=True)
    )
    if not is_balanced:
        cause = "K·φ is not ω²·M·φ for these elements" if CAN_COPY else "this system has no fork"
        warnings.warn(f"the modes have no reactions and no section forces: {cause}", stacklevel=2)
    for mode, (eigenvalue, shape, inertia) in enumerate(solved, 1):
        mass, reactions = _dot(shape, inertia), {}
        if is_balanced:
            nodal, sections = elastic[mode - 1]
            reactions = {n: _sum(nodal[n], -eigenvalue, inertia[n]) for n in supports}
            forces += ([mode, "", tag, *own] for tag, own in sections.items())
        elif not math.isclose(mass, 1, rel_tol=0.01):  # as the solver scales it
            raise ValueError(f"mode {mode} has no certain modal mass; use linear elastic elements")
        modes.append([mode, math.sqrt(max(eigenvalue, 0)) / (2 * math.pi), mass])
        shapes += ([mode, n, *_six(shape[n]), *reactions.get(n, [])] for n in nodes)
    _write(folder / "modes.csv", ["mode", "frequency_hz", "modal_mass"], modes)
    _write(folder / "shapes.csv", ["mode", "node", *FREEDOMS, *REACTIONS * is_balanced], shapes)
    _write(folder / "forces.csv", FORCES, forces)


def add_static_case(folder, name):
    """Adds the present displacements, reactions and section forces, and all loads at the nodes."""
    folder = Path(folder)
    moved = {n: ops.nodeDisp(n) for n in ops.getNodeTags()}
    supports, reactions, loads = _supports(), _nodal_forces(), {}
    _check_equilibrium(reactions)
    with (folder / "shapes.csv").open(encoding="utf-8") as shapes:
        is_balanced = REACTIONS[0] in shapes.readline()
    if is_balanced:
        [(elastic, _)] = _in_copy(_elastic_forces, [moved])
        loads = {n: _sum(elastic[n], -1, reactions[n]) for n in moved}  # f = K·u - r
        noise = 1e-6 * max(abs(value) for own in loads.values() for value in own)
        loads = {n: own for n, own in loads.items() if max(map(abs, own)) > noise}
    rows = (
        [name, n, *_six(u), *_six(reactions[n] if n in supports else []), *_six(loads.get(n, []))]
        for n, u in moved.items()
    )
    _write(folder / "statics.csv", ["case", "node", *FREEDOMS, *REACTIONS, *LOADS], rows, "a")
    rows = (["", name, tag, *own] for tag, own in _section_forces().items())
    _write(folder / "forces.csv", FORCES, rows, "a")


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


def _check_equilibrium(forces):
    held = {*ops.getFixedNodes(), *ops.getRetainedNodes(), *ops.getConstrainedNodes()}
    largest = max(math.hypot(*ops.eleForce(e)[:3]) for e in ops.getEleTags())
    for n in forces.keys() - held:
        if math.hypot(*forces[n][:3]) > 1e-3 * largest + 1e-6:
            raise ValueError(f"node {n} is not in equilibrium; analyse with the algorithm Newton")


def _in_copy(work, *arguments):
    """What the work returns in a child process, where it cannot touch the caller's model."""
    source, sink = os.pipe()
    if (child := os.fork()) == 0:
        try:
            # The recorders' files are shared with the caller, so the copy must not write to them.
            os.closerange(3, sink)
            os.closerange(sink + 1, 1 << 16)
            ops.remove("recorders")
            with os.fdopen(sink, "wb") as pipe:
                pickle.dump(work(*arguments), pipe)
            os._exit(0)
        except Exception as error:
            os.write(2, f"{error!r}\n".encode())
        finally:
            os._exit(1)
    os.close(sink)
    with os.fdopen(source, "rb") as pipe:
        answer = pipe.read()
    if os.waitpid(child, 0)[1] != 0:
        raise RuntimeError("OpenSees could not solve the model; its message is above")
    return pickle.loads(answer)


def _modes(solver, count):
    """ω², φ and M·φ of each."""
    modes, nodes = [], ops.getNodeTags()
    eigenvalues = ops.eigen(solver, count)
    state, before = {n: ops.nodeAccel(n) for n in nodes}, _nodal_forces()
    for mode, eigenvalue in enumerate(eigenvalues, 1):
        shape = {n: ops.nodeEigenvector(n, mode) for n in nodes}
        step = 1e3 / _largest(shape)  # so that the loads' rounding is lost beside it
        _accelerate({n: _sum(state[n], step, shape[n]) for n in nodes})
        modes.append((eigenvalue, shape, _change(before, _nodal_forces(), step)))
    _accelerate(state)
    _nodal_forces()
    return modes


def _accelerate(state):
    for n, values in state.items():
        for freedom, value in enumerate(values, 1):
            ops.setNodeAccel(n, freedom, value, "-commit")


def _elastic_forces(shapes):
    """K·φ and the section forces of each shape. This spoils the model, so it needs a copy."""
    state = {n: ops.nodeDisp(n) for n in ops.getNodeTags()}
    for n in ops.getConstrainedNodes():
        ops.remove("mp", n)
    ops.wipeAnalysis()
    ops.constraints("Penalty", 1e40, 1e40)
    ops.numberer("Plain")
    ops.system("Diagonal")
    ops.algorithm("Linear")
    ops.integrator("LoadControl", 0)
    ops.analysis("Static")
    ops.timeSeries("Constant", series := 2**31 - 1)

    def forces_at(step, shape):
        for pattern in ops.getPatterns():
            ops.remove("loadPattern", pattern)
        ops.pattern("Plain", 1, series)
        for n in state:
            for freedom, value in enumerate(_sum(state[n], step, shape[n]), 1):
                ops.sp(n, freedom, value)
        if ops.analyze(1) != 0:
            raise RuntimeError("the elements cannot take this shape")
        return _nodal_forces(), _section_forces()

    before, changes = forces_at(0, state), []
    for shape in shapes:
        step = 1e-6 / _largest(shape)  # so that nothing yields or lifts off
        after = forces_at(step, shape)
        changes.append([_change(*own, step) for own in zip(before, after, strict=True)])
    return changes


def _nodal_forces():
    ops.reactions("-dynamic")
    return {n: ops.nodeReaction(n) for n in ops.getNodeTags()}


def _section_forces():
    ends = {
        e: ops.eleResponse(e, "localForce") for e in ops.getEleTags() if ops.eleType(e) in BEAMS
    }
    return {e: [*(-value for value in own[:6]), *own[6:]] for e, own in ends.items()}


def _change(before, after, step):
    return {key: [value / step for value in _sum(after[key], -1, before[key])] for key in after}


def _largest(shape):
    return max(abs(value) for own in shape.values() for value in own) or 1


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
