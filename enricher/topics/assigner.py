"""Weigh the evidence for each topic, and keep the likely ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.profile.profile import Profile
from enricher.profile.topics import Associations
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import Evidence, FeatureExtractor
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights, fitted_weights

MOST_TOPICS = 12
# In log-odds, for a language in which no sample was seen.
_CUT_WITHOUT_A_SAMPLE = -1.5


@dataclass
class Prediction:
    evidence: Evidence
    # For each topic in the evidence.
    log_odds: np.ndarray
    # Rows of the evidence, best first.
    given: list[int]

    @property
    def topics(self) -> list[int]:
        return self.evidence.topics[self.given].tolist()


class Assigner:
    """For one language. No document's result depends on the others of its batch."""

    def __init__(self, matcher: Matcher, associations: Associations | None, weights: TopicWeights) -> None:
        self.witness = FeatureExtractor(matcher, associations)
        self.network, self.cut = weights.own, _CUT_WITHOUT_A_SAMPLE
        self.offsets = np.zeros((2, len(matcher.usual_form)), np.float32)
        if associations:
            self.network, self.cut = (
                weights.with_tags if associations.has_tags else weights.with_similar,
                associations.cut,
            )
            self.offsets[:, associations.topics] = associations.offsets

    def judge(self, readings: Sequence[DocumentFeatures]) -> Iterator[Prediction]:
        return map(self._verdict, self.witness.evidence(readings))

    def _verdict(self, evidence: Evidence) -> Prediction:
        offsets, mentioned = self.offsets[:, evidence.topics], len(evidence.mentions)
        offsets[0, mentioned:] = offsets[1, mentioned:]
        log_odds = self.network.log_odds(evidence.features) + offsets[0]
        best = np.argsort(-log_odds, kind="stable")[: min(np.count_nonzero(log_odds > self.cut), MOST_TOPICS)]
        return Prediction(evidence, log_odds, best.tolist())


def assigner_of(profile: Profile, lexicon: Lexicon) -> Assigner:
    """It is built once, and shared by all that use the profile."""

    def build() -> Assigner:
        matcher = Matcher(profile.topic_list.topics if profile.topic_list else (), lexicon)
        return Assigner(matcher, profile.associations(lexicon.language.code), fitted_weights())

    return profile.once(("assigner", lexicon), build)
