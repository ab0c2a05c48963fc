"""What a ranking method returns."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from enricher.text.candidates import Candidates
from enricher.text.document import Document


@dataclass(frozen=True)
class Ranking:
    candidates: Candidates
    # One for each candidate; higher is better.
    scores: np.ndarray
    # A candidate must score more than this to be a keyphrase at all.
    least: float = -np.inf

    @property
    def is_probability(self) -> bool:
        return self.least > 0


Method = Callable[[Document], Ranking]
