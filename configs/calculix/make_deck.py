#!/usr/bin/env python3
"""Writes light.inp and heavy.inp: an invented concrete deck of 14 + 24 m, for CalculiX.

It stands for the model that you would make in your own pre-processor. The units are m, kg and N.
"""

from itertools import pairwise
from pathlib import Path

STATIONS = [-0.5, *range(39), 38.5]
SUPPORTS = [0, 14, 38]
RAILS = [(-2.9675, -1.5325), (1.5325, 2.9675)]
DEPTHS = {0: 1.7, 1.5325: 1.7, 2.9675: 1.7, 3.4: 1.7, 4.6: 0.45, 6.2: 0.25}  # by |y|
BALLAST_EDGE = 4.6
ACROSS = sorted({side * y for y in DEPTHS for side in (-1, 1)})
EDGES = ["01", "12", "23", "30", "45", "56", "67", "74", "04", "15", "26", "37"]

Point = tuple[float, ...]
numbers: dict[Point, int] = {}


def node(*point: float) -> int:
    return numbers.setdefault(tuple(round(value, 6) for value in point), len(numbers) + 1)


def brick(x: tuple[float, float], y: tuple[float, float]) -> str:
    """The twenty nodes of one element, over two lines."""
    plan = [(x[0], y[0]), (x[1], y[0]), (x[1], y[1]), (x[0], y[1])]
    corners = [(a, b, -DEPTHS[abs(b)]) for a, b in plan] + [(a, b, 0) for a, b in plan]
    ends = [zip(corners[int(i)], corners[int(j)], strict=True) for i, j in map(tuple, EDGES)]
    nodes = [str(node(*p)) for p in corners + [[(a + b) / 2 for a, b in end] for end in ends]]
    return ",".join(nodes[:15]) + ",\n" + ",".join(nodes[15:])


def structure(ballast_kg_per_m2: float) -> list[str]:
    lines = []
    for strip, y in enumerate(pairwise(ACROSS)):
        depth = sum(DEPTHS[abs(own)] for own in y) / 2
        ballast = ballast_kg_per_m2 if max(map(abs, y)) <= BALLAST_EDGE else 0
        lines.append(f"*ELEMENT,TYPE=C3D20,ELSET=S{strip}")
        lines += [f"{100 * strip + i},{brick(x, y)}" for i, x in enumerate(pairwise(STATIONS), 1)]
        lines += [f"*MATERIAL,NAME=M{strip}", "*ELASTIC", "36e9,0.2"]
        lines += ["*DENSITY", f"{2500 + ballast / depth:.1f}"]
        lines += [
            f"*SOLID SECTION,ELSET=S{strip},MATERIAL=M{strip}",
            "*ELSET,ELSET=DECK",
            f"S{strip}",
        ]
    lines.append("*BOUNDARY")
    for x in SUPPORTS:
        right, left = node(x, -2.9675, -1.7), node(x, 2.9675, -1.7)
        lines += [f"{right},2,3", f"{left},3,3"] + [f"{right},1,1"] * (x == 14)
    return ["*NODE", *(f"{n},{x},{y},{z}" for (x, y, z), n in numbers.items()), *lines]


def step(*cards: str) -> list[str]:
    return ["*STEP", *cards, "*NODE FILE", "U,RF", "*EL FILE", "S", "*END STEP"]


def steps() -> list[str]:
    """The modes, the deck's weight, and one axle every 2 m along each track."""
    lines = step("*FREQUENCY", "30") + step("*STATIC", "*DLOAD", "DECK,GRAV,9.81,0,0,-1")
    for rails in RAILS:
        for x in range(0, 39, 2):
            wheels = [f"{node(x, y, 0)},3,-50000" for y in rails]
            lines += step("*STATIC", "*DLOAD,OP=NEW", "*CLOAD,OP=NEW", *wheels)
    return lines


if __name__ == "__main__":
    for name, ballast in ("light", 900), ("heavy", 1700):
        Path(f"{name}.inp").write_text("\n".join(structure(ballast) + steps()) + "\n")
