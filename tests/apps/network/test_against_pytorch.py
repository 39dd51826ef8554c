"""Outputs and ten steps of training, against the answers of scripts/torch_networks.py."""

import json
from pathlib import Path

import numpy as np
import pytest

PEERS = Path(__file__).parents[2] / "peers" / "networks"
CASES = sorted(PEERS.glob("*.toml"))


def tensors_in(file):
    content = file.read_bytes()
    body = 8 + int.from_bytes(content[:8], "little")
    header = json.loads(content[8:body])
    del header["__metadata__"]
    return {
        name: np.frombuffer(content[body:][slice(*entry["data_offsets"])], "<f4").reshape(
            entry["shape"]
        )
        for name, entry in header.items()
    }


def tolerance(case):
    """Single precision has a mean of 10,000 to 5e-4 of the spread; elsewhere roundings add up."""
    return 2e-3 if case.stem == "far" else 2e-5


def assert_near(ours, theirs, case):
    np.testing.assert_allclose(ours, theirs, rtol=1e-6, atol=tolerance(case))
    assert np.shape(ours) == np.shape(theirs)


@pytest.fixture
def device(request, desk):
    if f"no {request.param} device" in desk.call("devices").stdout:
        pytest.skip(f"there is no {request.param} device")
    return f"--device={request.param}"


@pytest.mark.parametrize("device", ["cpu", "opencl", "cuda"], indirect=True)
def test_outputs_are_those_of_pytorch(desk, device):
    desk.call("run", *CASES, device, "--servers=0", "--set=training.epochs=0", "--out=out")
    for case in CASES:
        ours = np.load(desk.folder / "out" / case.stem / "predictions.npy")
        assert_near(ours, np.load(case.with_suffix(".npz"))["before"], case)


# Of seven servers, one has no row of the last batch.
@pytest.mark.parametrize(
    ("device", "servers"),
    [("cpu", 0), ("cpu", 2), ("cpu", 7), ("opencl", 0), ("opencl", 2), ("cuda", 0), ("cuda", 2)],
    indirect=["device"],
)
def test_ten_steps_are_those_of_pytorch(desk, device, servers):
    desk.call("run", *CASES, device, f"--servers={servers}", "--out=out")
    for case in CASES:
        out, theirs = f"out/{case.stem}", dict(np.load(case.with_suffix(".npz")))
        summary = desk.summary(out)
        assert (summary["steps"], len(summary["servers"])) == (10, servers)
        ours = tensors_in(desk.folder / out / "model.safetensors") | {
            "after": np.load(desk.folder / out / "predictions.npy"),
            "losses": desk.column("history.csv", "loss", out),
            "test_loss": summary["test_loss"],
        }
        assert ours.keys() == theirs.keys() - {"before"}
        for name, value in ours.items():
            assert_near(value, theirs[name], case)
