"""Label a sample by each document's own text, as the targets of a classifier where there are no tags."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.special import expit

from enricher.methods.mlp import MLP
from enricher.topics.baselines import Baselines
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import SAMPLE_FEATURES, FeatureExtractor
from enricher.topics.learning.collection_senses import SenseCounts
from enricher.topics.learning.corpus import indicator_matrix, sparse_rows
from enricher.topics.matching import Matcher

_TOPICS_A_DOCUMENT = 3.6
_LOWEST_THRESHOLD = -2.6
_HIGHEST_THRESHOLD = 0.5


@dataclass
class PseudoLabels:
    # A row for each document, and a column for each topic.
    probabilities: sparse.csr_array
    is_mentioned: sparse.csr_array
    has_other_sense: sparse.csr_array
    # Where each is first mentioned. One that is stored may be 0.
    first_mentions: sparse.csr_array
    # For each topic, the sums of `SAMPLE_FEATURES` over the documents that mention it.
    feature_sums: np.ndarray
    # For each form, how many documents mention its topic by it.
    form_counts: np.ndarray
    baselines: Baselines

    @property
    def senses(self) -> SenseCounts:
        return SenseCounts(self.is_mentioned, self.has_other_sense)

    def total(self, feature: str) -> np.ndarray:
        return self.feature_sums[:, SAMPLE_FEATURES.index(feature)]


def pseudo_label(documents: Sequence[DocumentFeatures], matcher: Matcher, mlp: MLP) -> PseudoLabels:
    size = len(matcher.usual_form)
    candidates = []
    log_odds = []
    mentioned = []
    firsts = []
    other_senses = []
    feature_sums = np.zeros((size, len(SAMPLE_FEATURES)))
    form_counts = np.zeros(len(matcher.texts))
    baselines = Baselines.measure(matcher, documents)
    for features in FeatureExtractor(matcher, baselines).extract(documents):
        mentions = features.mentions.values()
        candidates.append(features.topics)
        log_odds.append(mlp.log_odds(features.rows))
        mentioned.append(features.topics[: len(mentions)])
        firsts.append(np.array([one.first for one in mentions]))
        other_senses.append(sorted(features.other_senses))
        feature_sums[mentioned[-1]] += features.rows[: len(mentions)]
        form_counts[[form for one in mentions for form in one.forms]] += 1
    probabilities = sparse_rows(candidates, log_odds, size)
    # Lists differ in how freely their topics are given, which the text cannot tell us. So all are brought to one scale.
    threshold = usual_threshold(probabilities.data, len(documents), size)
    probabilities.data = expit(probabilities.data - threshold - 1).astype(np.float32)
    return PseudoLabels(
        probabilities,
        is_mentioned=indicator_matrix(mentioned, size),
        has_other_sense=indicator_matrix(other_senses, size),
        first_mentions=sparse_rows(mentioned, firsts, size),
        feature_sums=feature_sums,
        form_counts=form_counts,
        baselines=baselines,
    )


def usual_threshold(log_odds: np.ndarray, documents: int, topics: int) -> float:
    """The log-odds above which documents get as many topics as people usually give, within reason."""
    wanted = int(documents * min(_TOPICS_A_DOCUMENT, 0.5 * topics**0.5))
    if not 0 < wanted < len(log_odds):
        return _LOWEST_THRESHOLD
    return float(np.clip(np.sort(log_odds)[-wanted], _LOWEST_THRESHOLD, _HIGHEST_THRESHOLD))
