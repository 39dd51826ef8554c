"""A small task: telling which quarter of a noisy image is bright."""

import numpy as np
import pytest

CASE = """\
kind = "network"
layers = [
  { type = "conv", filters = 4, kernel = 3, padding = "same", activation = "relu" },
  { type = "max_pool", size = 2 },
  { type = "dropout", rate = 0.1 },
  { type = "dense", units = 8 },
  { type = "batch_norm", activation = "relu" },
  { type = "dense", units = 4, activation = "softmax" },
]
[data]
train_x = "x.npy"
train_y = "y.npy"
test_x = "test_x.npy"
test_y = "test_y.npy"
[training]
learning_rate = 0.01
batch = 16
epochs = 3
"""


class Task:
    """net.toml and its data. 129 examples leave one row over."""

    def __init__(self, desk):
        self.desk, self.folder = desk, desk.folder
        draws = np.random.default_rng(1)
        self.y = draws.integers(4, size=129)
        self.x = draws.integers(160, size=(129, 3, 6, 6), dtype=np.uint8)
        for image, label in zip(self.x, self.y, strict=True):
            image[:, label // 2 * 3 :, label % 2 * 3 :][:, :3, :3] += 60
        self.save(x=self.x, y=self.y, test_x=self.x[:50], test_y=self.y[:50])
        (self.folder / "net.toml").write_text(CASE)

    def save(self, **arrays):
        for name, array in arrays.items():
            np.save(self.folder / name, array)

    def run(self, *changes, options=(), out="out", case="net.toml", status=0):
        words = [f"--set={change}" for change in changes]
        return self.desk.call("run", case, f"--out={out}", *words, *options, status=status)

    def refusal(self, *changes, case="net.toml"):
        return self.desk.call("check", case, *(f"--set={c}" for c in changes), status=2).stderr

    def predictions(self, out="out"):
        return np.load(self.folder / out / "predictions.npy")

    def model(self, out="out"):
        return (self.folder / out / "model.safetensors").read_bytes()


@pytest.fixture
def task(desk):
    return Task(desk)
