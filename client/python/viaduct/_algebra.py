"""The functions of dense algebra, on arrays or on a Matrix."""

import functools
import os
from collections.abc import Sequence
from ctypes import byref
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _calls
from ._matrix import Devices, Floats, Matrix, as_columns, as_floats, beside, make, perform

Operand = Matrix | ArrayLike


@functools.cache
def _own_devices() -> Devices:
    return Devices()


os.register_at_fork(after_in_child=_own_devices.cache_clear)


def _alike(operands: Sequence[Any]) -> list[Floats]:
    arrays = [as_floats(operand) for operand in operands]
    return [as_floats(array, np.result_type(*arrays)) for array in arrays]


def _resident(operands: Sequence[Operand]) -> list[Matrix] | None:
    """If any of them is, all of them."""
    first = next((operand for operand in operands if isinstance(operand, Matrix)), None)
    return None if first is None else [beside(first, operand) for operand in operands]


def _once(
    operation: str,
    arrays: Sequence[Floats],
    result: Floats | None,
    on: Devices | None,
    factors: Sequence[float] = (),
    option: str = "",
    pivots: NDArray[np.intc] | None = None,
) -> float:
    answer = _calls.Answer(pivots=None if pivots is None else pivots.ctypes.data)
    status = _calls.library.viaduct_perform_once(
        (on or _own_devices())._handle,
        byref(_calls.command(operation, len(arrays), factors, option)),
        (_calls.Array * len(arrays))(*(_calls.describe(as_columns(array)) for array in arrays)),
        None if result is None else byref(_calls.describe(as_columns(result))),
        byref(answer),
    )
    _calls.check(status)
    return float(answer.value)


def _like_the_last(
    operation: str,
    operands: Sequence[Operand],
    on: Devices | None,
    factors: Sequence[float] = (),
    option: str = "",
    pivots: NDArray[np.intc] | None = None,
) -> Any:
    """For an operation whose result has the shape of its last operand."""
    if matrices := _resident(operands):
        return make(operation, matrices, factors, option, pivots)
    arrays = _alike(operands)
    result = np.empty_like(arrays[-1])
    _once(operation, arrays, result, on, factors, option, pivots)
    return result


def multiply(a: Operand, b: Operand, *, on: Devices | None = None) -> Any:
    """a @ b. Arrays that do not fit on the devices are streamed through them."""
    if isinstance(a, Matrix) or isinstance(b, Matrix):
        return a @ b  # type: ignore[operator]
    left, right = _alike([a, b])
    rows, columns = np.atleast_2d(left), as_columns(right)
    fits = rows.shape[1] == columns.shape[0]
    product = np.empty((rows.shape[0], columns.shape[1]) if fits else (1, 1), left.dtype)
    _once("multiply", [rows, columns], product, on)
    return product.reshape(left.shape[:-1] + right.shape[1:])


def axpy(alpha: float, x: Operand, y: Operand, *, on: Devices | None = None) -> Any:
    """alpha x + y"""
    return _like_the_last("combine", [x, y], on, [alpha, 1, 0])


def add_identity(a: Operand, alpha: float = 1, *, on: Devices | None = None) -> Any:
    """a + alpha I"""
    return _like_the_last("combine", [a], on, [1, alpha])


def norm1(a: Operand, *, on: Devices | None = None) -> float:
    """The largest sum of magnitudes in a column."""
    if isinstance(a, Matrix):
        return float(perform("norm1", [a]).value)
    return _once("norm1", _alike([a]), None, on)


def dot(a: Operand, b: Operand, *, on: Devices | None = None) -> float:
    """The sum of the products of all entries."""
    if matrices := _resident([a, b]):
        return float(perform("dot", matrices).value)
    return _once("dot", _alike([a, b]), None, on)


def solve(a: Operand, b: Operand, form: str = "general", *, on: Devices | None = None) -> Any:
    """x, where a x = b. The form is "general", "symmetric", "lower" or "upper"."""
    return _like_the_last("solve", [a, b], on, option=form)


def inverse(a: Operand, form: str = "general", *, on: Devices | None = None) -> Any:
    """The form is as for `solve`."""
    return _like_the_last("inverse", [a], on, option=form)


def lu(a: Operand, *, on: Devices | None = None) -> tuple[Any, NDArray[np.intc]]:
    """The packed factors and the pivots, as scipy.linalg.lu_factor gives them."""
    pivots = np.empty(a.shape[0] if isinstance(a, Matrix) else len(np.atleast_1d(a)), np.intc)
    return _like_the_last("lu", [a], on, pivots=pivots), pivots


def polynomial(coefficients: Sequence[float], a: Operand, *, on: Devices | None = None) -> Any:
    """The coefficients run from the constant up."""
    return _like_the_last("polynomial", [a], on, list(coefficients))


def expm(a: Operand, series: str = "taylor", *, on: Devices | None = None) -> Any:
    """The matrix exponential. The series is "taylor", "bernoulli" or "hermite"."""
    return _like_the_last("exp", [a], on, option=series)


def cosm(a: Operand, series: str = "taylor", *, on: Devices | None = None) -> Any:
    """The matrix cosine."""
    return _like_the_last("cos", [a], on, option=series)


def sinm(a: Operand, series: str = "taylor", *, on: Devices | None = None) -> Any:
    """The matrix sine."""
    return _like_the_last("sin", [a], on, option=series)


def coshm(a: Operand, series: str = "taylor", *, on: Devices | None = None) -> Any:
    """The hyperbolic matrix cosine."""
    return _like_the_last("cosh", [a], on, option=series)


def sinhm(a: Operand, series: str = "taylor", *, on: Devices | None = None) -> Any:
    """The hyperbolic matrix sine."""
    return _like_the_last("sinh", [a], on, option=series)
