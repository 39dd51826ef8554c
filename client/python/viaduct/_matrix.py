"""Matrices that stay on their devices."""

import numbers
import operator
import weakref
from collections.abc import Callable, Sequence
from ctypes import byref, c_double, c_int, c_void_p
from typing import Any, NoReturn, Self

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._calls import Answer, check, command, describe, library
from ._kernels import Chunk, stream

Floats = NDArray[np.floating[Any]]


def as_floats(values: ArrayLike, dtype: DTypeLike | None = None) -> Floats:
    """float32 stays so, and any other real type becomes float64. Copies only if it must."""
    array = np.asarray(values)
    if array.dtype.kind not in "biuf":
        raise TypeError(f"a matrix needs real numbers, not {array.dtype}")
    if array.ndim > 2:
        raise ValueError(f"the array has {array.ndim} dimensions, and a matrix has two")
    is_single = np.dtype(array.dtype if dtype is None else dtype).type is np.float32
    kind = np.float32 if is_single else np.float64
    return np.require(array, kind, ["F" if array.flags.f_contiguous else "C", "A"])


def as_columns(array: Floats) -> Floats:
    """A vector becomes a column."""
    return array if array.ndim == 2 else array.reshape(-1, 1)


class Devices:
    """Where matrices are kept: in this process, or on that many servers, which it starts.

    The device is "auto", "cuda", "opencl" or "cpu". Set `chunk_mib` or `streams`, and all work on
    arrays that can be streamed is: in chunks of that size, on that many streams of each device.
    """

    def __init__(
        self,
        device: str = "auto",
        servers: int = 0,
        *,
        chunk_mib: float | None = None,
        streams: int | None = None,
    ) -> None:
        self._handle = c_void_p()
        check(library.viaduct_open(str.encode(device), int(servers), byref(self._handle)))
        weakref.finalize(self, library.viaduct_forget, self._handle)
        if chunk_mib is not None or streams is not None:
            size = None if chunk_mib is None else byref(c_double(chunk_mib))
            count = None if streams is None else byref(c_int(operator.index(streams)))
            check(library.viaduct_set_streaming(self._handle, size, count))

    def stream(
        self,
        kernel: Callable[[Chunk], object],
        inputs: Sequence[ArrayLike],
        outputs: Sequence[Floats] = (),
    ) -> None:
        """Passes the inputs through a kernel of your own, which fills the outputs.

        The arrays are cut into chunks along their first axis. Several threads call the kernel at
        once, each with its own Chunk. An exception ends the stream, and is raised again here.
        """
        if isinstance(inputs, np.ndarray) or isinstance(outputs, np.ndarray):
            raise TypeError("the inputs and the outputs are lists of arrays; write [x], [y]")
        arrays = [np.asarray(one, order="C") for one in inputs]
        floats = [as_floats(one.ravel()).reshape(one.shape) for one in arrays]
        stream(self._handle, kernel, floats, outputs)

    def matrix(self, values: ArrayLike, dtype: DTypeLike | None = None) -> "Matrix":
        """A copy on these devices. A vector becomes a column."""
        array, handle = as_columns(as_floats(values, dtype)), c_void_p()
        check(library.viaduct_store(self._handle, byref(describe(array)), byref(handle)))
        return Matrix._held(self, handle, (array.shape[0], array.shape[1]), array.dtype)

    def close(self) -> None:
        """Frees all their matrices, and ends the servers."""
        library.viaduct_close(self._handle)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("devices cannot be copied or pickled; open others")


class Matrix:
    """Made by `Devices.matrix`, and by operations on others. No operation changes one."""

    __array_ufunc__ = None  # NumPy's operators then leave the work to ours

    _devices: Devices
    _handle: c_void_p
    _shape: tuple[int, int]
    _dtype: np.dtype[Any]

    def __init__(self, *_: object) -> None:
        raise TypeError("a Matrix lies on devices; write viaduct.Devices().matrix(array)")

    @classmethod
    def _held(
        cls, devices: Devices, handle: c_void_p, shape: tuple[int, int], dtype: np.dtype[Any]
    ) -> Self:
        made = cls.__new__(cls)
        made._devices, made._handle, made._shape, made._dtype = devices, handle, shape, dtype
        weakref.finalize(made, library.viaduct_release, handle)
        return made

    def _term(self, other: "Matrix | ArrayLike") -> "Matrix":
        """A number stands for a matrix that is full of it."""
        return beside(self, np.full(self.shape, other) if np.isscalar(other) else other)

    @property
    def shape(self) -> tuple[int, int]:
        return self._shape

    @property
    def dtype(self) -> np.dtype[Any]:
        return self._dtype

    @property
    def T(self) -> "Matrix":
        return make("transpose", [self])

    def numpy(self) -> Floats:
        array = np.empty(self.shape, self.dtype)
        check(library.viaduct_fetch(self._handle, byref(describe(array))))
        return array

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Floats:
        return np.asarray(self.numpy(), dtype)

    def __matmul__(self, other: "Matrix | ArrayLike") -> "Matrix":
        return make("multiply", [self, beside(self, other)])

    def __rmatmul__(self, other: ArrayLike) -> "Matrix":
        return beside(self, np.atleast_2d(other)) @ self

    def __add__(self, other: "Matrix | ArrayLike") -> "Matrix":
        return make("combine", [self, self._term(other)], [1, 1, 0])

    __radd__ = __add__

    def __sub__(self, other: "Matrix | ArrayLike") -> "Matrix":
        return make("combine", [self, self._term(other)], [1, -1, 0])

    def __rsub__(self, other: ArrayLike) -> "Matrix":
        return self._term(other) - self

    def __mul__(self, alpha: float) -> "Matrix":
        if not isinstance(alpha, numbers.Real):
            raise TypeError("* takes a matrix and a real number; the product of matrices is @")
        return make("combine", [self], [alpha, 0])

    __rmul__ = __mul__

    def __truediv__(self, divisor: float) -> "Matrix":
        return self * (1 / divisor)

    def __neg__(self) -> "Matrix":
        return self * -1

    def __repr__(self) -> str:
        return f"<viaduct.Matrix, {self.shape[0]} by {self.shape[1]}, {self.dtype}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a matrix cannot be copied or pickled; use its numpy()")


def beside(first: Matrix, other: Matrix | ArrayLike) -> Matrix:
    return other if isinstance(other, Matrix) else first._devices.matrix(other, first.dtype)


def perform(
    operation: str,
    operands: Sequence[Matrix],
    factors: Sequence[float] = (),
    option: str = "",
    pivots: NDArray[np.intc] | None = None,
) -> Answer:
    handles = (c_void_p * len(operands))(*(operand._handle for operand in operands))
    answer = Answer(pivots=None if pivots is None else pivots.ctypes.data)
    request = command(operation, len(operands), factors, option)
    check(library.viaduct_perform(byref(request), handles, byref(answer)))
    return answer


def make(
    operation: str,
    operands: Sequence[Matrix],
    factors: Sequence[float] = (),
    option: str = "",
    pivots: NDArray[np.intc] | None = None,
) -> Matrix:
    answer, first = perform(operation, operands, factors, option, pivots), operands[0]
    return Matrix._held(
        first._devices, c_void_p(answer.matrix), (answer.rows, answer.columns), first.dtype
    )
