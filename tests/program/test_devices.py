"""Which devices a run takes, with stand-ins for GPUs, and what it says of the others."""

import numpy as np
import pytest
from test_matrices import result, run_case, write_case

LARGE = ["--set=sampling.samples=2000", "--set=traffic.speeds_kmh={from=200, to=300, count=130}"]


def servers(desk):
    return [server["name"] for server in desk.summary()["servers"]]


def test_devices_says_why_each_is_passed_over(desk):
    desk.have_frail_gpus("old,single")
    shown = desk.call("devices").stdout
    assert "old  (passed over: it is too old)" in shown
    assert "passed over for products: it has no double precision" in shown
    assert "NCCL" in shown.splitlines()[-1]


def test_a_gpu_that_cannot_work_is_never_taken(desk):
    desk.have_frail_gpus("old,5")
    desk.run("--device=opencl")
    assert servers(desk) == ["5"]
    desk.have_frail_gpus("old")
    assert "no opencl device: old is too old" in desk.run("--device=opencl", status=2).stderr


@pytest.mark.parametrize(("precision", "device"), [(np.float32, "opencl"), (np.float64, "cpu")])
def test_auto_takes_a_gpu_without_doubles_only_for_work_without_them(desk, precision, device):
    desk.have_frail_gpus("single")
    write_case(desk, "add", a=np.ones((3, 3), precision), b=np.ones((3, 3), precision))
    run_case(desk)
    assert desk.summary()["device"].startswith(device)


def test_a_server_is_started_only_for_work_or_is_said_to_be_idle(desk):
    desk.have_frail_gpus("single")
    desk.run(*LARGE)
    assert servers(desk) == ["single"]
    for options in [*LARGE, "--sweep-on=workers"], []:
        assert "nothing to do" not in desk.run(*options).stdout
        assert servers(desk) == []
    done = desk.run("--servers=1")
    assert "the servers will have nothing to do" in done.stderr
    assert "1 server had nothing to do" in done.stdout


@pytest.mark.parametrize("operation", ["multiply", "subtract", "transpose", "dot", "norm1"])
def test_servers_that_hold_their_gpus_alone_take_large_matrices_in_pieces(desk, operation):
    desk.have_frail_gpus("exclusive")
    a, b = np.random.default_rng(1).normal(size=(2, 1500, 1501))
    b = b.T if operation == "multiply" else b
    write_case(desk, operation, a=a, **({} if operation in ("transpose", "norm1") else {"b": b}))
    run_case(desk, "--device=opencl", "--servers=1")
    assert desk.summary()["streamed"]
    expected = {
        "multiply": lambda: a @ b,
        "subtract": lambda: a - b,
        "transpose": lambda: a.T,
        "dot": lambda: (a * b).sum(),
        "norm1": lambda: np.linalg.norm(a, 1),
    }[operation]()
    found = result(desk) if np.ndim(expected) else desk.summary()["value"]
    np.testing.assert_allclose(found, expected, rtol=1e-10, atol=1e-11)
