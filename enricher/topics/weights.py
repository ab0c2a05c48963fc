"""The fitted weights for topics. `training/fit_topics.py` makes them."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from enricher.methods.mlp import MLP


@dataclass(frozen=True, eq=False)
class TopicWeights:
    # Whether a document has a topic: from its own text, with similar documents too, and with people's tags too.
    own: MLP
    with_similar: MLP
    with_tags: MLP
    # Whether a phrase is a topic at all, and for common English words what their meaning adds to that.
    worth: MLP
    word_worth: dict[str, float]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TopicWeights":
        own, with_similar, with_tags, worth = (
            MLP.from_json(stored[name]) for name in ("own", "with_similar", "with_tags", "worth")
        )
        return cls(own, with_similar, with_tags, worth, stored["word_worth"])


@cache
def fitted_weights() -> TopicWeights:
    return TopicWeights.from_json(json.loads(files("enricher.topics").joinpath("weights.json").read_bytes()))
