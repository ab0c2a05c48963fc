"""What a ranking method returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from enricher.nlp.candidates import Candidates


@dataclass(frozen=True)
class Workings:
    """How a method came to its scores. Each array has an entry, or a row, for each candidate."""

    features: dict[str, np.ndarray]
    # These add up, with the base, to the score or, if that is a probability, to its log-odds.
    parts: dict[str, np.ndarray]
    base: float
    # The candidates that are nodes of the semantic graph, and every candidate's edges to them.
    nodes: list[int]
    edges: np.ndarray


@dataclass(frozen=True)
class Ranking:
    candidates: Candidates
    # One for each candidate; higher is better.
    scores: np.ndarray
    # A candidate must score more than this to be a keyphrase at all.
    least: float = -np.inf
    workings: Callable[[], Workings] | None = None
    # For `yrank`, its scores before a profile or a rule had a say. They are the evidence for topics.
    base_scores: np.ndarray | None = None

    @property
    def is_probability(self) -> bool:
        return self.least > 0
