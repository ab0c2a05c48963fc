"""Learn which words go with each topic, by ridge regression: from people's tags, or from the topics' own mentions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse
from scipy.special import expit

from enricher.methods.mlp import MLP
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import Associations
from enricher.topics.document_features import DocumentFeatures
from enricher.topics.features import MEANING_SHARE, FeatureExtractor, anchor_vectors, term_values
from enricher.topics.matching import Matcher

# These bound the model at 32 MB, and a worker's time for a document.
_MOST_STEMS, _MOST_TOPICS, _MOST_WEIGHTS = 30_000, 2000, 32_000_000
# The regression's cost grows with the cube of the documents, so a large sample is fitted in blocks, which are averaged.
_BLOCK = 3000
_RIDGE_WITH_TAGS, _RIDGE_WITHOUT = 1.0, 3.0
# Weights below this share of a topic's largest are dropped, so that the profile packs well.
_LEAST_WEIGHT = 0.015
_TOPICS_A_DOCUMENT, _CUTS = 3.6, (-3.0, 0.5)


@dataclass
class Sample:
    """One language's documents, as matrices with a row for each."""

    readings: Sequence[DocumentFeatures]
    stems: list[str]
    idf: np.ndarray
    words: sparse.csr_array
    centres: np.ndarray

    @classmethod
    def of(cls, readings: Sequence[DocumentFeatures]) -> "Sample":
        holders = Counter(term for reading in readings for term in reading.terms)
        stems = [stem for stem, count in holders.most_common(_MOST_STEMS) if count >= MIN_DOCUMENT_FREQUENCY]
        idf = np.log((len(readings) + 1) / np.array([holders[stem] for stem in stems], np.float32))
        columns = {stem: column for column, stem in enumerate(stems)}
        found = [np.array([columns.get(term, -1) for term in reading.terms], np.int32) for reading in readings]
        values = [
            term_values(one.of_terms)[own >= 0] * idf[own[own >= 0]] for one, own in zip(readings, found, strict=True)
        ]
        values = [own / np.float32(np.sqrt(own @ own + 1e-12)) for own in values]
        words = _rows_to_matrix([own[own >= 0] for own in found], values, len(stems))
        return cls(readings, stems, idf, words, np.array([reading.centre for reading in readings]))


@dataclass
class PseudoLabels:
    """What the documents' own text says of each topic of a list, with a row for each document."""

    is_mentioned: sparse.csr_array
    # The place of the word at which each is first mentioned. One that is stored may be 0.
    first_mentions: sparse.csr_array
    chances: sparse.csr_array
    # For each topic, how many documents mention it in their title, and outside any longer label.
    in_titles: np.ndarray
    apart: np.ndarray


def pseudo_label(readings: Sequence[DocumentFeatures], matcher: Matcher, network: MLP) -> PseudoLabels:
    witness, topics, log_odds, mentioned, firsts = FeatureExtractor(matcher, None), [], [], [], []
    size = len(matcher.usual_form)
    in_titles, apart = np.zeros(size), np.zeros(size)
    for reading, evidence in zip(readings, witness.evidence(readings, with_nearest=True), strict=True):
        topics.append(evidence.topics)
        log_odds.append(network.log_odds(evidence.features))
        mentioned.append(evidence.topics[: len(evidence.mentions)])
        firsts.append(np.array([one.first for one in evidence.mentions.values()]))
        in_titles[[topic for topic, one in evidence.mentions.items() if one.first < reading.title_length]] += 1
        apart[[topic for topic, one in evidence.mentions.items() if one.apart]] += 1
    chances = _rows_to_matrix(topics, log_odds, size)
    # Lists differ in how freely their topics are given, which the text cannot tell us. So all are brought to one scale.
    chances.data = expit(chances.data - usual_cut(chances.data, len(readings), size) - 1).astype(np.float32)
    return PseudoLabels(marks(mentioned, size), _rows_to_matrix(mentioned, firsts, size), chances, in_titles, apart)


def usual_cut(log_odds: np.ndarray, documents: int, topics: int) -> float:
    """The log-odds above which documents get as many topics as people usually give, within reason."""
    wanted = int(documents * min(_TOPICS_A_DOCUMENT, 0.5 * topics**0.5))
    return float(np.clip(np.sort(log_odds)[-wanted] if 0 < wanted < len(log_odds) else -np.inf, *_CUTS))


def marks(rows: Sequence[Sequence[int] | np.ndarray], width: int) -> sparse.csr_array:
    return _rows_to_matrix([np.array(row, np.intp) for row in rows], [np.ones(len(row)) for row in rows], width)


def associate(
    sample: Sample, matcher: Matcher, hints: PseudoLabels, tags: sparse.csr_array | None
) -> Associations | None:
    """None if no topic is in enough documents."""
    targets = hints.chances if tags is None else tags
    support = hints.is_mentioned.sum(axis=0) if tags is None else tags.sum(axis=0)
    topics = np.argsort(-targets.sum(axis=0) * (support >= MIN_DOCUMENT_FREQUENCY), kind="stable")[:_MOST_TOPICS]
    topics = topics[
        (support[topics] >= (MIN_DOCUMENT_FREQUENCY if tags is None else 1)) & (matcher.usual_form[topics] >= 0)
    ]
    if not len(topics) or not sample.stems:
        return None
    width = min(len(sample.stems), _MOST_WEIGHTS // len(topics))
    words, targets, is_mentioned = sample.words[:, :width], targets[:, topics], hints.is_mentioned[:, topics]
    of_stems, of_meaning, intercepts, fit = _regress(words, sample.centres, targets, tags is not None)
    own_words = own_words_of(sample, matcher, topics)[:width]
    if tags is None:
        # A topic's own words are counted elsewhere. Here we want to know what else its documents have in common.
        intercepts += (own_words.multiply(of_stems)).T @ words.mean(axis=0)
        of_stems[own_words.nonzero()] = 0
    scales = np.abs(of_stems).max(axis=0) / 127 + np.float32(1e-12)
    of_stems /= scales
    of_stems[np.abs(of_stems) < 127 * _LEAST_WEIGHT] = 0
    total, mentioned, given = len(sample.readings), is_mentioned.sum(axis=0), targets.sum(axis=0)
    both = targets.multiply(is_mentioned).sum(axis=0)
    statistics = [
        np.ones(len(topics)),
        np.log1p(mentioned / total * 300),
        np.log1p(given / total * 1000),
        np.log((both + 0.3) / (mentioned + 1.5)) + 5,
        np.log1p((given - both) / (total - mentioned + 1) * 1000),
        coherence(words, targets, own_words),
        *fit,
        matcher.vectors[matcher.usual_form[topics]] @ sample.centres.mean(axis=0),
    ]
    return Associations(
        topics=topics.astype(np.int32),
        stems=sample.stems[:width],
        idf=sample.idf[:width],
        of_stems=of_stems.round().astype(np.int8),
        scales=scales,
        of_meaning=of_meaning.astype(np.float16),
        anchors=anchor_vectors(matcher.lexicon).astype(np.float16),
        intercepts=intercepts.astype(np.float32),
        statistics=np.array(statistics, np.float32),
        has_tags=tags is not None,
        offsets=np.zeros((2, len(topics)), np.float32),
        cut=0,
    )


def own_words_of(sample: Sample, matcher: Matcher, topics: np.ndarray) -> sparse.csr_array:
    """Which stems are in each topic's labels, with a row for each stem and a column for each topic."""
    rows = np.full(len(matcher.stem_numbers) + 1, -1)
    for row, stem in enumerate(sample.stems):
        rows[matcher.stem_numbers.get(stem, 0)] = row
    rows[0] = -1
    of_topics: dict[int, set[int]] = {topic: set() for topic in topics.tolist()}
    for topic, stems in zip(matcher.topic_of, rows[matcher.form_stems].tolist(), strict=True):
        of_topics.get(topic, set()).update(stems)
    return marks([sorted(stems - {-1}) for stems in of_topics.values()], len(sample.stems)).T.tocsr()


def coherence(words: sparse.csr_array, weights: sparse.csr_array, own_words: sparse.csr_array) -> np.ndarray:
    """The log of how much more alike two documents of a topic are than any two, apart from the topic's own words."""
    sums, squares = (words.T @ weights).power(2), words.power(2).T @ weights.power(2)
    among = sums - squares
    alike = among.sum(axis=0) - among.multiply(own_words).sum(axis=0)
    pairs = weights.sum(axis=0) ** 2 - weights.power(2).sum(axis=0)
    total = words.shape[0]
    usual = max(((words.sum(axis=0) ** 2).sum() - words.power(2).sum()) / max(total * (total - 1), 1), 1e-4)
    # With few pairs, it is taken to be nearer the usual.
    prior = 0.3 * weights.power(2).sum(axis=0) + 1e-6
    return np.log(np.maximum(alike + prior * usual, 1e-9) / (pairs + prior) / usual).clip(-1, 5)


def _regress(
    words: sparse.csr_array, centres: np.ndarray, targets: sparse.csr_array, has_tags: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray, list[np.ndarray]]:
    """The weights of stems and of meaning, and the intercepts; then how well, and how widely, left-out rows score."""
    total, width = targets.shape
    of_stems, of_meaning = (
        np.zeros((words.shape[1], width), np.float32),
        np.zeros((centres.shape[1], width), np.float32),
    )
    means, mean_centre = targets.mean(axis=0).astype(np.float32), centres.mean(axis=0)
    blocks = np.array_split(np.arange(total), -(-total // _BLOCK))
    products, left_out_squares, target_squares = np.zeros((3, width))
    ridge = np.float32((_RIDGE_WITH_TAGS if has_tags else _RIDGE_WITHOUT) / len(blocks) ** 0.5)
    for rows in blocks:
        some, meanings = words[rows], (centres[rows] - mean_centre) * np.float32(MEANING_SHARE)
        kernel = (some @ some.T).toarray() + meanings @ meanings.T
        kernel.flat[:: len(rows) + 1] += ridge
        inverse = linalg.inv(kernel, overwrite_a=True, check_finite=False)
        wanted = targets[rows].toarray() - means
        duals = inverse @ wanted
        left_out = wanted - duals / inverse.diagonal()[:, None]
        products += (left_out * wanted).sum(axis=0)
        left_out_squares += (left_out * left_out).sum(axis=0)
        target_squares += (wanted * wanted).sum(axis=0)
        duals /= len(blocks)
        of_stems += some.T @ duals
        of_meaning += meanings.T @ duals * np.float32(MEANING_SHARE)
    fit = [products / np.sqrt(left_out_squares * target_squares + 1e-12), np.sqrt(left_out_squares / total)]
    return of_stems, of_meaning, means - mean_centre @ of_meaning, fit


def _rows_to_matrix(columns: Sequence[np.ndarray], values: Sequence[np.ndarray], width: int) -> sparse.csr_array:
    bounds = np.cumsum([0, *map(len, columns)])
    data = np.concatenate([np.zeros(0), *values]).astype(np.float32)
    return sparse.csr_array(
        (data, np.concatenate([np.zeros(0, np.intp), *columns]), bounds), shape=(len(columns), width)
    )
