"""Learn to give the topics of the user's list, or the tags that editors have given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from enricher.errors import InputError
from enricher.preprocess.characters import is_printable
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import ANY_LANGUAGE, Accuracy, Associations, RelatedTerms, Topic, TopicList, TopicSource
from enricher.rules.rules import loose_key
from enricher.topics.assigner import Assigner
from enricher.topics.cues import CueIndex
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import FeatureExtractor
from enricher.topics.learning.collection_senses import SenseCounts, without_doubt
from enricher.topics.learning.corpus import FEWEST_DOCUMENTS, Corpus, Sample, indicator_matrix
from enricher.topics.learning.linking import link_to_scheme
from enricher.topics.learning.pseudo_labels import pseudo_label, usual_threshold
from enricher.topics.learning.ridge import fit_classifier
from enricher.topics.matching import Matcher
from enricher.topics.tags import find_tags, indices_by_name
from enricher.topics.weights import TopicWeights

_THRESHOLD_WITH_TAGS = -0.95
_SET_ASIDE = 0.2
_SENSES_JUDGED_ON = 3000
_LONGEST_TAG = 100
_MOST_TAGS = 20_000


def learn_from_list(
    corpora: dict[str, Corpus], source: TopicSource, weights: TopicWeights
) -> tuple[TopicList, dict[str, Associations]]:
    topics = [replace(topic, documents=0) for topic in source.vocabulary] or _topics_of_tags(corpora, source.earlier)
    indices = indices_by_name(topics) if source.tags_field else {}
    associations: dict[str, Associations] = {}
    accuracies = []
    for code, corpus in sorted(corpora.items()):
        topics = prepare_list(topics, corpus)
        matcher = Matcher(topics, corpus.lexicon, corpus.label_words)
        tags = [sorted(find_tags(own, indices)) for own in corpus.tags]
        tagged = [document for document, own in zip(corpus.documents, tags, strict=True) if own]
        if len(tagged) >= FEWEST_DOCUMENTS:
            given = indicator_matrix([own for own in tags if own], len(topics))
            accuracies.append(_test(tagged, given, matcher, weights))
            fitted = fit_with_tags(tagged, given, matcher, weights)
        else:
            fitted = fit_without_tags(corpus.documents, matcher, weights)
            given = _assign(corpus.documents, matcher, fitted, weights)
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
    accuracy = Accuracy(*np.sum(accuracies, axis=0).tolist()) if accuracies else None
    return TopicList(topics, source.tags_field, source.vocabulary_id, accuracy), associations


def prepare_list(topics: Sequence[Topic], corpus: Corpus) -> list[Topic]:
    """The topics with what the scheme knows of them in the corpus's language, and what the corpus shows of senses."""
    linked = link_to_scheme(topics, corpus.label_words, corpus.documents)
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


def fit_with_tags(
    documents: Sequence[DocumentFeatures], tags: sparse.csr_array, matcher: Matcher, weights: TopicWeights
) -> Associations | None:
    fitted = fit_classifier(Sample.of(documents), matcher, pseudo_label(documents, matcher, weights.in_sample), tags)
    return fitted and replace(fitted, cut=_THRESHOLD_WITH_TAGS)


def fit_without_tags(
    documents: Sequence[DocumentFeatures], matcher: Matcher, weights: TopicWeights
) -> Associations | None:
    if len(documents) < FEWEST_DOCUMENTS or not matcher.texts:
        return None
    return fit_classifier(Sample.of(documents), matcher, pseudo_label(documents, matcher, weights.in_sample))


def _assign(
    documents: Sequence[DocumentFeatures], matcher: Matcher, fitted: Associations | None, weights: TopicWeights
) -> sparse.csr_array:
    """Set the classifier's threshold by these documents, and return which topics they then get."""
    assigner = Assigner(matcher, fitted, weights)
    predictions = list(assigner.predict(documents))
    threshold = assigner.threshold
    if fitted:
        log_odds = np.concatenate([one.log_odds for one in predictions])
        threshold = fitted.cut = usual_threshold(log_odds, len(documents), len(matcher.usual_form))
    return indicator_matrix([list(one.scores(threshold)) for one in predictions], len(matcher.usual_form))


def _test(
    documents: list[DocumentFeatures], tags: sparse.csr_array, matcher: Matcher, weights: TopicWeights
) -> Accuracy:
    """The sample is in random order, so its last documents are a fair test."""
    kept = len(documents) - int(_SET_ASIDE * len(documents))
    assigner = Assigner(matcher, fit_with_tags(documents[:kept], tags[:kept], matcher, weights), weights)
    predicted = [list(one.scores(assigner.threshold)) for one in assigner.predict(documents[kept:])]
    given = indicator_matrix(predicted, tags.shape[1])
    return Accuracy(len(documents) - kept, int(given.multiply(tags[kept:]).sum()), given.nnz, tags[kept:].nnz)


def _topics_of_tags(corpora: dict[str, Corpus], earlier: Sequence[Topic]) -> list[Topic]:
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
