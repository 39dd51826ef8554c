"""The Python module, against NumPy and against answers of 100 digits."""

import ctypes
import json
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import viaduct

HARD = json.loads((Path(__file__).parents[1] / "peers" / "matrix_functions.json").read_text())
random = np.random.default_rng(2)


def error_of(found, expected):
    return np.linalg.norm(found - expected, 1) / np.linalg.norm(expected, 1)


@pytest.mark.parametrize("name", HARD)
def test_functions_of_hard_matrices_are_as_close_as_their_condition_allows(name):
    a = np.array(HARD[name]["a"])
    for function, exact in HARD[name]["functions"].items():
        condition = max(1, exact["condition"])
        if function in ("cos", "sin"):  # whose doublings lose as much at a crest as on a slope
            condition = max(condition, abs(np.linalg.eigvals(a)).max() / 10)
        for series in "taylor", "bernoulli", "hermite":
            error = error_of(getattr(viaduct, f"{function}m")(a, series), np.array(exact["value"]))
            assert error <= 20 * np.finfo(float).eps * condition, (function, series)
            assert function != "exp" or error <= 1e-11, series


def test_the_smallest_matrices_and_the_zero_matrix_work():
    for name in "exp", "cos", "sin", "cosh", "sinh":
        ours, scalar = getattr(viaduct, f"{name}m"), getattr(np, name)
        assert np.array_equal(ours(np.zeros((3, 3))), scalar(0) * np.eye(3))
        for x in -30.0, -1e-200, 0.7, 100.0:
            assert ours([[x]])[0, 0] == pytest.approx(scalar(x), rel=1e-13, abs=0)


def test_each_entry_of_a_decaying_diagonal_keeps_its_digits():
    rates = np.array([-1e200, -600, -40, -1, 1e-9])
    assert np.diag(viaduct.expm(np.diag(rates))) == pytest.approx(np.exp(rates), rel=1e-12, abs=0)


def test_singular_matrices_are_refused_and_badly_scaled_ones_are_not():
    for order in 3, 4, 10, 60, 200:
        for _ in range(10):
            factors = random.integers(-9, 10, (2, order, order - 1))
            with pytest.raises(ValueError, match="singular"):
                viaduct.inverse(factors[0] @ factors[1].T)
    a, units = random.normal(size=(20, 20)), np.logspace(-30, 30, 20)
    assert error_of(viaduct.inverse(a * units) * units[:, None], np.linalg.inv(a)) < 1e-11
    assert viaduct.solve([[1, 1], [0, 1e-20]], [2, 1e-20]).tolist() == [1, 1]
    hilbert = 1 / (1 + np.add.outer(np.arange(10), np.arange(10)))
    assert viaduct.solve(hilbert, hilbert.sum(1), "symmetric") == pytest.approx(
        np.ones(10), rel=1e-2
    )


def test_an_inverse_of_several_blocks_is_lapacks_and_is_refused_when_a_solve_is():
    a = random.normal(size=(1100, 1100))
    assert error_of(viaduct.inverse(a), np.linalg.inv(a)) < 1e-10  # its condition is about 1e5
    u, _, v = np.linalg.svd(a[:50, :50])
    viaduct.inverse(u * np.logspace(0, -12, 50) @ v)
    growing = np.eye(70) - np.tri(70, k=-1)  # Wilkinson's, whose last column doubles in each step
    growing[:, -1] = 1
    for bad, cause in (u * np.logspace(0, -16, 50) @ v, "singular"), (growing, "grow|singular"):
        with pytest.raises(ValueError, match=cause):
            viaduct.solve(bad, bad[0])
        with pytest.raises(ValueError, match=cause):
            viaduct.inverse(bad)


def test_a_huge_entry_hides_no_fault_and_makes_none():
    with pytest.raises(ValueError, match="not symmetric"):
        viaduct.solve([[1e20, 0, 0], [0, 2, 1], [0, 0, 2]], np.ones(3), "symmetric")
    with pytest.raises(ValueError, match="infinity"):
        viaduct.solve([[np.inf, 0], [1, 1]], [1, 1], "lower")
    assert viaduct.polynomial([1, 1] + [0] * 400, [[1e20]]) == 1e20


def test_arrays_of_any_layout_and_type_give_arrays():
    a, x = random.normal(size=(9, 12)), random.normal(size=6)
    for left in a[:, :6], a[::-1, ::2], np.asfortranarray(a[:, 6:]), a[:, :6].astype(">f8"), x:
        assert np.allclose(viaduct.multiply(left, x), left @ x)
        assert viaduct.multiply(left, x).shape == (left @ x).shape
    single = a.astype(np.float32)
    assert viaduct.axpy(2, single, single).dtype == np.float32
    assert np.array_equal(viaduct.axpy(2, single, a), 2 * single.astype(float) + a)
    assert viaduct.dot(a, a) == pytest.approx((a * a).sum())
    assert viaduct.norm1([[1, -2], [3, 4]]) == 6
    packed, pivots = viaduct.lu([[1, 2], [4, 4]])
    assert (packed.tolist(), pivots.tolist()) == ([[4, 4], [0.25, 1]], [1, 1])


@pytest.mark.parametrize("servers", [0, 3])
def test_matrices_stay_on_their_devices_and_errors_leave_them_there(servers):
    a, b = random.normal(size=(2, 300, 300))
    with viaduct.Devices("cpu", servers) as devices:
        left, right = devices.matrix(a), devices.matrix(b)
        with pytest.raises(ValueError, match="300 by 300 and 2 by 2"):
            left @ np.eye(2)
        with pytest.raises(ValueError, match="single precision"):
            left + devices.matrix(b, np.float32)
        with pytest.raises(ValueError, match="different devices"):
            left + viaduct.Devices("cpu").matrix(b)
        with pytest.raises(ValueError, match='did you mean "hermite"'):
            viaduct.expm(left, "hermit")
        with pytest.raises(ValueError, match="overflows"):
            viaduct.expm(left * 100)
        with pytest.raises(MemoryError, match="no room"):
            devices.matrix(np.ones(10**6)) @ devices.matrix(np.ones((1, 10**6)))
        with pytest.raises(TypeError, match="complex"):
            devices.matrix(1j * a)

        found = viaduct.add_identity(-(left @ right).T / 2 + np.float64(3) * left - b, 4)
        assert np.allclose(found, -(a @ b).T / 2 + 3 * a - b + 4 * np.eye(300))
        assert np.allclose(1 - left + 2, 3 - a)
        assert np.allclose(a @ viaduct.solve(left, right), b)
        assert viaduct.dot(left, right) == pytest.approx(viaduct.dot(a, b, on=devices))
        with ThreadPoolExecutor(3) as threads:
            norms = list(threads.map(lambda k: viaduct.norm1(left * k), range(6)))
        assert norms == pytest.approx([k * np.linalg.norm(a, 1) for k in range(6)])
    with pytest.raises(ValueError, match="closed"):
        left.numpy()


def test_a_kernel_gets_the_chunks_and_the_streams_that_were_set():
    devices = viaduct.Devices("cpu", chunk_mib=1 / 16, streams=3)
    x, weights = random.normal(size=(3000, 4, 2)), np.arange(3000, dtype=np.float32)
    sums, seen, together = np.empty(3000), [], threading.Barrier(3, timeout=60)

    def kernel(chunk):
        together.wait()  # which needs three streams at once
        seen.append((chunk.first, len(chunk.outputs[0])))
        chunk.outputs[0][:] = chunk.inputs[0].sum(axis=(1, 2)) * chunk.inputs[1]

    devices.stream(kernel, [np.asfortranarray(x), weights], [sums])
    assert sorted(seen) == [(0, 1024), (1024, 1024), (2048, 952)]
    assert np.array_equal(sums, x.sum(axis=(1, 2)) * weights)
    a = random.normal(size=(200, 300))
    small = viaduct.Devices("cpu", chunk_mib=0.001)
    assert error_of(viaduct.multiply(a, a.T, on=small), a @ a.T) < 1e-14
    assert error_of(a[:, :200] @ viaduct.inverse(a[:, :200], on=small), np.eye(200)) < 1e-9


def test_a_kernel_on_opencl_gets_buffers_and_their_queue():
    library, x, y = ctypes.CDLL("libOpenCL.so.1"), random.normal(size=1000), np.empty(1000)

    def copy(chunk):
        given, made = chunk.inputs[0], chunk.outputs[0]
        handles = map(ctypes.c_void_p, (chunk.queue, given.address, made.address))
        sizes = map(ctypes.c_size_t, (0, 0, 8 * given.shape[0]))
        assert library.clEnqueueCopyBuffer(*handles, *sizes, 0, None, None) == 0

    viaduct.Devices("opencl", chunk_mib=0.001, streams=2).stream(copy, [x], [y])
    assert np.array_equal(x, y)


def test_faults_of_streamed_work_are_exceptions_and_leave_the_devices_open():
    for settings in {"chunk_mib": 0}, {"chunk_mib": np.nan}, {"streams": 0}, {"streams": 65}:
        with pytest.raises(ValueError, match=r"0\.001 to 256 MiB|1 to 64 streams"):
            viaduct.Devices("cpu", **settings)
    devices, x = viaduct.Devices("cpu", chunk_mib=0.001), np.ones(1000)
    with pytest.raises(ZeroDivisionError):
        devices.stream(lambda chunk: chunk.first // 0, [x])
    with pytest.raises(ValueError, match="cannot use the devices that it runs on"):
        devices.stream(lambda _: devices.matrix(x), [x])
    with pytest.raises(ValueError, match="one length"):
        devices.stream(print, [x], [np.empty(999)])
    with pytest.raises(TypeError, match="C order"):
        devices.stream(print, [x], [np.empty(2000)[::2]])
    assert viaduct.dot(x, x, on=devices) == 1000
    with viaduct.Devices("cpu", 1) as servers, pytest.raises(ValueError, match="no servers"):
        servers.stream(print, [x])


def test_servers_that_cannot_start_or_that_die_are_an_exception(desk, monkeypatch):
    monkeypatch.setenv("VIADUCT_TEST_MARK", desk.mark)
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    for servers in 0, 2:
        with pytest.raises(ValueError, match=r"^no cuda device"):
            viaduct.Devices("cuda", servers)
    matrix = viaduct.Devices("cpu", 2).matrix(np.eye(300))
    os.kill(desk.ranks("server")[0], signal.SIGKILL)
    with pytest.raises(RuntimeError, match="servers have died"):
        matrix @ matrix


def test_a_forked_child_neither_uses_the_servers_nor_keeps_them_open():
    devices = viaduct.Devices("cpu", 1)
    matrix, (ours, theirs) = devices.matrix([[2.0]]), multiprocessing.Pipe()

    def try_and_wait():
        with pytest.raises(ValueError, match="parent process"):
            matrix.numpy()
        theirs.recv()

    child = multiprocessing.get_context("fork").Process(target=try_and_wait)
    child.start()
    assert viaduct.norm1(matrix) == 2
    devices.close()
    ours.send("closed")
    child.join()
    assert child.exitcode == 0


def test_servers_end_with_an_interpreter_that_is_killed(desk):
    script = "import os, viaduct; d = viaduct.Devices('cpu', 2); os.kill(os.getpid(), 9)"
    assert subprocess.run([sys.executable, "-c", script], env=desk.environment).returncode == -9
    desk.wait_until(lambda: not desk.processes())
