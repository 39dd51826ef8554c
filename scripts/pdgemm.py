"""Under mpiexec -n 2, prints the best seconds of ScaLAPACK's product of the given order."""

import ctypes
import sys
import time
from ctypes import byref, c_double, c_int

import numpy as np

library = ctypes.CDLL("libscalapack-mpich.so")


def seconds(order: int, grid: tuple[int, int], block: int) -> float:
    context, row, column, ignored = c_int(), c_int(), c_int(), c_int()
    library.Cblacs_get(-1, 0, byref(context))
    library.Cblacs_gridinit(byref(context), b"Row", *grid)
    library.Cblacs_gridinfo(context, byref(ignored), byref(ignored), byref(row), byref(column))
    n, one = byref(c_int(order)), byref(c_int(1))
    rows, columns = (
        library.numroc_(n, byref(c_int(block)), byref(own), byref(c_int(0)), byref(c_int(count)))
        for own, count in zip((row, column), grid, strict=True)
    )
    layout = (c_int * 9)(1, context, order, order, block, block, 0, 0, rows)
    shares = [np.ones(rows * columns) for _ in range(3)]
    a, b, c = ((share.ctypes, one, one, layout) for share in shares)
    times = []
    for _ in range(2):
        library.Cblacs_barrier(context, b"All")
        start = time.perf_counter()
        library.pdgemm_(b"N", b"N", n, n, n, byref(c_double(1)), *a, *b, byref(c_double(0)), *c)
        library.Cblacs_barrier(context, b"All")
        times.append(time.perf_counter() - start)
    if not np.all(shares[2] == order):
        sys.exit("pdgemm gave a wrong product")
    return min(times)


def main() -> None:
    rank, size = c_int(), c_int()
    library.Cblacs_pinfo(byref(rank), byref(size))
    settings = [(grid, block) for grid in ((1, 2), (2, 1)) for block in (64, 256, 512)]
    fastest = min(seconds(int(sys.argv[1]), *setting) for setting in settings)
    if rank.value == 0:
        print(fastest)
    library.Cblacs_exit(0)


if __name__ == "__main__":
    main()
