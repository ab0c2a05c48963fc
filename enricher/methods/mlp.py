"""A multilayer perceptron that turns a row of features into log-odds. `training/mlp.py` fits one."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

BIAS = "bias"


@dataclass(frozen=True, eq=False)
class MLP:
    """A linear part and one small hidden layer, over features cut to the range that was seen in fitting."""

    # The features that the arrays were fitted for, in their order.
    names: list[str]
    lowest: np.ndarray
    highest: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    linear: np.ndarray
    bias: np.ndarray

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "MLP":
        arrays = [np.array(stored[field.name], np.float32) for field in fields(cls)[1:]]
        return cls(stored["names"], *arrays)

    def as_json(self) -> dict[str, Any]:
        stored = {"names": self.names}
        for field in fields(self)[1:]:
            array = np.asarray(getattr(self, field.name), float)
            stored[field.name] = array.round(5).tolist()
        return stored

    def adjusted(self, adjustments: Mapping[str, float]) -> "MLP":
        """With these added to the linear weights of the features that they name, and to `BIAS`."""
        added = np.array([adjustments.get(name, 0) for name in self.names], np.float32)
        return replace(self, linear=self.linear + added, bias=self.bias + np.float32(adjustments.get(BIAS, 0)))

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        features = self.clip(features)
        units = np.maximum(features @ self.hidden + self.hidden_bias, 0)
        return units @ self.output + features @ self.linear + self.bias

    def contributions(self, features: np.ndarray) -> np.ndarray:
        """What each feature adds to each row's log-odds, over those of the average row.

        Each hidden unit's change is shared among its inputs in proportion, so the parts add up exactly.
        """
        features = self.clip(features).astype(np.float64)
        average = features.mean(axis=0)
        before = average @ self.hidden + self.hidden_bias
        after = features @ self.hidden + self.hidden_bias
        change = after - before
        slopes = np.divide(np.maximum(after, 0) - np.maximum(before, 0), change, out=0 * change, where=change != 0)
        return (features - average) * ((slopes * self.output) @ self.hidden.T + self.linear)

    def clip(self, features: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(features, self.lowest), self.highest)
