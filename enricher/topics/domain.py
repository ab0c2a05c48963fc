"""Out-of-domain detection: a list that was learnt on one field says nothing of a text from another."""

from collections.abc import Sequence

import numpy as np

from enricher.nlp.rarity import word_rarity
from enricher.profile.profile import MIN_DOCUMENT_FREQUENCY
from enricher.profile.topics import Domain
from enricher.topics.classifier import RidgeClassifier
from enricher.topics.document_features import DocumentFeatures

# So many of the sample's own documents are less familiar than the threshold.
_UNFAMILIAR_SHARE = 0.03
# The log-odds that every topic loses for each unit of familiarity below the threshold.
_PENALTY = 20
# A word that the frequency list lacks is taken to have this Zipf frequency.
_RAREST_ZIPF = 1.5
_DOCUMENTS_MEASURED = 1000


def measure_domain(classifier: RidgeClassifier, sample: Sequence[DocumentFeatures]) -> Domain:
    length = float(np.mean([len(document.stems) for document in sample]))
    # A document of the sample must not vouch for its own words.
    values = [_familiarity(classifier, document, length, left_out=1) for document in sample[:_DOCUMENTS_MEASURED]]
    return Domain(length, float(np.quantile(values, _UNFAMILIAR_SHARE)))


def out_of_domain_penalty(classifier: RidgeClassifier, document: DocumentFeatures) -> float:
    """In log-odds."""
    domain = classifier.associations.domain
    if domain is None:
        return 0
    return _PENALTY * max(domain.threshold - _familiarity(classifier, document, domain.document_length), 0)


def _familiarity(classifier: RidgeClassifier, document: DocumentFeatures, length: float, left_out: int = 0) -> float:
    """Over the document's terms, the mean log ratio of their frequency in the sample to that in the language."""
    model = classifier.associations
    rows = classifier.stem_rows(document)
    found = (model.documents + 1) * np.exp(-model.idf[rows]) - left_out
    found[(rows < 0) | (found < MIN_DOCUMENT_FREQUENCY - 0.5)] = 0
    per_word = 10 ** (np.maximum(document.zipf, _RAREST_ZIPF) - 9)
    by_chance = -model.documents * np.expm1(-length * per_word)
    weights = document.term_values() * word_rarity(document.zipf)
    return float(weights @ np.log((found + 1) / (by_chance + 1)) / (weights.sum() + 1e-9))
