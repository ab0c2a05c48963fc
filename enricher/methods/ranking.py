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


Method = Callable[[Document], Ranking]
