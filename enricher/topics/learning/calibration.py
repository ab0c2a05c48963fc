"""Fine-tune the shipped weights to one collection's tags, by logistic regression on out-of-fold predictions.

Editors differ in how many tags they give, in how much a mention counts, and in how freely they use each tag.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import optimize, sparse
from scipy.special import expit, logit

from enricher.methods.mlp import BIAS, MLP
from enricher.profile.topics import Accuracy, Associations
from enricher.topics.features import TopicFeatures
from enricher.topics.learning.corpus import indicator_matrix

# L2 penalties.
_OF_THE_BIAS = 0.1
_OF_FEATURES = 100.0
_OF_TOPICS = 3.0
_SCALE_SMOOTHING = 0.05
_ITERATIONS = 100
_LEAST_F1 = 0.1


@dataclass
class TaggedPairs:
    """The candidate topics of some tagged documents, with a row for each (document, topic) pair."""

    topics: np.ndarray
    is_unmentioned: np.ndarray
    features: np.ndarray
    is_tag: np.ndarray
    documents: int
    # All the documents' tags, candidates or not.
    tags: int

    @classmethod
    def of(cls, found: Sequence[TopicFeatures], tags: Sequence[Sequence[int]]) -> "TaggedPairs":
        is_tag = [np.isin(one.topics, own) for one, own in zip(found, tags, strict=True)]
        return cls(
            topics=np.concatenate([one.topics for one in found]),
            is_unmentioned=np.concatenate([one.is_unmentioned for one in found]),
            features=np.concatenate([one.rows for one in found]),
            is_tag=np.concatenate(is_tag),
            documents=len(found),
            tags=sum(map(len, tags)),
        )

    def best_f1(self, mlp: MLP) -> float:
        """At any threshold."""
        hits = np.cumsum(self.is_tag[np.argsort(-mlp.log_odds(self.features))])
        given = np.arange(1, len(hits) + 1)
        return float(np.max(2 * hits / (given + self.tags), initial=_LEAST_F1))

    def accuracy(self, is_given: np.ndarray) -> Accuracy:
        return Accuracy(self.documents, int(self.is_tag[is_given].sum()), int(is_given.sum()), self.tags)


@dataclass
class Calibration:
    # As the fields of `Associations`, but `offsets` has a column for every topic of the list.
    adjustments: dict[str, float]
    offsets: np.ndarray
    threshold: float

    @classmethod
    def fit(cls, pairs: TaggedPairs, mlp: MLP, topics: int) -> "Calibration":
        features = mlp.clip(pairs.features)
        mean = features.mean(axis=0)
        scale = features.std(axis=0) + _SCALE_SMOOTHING
        # Each topic has one bias for all its pairs, one for those with a mention, and one for those without.
        of_topic = np.column_stack([pairs.topics, pairs.topics + topics * (1 + pairs.is_unmentioned)])
        dense = np.column_stack([np.ones(len(features)), (features - mean) / scale])
        inputs = sparse.hstack([sparse.csr_array(dense), indicator_matrix(list(of_topic), 3 * topics)], format="csr")
        penalties = np.repeat([_OF_THE_BIAS, _OF_FEATURES, _OF_TOPICS], [1, len(mean), 3 * topics])
        fitted = _logistic_regression(inputs, pairs.is_tag, mlp.log_odds(features), penalties)

        of_features = fitted[1 : 1 + len(mean)] / scale
        adjustments = dict(zip(mlp.names, of_features.round(5).tolist(), strict=True))
        adjustments[BIAS] = round(float(fitted[0] - mean @ of_features), 5)
        of_topics = fitted[1 + len(mean) :].reshape(3, topics).astype(np.float32)
        # For calibrated probabilities, F1 peaks at a threshold of half its own value (Lipton et al., 2014). After the
        # fit, F1 on these very pairs would be too high.
        threshold = float(logit(pairs.best_f1(mlp) / 2))
        return cls(adjustments, of_topics[0] + of_topics[1:], threshold)

    def applied_to(self, associations: Associations) -> Associations:
        offsets = self.offsets[:, associations.topics]
        return replace(associations, adjustments=self.adjustments, offsets=offsets, cut=self.threshold)

    def test(self, pairs: TaggedPairs, mlp: MLP) -> Accuracy:
        log_odds = mlp.adjusted(self.adjustments).log_odds(pairs.features)
        log_odds += self.offsets[pairs.is_unmentioned.astype(np.intp), pairs.topics]
        return pairs.accuracy(log_odds > self.threshold)


def _logistic_regression(
    inputs: sparse.csr_array, targets: np.ndarray, offset: np.ndarray, penalties: np.ndarray
) -> np.ndarray:
    """With an offset and a penalty for each weight, neither of which scikit-learn takes."""

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = offset + inputs @ weights
        loss = np.logaddexp(0, log_odds).sum() - log_odds[targets].sum() + (penalties * weights) @ weights / 2
        return loss, inputs.T @ (expit(log_odds) - targets) + penalties * weights

    start = np.zeros(len(penalties))
    return optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": _ITERATIONS}).x
