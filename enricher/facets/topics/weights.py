"""The fitted weights for topics. `benchmarks/fit_topics.py` makes them."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

from enricher.methods.network import Network


@dataclass(frozen=True, eq=False)
class TopicWeights:
    # Whether a document has a topic: from its own text, with similar documents too, and with people's tags too.
    own: Network
    with_similar: Network
    with_tags: Network
    # Whether a phrase is a topic at all, and for common English words what their meaning adds to that.
    worth: Network
    word_worth: dict[str, float]

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "TopicWeights":
        own, with_similar, with_tags, worth = (
            Network.from_json(stored[name]) for name in ("own", "with_similar", "with_tags", "worth")
        )
        return cls(own, with_similar, with_tags, worth, stored["word_worth"])


@cache
def fitted_weights() -> TopicWeights:
    return TopicWeights.from_json(json.loads(files("enricher.facets.topics").joinpath("weights.json").read_bytes()))
