"""How likely editors are to use a phrase as a topic, from how the collection uses it."""

from collections.abc import Sequence

import numpy as np

from enricher.profile.profile import SharedPhrase
from enricher.topics.learning.ridge import PseudoLabels, Sample, coherence, own_words_of
from enricher.topics.matching import Matcher

WORTH_FEATURES = (
    *("weight", "rank", "mean score", "repeats", "as a phrase", "in titles", "apart", "chance if mentioned"),
    *("coherence", "coherence in meaning", "names its documents", "against the language"),
    *("words", "rarity", "is a name", "is an acronym", "vague start", "vague end"),
)


def worth_features(
    phrases: Sequence[SharedPhrase], sample: Sample, matcher: Matcher, hints: PseudoLabels
) -> np.ndarray:
    """A row for each of the phrases, which come weightiest first and are the matcher's topics."""
    total, topics = len(sample.readings), np.arange(len(phrases))
    held_by, occurrences, weight = np.array([(one.documents, one.occurrences, one.weight) for one in phrases], float).T
    mentioned, chances = hints.is_mentioned.sum(axis=0), hints.chances.multiply(hints.is_mentioned).tocsr()
    mass, squares = chances.sum(axis=0), chances.power(2).sum(axis=0)
    centres = sample.centres - sample.centres.mean(axis=0)
    sums = chances.T @ centres
    alike = (sums * sums).sum(axis=1) - chances.power(2).T @ (centres * centres).sum(axis=1)
    forms, vague = matcher.usual_form, matcher.lexicon.language.vague_words
    words = [one.label.lower().split() for one in phrases]
    zipf = np.array([matcher.lexicon.zipf.get(own[0], 0) * (len(own) == 1) for own in words])
    frequency = np.log10(occurrences / sum(len(reading.stems) for reading in sample.readings)) + 9
    rows = [
        np.log(weight / (weight.sum() + 0.01) * 1000 + 0.01),
        np.log1p(topics),
        np.log((weight + 0.1) / (held_by + 1) * held_by.sum() / (weight.sum() + 0.01)),
        np.log((occurrences + 1) / (held_by + 1) * held_by.sum() / occurrences.sum()),
        np.minimum(held_by / np.maximum(mentioned, 1), 1),
        np.log((hints.in_titles + 0.5) / (mentioned + 3) * (mentioned.sum() + 3) / (hints.in_titles.sum() + 0.5)),
        (hints.apart + 1) / (mentioned + 1),
        np.log((mass + 0.1) / (mentioned + 1) * mentioned.sum() / mass.sum()),
        coherence(sample.words, chances, own_words_of(sample, matcher, topics)),
        alike / (mass * mass - 0.7 * squares + 1e-6) / ((centres * centres).sum() / total + 1e-6),
        (matcher.vectors[forms] * sums).sum(axis=1) / (np.linalg.norm(sums, axis=1) + 1e-6),
        (frequency - zipf) * (zipf > 0),
        matcher.lengths[forms],
        matcher.rarity[forms],
        [one.label[:1].isupper() and not matcher.lexicon.language.capitalises_nouns for one in phrases],
        [one.label.isupper() for one in phrases],
        [own[0] in vague for own in words],
        [own[-1] in vague for own in words],
    ]
    return np.array(rows, np.float32).T
