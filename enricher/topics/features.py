"""The features of each topic that a document might have: its mentions, words, cues and meaning, and the classifier."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from enricher.profile.topics import Associations
from enricher.topics.baselines import SIGNALS, Baselines
from enricher.topics.classifier import RidgeClassifier, Scores
from enricher.topics.cues import CueCounts
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.domain import out_of_domain_penalties
from enricher.topics.matching import Matcher, Mentions
from enricher.topics.pairs import Pairs
from enricher.topics.senses import other_senses

_OF_MENTIONS = ("any", "count", "exact", "apart", "first place", "in the title", "score", "unambiguous", "wrong case")
_OF_WORDS = ("present", "count", "weight", "best score", "in the title", "as a noun")
_OF_CUES = ("listed", "distinct", "weight", "density")
# Each name is "group: feature". The groups are what `explain` adds up.
OWN_FEATURES = (
    *(f"mentions: {name}" for name in _OF_MENTIONS),
    *(f"words: least {name}" for name in _OF_WORDS),
    *(f"words: mean {name}" for name in _OF_WORDS),
    *(f"meaning: {name}" for name in ("closeness", "closest word", "closest phrase", "closeness to the cues")),
    *(f"cues: {name}" for name in _OF_CUES),
    *(f"narrower subjects: {name}" for name in _OF_CUES),
    *(f"label: {name}" for name in ("words", "rarity", "is the usual one", "is vague")),
    "document: length",
)
# With a sample of the collection, each signal is also set against the topic's usual, and against the document's best.
SAMPLE_FEATURES = (
    *OWN_FEATURES,
    *(f"{signal}: {name}" for signal in SIGNALS for name in ("excess", "standard score", "against the best")),
)
TOPIC_STATISTICS = (
    "is known",
    "mentioned",
    "given",
    "given if mentioned",
    "given if not",
    "coherence",
    "predictability",
    "spread",
    "mean closeness",
)
_OF_SCORES = ("score", "against the topic's others", "against the best", "rank", "without the strongest word")
FEATURES = (
    *SAMPLE_FEATURES,
    *(f"similar documents: {name}" for name in _OF_SCORES),
    *(f"topic: {name}" for name in (*TOPIC_STATISTICS, "sample size")),
)
_SPREAD = TOPIC_STATISTICS.index("spread")

# A topic that a document does not mention is a candidate if it is among so many by each of these.
_BY_CLASSIFIER = 14
_BY_CUES = 8
_BY_MEANING = 6
# In standard deviations: how far a document's meaning must lean towards a topic that it does not mention.
_STANDS_OUT = 1.5
_STANDS_OUT_WITH_A_CUE = 0.5
_STANDS_OUT_LACKING_ITS_CUES = 2.5
_BATCH_SIZE = 100


@dataclass
class TopicFeatures:
    """Of one document's candidate topics."""

    # Those that the document mentions come first.
    topics: np.ndarray
    # A row for each of them.
    rows: np.ndarray
    mentions: dict[int, Mentions]
    # The log-odds that each loses, if the document is from another field than the sample.
    penalty: float
    # The topics whose labels it has only in another sense.
    other_senses: set[int]

    @property
    def is_unmentioned(self) -> np.ndarray:
        return np.arange(len(self.topics)) >= len(self.mentions)


class FeatureExtractor:
    """For one list in one language.

    The columns are `OWN_FEATURES`, or `SAMPLE_FEATURES` with baselines, or `FEATURES` with associations.
    """

    def __init__(self, matcher: Matcher, learnt: Associations | Baselines | None) -> None:
        self.matcher = matcher
        associations = learnt if isinstance(learnt, Associations) else None
        self._baselines = learnt if isinstance(learnt, Baselines) else None
        self.classifier = None
        # Editors' tags show what they mean by a label, whatever its case and its usual sense.
        self._has_tags = bool(associations and associations.has_tags)
        if associations:
            self.classifier = RidgeClassifier(associations, len(matcher.usual_form), matcher.lexicon)
            # The last column, of zeros, is for the topics that the sample lacked.
            self._statistics = np.pad(associations.statistics, ((0, 0), (0, 1)))
            self._baselines = Baselines(associations.topics, *associations.baselines)
        if self._baselines:
            self._meanings = matcher.meanings[self._baselines.topics]
            self._baseline_columns = np.full(len(matcher.usual_form), -1)
            self._baseline_columns[self._baselines.topics] = np.arange(len(self._baselines.topics))

    def extract(self, documents: Sequence[DocumentFeatures]) -> Iterator[TopicFeatures]:
        for start in range(0, len(documents), _BATCH_SIZE):
            yield from self._extract_batch(documents[start : start + _BATCH_SIZE])

    def _extract_batch(self, documents: Sequence[DocumentFeatures]) -> Iterator[TopicFeatures]:
        cues = self.matcher.cues.count(documents)
        narrower = self.matcher.narrower.count(documents)
        distinct_cues = cues.distinct + narrower.distinct
        cue_weights = (cues.weight + narrower.weight) * (distinct_cues > 1)
        excesses = self._excesses(documents, cues, narrower)
        is_plausible = self._plausible(excesses, distinct_cues)
        # Stage by stage, which keeps each one's code in the processor's cache.
        matched = list(map(self.matcher.mentions, documents))
        all_mentions = []
        all_rejected = []
        for index, (mentions, unrelated) in enumerate(matched):
            rejected = set()
            if not self._has_tags:
                rejected = other_senses(self.matcher, documents[index], mentions, distinct_cues[index])
                mentions = {topic: found for topic, found in mentions.items() if topic not in rejected}
                is_plausible[index, [*rejected, *unrelated]] = False
            all_mentions.append(mentions)
            all_rejected.append(rejected)
        scores = list(map(self.classifier.score, documents)) if self.classifier else []
        candidates = []
        for index, mentions in enumerate(all_mentions):
            suggested = _largest(cue_weights[index], _BY_CUES)
            if scores:
                suggested += self._suggested_by_classifier(scores[index])
            if self._baselines:
                suggested += self._baselines.topics[_largest(excesses[0, index], _BY_MEANING)].tolist()
            plausible = compress(suggested, is_plausible[index].take(suggested).tolist())
            candidates.append(list(dict.fromkeys([*mentions, *plausible])))

        pairs = Pairs(self.matcher, documents, candidates, all_mentions)
        columns = [
            *pairs.mention_features(),
            *pairs.word_features(),
            *pairs.meaning_features(),
            *pairs.cue_features(cues, self.matcher.cues.sizes),
            *pairs.cue_features(narrower, self.matcher.narrower.sizes),
            *pairs.label_features(),
        ]
        if self._baselines:
            columns += self._excess_features(excesses, pairs)
        penalties = [0.0] * len(documents)
        if self.classifier:
            penalties = out_of_domain_penalties(self.classifier.associations, documents, [one.rows for one in scores])
            columns += self._score_features(scores, pairs)
            columns += list(self._statistics[:, self.classifier.columns[pairs.topics]])
            columns.append(np.full(len(pairs.topics), np.log(self.classifier.associations.documents)))
        rows = np.array(columns, np.float32).T.copy()
        for index, own in enumerate(pairs.offsets.slices()):
            yield TopicFeatures(
                pairs.topics[own], rows[own], all_mentions[index], penalties[index], all_rejected[index]
            )

    def _plausible(self, excesses: np.ndarray, distinct_cues: np.ndarray) -> np.ndarray:
        """Whether each document may have each topic without mentioning it.

        A classifier of pseudo-labels also learns chance words, so it needs the meaning or a cue on its side.
        """
        is_plausible = distinct_cues > 1
        if self._baselines:
            topics = self._baselines.topics
            without = np.where(self.matcher.has_context[topics], _STANDS_OUT_LACKING_ITS_CUES, _STANDS_OUT)
            needed = np.where(distinct_cues[:, topics] > 0, _STANDS_OUT_WITH_A_CUE, without)
            is_plausible[:, topics] |= self._has_tags | (excesses[0] > needed * self._baselines.deviations[0])
        return is_plausible & ~self.matcher.needs_mention

    def _suggested_by_classifier(self, scores: Scores) -> list[int]:
        assert self.classifier
        best = (-scores.values).argsort(kind="stable")[:_BY_CLASSIFIER]
        return self.classifier.associations.topics[best].tolist()

    def _excesses(self, documents: Sequence[DocumentFeatures], cues: CueCounts, narrower: CueCounts) -> np.ndarray:
        """How far each signal of each document lies above its baseline, for each topic that has one."""
        if not self._baselines:
            return np.zeros(0)
        topics = self._baselines.topics
        # One by one, since a product of matrices is rounded differently in batches of different sizes.
        meanings = [self._meanings @ document.centre for document in documents]
        signals = np.array([meanings, cues.density[:, topics], narrower.density[:, topics]])
        return signals - self._baselines.means[:, None]

    def _excess_features(self, excesses: np.ndarray, pairs: Pairs) -> list[np.ndarray]:
        assert self._baselines
        columns = self._baseline_columns[pairs.topics]
        documents = pairs.offsets.document_of
        features = []
        for excess, deviations in zip(excesses, self._baselines.deviations, strict=True):
            own = excess[documents, columns] * (columns >= 0)
            features += [own, own / deviations[columns], own - excess.max(axis=1)[documents]]
        return features

    def _score_features(self, scores: Sequence[Scores], pairs: Pairs) -> list[np.ndarray]:
        assert self.classifier
        columns = self.classifier.columns[pairs.topics]
        documents = pairs.offsets.document_of
        is_known = columns >= 0
        values = np.array([one.values for one in scores])
        own = values[documents, columns] * is_known
        values.sort(axis=1)
        below = []
        strongest = []
        for one, ordered, rows in zip(scores, values, pairs.offsets.slices(), strict=True):
            below.append(ordered.searchsorted(own[rows], side="right"))
            strongest.append(self.classifier.contributions(one, columns[rows]).max(axis=0, initial=0))
        ranks = values.shape[1] - np.concatenate(below) * is_known
        without_strongest = own - np.concatenate(strongest) * is_known
        spread = self._statistics[_SPREAD, columns] + 0.002
        return [own, own / spread, own - values[documents, -1], np.log1p(ranks), without_strongest / spread]


def _largest(values: np.ndarray, count: int) -> list[int]:
    """The indices of at most so many of the largest positive values."""
    indices = (values > 0).nonzero()[0]
    if len(indices) > count:
        indices = indices[(-values[indices]).argpartition(count)[:count]]
    return indices.tolist()
