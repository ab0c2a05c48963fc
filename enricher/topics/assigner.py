"""Score each candidate topic of a document, and keep the likely ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enricher.profile.topics import Associations
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import FeatureExtractor, TopicFeatures
from enricher.topics.matching import Matcher
from enricher.topics.tree import MOST_TOPICS
from enricher.topics.weights import TopicWeights

# In log-odds, for a language in which no sample was seen.
_THRESHOLD_WITHOUT_A_SAMPLE = -1.5
# For each topic that the sample's tags have, editors are taken to use at most so many that they lack.
_UNTAGGED_IN_USE = 3


@dataclass
class Prediction:
    """A document's candidate topics, with the log-odds of each."""

    topics: np.ndarray
    log_odds: np.ndarray

    def best_rows(self, threshold: float) -> list[int]:
        """The candidates above the threshold, best first."""
        count = min(np.count_nonzero(self.log_odds > threshold), MOST_TOPICS)
        return np.argsort(-self.log_odds, kind="stable")[:count].tolist()

    def scores(self, threshold: float) -> dict[int, float]:
        """The probability of each topic above the threshold, best first."""
        rows = self.best_rows(threshold)
        probabilities = 1 / (1 + np.exp(-self.log_odds[rows]))
        return dict(zip(self.topics[rows].tolist(), probabilities.tolist(), strict=True))


class Assigner:
    """For one language. No document's result depends on the others of its batch."""

    def __init__(self, matcher: Matcher, associations: Associations | None, weights: TopicWeights) -> None:
        self.extractor = FeatureExtractor(matcher, associations)
        self.mlp = weights.own
        self.threshold = _THRESHOLD_WITHOUT_A_SAMPLE
        self._biases = np.zeros((2, len(matcher.usual_form)), np.float32)
        if associations:
            self.mlp = weights.with_tags if associations.has_tags else weights.with_similar
            self.threshold = associations.cut
            if associations.has_tags:
                # The weights were fitted on lists whose topics editors all use. Of a large vocabulary they use few.
                untagged = len(matcher.usual_form) - len(associations.topics)
                self._biases -= np.log(max(untagged / (_UNTAGGED_IN_USE * max(len(associations.topics), 1)), 1))
            self._biases[:, associations.topics] = associations.offsets

    def predict(self, documents: Sequence[DocumentFeatures]) -> Iterator[Prediction]:
        return map(self.score, self.extractor.extract(documents))

    def score(self, features: TopicFeatures) -> Prediction:
        is_unmentioned = np.arange(len(features.topics)) >= len(features.mentions)
        biases = self._biases[is_unmentioned.astype(np.intp), features.topics]
        biases -= features.penalty
        return Prediction(features.topics, self.mlp.log_odds(features.rows) + biases)
