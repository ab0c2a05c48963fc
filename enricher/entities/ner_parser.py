"""The greedy transition-based parser with which spaCy finds named entities, in NumPy.

Outside an entity its move depends on the current token alone, so one product of matrices decides all of those. Inside
one, it also reads the entity's first token and the token before the current one, and only decides whether to close.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

# In tokens. With no limit, a text that is one run of names would take quadratic time.
_LONGEST_ENTITY = 40


@dataclass(frozen=True, eq=False)
class NerParser:
    # The first layer: a matrix each for the current token, the entity's first, and the previous one.
    tokens: np.ndarray
    outside_bias: np.ndarray
    inside_bias: np.ndarray
    # Scores the moves outside an entity: none, then an entity of one token for each label, then a longer one for each.
    opening: np.ndarray
    opening_bias: np.ndarray
    # For each label, how much better it is to close the entity than to go on.
    closing: np.ndarray
    closing_bias: np.ndarray

    @classmethod
    def load(cls, path: Path) -> "NerParser":
        with np.load(path) as stored:
            return cls(**stored)

    def entities(self, contexts: np.ndarray) -> list[tuple[int, int, int]]:
        """Each one's start, end and label, from the vectors of a text's tokens."""
        labels = len(self.closing)
        current = contexts @ self.tokens[0]
        scores = _maxout(current + self.outside_bias) @ self.opening + self.opening_bias
        # The last token cannot begin a longer entity.
        scores[-1, 1 + labels :] = -np.inf
        moves = scores.argmax(axis=1)
        starts = moves.nonzero()[0]
        is_longer, labels_of = np.divmod(moves[starts] - 1, labels)
        ends = starts + 1
        longer = is_longer.nonzero()[0]
        if len(longer):
            ends[longer] = self._ends(contexts, current, starts[longer], labels_of[longer])

        entities = []
        last_end = 0
        for start, end, label in zip(starts.tolist(), ends.tolist(), labels_of.tolist(), strict=True):
            if start >= last_end:
                entities.append((start, end, label))
                last_end = end
        return entities

    def _ends(self, contexts: np.ndarray, current: np.ndarray, starts: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Where the entities close that are opened at these tokens. All go forward together, a token at a time."""
        of_first = contexts[starts] @ self.tokens[1] + self.inside_bias
        ends = starts + 1
        still_open = np.arange(len(starts))
        for _ in range(_LONGEST_ENTITY - 1):
            tokens = ends[still_open]
            own_labels = labels[still_open]
            units = _maxout(current[tokens] + contexts[tokens - 1] @ self.tokens[2] + of_first[still_open])
            closes = np.vecdot(units, self.closing[own_labels]) > -self.closing_bias[own_labels]
            ends[still_open] = tokens + 1
            still_open = still_open[~closes & (tokens + 1 < len(contexts))]
            if not len(still_open):
                break
        return ends


def _maxout(pieces: np.ndarray) -> np.ndarray:
    units = pieces.shape[1] // 2
    return np.maximum(pieces[:, :units], pieces[:, units:])
