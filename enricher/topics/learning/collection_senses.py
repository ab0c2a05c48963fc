"""One sense for each collection: on a cooking site, "fish" is food even in a sentence that does not show it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from enricher.profile.topics import Topic
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import TopicFeatures
from enricher.topics.learning.corpus import indicator_matrix

# A collection uses a label in the topic's sense if this share of the documents that have it show that sense, and if
# together they are this close to the topic's cues.
_SHOWN = 0.28
_CLOSE = 0.24
_ENOUGH_TO_JUDGE = 10


@dataclass
class SenseCounts:
    """Which documents have a topic's label in its sense, and which only in another. A column for each topic."""

    in_sense: sparse.csr_array
    in_other_sense: sparse.csr_array

    @classmethod
    def of(cls, documents: Iterable[TopicFeatures], topics: int) -> "SenseCounts":
        in_sense = []
        in_other_sense = []
        for features in documents:
            in_sense.append(list(features.mentions))
            in_other_sense.append(sorted(features.other_senses))
        return cls(indicator_matrix(in_sense, topics), indicator_matrix(in_other_sense, topics))

    def shares(self) -> np.ndarray:
        """For each topic: of the documents that have one of its labels, the share that mean the topic by it."""
        meant = self.in_sense.sum(axis=0)
        return (meant + 1) / (meant + self.in_other_sense.sum(axis=0) + 1)

    def are_usual(self, documents: Sequence[DocumentFeatures], contexts: np.ndarray) -> np.ndarray:
        """For each topic, whether it is what the collection usually means by its label."""
        has_label = self.in_sense + self.in_other_sense
        counts = has_label.sum(axis=0)
        centres = has_label.T @ np.array([document.centre for document in documents])
        closeness = (centres * contexts).sum(axis=1) / np.maximum(counts, 1)
        return (counts >= _ENOUGH_TO_JUDGE) & (self.shares() >= _SHOWN) & (closeness >= _CLOSE)


def without_doubt(topic: Topic, label: str, language: str) -> Topic:
    """The topic, with one label that needs no support from its context any more."""
    if language not in topic.related:
        return topic
    terms = topic.related[language]
    ambiguous = [form for form in terms.ambiguous if form != label]
    return replace(topic, related=topic.related | {language: replace(terms, ambiguous=ambiguous)})
