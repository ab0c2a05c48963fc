"""Fit an `MLP` with torch, by minimising the weighted log loss."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

from enricher.methods.mlp import MLP

BATCH_SIZE = 1024
LEARNING_RATE = 0.01
ADAM_BETAS = (0.9, 0.99)
# Features are clipped to these quantiles, which are taken from at most so many rows.
_QUANTILES = (0.001, 0.999)
_QUANTILE_ROWS = 200_000
# Added to each feature's standard deviation, so that a nearly constant feature is not blown up.
_SCALE_SMOOTHING = 0.02
# About one candidate in twenty is gold.
_INITIAL_BIAS = -3.0


@dataclass
class Grouped:
    """More inputs, with linear weights of their own for each group of rows, such as a set or a language."""

    group: np.ndarray
    inputs: np.ndarray
    # The L2 penalty: one for all inputs, or one for each.
    decay: float | np.ndarray


@dataclass
class Table:
    names: Sequence[str]
    features: np.ndarray
    is_gold: np.ndarray
    weight: np.ndarray
    # Log-odds that the network only adds to.
    offset: np.ndarray | None = None
    grouped: dict[str, Grouped] = field(default_factory=dict)


class _Network(nn.Module):
    """A linear model plus one hidden layer, over standardised features."""

    def __init__(self, table: Table, units: int) -> None:
        super().__init__()
        width = table.features.shape[1]
        self.hidden = nn.Linear(width, units)
        self.output = nn.Linear(units, 1, bias=False)
        self.linear = nn.Linear(width, 1)
        nn.init.normal_(self.hidden.weight, std=width**-0.5)
        nn.init.zeros_(self.hidden.bias)
        nn.init.normal_(self.output.weight, std=0.1)
        nn.init.zeros_(self.linear.weight)
        nn.init.constant_(self.linear.bias, _INITIAL_BIAS if table.offset is None else 0)
        # In the order of the table's grouped inputs, each with a row for each group.
        self.grouped = nn.ParameterList()
        for grouped in table.grouped.values():
            self.grouped.append(torch.zeros(int(grouped.group.max()) + 1, grouped.inputs.shape[1]))

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        activations = self.hidden(features).relu()
        return (self.output(activations) + self.linear(features)).squeeze(1)


def train(
    table: Table, networks: int = 3, units: int = 16, steps: int = 6000, decay: float = 4e-4
) -> tuple[MLP, dict[str, np.ndarray]]:
    """Fit an ensemble of small networks. Their average is one network with all their units.

    Returns it, and the weights of the table's grouped inputs.
    """
    stride = len(table.features) // _QUANTILE_ROWS + 1
    lowest, highest = np.quantile(table.features[::stride], _QUANTILES, axis=0).astype(np.float32)
    features = table.features.clip(lowest, highest).astype(np.float32, copy=False)
    mean = features.mean(axis=0, dtype=float)
    scale = features.std(axis=0, dtype=float) + _SCALE_SMOOTHING
    features -= mean.astype(np.float32)
    features /= scale.astype(np.float32)

    ensemble = []
    for seed in range(networks):
        with reproducible(seed):
            network = _Network(table, units)
            _optimise(network, table, features, _batches(table.weight, steps, seed), decay)
        ensemble.append(network.state_dict())

    def stacked(name: str) -> np.ndarray:
        return np.stack([state[name].numpy() for state in ensemble])

    # The standardisation is folded into the weights, so that the product can use raw features.
    hidden = np.concatenate(stacked("hidden.weight")).T / scale[:, None]
    linear = stacked("linear.weight").mean(axis=0)[0] / scale
    averaged = MLP(
        names=list(table.names),
        lowest=lowest,
        highest=highest,
        hidden=hidden,
        hidden_bias=stacked("hidden.bias").ravel() - mean @ hidden,
        output=stacked("output.weight").ravel() / networks,
        linear=linear,
        bias=stacked("linear.bias").mean() - mean @ linear,
    )
    grouped_weights = {}
    for index, name in enumerate(table.grouped):
        grouped_weights[name] = stacked(f"grouped.{index}").mean(axis=0)
    # Rounded as it will be stored.
    return MLP.from_json(averaged.as_json()), grouped_weights


def write_weights(path: Path, weights: dict[str, Any]) -> None:
    """As JSON, with a line for each entry."""
    lines = []
    for name, value in weights.items():
        lines.append(f"{json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}")
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


@contextmanager
def reproducible(seed: int) -> Iterator[None]:
    """Seed torch and keep it on one thread, so that the result does not depend on the number of cores."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    torch.manual_seed(seed)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def linear_decay(optimiser: torch.optim.Optimizer, steps: int) -> torch.optim.lr_scheduler.LRScheduler:
    """A learning rate that falls to 0 over so many steps."""
    return torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: 1 - step / steps)


def _batches(weight: np.ndarray, steps: int, seed: int) -> np.ndarray:
    """The rows of each step. They are drawn by their weight, so that no time goes to those that hardly count."""
    probabilities = weight.astype(float)
    probabilities /= probabilities.sum()
    return np.random.default_rng(seed).choice(len(weight), (steps, BATCH_SIZE), p=probabilities)


def _optimise(network: _Network, table: Table, features: np.ndarray, batches: np.ndarray, decay: float) -> None:
    weights = [network.hidden.weight, network.output.weight, network.linear.weight]
    others = [network.hidden.bias, network.linear.bias, *network.grouped]
    parameters = [{"params": weights, "weight_decay": decay}, {"params": others}]
    optimiser = torch.optim.Adam(parameters, LEARNING_RATE, ADAM_BETAS, fused=True)
    schedule = linear_decay(optimiser, len(batches))
    for rows in batches:
        logits = network(_tensor(features[rows]))
        if table.offset is not None:
            logits = logits + _tensor(table.offset[rows])
        penalty = torch.zeros(())
        for grouped, group_weights in zip(table.grouped.values(), network.grouped, strict=True):
            for_every_group = _tensor(grouped.inputs[rows]) @ group_weights.T
            own_group = torch.as_tensor(grouped.group[rows], dtype=torch.long)
            logits = logits + for_every_group.gather(1, own_group[:, None]).squeeze(1)
            penalty = penalty + (_tensor(grouped.decay) * group_weights.square()).sum() / 2
        loss = binary_cross_entropy_with_logits(logits, _tensor(table.is_gold[rows])) + penalty
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()


def _tensor(values: np.ndarray | float) -> torch.Tensor:
    return torch.as_tensor(values, dtype=torch.float32)
