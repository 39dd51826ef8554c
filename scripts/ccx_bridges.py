"""Four small railway bridges as input to CalculiX, and an axle's loads on their nodes.

Each is built in metres with z up, and written in its own units and axes. Nothing here is shared
with viaduct, so that scripts/compare_calculix.py is an independent check.
"""

import bisect
import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Point = tuple[float, float, float]
Shares = dict[int, float]  # of a point's load or deflection, by node

GAUGE_M = 1.435
SLEEPER_M = 2.6
SLEEPERS = (-0.6, 0.25), (0.0, 0.5), (0.6, 0.25)  # each one's distance from the axle, and share
QUAD8 = (0, 0), (2, 0), (2, 2), (0, 2), (1, 0), (2, 1), (1, 2), (0, 1)
CONCRETE = 34e9, 0.2
STEEL = 210e9, 0.3


@dataclass
class Bridge:
    """A model. A place on its deck is s along the bridge's axis and y to the left of it."""

    spans: list[float]
    tracks: list[float]  # the y of each
    axle_spacing: float  # of a train that resonates with the bridge
    speed_kmh: float
    ballast: float | None = None  # its depth below the sleepers
    pads: float | None = None  # the stiffness of each bearing, unless they are rigid
    in_mm_with_y_up: bool = False
    top: Callable[[float, float], Point] = lambda s, y: (s, y, 0)
    shares: Callable[[float, float], Shares] = lambda s, y: {}
    nodes: dict[Point, int] = field(default_factory=dict)
    cards: list[str] = field(default_factory=list)
    elements: int = 0
    bearings: dict[int, Point] = field(default_factory=dict)  # s, y and z, by the deck's node
    points: list[Point] = field(default_factory=list)  # whose acceleration counts too
    gauges: dict[str, tuple[str, Point]] = field(default_factory=dict)  # component and place

    @property
    def per_metre(self) -> float:
        return 1000 if self.in_mm_with_y_up else 1

    @property
    def loaded_width(self) -> float:
        return SLEEPER_M + (self.ballast or 0) / 2

    @property
    def up(self) -> int:
        return 2 if self.in_mm_with_y_up else 3

    def written(self, point: Point) -> list[float]:
        x, y, z = (round(self.per_metre * own, 6) + 0.0 for own in point)
        return [x, z, -y] if self.in_mm_with_y_up else [x, y, z]

    def node(self, point: Point) -> int:
        x, y, z = (round(own, 6) for own in point)
        return self.nodes.setdefault((x, y, z), len(self.nodes) + 1)

    def add(self, kind: str, name: str, elements: Iterable[Iterable[Point]]) -> None:
        self.cards.append(f"*ELEMENT,TYPE={kind},ELSET={name}")
        for points in elements:
            self.elements += 1
            row = [str(self.elements), *(str(self.node(point)) for point in points)]
            self.cards.append(",\n".join(",".join(row[i : i + 16]) for i in range(0, len(row), 16)))
        if kind != "SPRING2":
            self.cards.append(f"*ELSET,ELSET=STRUCTURE\n{name}")

    def material(self, name: str, elastic: tuple[float, float], density: float) -> None:
        self.cards.append(f"*MATERIAL,NAME={name}")
        self.cards.append(f"*ELASTIC\n{elastic[0] / self.per_metre**2:e},{elastic[1]}")
        self.cards.append(f"*DENSITY\n{density / self.per_metre**4:e}")

    def shells(self, name: str, faces: list[list[Point]], thickness: float, density: float) -> None:
        self.add("S8R", name, faces)
        self.material(name, CONCRETE, density)
        self.cards.append(f"*SHELL SECTION,ELSET={name},MATERIAL={name}")
        self.cards.append(f"{thickness * self.per_metre}")

    def hold(self, point: Point, axes: str) -> None:
        for axis in axes:
            dof = ("xzy" if self.in_mm_with_y_up else "xyz").index(axis) + 1
            self.cards.append(f"*BOUNDARY\n{self.node(point)},{dof},{dof}")
        if "z" in axes and not self.pads:
            self.bearings[self.node(point)] = point

    def text(self) -> str:
        rows = [",".join(map(str, [n, *self.written(point)])) for point, n in self.nodes.items()]
        return "\n".join(["*NODE", *rows, *self.cards, ""])


def between(lines: Sequence[float], i: int, halves: int) -> float:
    return lines[i] + (lines[i + 1] - lines[i]) * halves / 2


def face(us: Sequence[float], vs: Sequence[float], i: int, j: int) -> list[tuple[float, float]]:
    return [(between(us, i, a), between(vs, j, b)) for a, b in QUAD8]


def faces(
    us: Sequence[float], vs: Sequence[float], at: Callable[[float, float], Point]
) -> list[list[Point]]:
    cells = itertools.product(range(len(us) - 1), range(len(vs) - 1))
    return [[at(u, v) for u, v in face(us, vs, i, j)] for i, j in cells]


def cell(lines: Sequence[float], value: float) -> tuple[int, float]:
    """The interval that holds a value, and the place in it from -1 to 1."""
    i = min(max(bisect.bisect(lines, value), 1), len(lines) - 1) - 1
    return i, 2 * (value - lines[i]) / (lines[i + 1] - lines[i]) - 1


def serendipity(a: int, b: int, r: float, t: float) -> float:
    if a == 0:
        return (1 - r * r) * (1 + b * t) / 2
    if b == 0:
        return (1 - t * t) * (1 + a * r) / 2
    return (1 + a * r) * (1 + b * t) * (a * r + b * t - 1) / 4


def deck_shares(
    bridge: Bridge,
    us: Sequence[float],
    vs: Sequence[float],
    at: Callable[[float, float], Point],
    skew: float = 0,
) -> Callable[[float, float], Shares]:
    cells = itertools.product(range(len(us) - 1), range(len(vs) - 1))
    nodes = {(i, j): [bridge.node(at(u, v)) for u, v in face(us, vs, i, j)] for i, j in cells}

    def shares(s: float, y: float) -> Shares:
        if not us[0] <= s - skew * y <= us[-1]:
            return {}
        (i, r), (j, t) = cell(us, s - skew * y), cell(vs, y)
        weights = (serendipity(a - 1, b - 1, r, t) for a, b in QUAD8)
        return dict(zip(nodes[i, j], weights, strict=True))

    return shares


def slab() -> Bridge:
    """Two spans and two tracks, of solids, with cantilevers, on six point bearings."""
    bridge = Bridge([14, 18], [-2.25, 2.25], axle_spacing=15, speed_kmh=300, ballast=0.3)
    us, vs = range(0, 33, 2), [-5.6, -3.6, -1.8, 0, 1.8, 3.6, 5.6]

    def brick(top: list[Point]) -> list[Point]:
        def level(share: float) -> list[Point]:
            return [(x, y, -share * min(1.15, 1.15 - 0.4 * (abs(y) - 3.6))) for x, y, _ in top]

        return [*level(1)[:4], *top[:4], *level(1)[4:], *top[4:], *level(0.5)[:4]]

    bridge.add("C3D20R", "DECK", map(brick, faces(us, vs, bridge.top)))
    bridge.material("DECK", CONCRETE, 3500)
    bridge.cards.append("*SOLID SECTION,ELSET=DECK,MATERIAL=DECK")
    for x, y in itertools.product((0, 14, 32), (-2.7, 2.7)):
        bridge.hold((x, y, -1.15), "z" + "x" * (x == 14) + "y" * (y < 0))
    bridge.shares = deck_shares(bridge, us, vs, bridge.top)
    bridge.gauges = {
        "soffit": ("sxx", (24, -1.8, -1.15)),
        "over_pier": ("sxx", (14, 0, 0)),
        "across": ("syy", (6, 0, -1.15)),
    }
    return bridge


def skew() -> Bridge:
    """A slab of shells with a skew of 35°, in mm, t and N with y up, and a track off its axis."""
    bridge = Bridge([15], [0.5], axle_spacing=12, speed_kmh=306, ballast=0.4, in_mm_with_y_up=True)
    us, vs, tangent = [1.5 * i for i in range(11)], [-3.5, -2.1, -0.7, 0.7, 2.1, 3.5], 0.7

    def middle(u: float, v: float) -> Point:
        return u + tangent * v, v, -0.45

    bridge.shells("DECK", faces(us, vs, middle), 0.9, 3400)
    for u, v in itertools.product((0, 15), (-2.1, 2.1)):
        bridge.hold(middle(u, v), "z" + "x" * (u == 0 and v < 0) + "y" * (v < 0))
    bridge.shares = deck_shares(bridge, us, vs, middle, tangent)
    bridge.gauges = {"soffit": ("sxx", (7.99, 0.7, -0.9)), "edge": ("sxx", (5.05, -3.5, -0.9))}
    return bridge


def truss() -> Bridge:
    """A half-through steel truss of beams. Its sleepers lie on two stringers, 1.8 m apart."""
    bridge = Bridge([24], [0], axle_spacing=8, speed_kmh=246, top=lambda s, y: (s, y, 0.25))
    posts, us, sides = range(0, 25, 4), range(0, 25, 2), (-2.5, 2.5)

    def beams(name: str, lines: list[list[Point]], size: str, density: float = 7850) -> None:
        pairs = [pair for line in lines for pair in itertools.pairwise(line)]
        middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2, (a[2] + b[2]) / 2) for a, b in pairs]
        bridge.add("B32R", name, [(a, m, b) for (a, b), m in zip(pairs, middles, strict=True)])
        bridge.material(name, STEEL, density)
        bridge.cards.append(f"*BEAM SECTION,ELSET={name},MATERIAL={name},SECTION=RECT\n{size}")
        bridge.cards.append({"GIRDERS": "1,0,0", "BRACES": "0,0,1"}.get(name, "0,1,0"))

    # The stringers' density includes the track.
    beams("BOTTOM", [[(x, y, 0) for x in us] for y in sides], "0.12,0.16")
    beams("TOP", [[(x + 2, y, 2.8) for x in posts[:-1]] for y in sides], "0.22,0.12")
    beams("WEB", [[(x, y, 2.8 * (x % 4 / 2)) for x in us] for y in sides], "0.2,0.07")
    beams("GIRDERS", [[(x, y, 0) for y in (-2.5, -0.9, 0, 0.9, 2.5)] for x in posts], "0.06,0.65")
    beams("STRINGERS", [[(x, y, 0) for x in us] for y in (-0.9, 0.9)], "0.1,0.5", 14000)
    zigzag: list[Point] = [(x, 2.5 if x % 8 else -2.5, 0) for x in posts]
    beams("BRACES", [zigzag], "0.16,0.05")
    for x, y in itertools.product((0, 24), sides):
        bridge.hold((x, y, 0), "z" + "x" * (x == 0) + "y" * (y < 0))

    def shares(s: float, y: float) -> Shares:
        if not 0 <= s <= 24:
            return {}
        i, r = cell(us, s)
        along = r * (r - 1) / 2, 1 - r * r, r * (r + 1) / 2
        return {
            bridge.node((us[i] + k, side, 0)): weight * (1 + min(max(y / side, -1), 1)) / 2
            for k, weight in enumerate(along)
            for side in (-0.9, 0.9)
        }

    bridge.shares = shares
    bridge.points = [(12, 0, 0)]
    bridge.gauges = {
        "chord": ("sxx", (10, -2.56, -0.08)),
        "stringer": ("sxx", (10, 0.95, -0.25)),
        "cross_girder": ("syy", (12.03, 0, -0.325)),
    }
    return bridge


def curved() -> Bridge:
    """A concrete box of shells on a radius of 150 m, on four elastic bearings."""
    radius, depth = 150, 1.6

    def at(s: float, y: float, z: float) -> Point:
        return (radius - y) * math.sin(s / radius), radius - (radius - y) * math.cos(s / radius), z

    def deck(s: float, y: float) -> Point:
        return at(s, y, 0)

    def web(y: float) -> list[list[Point]]:
        return faces(us, [-depth, 0], lambda s, z: at(s, y, z))

    def diaphragm(s: float) -> list[list[Point]]:
        return faces(vs[1:-1], [-depth, 0], lambda y, z: at(s, y, z))

    bridge = Bridge([24], [0], axle_spacing=13, speed_kmh=244, top=lambda s, y: at(s, y, 0.175))
    us, vs = range(0, 25, 2), [-3.2, -1.6, 0, 1.6, 3.2]
    # The slab runs past the diaphragms, so the deck ends at one place as shells and as solids.
    deck_us = [-0.4, *us, 24.4]
    bridge.shells("DECK", faces(deck_us, vs, deck), 0.35, 4500)
    bridge.shells("SOFFIT", faces(us, vs[1:-1], lambda s, y: at(s, y, -depth)), 0.25, 2500)
    bridge.shells("WEBS", web(-1.6) + web(1.6), 0.4, 2500)
    bridge.shells("ENDS", diaphragm(0) + diaphragm(24), 0.6, 2500)
    corners = list(itertools.product((0, 24), (-1.6, 1.6)))
    bridge.add("SPRING2", "PADS", [(at(s, y, -depth), at(s, y, -depth - 0.3)) for s, y in corners])
    bridge.pads = 4e9
    bridge.cards.append(f"*SPRING,ELSET=PADS\n3,3\n{bridge.pads:e}")
    for s, y in corners:
        bridge.hold(at(s, y, -depth - 0.3), "xyz")
        bridge.bearings[bridge.node(at(s, y, -depth))] = s, y, -depth
        bridge.hold(at(s, y, -depth), ("xy" if s == 0 else "y") if y < 0 else "")
    bridge.shares = deck_shares(bridge, deck_us, vs, deck)
    bridge.gauges = {"soffit": ("sxx", at(12, 0, -1.725)), "deck": ("syy", at(10, 0, -0.175))}
    return bridge


BRIDGES = {make.__name__: make for make in (slab, skew, truss, curved)}


def by_node(bridge: Bridge, places: Iterable[tuple[float, float]]) -> Array:
    """The shares of some places, with a row for each place and a column for each node's number."""
    rows = [bridge.shares(s, y) for s, y in places]
    matrix = np.zeros((len(rows), len(bridge.nodes) + 1))
    for row, shares in zip(matrix, rows, strict=True):
        row[list(shares)] = list(shares.values())
    return matrix


class Wheel:
    """The nodal loads of a unit wheel load on one rail, by EN 1991-2, 6.3.6."""

    CELL_M, BEYOND_M, LINES = 0.025, 4, 8

    def __init__(self, bridge: Bridge, track: float, side: int) -> None:
        self.strip = 0.25 + (bridge.ballast or 0) / 2
        offsets = [GAUGE_M / 2]
        if bridge.ballast is not None:
            offsets = [bridge.loaded_width / 2 * (i + 0.5) / self.LINES for i in range(self.LINES)]
        count = round((sum(bridge.spans) + 2 * self.BEYOND_M) / self.CELL_M)
        middles = [self.CELL_M * (i + 0.5) - self.BEYOND_M for i in range(count)]
        cells = sum(by_node(bridge, [(s, track + side * y) for s in middles]) for y in offsets)
        self.integral = np.cumsum(cells, axis=0) * self.CELL_M / len(offsets)

    def up_to(self, s: Array) -> Array:
        place = np.clip((s + self.BEYOND_M) / self.CELL_M - 1, 0, len(self.integral) - 1.001)
        low, part = place.astype(int), (place % 1)[:, None]
        return np.asarray(self.integral[low] * (1 - part) + self.integral[low + 1] * part)

    def loads(self, s: Array) -> Array:
        """A row for each place of the axle."""
        half = self.strip / 2
        strips = [k * (self.up_to(s + d + half) - self.up_to(s + d - half)) for d, k in SLEEPERS]
        return np.asarray(np.sum(strips, axis=0) / self.strip)


def static_step(bridge: Bridge, downward_loads: Array, output: str) -> str:
    nodes = np.flatnonzero(np.abs(downward_loads) > 1e-6)
    rows = [f"{node},{bridge.up},{-downward_loads[node]:.7e}" for node in nodes]
    return "\n".join(["*STEP\n*STATIC\n*DLOAD,OP=NEW\n*CLOAD,OP=NEW", *rows, output, "*END STEP\n"])


def job_for_viaduct(bridge: Bridge, modes: int, wheel_step_m: float | None, output: str) -> str:
    """Step 1 has the modes and step 2 the weight. Each later step has a wheel at one place."""
    down = ",".join(str(own / bridge.per_metre) for own in bridge.written((0, 0, -1)))
    gravity = f"*DLOAD\nSTRUCTURE,GRAV,{9.81 * bridge.per_metre},{down}"
    text = f"{bridge.text()}*STEP\n*FREQUENCY\n{modes}\n{output}\n*END STEP\n"
    text += f"*STEP\n*STATIC\n{gravity}\n{output}\n*END STEP\n"
    for track, side in itertools.product(bridge.tracks if wheel_step_m else [], (-1, 1)):
        places = np.arange(0, sum(bridge.spans) + 0.01, wheel_step_m, dtype=float)
        for loads in Wheel(bridge, track, side).loads(places):
            text += static_step(bridge, 1e5 * loads, output)
    return text
