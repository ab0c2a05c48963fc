"""Apply a profile's ridge classifier: what a document's words say of each topic that the sample showed."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, repeat

import numpy as np

from enricher.nlp.lexicon import Lexicon
from enricher.profile.topics import Associations
from enricher.topics.document_features import DocumentFeatures

_ANCHORS = 512
_LEAST_KNOWN_SHARE = 0.7


@dataclass
class Scores:
    """Of one document."""

    # For each of the classifier's topics.
    values: np.ndarray
    # The row of each of the document's terms, or -1.
    rows: np.ndarray
    # What each of the document's known terms adds to each topic, before the topic's scale.
    terms: np.ndarray
    term_values: np.ndarray
    weights: np.ndarray


def anchor_vectors(lexicon: Lexicon) -> np.ndarray:
    """Of words that the language alone decides."""
    return lexicon.vectors.unit_vectors(list(islice(lexicon.zipf, 200, 200 + 10 * _ANCHORS, 10)))


def known_tfidf(document: DocumentFeatures, rows: np.ndarray, idf: np.ndarray) -> np.ndarray:
    """The normalised TF-IDF of the terms that have a row in `idf`. The others' rows are -1."""
    # The stems are in order of frequency, so an unknown term gets the rarest one's IDF.
    tfidf = document.term_values() * idf[rows]
    known = tfidf[rows >= 0]
    # In a text of mostly unknown words, the few known ones must not be blown up to speak for all of it.
    norm = max(known @ known, _LEAST_KNOWN_SHARE * (tfidf @ tfidf)) ** 0.5
    return known / np.float32(norm + 1e-6)


class RidgeClassifier:
    def __init__(self, associations: Associations, topics: int, lexicon: Lexicon) -> None:
        self.associations = associations
        self._stem_rows = {stem: row for row, stem in enumerate(associations.stems)}
        # The column of each topic of the list, or -1 for one that the sample lacked.
        self.columns = np.full(topics, -1)
        self.columns[associations.topics] = np.arange(len(associations.topics))
        ours = anchor_vectors(lexicon).astype(np.float64)
        theirs = associations.anchors.astype(np.float64)
        into_theirs = np.linalg.solve(ours.T @ ours + 1e-4 * np.eye(ours.shape[1]), ours.T @ theirs)
        self._of_meaning = (into_theirs @ associations.of_meaning).astype(np.float32)

    def stem_rows(self, document: DocumentFeatures) -> np.ndarray:
        """The row of each of the document's terms, or -1."""
        return np.fromiter(map(self._stem_rows.get, document.terms, repeat(-1)), np.intp, len(document.terms))

    def score(self, document: DocumentFeatures) -> Scores:
        model = self.associations
        rows = self.stem_rows(document)
        terms = (rows >= 0).nonzero()[0]
        tfidf = known_tfidf(document, rows, model.idf)
        weights = model.of_stems.take(rows[terms], axis=0).astype(np.float32)
        values = tfidf @ weights * model.scales + document.centre @ self._of_meaning + model.intercepts
        return Scores(values, rows, terms, tfidf, weights)

    def contributions(self, scores: Scores, columns: Sequence[int] | np.ndarray) -> np.ndarray:
        """What each of the document's known terms adds to these topics' scores, with a row for each term."""
        return scores.weights.take(columns, axis=1) * scores.term_values[:, None] * self.associations.scales[columns]

    def related_terms(self, document: DocumentFeatures, topic: int) -> list[str]:
        """The document's terms that speak for the topic, the strongest first."""
        if self.columns[topic] < 0:
            return []
        scores = self.score(document)
        added = self.contributions(scores, [self.columns[topic]])[:, 0]
        strongest = np.argsort(-added, kind="stable")[: np.count_nonzero(added > 0)]
        return [document.terms[term] for term in scores.terms[strongest].tolist()]
