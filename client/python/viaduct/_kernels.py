"""A kernel of the user's own, in the pipeline of streamed work."""

import ctypes
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _calls


@dataclass(frozen=True)
class DeviceArray:
    """Entries in a GPU's memory, in C order. With OpenCL the address is a cl_mem."""

    address: int
    shape: tuple[int, ...]
    dtype: np.dtype[Any]


class CudaArray(DeviceArray):
    """CuPy, Numba and PyTorch take it as one of their own arrays, with no copy."""

    @property
    def __cuda_array_interface__(self) -> dict[str, Any]:
        data = (self.address, False)
        return {"shape": self.shape, "typestr": self.dtype.str, "data": data, "version": 2}


@dataclass(frozen=True)
class Chunk:
    """Some items of each array of a stream, from item `first` on. They last for one call.

    On the CPU they are NumPy arrays. On a GPU, launch the kernel on `queue`, which is a
    cudaStream_t or a cl_command_queue. The kernel must write the whole of each output.
    """

    first: int
    inputs: list[Any]
    outputs: list[Any]
    device: str
    queue: int | None


def _part(device: str, address: int, items: int, whole: NDArray[Any]) -> Any:
    shape = (items, *whole.shape[1:])
    if device != "cpu":
        return (CudaArray if device == "cuda" else DeviceArray)(address, shape, whole.dtype)
    memory = (ctypes.c_char * (math.prod(shape) * whole.itemsize)).from_address(address)
    return np.ndarray(shape, whole.dtype, memoryview(memory))


def _with_a_column_for_each_item(arrays: Sequence[NDArray[Any]]) -> Any:
    described = (
        _calls.Array(one.ctypes.data, one.size // len(one), len(one), one.dtype == np.float32, 0)
        for one in arrays
    )
    return (_calls.Array * len(arrays))(*described)


def stream(
    handle: ctypes.c_void_p,
    kernel: Callable[[Chunk], object],
    inputs: Sequence[NDArray[Any]],
    outputs: Sequence[NDArray[Any]],
) -> None:
    """The inputs are floats in C order already."""
    for one in outputs:
        holds_floats = isinstance(one, np.ndarray) and one.dtype in (np.float32, np.float64)
        if not (holds_floats and one.flags.c_contiguous and one.flags.writeable):
            raise TypeError("an output must be an array of floats in C order, as np.empty makes")
    shapes = [one.shape for one in (*inputs, *outputs)]
    if len({shape[:1] for shape in shapes}) != 1 or any(not one or 0 in one for one in shapes):
        raise ValueError(f"the arrays of a stream need entries and one length, but are {shapes}")
    failures: list[BaseException] = []

    def launch(pointer: Any, _: object) -> int:
        try:
            given, device = pointer.contents, pointer.contents.device.decode()
            parts = [
                [_part(device, addresses[i], given.items, one) for i, one in enumerate(arrays)]
                for addresses, arrays in ((given.inputs, inputs), (given.outputs, outputs))
            ]
            kernel(Chunk(given.first, parts[0], parts[1], device, given.queue))
        except BaseException as failure:  # ctypes would print it and go on
            failures.append(failure)
        return len(failures)

    arrays = map(_with_a_column_for_each_item, (inputs, outputs))
    call = _calls.Kernel(_calls.Launch(launch), None, *arrays, len(inputs), len(outputs))
    status = _calls.library.viaduct_stream(handle, ctypes.byref(call))
    if failures:
        raise failures[0]
    _calls.check(status)
