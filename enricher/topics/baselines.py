"""How strongly a collection's documents usually point to each topic, so that one document can be set against them.

Every recipe is close to "food", and has cues of "nutrition". What tells is how far a document stands out.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from enricher.topics.document_features import DocumentFeatures
from enricher.topics.matching import Matcher

SIGNALS = ("meaning", "cues", "narrower subjects")
# Added to each signal's standard deviation, so that a topic that the sample never points to is not blown up.
_SMOOTHING = np.array([0.01, 0.15, 0.15], np.float32)[:, None]
_DOCUMENTS_MEASURED = 1500
_BATCH_SIZE = 250


@dataclass
class Baselines:
    """Each has a row for each of `SIGNALS`, and a column for each of the topics."""

    topics: np.ndarray
    means: np.ndarray
    deviations: np.ndarray

    @classmethod
    def measure(cls, matcher: Matcher, documents: Sequence[DocumentFeatures]) -> "Baselines":
        """For every topic that has a label in the matcher's language."""
        topics = (matcher.usual_form >= 0).nonzero()[0]
        documents = documents[:_DOCUMENTS_MEASURED]
        sums = np.zeros((len(SIGNALS), len(topics)))
        squares = np.zeros_like(sums)
        for start in range(0, len(documents), _BATCH_SIZE):
            batch = documents[start : start + _BATCH_SIZE]
            cues = matcher.cues.count(batch)
            narrower = matcher.narrower.count(batch)
            centres = np.array([document.centre for document in batch])
            values = np.array([centres @ matcher.meanings.T, cues.density, narrower.density])[..., topics]
            sums += values.sum(axis=1)
            squares += np.square(values).sum(axis=1)
        means = sums / len(documents)
        deviations = np.sqrt(np.maximum(squares / len(documents) - means**2, 0)) + _SMOOTHING
        return cls(topics, means.astype(np.float32), deviations.astype(np.float32))

    def of_topics(self, topics: np.ndarray) -> "Baselines":
        columns = self.topics.searchsorted(topics)
        return Baselines(topics, self.means[:, columns], self.deviations[:, columns])
