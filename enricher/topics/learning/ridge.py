"""Fit the ridge classifier from words to topics: on people's tags, or else on pseudo-labels."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse

from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import Associations
from enricher.topics.classifier import anchor_vectors
from enricher.topics.learning.corpus import Sample, indicator_matrix
from enricher.topics.learning.pseudo_labels import PseudoLabels
from enricher.topics.matching import Matcher

# These bound the model at 32 MB, and a worker's time for a document.
_MOST_TOPICS = 2000
_MOST_WEIGHTS = 32_000_000
# The regression's cost grows with the cube of the documents, so a large sample is fitted in blocks, which are averaged.
_BLOCK = 3000
_PENALTY_WITH_TAGS = 1.0
_PENALTY_WITHOUT_TAGS = 3.0
# How much a document's vector counts beside its words.
_MEANING_SHARE = np.float32(0.7)
# Weights below this share of a topic's largest are dropped, so that the profile packs well.
_LEAST_WEIGHT = 0.015


@dataclass
class _Regression:
    of_stems: np.ndarray
    of_meaning: np.ndarray
    intercepts: np.ndarray
    # Of each topic's leave-one-out scores: their correlation with its targets, and their standard deviation.
    predictability: np.ndarray
    spread: np.ndarray


def fit_classifier(
    sample: Sample, matcher: Matcher, pseudo_labels: PseudoLabels, tags: sparse.csr_array | None = None
) -> Associations | None:
    """None if no topic is in enough documents."""
    targets = pseudo_labels.probabilities if tags is None else tags
    topics = _topics_to_fit(matcher, pseudo_labels, tags)
    if not len(topics) or not sample.stems:
        return None
    width = min(len(sample.stems), _MOST_WEIGHTS // len(topics))
    tfidf = sample.tfidf[:, :width]
    targets = targets[:, topics]
    fitted = _regress(tfidf, sample.centres, targets, _PENALTY_WITHOUT_TAGS if tags is None else _PENALTY_WITH_TAGS)
    label_stems = label_stems_of(sample, matcher, topics)[:width]
    if tags is None:
        # A topic's own words are counted elsewhere. Here we want to know what else its documents have in common.
        fitted.intercepts += label_stems.multiply(fitted.of_stems).T @ tfidf.mean(axis=0)
        fitted.of_stems[label_stems.nonzero()] = 0
    scales = np.abs(fitted.of_stems).max(axis=0) / 127 + np.float32(1e-12)
    quantised = fitted.of_stems / scales
    quantised[np.abs(quantised) < 127 * _LEAST_WEIGHT] = 0

    total = len(sample.documents)
    is_mentioned = pseudo_labels.is_mentioned[:, topics]
    mentioned = is_mentioned.sum(axis=0)
    given = targets.sum(axis=0)
    both = targets.multiply(is_mentioned).sum(axis=0)
    # In the order of `TOPIC_STATISTICS`.
    statistics = [
        np.ones(len(topics)),
        np.log1p(mentioned / total * 300),
        np.log1p(given / total * 1000),
        np.log((both + 0.3) / (mentioned + 1.5)) + 5,
        np.log1p((given - both) / (total - mentioned + 1) * 1000),
        coherence(tfidf, targets, label_stems),
        fitted.predictability,
        fitted.spread,
        matcher.vectors[matcher.usual_form[topics]] @ sample.centres.mean(axis=0),
    ]
    baselines = pseudo_labels.baselines.of_topics(topics)
    return Associations(
        topics=topics.astype(np.int32),
        stems=sample.stems[:width],
        idf=sample.idf[:width],
        of_stems=quantised.round().astype(np.int8),
        scales=scales,
        of_meaning=fitted.of_meaning.astype(np.float16),
        anchors=anchor_vectors(matcher.lexicon).astype(np.float16),
        intercepts=fitted.intercepts.astype(np.float32),
        statistics=np.array(statistics, np.float32),
        has_tags=tags is not None,
        documents=total,
        baselines=np.array([baselines.means, baselines.deviations]),
        offsets=np.zeros((2, len(topics)), np.float32),
        cut=0,
    )


def label_stems_of(sample: Sample, matcher: Matcher, topics: np.ndarray) -> sparse.csr_array:
    """Which stems are in each topic's labels, with a row for each stem and a column for each topic."""
    rows = np.full(len(matcher.stem_numbers) + 1, -1)
    for row, stem in enumerate(sample.stems):
        rows[matcher.stem_numbers.get(stem, 0)] = row
    rows[0] = -1
    of_topics: dict[int, set[int]] = {topic: set() for topic in topics.tolist()}
    for topic, stems in zip(matcher.topic_of, rows[matcher.form_stems].tolist(), strict=True):
        if topic in of_topics:
            of_topics[topic].update(stems)
    return indicator_matrix([sorted(stems - {-1}) for stems in of_topics.values()], len(sample.stems)).T.tocsr()


def coherence(tfidf: sparse.csr_array, weights: sparse.csr_array, label_stems: sparse.csr_array) -> np.ndarray:
    """The log of how much more alike two documents of a topic are than any two, apart from the topic's own words."""
    by_stem = (tfidf.T @ weights).power(2) - tfidf.power(2).T @ weights.power(2)
    similarity = by_stem.sum(axis=0) - by_stem.multiply(label_stems).sum(axis=0)
    pairs = weights.sum(axis=0) ** 2 - weights.power(2).sum(axis=0)
    all_pairs = max(tfidf.shape[0] * (tfidf.shape[0] - 1), 1)
    usual = max(((tfidf.sum(axis=0) ** 2).sum() - tfidf.power(2).sum()) / all_pairs, 1e-4)
    # With few pairs, it is taken to be nearer the usual.
    smoothing = 0.3 * weights.power(2).sum(axis=0) + 1e-6
    return np.log(np.maximum(similarity + smoothing * usual, 1e-9) / (pairs + smoothing) / usual).clip(-1, 5)


def _topics_to_fit(matcher: Matcher, pseudo_labels: PseudoLabels, tags: sparse.csr_array | None) -> np.ndarray:
    """The largest topics that have a label in this language."""
    if tags is None:
        sizes = pseudo_labels.probabilities.sum(axis=0)
        is_supported = (pseudo_labels.is_mentioned.sum(axis=0) >= MIN_DOCUMENT_FREQUENCY) | (
            sizes >= MIN_DOCUMENT_FREQUENCY / 2
        )
    else:
        sizes = tags.sum(axis=0)
        is_supported = sizes > 0
    topics = (is_supported & (matcher.usual_form >= 0)).nonzero()[0]
    return topics[np.argsort(-sizes[topics], kind="stable")[:_MOST_TOPICS]]


def _regress(tfidf: sparse.csr_array, centres: np.ndarray, targets: sparse.csr_array, penalty: float) -> _Regression:
    """In the dual form, which gives every leave-one-out score with no further fit."""
    total, width = targets.shape
    of_stems = np.zeros((tfidf.shape[1], width), np.float32)
    of_meaning = np.zeros((centres.shape[1], width), np.float32)
    mean_targets = targets.mean(axis=0).astype(np.float32)
    mean_centre = centres.mean(axis=0)
    blocks = np.array_split(np.arange(total), -(-total // _BLOCK))
    products = np.zeros(width)
    left_out_squares = np.zeros(width)
    target_squares = np.zeros(width)
    for rows in blocks:
        words = tfidf[rows]
        meanings = (centres[rows] - mean_centre) * _MEANING_SHARE
        kernel = (words @ words.T).toarray() + meanings @ meanings.T
        kernel.flat[:: len(rows) + 1] += np.float32(penalty / len(blocks) ** 0.5)
        inverse = linalg.inv(kernel, overwrite_a=True, check_finite=False)
        wanted = targets[rows].toarray() - mean_targets
        duals = inverse @ wanted
        left_out = wanted - duals / inverse.diagonal()[:, None]
        products += (left_out * wanted).sum(axis=0)
        left_out_squares += (left_out * left_out).sum(axis=0)
        target_squares += (wanted * wanted).sum(axis=0)
        duals /= len(blocks)
        of_stems += words.T @ duals
        of_meaning += meanings.T @ duals * _MEANING_SHARE
    return _Regression(
        of_stems,
        of_meaning,
        intercepts=mean_targets - mean_centre @ of_meaning,
        predictability=products / np.sqrt(left_out_squares * target_squares + 1e-12),
        spread=np.sqrt(left_out_squares / total),
    )
