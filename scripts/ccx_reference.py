"""What CalculiX itself gives for a train and for LM71 on a bridge of ccx_bridges.py.

The train's acceleration is that of *MODAL DYNAMIC, with the modes up to the Eurocode's cut-off.
Its other effects also get the static part of all higher modes: the response of *STATIC, less that
of the kept modes at a crawl. LM71 stands on influence lines from *STATIC.
"""

import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from ccx_bridges import GAUGE_M, Array, Bridge, Wheel, by_node, job_for_viaduct, static_step

AXLES, AXLE_N, DAMPING = 8, 170e3, 0.01
STATIC_STEP_M, DYNAMIC_STEP_M, APPROACH_M, FREE_M = 0.2, 0.04, 3.6, 20
STRESSES = "sxx", "syy", "szz", "sxy", "syz", "szx"

Figures = dict[str, float]


def run_ccx(job: Path, text: str) -> None:
    job.with_suffix(".inp").write_text(text)
    done = subprocess.run(["ccx", job.name], cwd=job.parent, capture_output=True, text=True)
    if done.returncode or "*ERROR" in done.stdout:
        raise RuntimeError(f"ccx failed on {job}:\n{done.stdout[-2000:]}")


def printed(job: Path, title: str) -> Array:
    """A result of *NODE PRINT, by time, node and axis."""
    # Fortran drops the E of an exponent with three digits.
    text = re.sub(r"(?<=\d)-(?=\d{3})", "E-", job.with_suffix(".dat").read_text())
    blocks = re.findall(rf"^ {title} .*\n\n((?: +\d.*\n)+)", text, re.MULTILINE)
    return np.array([np.array(own.split(), float).reshape(-1, 4)[:, 1:] for own in blocks])


def filed_stresses(job: Path, bridge: Bridge) -> Array:
    """At the nodes that are nearest to the gauges, by time and gauge."""
    data = job.with_suffix(".frd").read_bytes()
    if binary := re.search(rb"    2C +(\d+) +3\n", data[:5000]):
        points = np.frombuffer(data, "i4,3f8", int(binary[1]), binary.end())["f1"]
    else:
        lines = re.findall(rb"\n -1.{10}(.{12})(.{12})(.{12})", data[: data.index(b"\n -3")])
        points = np.array(lines).astype(float)
    gauges = bridge.gauges.values()
    rows = [np.linalg.norm(points - bridge.written(at), axis=1).argmin() for _, at in gauges]
    columns = [1 + STRESSES.index(name) for name, _ in gauges]
    blocks = re.finditer(rb" -4  STRESS.*\n(?: -5.*\n){6}", data)
    tables = (np.frombuffer(data, "7f4", len(points), own.end()) for own in blocks)
    return np.array([own[rows, columns] * bridge.per_metre**2 for own in tables], float)


@dataclass
class Response:
    """Rows are times or places of a load."""

    deflections: Array  # downwards, by node
    gauges: Array  # the stresses, and then the reactions

    def table(self) -> Array:
        return np.hstack([self.gauges, self.deflections])


class Reference:
    """What ccx gives for one bridge."""

    def __init__(self, bridge: Bridge, job: Path) -> None:
        self.bridge, self.job, self.length = bridge, job, sum(bridge.spans)
        self.places = np.arange(-APPROACH_M, self.length + APPROACH_M, STATIC_STEP_M)
        self.wheels = {(y, k): Wheel(bridge, y, k) for y in bridge.tracks for k in (-1, 1)}
        along = np.arange(-APPROACH_M, self.length + APPROACH_M, 0.1)
        across = np.linspace(-0.5, 0.5, 14) * bridge.loaded_width
        under = [(s, track + y) for track in bridge.tracks for s in along for y in across]
        nodes = np.eye(len(bridge.nodes) + 1)[[bridge.node(own) for own in bridge.points]]
        self.under_sleepers = np.vstack([by_node(bridge, under), nodes])
        loaded = np.any([wheel.integral.any(axis=0) for wheel in self.wheels.values()], axis=0)
        self.read = np.flatnonzero(loaded | self.under_sleepers.any(axis=0))
        self.read = np.union1d(self.read, list(bridge.bearings))

        sets = {"READ": self.read.tolist(), "HELD": sorted(bridge.bearings)}
        self.model = bridge.text()
        for name, members in sets.items():
            self.model += f"*NSET,NSET={name}\n" + "".join(f"{node}\n" for node in members)
        self.output = "*NODE PRINT,NSET=READ\nU\n*NODE PRINT,NSET=HELD\nRF\n*ELEMENT OUTPUT\nS"
        self.names = [*bridge.gauges, *(bearing_name(bridge, n) for n in sorted(bridge.bearings))]

        run_ccx(job, job_for_viaduct(bridge, 50, None, "*NODE FILE\nU"))
        text = job.with_suffix(".frd").read_text()
        self.frequencies = sorted(set(map(float, re.findall(r"100CL.{5}(.{12}).*MODAL", text))))
        cut_off = max(30, 1.5 * self.frequencies[0], self.frequencies[2])
        self.modes = sum(own <= cut_off for own in self.frequencies)

    def response(self, text: str, loads: Array) -> Response:
        """RF at a support is its reaction less the load on that node. A spring's is k·u."""
        bridge, count = self.bridge, len(loads)
        run_ccx(self.job, self.model + text)
        deflections = np.zeros_like(loads)
        deflections[:, self.read] = -printed(self.job, "displacements")[-count:, :, bridge.up - 1]
        forces = printed(self.job, "forces")[-count:, :, bridge.up - 1]
        stresses = filed_stresses(self.job, bridge)[-count:]
        reactions: Array = forces + loads[:, sorted(bridge.bearings)]
        if bridge.pads:
            reactions = bridge.pads * deflections[:, sorted(bridge.bearings)]
        return Response(deflections / bridge.per_metre, np.hstack([stresses, reactions]))

    def statics(self, loads: Array) -> Array:
        acts = np.abs(loads).max(axis=1) > 1e-6
        steps = "".join(static_step(self.bridge, 1e5 * own, self.output) for own in loads[acts])
        table = np.zeros((len(loads), len(self.names) + loads.shape[1]))
        table[acts] = self.response(steps, 1e5 * loads[acts]).table() / 1e5
        return table

    def history(self, loads: Array, step_s: float) -> Response:
        """The first row of loads, at time 0, is zero and has no response."""
        amplitudes, forces, placeholders = [], [], ["*CLOAD"]
        for node in np.flatnonzero(np.abs(loads).max(axis=0) > 1e-3):
            own = loads[:, node]
            changes = np.convolve(np.abs(own) > 1e-3, [1, 1, 1], "same") > 0
            changes[[0, -1]] = True
            amplitudes.append(f"*AMPLITUDE,NAME=A{node}")
            amplitudes += [f"{i * step_s:.9e},{own[i]:.7e}" for i in np.flatnonzero(changes)]
            forces.append(f"*CLOAD,AMPLITUDE=A{node}\n{node},{self.bridge.up},-1")
            # ccx ties a shell's node to its solid only if it is loaded, and the modes need that.
            placeholders.append(f"{node},{self.bridge.up},0")
        times = f"{step_s:.9e},{(len(loads) - 1) * step_s:.9e}"
        steps = [f"*STEP\n*FREQUENCY,STORAGE=YES\n{self.modes}", *placeholders, "*END STEP"]
        steps += [f"*STEP,INC=100000\n*MODAL DYNAMIC\n{times}"]
        steps += [f"*MODAL DAMPING\n1,{self.modes},{DAMPING}"]
        text = "\n".join([*amplitudes, *steps, *forces, self.output, "*END STEP\n"])
        return self.response(text, loads[1:])

    def axle(self, track: float, places: Array) -> Array:
        return (self.wheels[track, -1].loads(places) + self.wheels[track, 1].loads(places)) / 2

    def train(self, is_back: bool) -> list[Array]:
        """Each axle's place at each time."""
        spacing = self.bridge.axle_spacing
        way = np.arange(-APPROACH_M, self.length + (AXLES - 1) * spacing + FREE_M, DYNAMIC_STEP_M)
        places = [way - i * spacing for i in range(AXLES)]
        return [self.length - own for own in places] if is_back else places

    def crossing(self, track: float) -> Response:
        axles = self.train(track != self.bridge.tracks[0])
        loads = AXLE_N * np.sum([self.axle(track, own) for own in axles], axis=0)
        return self.history(loads, DYNAMIC_STEP_M / (self.bridge.speed_kmh / 3.6))

    def with_all_modes(self, track: float, crossing: Response, static: Array) -> Array:
        crawl = self.history(1e5 * self.axle(track, self.places), step_s=1000).table() / 1e5
        rest = (static[1:] - crawl).T
        table = crossing.table()
        for places in self.train(track != self.bridge.tracks[0]):
            table += AXLE_N * np.array([np.interp(places[1:], self.places[1:], r) for r in rest]).T
        return table

    def effects(self, table: Array) -> dict[str, Array]:
        """Each has a column for each place where it is read."""
        bridge, deflections = self.bridge, table[:, len(self.names) :]
        found = {name: table[:, [i]] for i, name in enumerate(self.names)}

        def rails(places: Array, side: int) -> Array:
            points = [(s, y + side * GAUGE_M / 2) for y in bridge.tracks for s in places]
            return np.asarray(deflections @ by_node(bridge, points).T)

        along = np.arange(0, self.length, 0.1)
        spans = np.array(bridge.spans)[np.searchsorted(np.cumsum(bridge.spans), along)]
        mean = (rails(along, -1) + rails(along, 1)) / 2
        found["sag"] = mean / np.tile(spans, len(bridge.tracks))
        starts = np.arange(-4.5, self.length + 1.5, 0.02) + 1e-6
        cants = [rails(starts + d, 1) - rails(starts + d, -1) for d in (0, 3)]
        found["twist"] = cants[1] - cants[0]
        return found


def bearing_name(bridge: Bridge, node: int) -> str:
    return f"bearing {sorted(bridge.bearings, key=bridge.bearings.__getitem__).index(node) + 1}"


def under_load_models(rails: tuple[Array, Array], is_continuous: bool) -> Array:
    """The largest of each effect under LM71 or SW/0 on one track, from its influence lines."""

    def sums(line: Array, loads: list[float]) -> Array:
        return np.array([np.convolve(own, loads) for own in line.T]).T

    def even(load: float, length: float) -> list[float]:
        return list(np.convolve([load * STATIC_STEP_M] * round(length / STATIC_STEP_M), [0.5, 0.5]))

    largest = []
    for share in (1 / 2.25, 1.25 / 2.25):
        line = share * rails[0] + (1 - share) * rails[1]
        adverse = np.maximum(line, 0)
        axles = -np.array(even(80e3, 6.4))
        axles[4::8] += 250e3
        largest.append(80e3 * STATIC_STEP_M * adverse.sum(axis=0) + sums(adverse, [*axles]).max(0))
        if is_continuous:  # its gap of 5.3 m lies between two steps
            gaps = ([0.0] * round(gap / STATIC_STEP_M - 1) for gap in (5.2, 5.4))
            blocks = even(133e3, 15)
            largest.append(np.mean([sums(line, blocks + g + blocks).max(0) for g in gaps], axis=0))
    return np.asarray(np.max(largest, axis=0))


def figures_of(name: str, low: Array, high: Array, load: str) -> Figures:
    if name == "sag":
        return {f"sag, {load}": high.max()}
    if name == "twist":
        return {f"twist, {load}": max(-low.min(), high.max())}
    return {f"{name}, {load} min": min(low.min(), 0), f"{name}, {load} max": max(high.max(), 0)}


def reference_figures(bridge: Bridge, job: Path) -> Figures:
    ccx = Reference(bridge, job)
    accelerations, trains, influences = [], [], []
    for track in bridge.tracks:
        rails = [ccx.statics(ccx.wheels[track, side].loads(ccx.places)) for side in (-1, 1)]
        influences.append([ccx.effects(own) for own in rails])
        crossing = ccx.crossing(track)
        trains.append(ccx.with_all_modes(track, crossing, (rails[0] + rails[1]) / 2))
        step_s = DYNAMIC_STEP_M / (bridge.speed_kmh / 3.6)
        accelerations.append(np.diff(crossing.deflections, 2, axis=0) / step_s**2)
    acceleration = np.vstack(accelerations)
    figures = {"acceleration": np.abs(acceleration @ ccx.under_sleepers.T).max()}
    for name, values in ccx.effects(np.vstack(trains)).items():
        figures |= figures_of(name, values, values, "train")
        low, high = (
            sign
            * np.sum(
                [
                    under_load_models((sign * a[name], sign * b[name]), len(bridge.spans) > 1)
                    for a, b in influences
                ],
                axis=0,
            )
            for sign in (-1, 1)
        )
        figures |= figures_of(name, low, high, "LM71")
    return {name: float(f"{value:.5g}") for name, value in figures.items()}
