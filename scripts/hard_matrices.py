#!/usr/bin/env python3
"""Writes tests/peers/matrix_functions.json: hard matrices, with their functions by mpmath."""

import json
import math
from pathlib import Path
from typing import Any

import mpmath  # type: ignore[import-not-found]

mpmath.mp.dps = 100
Rows = list[list[float]]


def square(order: int, entry: Any) -> Rows:
    return [[float(entry(i, j)) for j in range(order)] for i in range(order)]


def scrambled(i: int, j: int) -> float:
    return (7 * i * i + 3 * i * j + 5 * j + 2) % 13 - 6


MATRICES: dict[str, Rows] = {
    # From Al-Mohy and Higham (2009), Moler and Van Loan (1978), and Ward (1977).
    "overscaling": [[1, 1e8], [0, -1]],
    "moler_van_loan": [[-49, 24], [-64, 31]],
    "ward_3": [[-131, 19, 18], [-390, 56, 54], [-387, 57, 52]],
    "tiny_result": [[-247.044225955, 0], [6283.1853, -6283.1853]],
    "nilpotent": square(4, lambda i, j: 6 * (j == i + 1)),
    "mixed_units": square(4, lambda i, j: scrambled(i, j) * 1e5 ** (i - j)),
    "stiff": [[-1e12, 3, 1], [0, -1, 2], [0, 0, 1e-3]],
    "hump": [[-50, 1e30], [0, -50]],
    "jordan": square(5, lambda i, j: -3 * (i == j) + 1e4 * (j == i + 1)),
    "fast_rotation": [[0, 1000, 0.5], [-1000, 0, 0.25], [-0.5, -0.25, 0]],
    "oscillator": [[0, 1], [-1e6, -20]],
    "markov": [[-3000, 2999, 1], [0.5, -0.75, 0.25], [1e-3, 40, -40.001]],
    "near_pi": [[64 * math.pi, 1], [1e-3, 1e-2]],
    "laplacian": square(5, lambda i, j: 100 * ((abs(i - j) == 1) - 2 * (i == j))),
    "small": square(3, lambda i, j: 1e-7 * scrambled(i, j)),
}


def functions_of(a: Any) -> dict[str, Any]:
    up, down, turned = mpmath.expm(a), mpmath.expm(-a), mpmath.expm(1j * a)
    return {
        "exp": up,
        "cos": turned.apply(mpmath.re),
        "sin": turned.apply(mpmath.im),
        "cosh": (up + down) / 2,
        "sinh": (up - down) / 2,
    }


def answers(rows: Rows) -> dict[str, Any]:
    """The condition is to changes in the entries, each in proportion to its own size."""
    a, step = mpmath.matrix(rows), mpmath.mpf(10) ** -40
    values = functions_of(a)
    moves = {name: 0 * value for name, value in values.items()}
    for i in range(a.rows):
        for j in range(a.cols):
            moved = a.copy()
            moved[i, j] *= 1 + step
            for name, value in functions_of(moved).items():
                moves[name] += (value - values[name]).apply(abs) / step
    return {
        name: {
            "value": [[float(entry) for entry in row] for row in value.tolist()],
            "condition": float(f"{float(mpmath.mnorm(moves[name], 1) / size):.3g}"),
        }
        for name, value in values.items()
        if (size := mpmath.mnorm(value, 1)) < 1e300
    }


def main() -> None:
    lines = [
        f"{json.dumps(name)}: {json.dumps({'a': rows, 'functions': answers(rows)})}"
        for name, rows in MATRICES.items()
    ]
    file = Path(__file__).resolve().parents[1] / "tests" / "peers" / "matrix_functions.json"
    file.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
