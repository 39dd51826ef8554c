"""libviaduct.so, as client/viaduct/calls.h declares it."""

import ctypes
from collections.abc import Sequence
from ctypes import POINTER, c_char_p, c_double, c_int, c_int64, c_void_p
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

Fields = list[tuple[str, Any]]


class Array(ctypes.Structure):
    _fields_: ClassVar[Fields] = [
        ("entries", c_void_p),
        ("rows", c_int64),
        ("columns", c_int64),
        ("is_single", c_int),
        ("by_rows", c_int),
    ]


class Command(ctypes.Structure):
    _fields_: ClassVar[Fields] = [
        ("operation", c_char_p),
        ("option", c_char_p),
        ("numbers", POINTER(c_double)),
        ("number_count", c_int),
        ("operand_count", c_int),
    ]


class Answer(ctypes.Structure):
    _fields_: ClassVar[Fields] = [
        ("matrix", c_void_p),
        ("rows", c_int64),
        ("columns", c_int64),
        ("value", c_double),
        ("pivots", c_void_p),
    ]


class Chunk(ctypes.Structure):
    _fields_: ClassVar[Fields] = [
        ("first", c_int64),
        ("items", c_int64),
        ("inputs", POINTER(c_void_p)),
        ("outputs", POINTER(c_void_p)),
        ("queue", c_void_p),
        ("device", c_char_p),
    ]


Launch = ctypes.CFUNCTYPE(c_int, POINTER(Chunk), c_void_p)


class Kernel(ctypes.Structure):
    _fields_: ClassVar[Fields] = [
        ("launch", Launch),
        ("context", c_void_p),
        ("inputs", POINTER(Array)),
        ("outputs", POINTER(Array)),
        ("input_count", c_int),
        ("output_count", c_int),
    ]


# This package lies in PREFIX/lib/python*/*-packages, whether CMake or pip has put it there.
PREFIX = Path(__file__).resolve().parents[4]

library = ctypes.CDLL(str(PREFIX / "lib" / "libviaduct.so"))
library.viaduct_error.restype = c_char_p


def check(status: int) -> None:
    if status != 0:
        kind = (RuntimeError, ValueError, MemoryError)[status - 1]
        raise kind(library.viaduct_error().decode(errors="replace"))


def describe(array: NDArray[Any]) -> Array:
    """Of two dimensions with no gaps. The caller keeps it alive."""
    return Array(
        array.ctypes.data, *array.shape, array.dtype == np.float32, array.flags.c_contiguous
    )


def command(operation: str, operands: int, numbers: Sequence[float], option: str) -> Command:
    values = (c_double * len(numbers))(*numbers)
    return Command(operation.encode(), str.encode(option), values, len(numbers), operands)
