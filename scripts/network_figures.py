#!/usr/bin/env python3
"""Times training beside PyTorch, and measures accuracy. Needs torch, safetensors and NumPy."""

import argparse
import gzip
import sys
import tempfile
import time
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from measuring import CORES, ROOT, Figure, Runner, show
from torch_networks import Network, safetensors, torch

# The example, the shape of an image, and the steps of an epoch on a processor.
MODELS = {"mlp": ((1, 28, 28), 200), "vgg3_batch_norm": ((3, 32, 32), 20)}
EPOCHS = 4  # the first warms up


def keys_of(model: str) -> dict[str, Any]:
    return tomllib.loads((ROOT / "configs" / f"network_{model}.toml").read_text())


def graphed(step: Callable[[Any], None], rows: Any) -> Callable[[Any], None]:
    side, graph, kept = torch.cuda.Stream(), torch.cuda.CUDAGraph(), rows.clone()
    side.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(side):
        for _ in range(3):
            step(kept)
    torch.cuda.current_stream().wait_stream(side)
    with torch.cuda.graph(graph):
        step(kept)

    def replay(rows: Any) -> None:
        kept.copy_(rows)
        graph.replay()

    return replay


def torch_rate(model: str, x: Any, y: Any, batch: int, device: str, way: str) -> float:
    """Examples a second, which lie on the device. All but "eager" use PyTorch's faster ways."""
    torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    x, y = torch.from_numpy(x), torch.from_numpy(y)
    network = Network(keys_of(model), x[:2])
    order = torch.channels_last if way == "tuned" else torch.contiguous_format
    network.modules.to(device, memory_format=order)
    x, y = x.to(device, memory_format=order), y.to(device)
    optimizer = network.optimizer(
        **{} if way == "eager" else {"fused": True, "capturable": way == "graphs"}
    )

    def step(rows: Any) -> None:
        optimizer.zero_grad()
        network.loss(x[rows], y[rows]).backward()
        optimizer.step()

    run = graphed(step, torch.arange(batch, device=device)) if way == "graphs" else step
    ends = []
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(x), device=device).split(batch):
            run(rows)
        assert next(network.modules.parameters()).isfinite().all()
        ends.append(time.perf_counter())
    return (EPOCHS - 1) * len(x) / (ends[-1] - ends[0])


def speeds(runner: Runner, device: str) -> Iterator[Figure]:
    draws, on_gpu = np.random.default_rng(1), device == "cuda"
    for model, (shape, steps) in MODELS.items():
        for batch in (64, 1024):
            count = 51_200 if on_gpu else max(64 * steps // batch, 2) * batch
            x, y = draws.random((count, *shape), np.float32), draws.integers(10, size=count)
            np.save(runner.scratch / "x", x)
            np.save(runner.scratch / "y", y)
            files = f"data={{train_x='{runner.scratch}/x.npy', train_y='{runner.scratch}/y.npy'}}"
            changes = [
                files,
                f"training.batch={batch}",
                f"training.epochs={EPOCHS}",
                "training.validation=0",
            ]
            run = runner.run(
                f"network_{model}", f"--device={device}", *(f"--set={c}" for c in changes)
            )
            ours = run.summary["examples_per_second"]
            yield Figure(f"{model}, batch {batch}, {device}", f"{ours:,.0f} examples/s")
            for way in ("eager", "graphs" if on_gpu else "tuned"):
                theirs = torch_rate(model, x, y, batch, device, way)
                least = 0 if way != "eager" else 2 if on_gpu and batch == 64 else 1
                measured = f"{ours / theirs:.2f} times its {theirs:,.0f}"
                target = f"{least} times" if least else ""
                yield Figure(f"  PyTorch, {way}", measured, target, ours >= least * theirs)


def accuracies(runner: Runner, device: str) -> Iterator[Figure]:
    for model, least in (("mlp", 88), ("vgg3_batch_norm", 93)):
        run = runner.run(f"network_{model}", f"--device={device}")
        percent = 100 * run.summary["test_accuracy"]
        measured = f"{percent:.2f} % in {run.seconds:.0f} s, {run.megabytes['master']:.0f} MB"
        yield Figure(f"{model} on Fashion-MNIST", measured, f"{least} %", percent >= least)

        with gzip.open(keys_of(model)["data"]["test_x"]) as file:
            images = np.frombuffer(file.read(), np.uint8, offset=16).reshape(-1, 1, 28, 28)
        x = torch.from_numpy(images[:1000] / np.float32(255))
        network = Network(keys_of(model), x[:2])
        network.modules.eval().load_state_dict(
            safetensors.load_file(run.folder / "model.safetensors")
        )
        gap = abs(
            network(x).detach().numpy() - np.load(run.folder / "predictions.npy")[:1000]
        ).max()
        yield Figure("  its model in PyTorch", f"differs by {gap:.1e}", "1e-4", gap < 1e-4)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["speed", "accuracy"])
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--program", type=Path, default=ROOT / "build" / "bin" / "viaduct")
    options = parser.parse_args()
    torch.set_num_threads(CORES)
    print(f"PyTorch {torch.__version__}, {CORES} cores")
    with tempfile.TemporaryDirectory() as scratch:
        measure = speeds if options.what == "speed" else accuracies
        sys.exit(not show(measure(Runner(options.program, Path(scratch)), options.device)))


if __name__ == "__main__":
    main()
