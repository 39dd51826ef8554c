"""Reading the program's tables as NumPy columns."""

import contextlib
import csv
import io
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Table = dict[str, NDArray[Any]]

# Columns of names, which stay text also where a name looks like a number.
NAMES = re.compile(
    r"(.*_)?train|name|route|record|sensor|detail|scenario(_min|_max)?|mass_case"
    r"|chromosome|gene|input|layer|comparison"
)
# The program puts this mark before a name that a spreadsheet would take for a formula.
FORMULA_GUARD = re.compile(r"^'(?=[ \n]*[-=+@\t\r])")
INTEGER = re.compile(r"-?\d+")
LARGEST_EXACT_INTEGER = 2**53


def _column(cells: Sequence[str], are_names: bool) -> NDArray[Any]:
    if not are_names:
        for kind in int, float:
            with contextlib.suppress(ValueError, OverflowError):
                return np.array([kind(cell or "nan") for cell in cells])
    return np.array([FORMULA_GUARD.sub("", c) if "'" in c else c for c in cells], dtype=str)


def _is_number(cell: str) -> bool:
    try:
        float(cell)
    except ValueError:
        return False
    return True


def _numbers(values: NDArray[np.float64], first_cell: str) -> NDArray[Any]:
    are_integers = (
        INTEGER.fullmatch(first_cell)
        and (values == np.rint(values)).all()
        and np.abs(values).max() < LARGEST_EXACT_INTEGER
    )
    return values.astype(int if are_integers else float)


def _plain_columns(lines: list[str], are_names: list[bool]) -> list[NDArray[Any]]:
    """By NumPy's fast reader. Raises ValueError if a column that starts as numbers has a gap."""
    first = lines[0].split(",")
    are_numbers = [not own and _is_number(cell) for own, cell in zip(are_names, first, strict=True)]
    fields = [(str(i), float if own else object) for i, own in enumerate(are_numbers)]
    rows = np.loadtxt(lines, dtype=fields, delimiter=",", comments=None, ndmin=1)
    return [
        _numbers(rows[str(i)], first[i]) if own else _column(rows[str(i)].tolist(), are_names[i])
        for i, own in enumerate(are_numbers)
    ]


def read_table(name: str, content: bytes) -> Table:
    """Each column holds integers, floats or text. An empty cell among numbers is NaN."""
    text = content.decode()
    heading, _, body = text.partition("\n")
    is_plain = '"' not in text
    header, *rows = csv.reader([heading] if is_plain else io.StringIO(text, newline=""))
    are_names = [
        bool(NAMES.fullmatch(key)) or (name, key) == ("dmr_samples", "sample") for key in header
    ]
    if is_plain and body:
        lines = body.removesuffix("\n").split("\n")
        with contextlib.suppress(ValueError):
            return dict(zip(header, _plain_columns(lines, are_names), strict=True))
        rows = [line.split(",") for line in lines]
    return {key: _column([row[i] for row in rows], are_names[i]) for i, key in enumerate(header)}


def read_binary_table(content: bytes) -> Table:
    """A line of headings, and then each column in turn in single precision."""
    start = content.index(b"\n") + 1
    header = content[: start - 1].decode().split(",")
    columns = np.frombuffer(content, np.float32, offset=start).reshape(len(header), -1)
    return dict(zip(header, columns.astype(float), strict=True))
