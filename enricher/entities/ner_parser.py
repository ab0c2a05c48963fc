"""The greedy transition-based parser with which spaCy finds named entities, in NumPy.

Outside an entity its move depends on the current token alone, so one product of matrices decides all of those. Inside
one, it also reads the entity's first token and the token before the current one, and only decides whether to close.
"""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

_TOKENS_AT_ONCE = 6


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
        entities = []
        end = 0
        for start, move in zip(starts.tolist(), moves[starts].tolist(), strict=True):
            if start < end:
                continue
            is_longer, label = divmod(move - 1, labels)
            end = self._end(contexts, current, start, label) if is_longer else start + 1
            entities.append((start, end, label))
        return entities

    def _end(self, contexts: np.ndarray, current: np.ndarray, start: int, label: int) -> int:
        of_first = contexts[start] @ self.tokens[1] + self.inside_bias
        least = -self.closing_bias[label].item()
        for offset in range(start + 1, len(contexts), _TOKENS_AT_ONCE):
            stop = min(offset + _TOKENS_AT_ONCE, len(contexts))
            of_previous = contexts[offset - 1 : stop - 1] @ self.tokens[2]
            scores = _maxout(current[offset:stop] + of_previous + of_first) @ self.closing[label]
            for token, score in enumerate(scores.tolist(), offset):
                if score > least:
                    return token + 1
        return len(contexts)


def _maxout(pieces: np.ndarray) -> np.ndarray:
    units = pieces.shape[1] // 2
    return np.maximum(pieces[:, :units], pieces[:, units:])
