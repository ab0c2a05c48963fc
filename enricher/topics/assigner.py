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
# Added to a document's expected number of topics, so that one that is about nothing is not blown up.
_SMOOTHING = 0.2


@dataclass
class Prediction:
    """A document's candidate topics, with the log-odds of each."""

    topics: np.ndarray
    log_odds: np.ndarray

    def scores(self, threshold: float) -> dict[int, float]:
        """The probability of each topic above the threshold, best first."""
        count = min(np.count_nonzero(self.log_odds > threshold), MOST_TOPICS)
        rows = np.argsort(-self.log_odds, kind="stable")[:count]
        probabilities = 1 / (1 + np.exp(-self.log_odds[rows]))
        return dict(zip(self.topics[rows].tolist(), probabilities.tolist(), strict=True))


class Assigner:
    """For one language. No document's result depends on the others of its batch."""

    def __init__(self, matcher: Matcher, associations: Associations | None, weights: TopicWeights) -> None:
        self.extractor = FeatureExtractor(matcher, associations)
        self.mlp = weights.own
        self.threshold = _THRESHOLD_WITHOUT_A_SAMPLE
        self._biases = np.zeros((2, len(matcher.usual_form)), np.float32)
        self._competition = 0.0
        if associations:
            self._competition = associations.competition
            shipped = weights.with_tags if associations.has_tags else weights.with_similar
            self.mlp = shipped.adjusted(associations.adjustments)
            self.threshold = associations.cut
            self._biases[:, associations.topics] = associations.offsets

    def predict(self, documents: Sequence[DocumentFeatures]) -> Iterator[Prediction]:
        return map(self.score, self.extractor.extract(documents))

    def score(self, features: TopicFeatures) -> Prediction:
        biases = self._biases[features.is_unmentioned.astype(np.intp), features.topics]
        log_odds = self.mlp.log_odds(features.rows) + biases
        if self._competition:
            # A document with clear topics needs no doubtful ones, and one with none gets its likeliest.
            # Names come on top of its subjects, and hold none back.
            is_name = self.extractor.matcher.needs_mention[features.topics]
            expected_topics = np.sum(1 / (1 + np.exp(-log_odds[~is_name])))
            log_odds -= self._competition * np.log(expected_topics + _SMOOTHING)
        return Prediction(features.topics, log_odds - features.penalty)
