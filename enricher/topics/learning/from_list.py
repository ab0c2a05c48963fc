"""Learn to give the topics of the user's list, or the tags that editors have given."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from enricher.errors import InputError
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import Accuracy, Associations, RelatedTerms, Topic, TopicList, TopicSource
from enricher.subjects.scheme import Subject
from enricher.topics.assigner import Assigner
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import FeatureExtractor
from enricher.topics.learning.collection_senses import SenseCounts, without_doubt
from enricher.topics.learning.corpus import FEWEST_DOCUMENTS, Corpus, Sample, indicator_matrix
from enricher.topics.learning.from_tags import TaggedSample, topics_of_tags
from enricher.topics.learning.linking import find_subjects, link_to_scheme
from enricher.topics.learning.pseudo_labels import pseudo_label, usual_threshold
from enricher.topics.learning.ridge import fit_classifier
from enricher.topics.matching import Matcher
from enricher.topics.tags import find_tags, indices_by_name
from enricher.topics.weights import TopicWeights

_SENSES_JUDGED_ON = 3000
# Fewer tagged documents may teach less than the untagged ones do.
_ENOUGH_TAGGED = 50


def learn_from_list(
    corpora: dict[str, Corpus], source: TopicSource, weights: TopicWeights
) -> tuple[TopicList, dict[str, Associations]]:
    topics = [replace(topic, documents=0) for topic in source.vocabulary] or topics_of_tags(corpora, source.earlier)
    indices = indices_by_name(topics) if source.tags_field else {}
    associations: dict[str, Associations] = {}
    accuracies = []
    for code, corpus in sorted(corpora.items()):
        topics = prepare_list(topics, find_subjects(topics, corpus), corpus)
        matcher = Matcher(topics, corpus.lexicon, corpus.label_words)
        tags = [sorted(find_tags(own, indices)) for own in corpus.tags]
        tagged = [document for document, own in zip(corpus.documents, tags, strict=True) if own]
        if len(tagged) >= FEWEST_DOCUMENTS:
            sample = TaggedSample(tagged, [own for own in tags if own], matcher, weights)
            fitted, accuracy = sample.learn()
            if len(tagged) < min(_ENOUGH_TAGGED, len(corpus.documents)):
                without_tags, _ = _learn_without_tags(corpus.documents, matcher, weights)
                if without_tags and (better := sample.accuracy_if_better(without_tags)):
                    fitted, accuracy = without_tags, better
            accuracies.append(accuracy)
            given = sample.given
        else:
            fitted, given = _learn_without_tags(corpus.documents, matcher, weights)
        for topic, documents in zip(topics, given.sum(axis=0).tolist(), strict=True):
            topic.documents += int(documents)
        if fitted:
            associations[code] = fitted
    if source.tags_field and not accuracies:
        among = (
            " that are in the vocabulary" if source.vocabulary else f" that {MIN_DOCUMENT_FREQUENCY} documents share"
        )
        raise InputError(
            f"Fewer than {FEWEST_DOCUMENTS} documents in one language have tags in {source.tags_field!r}{among}."
        )
    overall = Accuracy(*np.sum(accuracies, axis=0).tolist()) if np.any(accuracies) else None
    return TopicList(topics, source.tags_field, source.vocabulary_id, overall), associations


def prepare_list(topics: Sequence[Topic], subjects: dict[int, Subject], corpus: Corpus) -> list[Topic]:
    """The topics with what the scheme knows of them in the corpus's language, and what the corpus shows of senses."""
    linked = link_to_scheme(topics, subjects, corpus.label_words)
    doubtful = [
        index for index, topic in enumerate(linked) if topic.related.get(corpus.language, RelatedTerms()).ambiguous
    ]
    if not doubtful or len(corpus.documents) < FEWEST_DOCUMENTS:
        return linked
    documents = corpus.documents[:_SENSES_JUDGED_ON]
    matcher = Matcher([linked[index] for index in doubtful], corpus.lexicon, corpus.label_words)
    senses = SenseCounts.of(FeatureExtractor(matcher, None).extract(documents), len(doubtful))
    for column in senses.are_usual(documents, matcher.contexts).nonzero()[0].tolist():
        label = matcher.texts[matcher.usual_form[column]]
        linked[doubtful[column]] = without_doubt(linked[doubtful[column]], label, corpus.language)
    return linked


def fit_without_tags(
    documents: Sequence[DocumentFeatures], matcher: Matcher, weights: TopicWeights
) -> Associations | None:
    if len(documents) < FEWEST_DOCUMENTS or not matcher.texts:
        return None
    return fit_classifier(Sample.of(documents), matcher, pseudo_label(documents, matcher, weights.in_sample))


def _learn_without_tags(
    documents: Sequence[DocumentFeatures], matcher: Matcher, weights: TopicWeights
) -> tuple[Associations | None, sparse.csr_array]:
    """A classifier whose threshold is set by these documents, and which topics they then get."""
    fitted = fit_without_tags(documents, matcher, weights)
    assigner = Assigner(matcher, fitted, weights)
    predictions = list(assigner.predict(documents))
    threshold = assigner.threshold
    if fitted:
        log_odds = np.concatenate([one.log_odds for one in predictions])
        threshold = fitted.cut = usual_threshold(log_odds, len(documents), len(matcher.usual_form))
    return fitted, indicator_matrix([list(one.scores(threshold)) for one in predictions], len(matcher.usual_form))
