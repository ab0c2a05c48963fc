"""Out-of-domain detection: a list that was learnt on one field says nothing of a text from another."""

from collections.abc import Sequence

import numpy as np

from enricher.methods.batch import Offsets
from enricher.nlp.rarity import word_rarity
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import Associations, Domain
from enricher.topics.classifier import RidgeClassifier
from enricher.topics.document_features import DocumentFeatures, term_values

# So many of the sample's own documents are less familiar than the threshold.
_UNFAMILIAR_SHARE = 0.03
# The log-odds that every topic loses for each unit of familiarity below the threshold.
_PENALTY = 20
# Added to a word's count in the sample. It is below 1, so that a rare word that the sample lacks counts against a text.
_SMOOTHING = 0.3
# A word that the frequency list lacks is taken to have this Zipf frequency.
_RAREST_ZIPF = 1.5
_DOCUMENTS_MEASURED = 1000


def measure_domain(classifier: RidgeClassifier, sample: Sequence[DocumentFeatures]) -> Domain:
    length = float(np.mean([len(document.stems) for document in sample]))
    measured = sample[:_DOCUMENTS_MEASURED]
    rows = list(map(classifier.stem_rows, measured))
    # A document of the sample must not vouch for its own words.
    values = _familiarities(classifier.associations, measured, rows, length, left_out=1)
    return Domain(length, float(np.quantile(values, _UNFAMILIAR_SHARE)))


def out_of_domain_penalties(
    model: Associations, documents: Sequence[DocumentFeatures], rows: Sequence[np.ndarray]
) -> list[float]:
    """In log-odds. `rows` are each document's `RidgeClassifier.stem_rows`."""
    if model.domain is None:
        return [0] * len(documents)
    familiarities = _familiarities(model, documents, rows, model.domain.document_length)
    return (_PENALTY * np.maximum(model.domain.threshold - familiarities, 0)).tolist()


def _familiarities(
    model: Associations,
    documents: Sequence[DocumentFeatures],
    stem_rows: Sequence[np.ndarray],
    length: float,
    left_out: int = 0,
) -> np.ndarray:
    """Over each document's terms, the mean log ratio of their frequency in the sample to that in the language."""
    terms = Offsets(map(len, stem_rows))
    rows = np.concatenate(stem_rows)
    zipf = np.concatenate([document.zipf for document in documents])
    found = (model.documents + 1) * np.exp(-model.idf[rows]) - left_out
    found[(rows < 0) | (found < MIN_DOCUMENT_FREQUENCY - 0.5)] = 0
    per_word = 10 ** (np.maximum(zipf, _RAREST_ZIPF) - 9)
    by_chance = -model.documents * np.expm1(-length * per_word)
    weights = term_values(np.concatenate([document.of_terms for document in documents])) * word_rarity(zipf)
    return terms.sums(weights * np.log((found + _SMOOTHING) / (by_chance + 1))) / (terms.sums(weights) + 1e-9)
