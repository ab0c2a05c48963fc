"""The features by which we estimate a candidate's prior: how likely editors are to use it as a topic at all."""

from collections import Counter

import numpy as np

from enricher.subjects.scheme import Subject
from enricher.topics.learning.candidates import Candidates
from enricher.topics.learning.ridge import coherence, label_stems_of


def prior_features(candidates: Candidates) -> dict[str, np.ndarray]:
    """Each has a value for each candidate. Most are relative to the collection's mean, which differs widely."""
    features: dict[str, np.ndarray] = {}
    for describe in (_of_usage, _of_documents, _of_label, _of_subject, _of_similar_sites):
        features |= describe(candidates)
    return features


def _of_usage(candidates: Candidates) -> dict[str, np.ndarray]:
    labels = candidates.labels
    mentioned = candidates.mentioned
    sizes = candidates.sizes
    size_if_mentioned = labels.probabilities.multiply(labels.is_mentioned).sum(axis=0)

    def against_the_mean(totals: np.ndarray, smoothing: float) -> np.ndarray:
        mean = (totals.sum() + 0.01) / (mentioned.sum() + 1)
        return np.log((totals + smoothing * mean) / (mentioned + smoothing) / mean)

    return {
        "size": np.log(sizes / (sizes.sum() + 0.01) * 1000 + 0.01),
        "mentioned": np.log(mentioned / len(candidates.sample.documents) + 0.001),
        "share that mentions it": size_if_mentioned / (sizes + 0.01),
        "mean score": against_the_mean(labels.total("mentions: score"), 1),
        "repeats": against_the_mean(labels.total("mentions: count"), 1),
        "in titles": against_the_mean(labels.total("mentions: in the title"), 3),
        "apart": (labels.total("mentions: apart") + 1) / (labels.total("mentions: count") + 1),
        "exact": (labels.total("mentions: exact") + 1) / (labels.total("mentions: count") + 1),
        "as a noun": (labels.total("words: mean as a noun") + 1) / (mentioned + 1),
        "in its sense": labels.senses.shares(),
        "cues beside it": labels.total("cues: density") / (mentioned + 1),
        "probability if mentioned": against_the_mean(size_if_mentioned, 1),
    }


def _of_documents(candidates: Candidates) -> dict[str, np.ndarray]:
    """How alike a candidate's documents are."""
    sample = candidates.sample
    matcher = candidates.matcher
    weights = candidates.labels.probabilities
    centres = sample.centres - sample.centres.mean(axis=0)
    lengths = (centres * centres).sum(axis=1)
    sums = weights.T @ centres
    similarity = (sums * sums).sum(axis=1) - weights.power(2).T @ lengths
    pairs = candidates.sizes**2 - 0.7 * weights.power(2).sum(axis=0) + 1e-6
    label_stems = label_stems_of(sample, matcher, np.arange(len(candidates.topics)))
    directions = sums / (np.linalg.norm(sums, axis=1, keepdims=True) + 1e-6)
    return {
        "coherence": coherence(sample.tfidf, weights, label_stems),
        "coherence in meaning": similarity / pairs / (lengths.mean() + 1e-6),
        "names its documents": (matcher.vectors[matcher.usual_form] * directions).sum(axis=1),
        "cues fit the collection": matcher.contexts @ sample.centres.mean(axis=0),
    }


def _of_label(candidates: Candidates) -> dict[str, np.ndarray]:
    matcher = candidates.matcher
    vague = candidates.corpus.lexicon.language.vague_words
    labels = [topic.label for topic in candidates.topics]
    words = [label.lower().split() for label in labels]
    return {
        "words": matcher.lengths[matcher.usual_form],
        "rarity": matcher.rarity[matcher.usual_form],
        "is a name": np.array([candidates.is_name(index) for index in range(len(labels))]),
        "is an acronym": np.array([label.isupper() for label in labels]),
        "is ambiguous": np.array(matcher.is_ambiguous, bool)[matcher.usual_form],
        "vague start": np.array([own[0] in vague for own in words]),
        "vague end": np.array([own[-1] in vague for own in words]),
    }


def _of_subject(candidates: Candidates) -> dict[str, np.ndarray]:
    """All are 0 for a term."""
    first = len(candidates.terms)
    shares = (candidates.sizes[first:] / (candidates.sizes[first:].sum() + 0.01)).tolist()
    # Each subject's share of the collection, with those of its narrower subjects.
    branch_shares: Counter[Subject] = Counter()
    for subject, share in zip(candidates.subjects, shares, strict=True):
        branch_shares.update(dict.fromkeys([subject, *subject.ancestors()], share))
    names = (
        "is a subject",
        "is a place",
        "depth",
        "narrower subjects",
        "share of its branch",
        "share of its field",
        "share of its siblings",
        "major",
        "heading",
    )
    rows = np.zeros((len(candidates.topics), len(names)))
    for index, (subject, share) in enumerate(zip(candidates.subjects, shares, strict=True), first):
        rows[index] = (
            1,
            subject.is_place,
            len(list(subject.ancestors())),
            np.log1p(len(subject.descendants())),
            np.log1p(300 * branch_shares[subject]),
            np.log1p(100 * max(branch_shares[subject.root] - share, 0)),
            np.log1p(100 * max(branch_shares[subject.broader or subject] - share, 0)),
            subject.is_major,
            subject.is_heading,
        )
    return dict(zip(names, rows.T, strict=True))


def _of_similar_sites(candidates: Candidates) -> dict[str, np.ndarray]:
    sites = candidates.sites
    return {
        "use on similar sites": sites.use,
        "log of use on similar sites": np.log(sites.use + 0.02),
        "frequency on similar sites": np.log(sites.frequency + 0.01),
        "use on neighbouring sites": np.log(sites.neighbouring_use + 0.01),
        "use on all sites": np.log(sites.overall_use + 0.005),
    }


def as_rows(features: dict[str, np.ndarray], names: list[str]) -> np.ndarray:
    return np.array([features[name] for name in names], np.float32).T
