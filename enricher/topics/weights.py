"""The fitted weights for topics. `training/fit_topics.py` makes them."""

import json
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import Any

from enricher.methods.mlp import MLP


@dataclass(frozen=True, eq=False)
class TopicWeights:
    # Whether a document has a topic: from its own text alone; set against a sample, which gives pseudo-labels; with a
    # classifier of those; and with one of tags.
    own: MLP
    in_sample: MLP
    with_similar: MLP
    with_tags: MLP
    # Whether a collection's editors would use a candidate as a topic at all.
    prior: MLP

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TopicWeights":
        return cls(**{field.name: MLP.from_json(stored[field.name]) for field in fields(cls)})

    def as_json(self) -> dict[str, Any]:
        return {name: mlp.as_json() for name, mlp in vars(self).items()}


@cache
def fitted_weights() -> TopicWeights:
    return TopicWeights.from_json(json.loads(files("enricher.topics").joinpath("weights.json").read_bytes()))
