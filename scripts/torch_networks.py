#!/usr/bin/env python3
"""A network case as a PyTorch module. Run alone, it writes the answers in tests/peers/networks."""

import importlib
import math
import tomllib
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

torch = importlib.import_module("torch")
nn, functional = torch.nn, torch.nn.functional
safetensors = importlib.import_module("safetensors.torch")

Keys = dict[str, Any]
Step = Callable[..., Any]

ACTIVATIONS: dict[str, Step] = {
    "linear": lambda x: x,
    "relu": functional.relu,
    "leaky_relu": functional.leaky_relu,
    "elu": functional.elu,
    "sigmoid": torch.sigmoid,
    "tanh": torch.tanh,
    "softmax": lambda x: x.softmax(1),
}
LOSSES: dict[str, Step] = {
    "mse": functional.mse_loss,
    "mae": functional.l1_loss,
    "binary_cross_entropy": functional.binary_cross_entropy_with_logits,
    "cross_entropy": functional.cross_entropy,
}


def pair(value: Any) -> tuple[int, int]:
    return (value, value) if isinstance(value, int) else (value[0], value[1])


def convolution(keys: Keys, x: Any) -> tuple[Any, Step]:
    kernel, stride = pair(keys["kernel"]), pair(keys.get("stride", 1))
    padding = keys.get("padding", "valid")
    if padding != "same" or stride == (1, 1):
        module = nn.Conv2d(x.shape[1], keys["filters"], kernel, stride, padding)
        return module, module
    # PyTorch has no "same" with a stride, so this is TensorFlow's rule.
    module = nn.Conv2d(x.shape[1], keys["filters"], kernel, stride)
    rows, columns = (
        max(0, (math.ceil(side / step) - 1) * step + size - side)
        for side, size, step in zip(x.shape[2:], kernel, stride, strict=True)
    )
    margins = [columns // 2, columns - columns // 2, rows // 2, rows - rows // 2]
    return module, lambda x: module(functional.pad(x, margins))


def layer_for(keys: Keys, x: Any) -> tuple[Any, Step]:
    """The module that holds its parameters, if it has any, and what it does."""
    match keys["type"]:
        case "dense":
            module = nn.Linear(x[0].numel(), keys["units"])
            return module, lambda x: module(x.flatten(1))
        case "conv":
            return convolution(keys, x)
        case "batch_norm":
            kind = nn.BatchNorm2d if x.dim() == 4 else nn.BatchNorm1d
            module = kind(x.shape[1], keys.get("epsilon", 1e-5), keys.get("momentum", 0.1))
            return module, module
        case "dropout":
            module = nn.Dropout(keys["rate"])
            return module, module
    return None, partial(plain_layer, keys)


def plain_layer(keys: Keys, x: Any, *others: Any) -> Any:
    match keys["type"]:
        case "max_pool":
            return functional.max_pool2d(x, keys["size"], keys.get("stride"))
        case "average_pool":
            return functional.avg_pool2d(x, keys["size"], keys.get("stride"))
        case "softmax":
            return x.softmax(1)
        case "reshape" | "flatten":
            return x.reshape(len(x), *keys.get("shape", [-1]))
        case "pad":
            top, left = pair(keys["padding"])
            return functional.pad(x, [left, left, top, top])
        case "upsample":
            return functional.interpolate(x, scale_factor=pair(keys["size"]))
        case "concatenate":
            return torch.cat([x, *others], 1)
    return sum(others, x)  # an addition, or an activation alone


class Network:
    """`modules` has the names and shapes of model.safetensors."""

    def __init__(self, case: Keys, examples: Any) -> None:
        self.training = case["training"]
        self.modules = nn.ModuleDict()
        self.steps: list[tuple[str, list[str], Step, Step]] = []
        values, ordinals = {"input": examples}, Counter[str]()
        for keys in case["layers"]:
            ordinals[keys["type"]] += 1
            name = keys.get("name", f"{keys['type']}{ordinals[keys['type']]}")
            inputs = keys.get("inputs", [[*values][-1]])
            module, step = layer_for(keys, values[inputs[0]])
            if module is not None:
                self.modules[name] = module.eval()
            values[name] = step(*(values[each] for each in inputs))
            self.steps.append((name, inputs, step, ACTIVATIONS[keys.get("activation", "linear")]))
        self.modules.train()

    def __call__(self, x: Any, as_scores: bool = False) -> Any:
        values = {"input": x}
        for name, inputs, step, activation in self.steps:
            x = step(*(values[each] for each in inputs))
            values[name] = x = x if as_scores and name == self.steps[-1][0] else activation(x)
        return x

    def loss(self, x: Any, y: Any) -> Any:
        kind = self.training["loss"]
        return LOSSES[kind](self(x, as_scores=kind.endswith("entropy")), y)

    def optimizer(self, **options: bool) -> Any:
        keys, parameters = self.training, self.modules.parameters()
        if keys["optimizer"] == "sgd":
            return torch.optim.SGD(parameters, keys["learning_rate"], keys.get("momentum", 0))
        betas = keys.get("beta1", 0.9), keys.get("beta2", 0.999)
        return torch.optim.Adam(parameters, keys["learning_rate"], betas, **options)

    def penalty(self) -> Any:
        l1, l2 = self.training.get("l1", 0), self.training.get("l2", 0)
        weights = [each for each in self.modules.parameters() if each.dim() > 1]
        return sum(l1 * each.abs().sum() + l2 / 2 * each.square().sum() for each in weights)


def scheduler_for(optimizer: Any, keys: Keys) -> Any:
    schedulers = torch.optim.lr_scheduler
    if keys.get("schedule") == "cosine":
        return schedulers.CosineAnnealingLR(optimizer, keys["epochs"])
    return schedulers.StepLR(optimizer, keys.get("decay_epochs", 1), keys.get("decay", 1))


def write_answers(file: Path) -> None:
    """From PyTorch's own first weights, in double precision, with the examples in their order."""
    case = tomllib.loads(file.read_text())
    x, y = (torch.from_numpy(np.load(file.parent / case["data"][f"train_{v}"])) for v in "xy")
    torch.manual_seed(1)
    network = Network(case, x)
    safetensors.save_file(network.modules.state_dict(), file.parent / case["model"])
    network.modules.double().eval()
    x, y = x.double(), y.double() if y.is_floating_point() else y
    before = network(x).detach()
    network.modules.train()
    optimizer, batch = network.optimizer(), network.training["batch"]
    scheduler, losses = scheduler_for(optimizer, network.training), []
    for _ in range(network.training["epochs"]):
        losses.append(0.0)
        for inputs, targets in zip(x.split(batch), y.split(batch), strict=True):
            optimizer.zero_grad()
            loss = network.loss(inputs, targets)
            (loss + network.penalty()).backward()
            optimizer.step()
            losses[-1] += loss.item() * len(inputs) / len(x)
        scheduler.step()
    network.modules.eval()
    answers = {"before": before, "after": network(x), "test_loss": network.loss(x, y)}
    answers |= {k: v for k, v in network.modules.state_dict().items() if v.is_floating_point()}
    arrays = {name: value.detach().float().numpy() for name, value in answers.items()}
    np.savez_compressed(file.with_suffix(".npz"), losses=losses, **arrays)


def main() -> None:
    folder = Path(__file__).resolve().parents[1] / "tests" / "peers" / "networks"
    draws = np.random.default_rng(1)
    floats = {
        "images": draws.normal(size=(14, 2, 7, 9)),
        "masks": draws.uniform(size=(14, 2, 6, 8)),
        "far_features": draws.normal(1e4, 1, (14, 5)),
        "values": draws.normal(size=(14, 3)),
    }
    for name, array in floats.items():
        np.save(folder / name, array.astype(np.float32))
    np.save(folder / "labels", draws.integers(4, size=14))
    for file in sorted(folder.glob("*.toml")):
        write_answers(file)


if __name__ == "__main__":
    main()
