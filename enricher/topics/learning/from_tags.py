"""Learn from the tags that editors have given: which of them are topics, and how to give them to other documents."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from enricher.preprocess.characters import is_printable
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import ANY_LANGUAGE, Accuracy, Associations, Topic
from enricher.rules.rules import loose_key
from enricher.topics.cues import CueIndex
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import FeatureExtractor, TopicFeatures
from enricher.topics.learning.calibration import Calibration, TaggedPairs
from enricher.topics.learning.corpus import Corpus, Sample, indicator_matrix
from enricher.topics.learning.pseudo_labels import pseudo_label
from enricher.topics.learning.ridge import fit_classifier
from enricher.topics.matching import Matcher
from enricher.topics.weights import TopicWeights

_LONGEST_TAG = 100
_MOST_TAGS = 20_000
_FOLDS = 5
# No further fold is fitted once so many documents have been predicted, and a fold has no more.
_ENOUGH_TO_CALIBRATE = 2000
_SET_ASIDE = 0.2
# In F1. On a few documents, a smaller lead is chance.
_CLEAR_LEAD = 0.02
# In log-odds, where too little could be predicted to find a better one.
_THRESHOLD = -0.95


class TaggedSample:
    """One language's tagged documents, in random order, each with the indices of its tags."""

    def __init__(
        self, documents: Sequence[DocumentFeatures], tags: Sequence[list[int]], matcher: Matcher, weights: TopicWeights
    ) -> None:
        self._sample = Sample.of(documents)
        self._tags = tags
        self._matcher = matcher
        self._mlp = weights.with_tags
        self._mlp_without_tags = weights.with_similar
        self._labels = pseudo_label(documents, matcher, weights.in_sample)
        self.given = indicator_matrix(tags, len(matcher.usual_form))

    def learn(self) -> tuple[Associations | None, Accuracy]:
        """The calibrated classifier, and how it does on documents that neither it nor its calibration saw."""
        fitted = self.fit(np.arange(len(self._tags)))
        found, tags = self._out_of_fold
        kept = len(found) - int(_SET_ASIDE * len(found))
        if fitted is None or kept == len(found) or not any(len(one.topics) for one in found[:kept]):
            return fitted, Accuracy(0, 0, 0, 0)
        topics = self.given.shape[1]
        on_trial = Calibration.fit(TaggedPairs.of(found[:kept], tags[:kept]), self._mlp, topics)
        accuracy = on_trial.test(TaggedPairs.of(found[kept:], tags[kept:]), self._mlp)
        return Calibration.fit(TaggedPairs.of(found, tags), self._mlp, topics).applied_to(fitted), accuracy

    def accuracy_if_better(self, without_tags: Associations) -> Accuracy | None:
        """How a classifier that saw no tags does on these documents, unless learning from them is clearly better."""
        found = list(FeatureExtractor(self._matcher, without_tags).extract(self._sample.documents))
        pairs = TaggedPairs.of(found, self._tags)
        by_tags, tags = self._out_of_fold
        to_beat = pairs.best_f1(self._mlp_without_tags) + _CLEAR_LEAD
        if by_tags and TaggedPairs.of(by_tags, tags).best_f1(self._mlp) >= to_beat:
            return None
        return pairs.accuracy(self._mlp_without_tags.log_odds(pairs.features) > without_tags.cut)

    def fit(self, rows: np.ndarray) -> Associations | None:
        """A classifier of these documents alone, not yet calibrated."""
        labels = replace(self._labels, is_mentioned=self._labels.is_mentioned[rows])
        fitted = fit_classifier(self._sample.part(rows), self._matcher, labels, self.given[rows])
        return fitted and replace(fitted, cut=_THRESHOLD)

    @cached_property
    def _out_of_fold(self) -> tuple[list[TopicFeatures], list[list[int]]]:
        """Documents' features by a classifier of the others, and their tags."""
        everything = np.arange(len(self._tags))
        found: list[TopicFeatures] = []
        tags = []
        for fold in np.array_split(everything, _FOLDS):
            held_out = fold[:_ENOUGH_TO_CALIBRATE]
            if fitted := self.fit(np.setdiff1d(everything, held_out)):
                found += FeatureExtractor(self._matcher, fitted).extract(self._sample.part(held_out).documents)
                tags += [self._tags[row] for row in held_out.tolist()]
            if len(found) >= _ENOUGH_TO_CALIBRATE:
                break
        return found, tags


def topics_of_tags(corpora: dict[str, Corpus], earlier: Sequence[Topic]) -> list[Topic]:
    """Spellings of one tag are one topic, under the commonest or the one that it had.

    A topic is public and outlives its documents, so a tag that few documents have, as a tag or in their text, is
    none: it may name a person.
    """
    spellings: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    for corpus in corpora.values():
        for own in corpus.tags:
            tags = [tag for tag in own if len(tag) <= _LONGEST_TAG and is_printable(tag)]
            spellings.update(tags)
            documents.update(set(map(loose_key, tags)))
    rare = [tag for tag in spellings if documents[loose_key(tag)] < MIN_DOCUMENT_FREQUENCY][:_MOST_TAGS]
    for corpus in corpora.values():
        in_texts = CueIndex([[tag] for tag in rare], corpus.label_words).count_documents(corpus.documents)
        for tag, count in zip(rare, in_texts.tolist(), strict=True):
            documents[loose_key(tag)] = max(documents[loose_key(tag)], count)
    earlier_labels = {loose_key(topic.label): topic.label for topic in earlier}
    topics: dict[str, Topic] = {}
    for tag, _ in spellings.most_common():
        key = loose_key(tag)
        if key and documents[key] >= MIN_DOCUMENT_FREQUENCY and key not in topics and len(topics) < _MOST_TAGS:
            label = earlier_labels.get(key, tag)
            topics[key] = Topic(label if is_printable(label) else tag, {ANY_LANGUAGE: [tag]})
    return list(topics.values())
