"""Fit a `MLP` by minimising the weighted log loss with Adam."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from enricher.methods.mlp import MLP
from enricher.methods.threads import one_thread

BATCH = 1024


@dataclass
class Grouped:
    """More inputs, with linear weights of their own for each group of rows, such as a set or a language."""

    group: np.ndarray
    inputs: np.ndarray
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


def train(
    table: Table, networks: int = 3, units: int = 16, steps: int = 6000, decay: float = 4e-4
) -> tuple[MLP, dict[str, np.ndarray]]:
    """Several small networks are fitted and averaged, which is one network with all their units.

    Returns it, and the weights of the table's grouped inputs.
    """
    lowest, highest = np.quantile(table.features[:: len(table.features) // 200_000 + 1], [0.001, 0.999], axis=0)
    features = table.features.clip(lowest.astype(np.float32), highest.astype(np.float32))
    centre, spread = features.mean(axis=0, dtype=float), features.std(axis=0, dtype=float) + 0.02
    features -= centre.astype(np.float32)
    features /= spread.astype(np.float32)
    with one_thread():
        fitted = [_Descent(table, features, units, decay, seed).run(steps) for seed in range(networks)]
    mean = {name: np.mean([one[name] for one in fitted], axis=0) for name in fitted[0]}
    hidden, linear = (
        np.concatenate([one["hidden"] for one in fitted], axis=1) / spread[:, None],
        mean["linear"] / spread,
    )
    hidden_bias = np.concatenate([one["hidden_bias"] for one in fitted]) - centre @ hidden
    output = np.concatenate([one["output"] for one in fitted]) / networks
    network = MLP(
        list(table.names), lowest, highest, hidden, hidden_bias, output, linear, mean["bias"][0] - centre @ linear
    )
    return MLP.from_json(network.as_json()), {name: mean[name] for name in table.grouped}


def write_weights(path: Path, weights: dict[str, Any]) -> None:
    lines = (f"{json.dumps(name)}: {json.dumps(value, ensure_ascii=False)}" for name, value in weights.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


class Adam:
    """Changes the weights in place, at a rate that falls to 0 over so many steps."""

    def __init__(self, weights: Sequence[np.ndarray], rate: float, steps: int, decay: float = 0) -> None:
        self._weights, self._rate, self._steps, self._decay = weights, rate, steps, decay
        self._momenta, self._scales = ([0 * values for values in weights] for _ in range(2))
        self._taken = 0

    def step(self, gradients: Iterable[np.ndarray]) -> None:
        self._taken += 1
        rate = self._rate * (1 - self._taken / self._steps)
        for values, gradient, momentum, scale in zip(
            self._weights, gradients, self._momenta, self._scales, strict=True
        ):
            momentum += 0.1 * (gradient - momentum)
            scale += 0.01 * (gradient**2 - scale)
            values -= rate * (momentum / (np.sqrt(scale / (1 - 0.99**self._taken)) + 1e-8) + self._decay * values)


class _Descent:
    def __init__(self, table: Table, features: np.ndarray, units: int, decay: float, seed: int) -> None:
        self._table, self._features, self._decay = table, features, decay
        self._random = np.random.default_rng(seed)
        width = features.shape[1]
        initial = {
            "hidden": self._random.normal(0, width**-0.5, (width, units)),
            "hidden_bias": np.zeros(units),
            "output": self._random.normal(0, 0.1, units),
            "linear": np.zeros(width),
            "bias": np.full(1, -3.0 if table.offset is None else 0),
            **{name: np.zeros((one.group.max() + 1, one.inputs.shape[1])) for name, one in table.grouped.items()},
        }
        self._weights = {name: values.astype(np.float32) for name, values in initial.items()}

    def run(self, steps: int) -> dict[str, np.ndarray]:
        weights, shares = self._weights, self._table.weight.astype(float)
        adam = Adam(list(weights.values()), 0.01, steps)
        # Rows are drawn by their weight, so that no time goes to those that hardly count.
        rows = np.repeat(np.arange(len(shares)), self._random.multinomial(steps * BATCH, shares / shares.sum()))
        for batch in self._random.permutation(rows).reshape(steps, BATCH):
            adam.step(map(self._gradients(batch).__getitem__, weights))
        return weights

    def _gradients(self, batch: np.ndarray) -> dict[str, np.ndarray]:
        table, weights, features = self._table, self._weights, self._features[batch]
        units = np.maximum(features @ weights["hidden"] + weights["hidden_bias"], 0)
        log_odds = units @ weights["output"] + features @ weights["linear"] + weights["bias"]
        log_odds += 0 if table.offset is None else table.offset[batch]
        grouped = {
            name: (np.eye(len(weights[name]), dtype=np.float32)[one.group[batch]], one.inputs[batch].astype(np.float32))
            for name, one in table.grouped.items()
        }
        for name, (membership, inputs) in grouped.items():
            log_odds += (inputs @ weights[name].T * membership).sum(axis=1)
        error = (1 / (1 + np.exp(-log_odds)) - table.is_gold[batch]) / len(batch)
        unit_error = np.outer(error, weights["output"]) * (units > 0)
        return {
            "hidden": features.T @ unit_error + self._decay * weights["hidden"],
            "hidden_bias": unit_error.sum(axis=0),
            "output": units.T @ error + self._decay * weights["output"],
            "linear": features.T @ error + self._decay * weights["linear"],
            "bias": error.sum(keepdims=True),
            **{
                name: (membership.T * error) @ inputs + table.grouped[name].decay * weights[name]
                for name, (membership, inputs) in grouped.items()
            },
        }
