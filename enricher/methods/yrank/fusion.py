"""The fitted weights that fuse a candidate's features into one score. `training/fit_ranker.py` makes them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

import numpy as np

from enricher.methods.mlp import MLP
from enricher.nlp.lexicon import Lexicon


@dataclass(frozen=True, eq=False)
class Fusion:
    # From the document alone, and what a collection's profile adds to that.
    alone: MLP
    collection: MLP
    # In place of `alone`, for a language that is read with no tagger and no vectors.
    untagged: MLP
    # For each language, common words with how well each opens, closes and fills a keyphrase.
    word_priors: dict[str, dict[str, list[float]]]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Fusion":
        return cls(
            alone=MLP.from_json(stored["alone"]),
            collection=MLP.from_json(stored["collection"]),
            untagged=MLP.from_json(stored["untagged"]),
            word_priors=stored["word_priors"],
        )

    def network_for(self, lexicon: Lexicon) -> MLP:
        return self.alone if lexicon.has_tagger else self.untagged


@cache
def fitted_fusion() -> Fusion:
    return Fusion.from_json(json.loads(files("enricher.methods.yrank").joinpath("weights.json").read_bytes()))


@lru_cache(maxsize=32)
def prior_directions(fusion: Fusion, lexicon: Lexicon) -> np.ndarray:
    """Extend the priors of the listed words to every word, as three directions in whichever vectors are in use."""
    priors = fusion.word_priors.get(lexicon.language.code)
    if priors and lexicon.has_tagger:
        return directions_for(priors, lexicon)
    return np.zeros((lexicon.vectors.matrix.shape[1], 3), np.float32)


def directions_for(priors: Mapping[str, float | list[float]], lexicon: Lexicon) -> np.ndarray:
    width = lexicon.vectors.matrix.shape[1]
    vectors = lexicon.vectors.unit_vectors(list(priors)).astype(np.float64)
    # The ridge keeps vectors of the user's own, which fit the priors less well, from exaggerating them.
    ridge = 0.02 * len(priors) / width * np.eye(width)
    return np.linalg.solve(vectors.T @ vectors + ridge, vectors.T @ np.array(list(priors.values()))).astype(np.float32)
