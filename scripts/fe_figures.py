#!/usr/bin/env python3
"""Reads and checks a CalculiX file of 200,000 nodes and 100 modes. Exits 1 if a target is missed.

The file is written here: a slab of solids on five spans, whose modes are sines along it and
cosines across it.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import numpy as np
from measuring import ROOT, Figure, Runner, show
from numpy.typing import NDArray

PROGRAM = ROOT / "build" / "bin" / "viaduct"
SPAN, SPANS, WIDTH, DEPTH, MASS = 20.0, 5, 12.0, 1.4, 5e4
ALONG, ACROSS, LAYERS = 1001, 50, 4
CASE = """\
[bridge]
model = "fe"
file = "{file}"
units = "m-kg-N"
up = "z"
spans_m = [20, 20, 20, 20, 20]
type = "prestressed"
tracks = [{{path = [[0, -2.25, 0], [100, -2.25, 0]]}}, {{path = [[0, 2.25, 0], [100, 2.25, 0]]}}]
[traffic]
trains = ["HSLM"]
line_speed_kmh = 300
"""


def write_rows(file: BinaryIO, values: NDArray[np.float64]) -> None:
    """CalculiX's long format, built by digits, since printing 20 million rows takes minutes."""
    rows = np.full((len(values), 50), ord(" "), np.uint8)
    rows[:, 1:3], rows[:, -1] = list(b"-1"), ord("\n")
    numbers = np.arange(1, len(values) + 1)[:, None]
    rows[:, 3:13] = numbers // 10 ** np.arange(9, -1, -1) % 10 + ord("0")
    for start, column in zip((13, 25, 37), values.T, strict=True):
        size = np.maximum(abs(column), 1e-30)
        power = np.floor(np.log10(size) + 1e-5).astype(int)
        digits = np.rint(size / 10.0 ** (power - 5)).astype(int)[:, None]
        rows[:, start : start + 12] = list(b" 0.00000E+00")
        rows[column < 0, start], rows[power < 0, start + 9] = ord("-"), ord("-")
        places = start + np.array([1, 3, 4, 5, 6, 7])
        rows[:, places] = digits // 10 ** np.arange(5, -1, -1) % 10 + ord("0")
        rows[:, start + 10], rows[:, start + 11] = np.add(divmod(abs(power), 10), ord("0"))
    file.write(rows.tobytes() + b" -3\n")


def write_model(path: Path) -> None:
    axes = np.linspace(0, SPAN * SPANS, ALONG), np.linspace(-WIDTH / 2, WIDTH / 2, ACROSS)
    x, y, z = (a.ravel() for a in np.meshgrid(*axes, np.linspace(-DEPTH, 0, LAYERS), indexing="ij"))
    first = np.arange(1, x.size + 1).reshape(ALONG, ACROSS, LAYERS)[:-1, :-1, :-1].ravel()
    ring = np.array([0, ACROSS, ACROSS + 1, 1]) * LAYERS
    modes = sorted(
        (5.5 * np.hypot((waves / SPANS) ** 2 / 2 + 0.5, 1.1 * across**1.6), waves, across)
        for waves in range(SPANS, 60)
        for across in range(8)
    )[:100]
    with path.open("wb") as file:
        file.write(b"    1C\n    2C%30d%38d\n" % (x.size, 1))
        write_rows(file, np.column_stack([x, y, z]))
        file.write(b"    3C%30d%38d\n" % (first.size, 1))
        for number, nodes in enumerate(first[:, None] + np.r_[ring, ring + 1], 1):
            file.write(b" -1%10d    1    0    1\n -2%s\n" % (number, b"%10d" * 8 % tuple(nodes)))
        file.write(b" -3\n")
        for number, (hz, waves, across) in enumerate(modes, 1):
            file.write(b"    1PSTEP%26d%12d%12d\n    1PGM%28E\n" % (number, 1, 1, 1))
            file.write(b"    1PMODE%26d\n" % number)
            file.write(b"  100CL  101%12.7f%12d%22d%5dMODAL      1\n" % (hz, x.size, 2, number))
            file.write(b" -4  DISP        3    1\n")
            file.writelines(b" -5  D%d          1    2%5d    0\n" % (i, i) for i in (1, 2, 3))
            # Within each span it has the waves of its number, and it is at rest on the supports.
            half_waves, phase = divmod(waves, SPANS)
            spans = np.cos(np.pi * phase * (np.minimum(x // SPAN, SPANS - 1) + 0.5) / SPANS)
            lift = np.sin(half_waves * np.pi * x / SPAN) * spans
            lift *= np.cos(across * np.pi * (y / WIDTH + 0.5))
            lift /= np.sqrt(MASS * SPAN * SPANS * np.mean(lift**2))
            write_rows(file, np.column_stack([lift * z / 50, lift * y / 500, lift]))
        file.write(b" 9999\n")


def figures(folder: Path, model: Path) -> Iterator[Figure]:
    case = folder / "deck.toml"
    case.write_text(CASE.format(file=model))
    done = Runner(PROGRAM, folder).run(case.name)
    modes = done.summary["inputs"]["analysis"]["modes"]
    name = f"{model.stat().st_size / 1e9:.2f} GB, with {modes} modes under the cut-off"
    yield Figure(f"{name}: the full check", f"{done.seconds:.1f} s", "30 s", done.seconds < 30)
    megabytes = max(done.megabytes.values())
    yield Figure("  the largest process", f"{megabytes:.0f} MB", "1 GB", megabytes < 1000)
    start = time.perf_counter()
    subprocess.run([PROGRAM, "check", case, "--out", folder], check=True, capture_output=True)
    seconds = time.perf_counter() - start
    yield Figure("  reading it, by viaduct check", f"{seconds:.1f} s", "20 s", seconds < 20)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        write_model(model := Path(name, "deck.frd"))
        sys.exit(not show(figures(Path(name), model)))
