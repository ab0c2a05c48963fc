"""The fitted weights that fuse a candidate's features into one score. `benchmarks/fit_weights.py` makes them."""

import json
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np

from enricher.text.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Fusion:
    """A linear part and one small hidden layer, over features cut to the range that was seen in fitting."""

    # The features that the arrays were fitted for, in their order.
    names: list[str]
    lowest: np.ndarray
    highest: np.ndarray
    hidden: np.ndarray
    hidden_bias: np.ndarray
    output: np.ndarray
    linear: np.ndarray
    bias: float
    # For the features of phrases that a collection shares.
    collection: np.ndarray
    # For each language, common words with how well each opens, closes and fills a keyphrase.
    word_priors: dict[str, dict[str, list[float]]]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Fusion":
        arrays = ("lowest", "highest", "hidden", "hidden_bias", "output", "linear", "collection")
        values: dict[str, Any] = {name: np.array(stored[name], np.float32) for name in arrays}
        return cls(**stored | values)

    def log_odds(self, features: np.ndarray) -> np.ndarray:
        features = self._cut(features)
        return (
            np.maximum(features @ self.hidden + self.hidden_bias, 0) @ self.output + features @ self.linear + self.bias
        )

    def contributions(self, features: np.ndarray) -> np.ndarray:
        """What each feature adds to each candidate's log-odds, over those of the document's average candidate.

        Each hidden unit's change is shared among its inputs in proportion, so the parts add up exactly.
        """
        features = self._cut(features).astype(np.float64)
        average = features.mean(axis=0)
        before, after = (values @ self.hidden + self.hidden_bias for values in (average, features))
        change = after - before
        slopes = np.divide(np.maximum(after, 0) - np.maximum(before, 0), change, out=0 * change, where=change != 0)
        return (features - average) * ((slopes * self.output) @ self.hidden.T + self.linear)

    def _cut(self, features: np.ndarray) -> np.ndarray:
        return np.minimum(np.maximum(features, self.lowest), self.highest)


@cache
def fitted_fusion() -> Fusion:
    return Fusion.from_json(json.loads(files("enricher.methods.yrank").joinpath("weights.json").read_bytes()))


@lru_cache(maxsize=32)
def prior_directions(fusion: Fusion, lexicon: Lexicon) -> np.ndarray:
    """Extend the priors of the listed words to every word, as three directions in whichever vectors are in use."""
    priors = fusion.word_priors.get(lexicon.language.code)
    width = lexicon.vectors.matrix.shape[1]
    if not priors:
        return np.zeros((width, 3), np.float32)
    vectors = lexicon.vectors.unit_vectors(list(priors)).astype(np.float64)
    # The ridge keeps vectors of the user's own, which fit the priors less well, from exaggerating them.
    ridge = 0.02 * len(priors) / width * np.eye(width)
    return np.linalg.solve(vectors.T @ vectors + ridge, vectors.T @ np.array(list(priors.values()))).astype(np.float32)
