#!/usr/bin/env python3
"""Times the dense algebra beside its peers, in one run. Exits 1 if a target is missed.

The parts need: cpu, SciPy; scalapack, Debian's libscalapack-mpich-dev and mpich; the last two,
PyTorch and a GPU.
"""

import argparse
import functools
import importlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from measuring import CORES, ROOT, Figure, Runner, show

random = np.random.default_rng(1)


def best(job: Callable[[], object], tries: int = 5) -> float:
    times = []
    for _ in range(tries):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def race(name: str, ours: float, theirs: float, least: float | None = 1) -> Figure:
    measured = f"{ours:.4f} s, {theirs:.4f} s: {100 * theirs / ours:.0f} %"
    if least is None:
        return Figure(name, measured)
    return Figure(name, measured, f"{100 * least:.0f} %", theirs / ours >= least)


def agree(found: Any, expected: Any, tolerance: float = 1e-11) -> None:
    error = np.linalg.norm(np.asarray(found) - expected, 1) / np.linalg.norm(expected, 1)
    if not error <= tolerance:
        sys.exit(f"the answers differ by {error:.2g}")


def gaussian(order: int, radius: float = 1) -> Any:
    """Its eigenvalues fill the disc of that radius."""
    return random.standard_normal((order, order)) * radius / np.sqrt(order)


def cpu(viaduct: Any, _: Runner) -> Iterator[Figure]:
    """From an array to an array."""
    linalg, devices = importlib.import_module("scipy.linalg"), viaduct.Devices("cpu")
    for radius in 1, 45:
        a = gaussian(2000, radius)
        agree(viaduct.expm(a, on=devices), linalg.expm(a))
        ours = best(functools.partial(viaduct.expm, a, on=devices))
        theirs = best(functools.partial(linalg.expm, a))
        yield race(f"expm, n = 2,000, radius {radius}: ours, SciPy's", ours, theirs)


def scalapack(viaduct: Any, _: Runner) -> Iterator[Figure]:
    """Both have the same BLAS and cores. ScaLAPACK gets its best grid and block size."""
    order = 3000 if CORES < 8 else 6000
    command = ["mpiexec.mpich", "-n", "2", sys.executable, str(ROOT / "scripts" / "pdgemm.py")]
    threads = {**os.environ, "OPENBLAS_NUM_THREADS": str(max(1, CORES // 2))}
    theirs = float(subprocess.check_output([*command, str(order)], env=threads))
    with viaduct.Devices("cpu", servers=2) as devices:
        a, x = gaussian(order), random.standard_normal((order, 1))
        left, right = devices.matrix(a), devices.matrix(a)
        agree(left @ right @ x, a @ (a @ x))
        ours = best(lambda: left @ right)
    yield race(f"product on two ranks, n = {order:,}: ours, pdgemm", ours, theirs)


def sharing(viaduct: Any, a: Any, square: Any, bare: float) -> Iterator[Figure]:
    """One server, and four that share the GPU."""
    products, inverses = {}, {}
    for servers in 1, 4:
        with viaduct.Devices("cuda", servers) as shared:
            spread = shared.matrix(a)
            agree(spread @ spread, square)
            agree(spread @ viaduct.inverse(spread), np.eye(len(a)), 1e-6)
            products[servers] = best(functools.partial(viaduct.multiply, spread, spread))
            inverses[servers] = best(functools.partial(viaduct.inverse, spread))
    yield race("product: one server's, cuBLAS's", products[1], bare, None)
    yield race("product: four servers', one server's", products[4], products[1], 0.95)
    yield race("inverse: four servers', one server's", inverses[4], inverses[1], 0.95)


def gpu(viaduct: Any, _: Runner) -> Iterator[Figure]:
    """Matrices are resident for both programs, and each has the GPU to itself in turn."""
    torch = importlib.import_module("torch")

    def on_gpu(job: Callable[[], object]) -> float:
        return best(lambda: (job(), torch.cuda.synchronize()))

    def exponentials(a: Any, name: str, least: float | None) -> Figure:
        ours, theirs = devices.matrix(a), torch.from_numpy(a).cuda()
        agree(viaduct.expm(ours), torch.linalg.matrix_exp(theirs).cpu().numpy(), 1e-10)
        times = best(lambda: viaduct.expm(ours)), on_gpu(lambda: torch.linalg.matrix_exp(theirs))
        torch.cuda.empty_cache()
        return race(f"expm, {name}: ours, PyTorch's", *times, least)

    devices, a = viaduct.Devices("cuda"), gaussian(8192)
    ours, theirs = devices.matrix(a), torch.from_numpy(a).cuda()
    square, bare = (theirs @ theirs).cpu().numpy(), on_gpu(lambda: theirs @ theirs)
    agree(ours @ ours, square)
    yield Figure("bare cuBLAS, n = 8,192", f"{2e-12 * 8192**3 / bare:.1f} TFLOP/s")
    yield race("product: ours, cuBLAS's", best(lambda: ours @ ours), bare, 0.95)
    yield from sharing(viaduct, a, square, bare)
    solved = best(lambda: viaduct.inverse(ours)), on_gpu(lambda: theirs.inverse())
    agree(ours @ viaduct.inverse(ours), np.eye(8192), 1e-6)
    yield race("inverse: ours, PyTorch's", *solved)
    yield exponentials(a, "n = 8,192, radius 1", 1)
    yield exponentials(a * 90, "n = 8,192, radius 90", 1)
    yield exponentials(gaussian(14_000), "n = 14,000, radius 1", None)


def streaming(viaduct: Any, _: Runner) -> Iterator[Figure]:
    torch, devices = importlib.import_module("torch"), viaduct.Devices("cuda")
    ordinary = random.random((2, 1 << 28))
    pinned = torch.from_numpy(ordinary).pin_memory()
    target = torch.empty_like(pinned, device="cuda")
    copy = best(lambda: (target.copy_(pinned, non_blocking=True), torch.cuda.synchronize()))
    yield Figure("a copy of 4 GiB from pinned memory", f"{1e-9 * ordinary.nbytes / copy:.1f} GB/s")
    for name, (x, y) in ("pinned", pinned.numpy()), ("ordinary", ordinary):
        agree([viaduct.dot(x, y, on=devices)], [x @ y])
        seconds = best(functools.partial(viaduct.dot, x, y, on=devices))
        yield race(f"dot product from {name} memory, and that copy", seconds, copy, 0.8)


def memory(_: Any, runner: Runner) -> Iterator[Figure]:
    """A product of .npy files on four servers, less what the ranks take for a tiny one."""
    order, peaks = 4096, []
    (runner.scratch / "case.toml").write_text(
        "kind='matrix'\noperation='multiply'\na='a.npy'\nb='a.npy'"
    )
    for size in 600, order:
        np.save(runner.scratch / "a.npy", gaussian(size))
        peaks.append(runner.run("case.toml", "--servers=4", "--device=cpu").megabytes)
    whole = 8e-6 * order**2
    yield Figure(
        "one matrix; a server's share of all three", f"{whole:.0f} MB, {0.75 * whole:.0f} MB"
    )
    for role in "master", "server":
        yield Figure(
            f"the {role} at n = 600 and 4,096", f"{peaks[0][role]:.0f} MB, {peaks[1][role]:.0f} MB"
        )


PARTS = {"cpu": cpu, "scalapack": scalapack, "memory": memory, "gpu": gpu, "streaming": streaming}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=list(PARTS))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    arguments = parser.parse_args()
    sys.path.insert(0, str(arguments.build / "lib/python3/dist-packages"))
    viaduct, met = importlib.import_module("viaduct"), True
    with tempfile.TemporaryDirectory() as scratch:
        runner = Runner(arguments.build / "bin" / "viaduct", Path(scratch))
        for part in arguments.parts:
            met &= show(PARTS[part](viaduct, runner))
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
