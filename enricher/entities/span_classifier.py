"""An MLP that classifies spans of English words as named entities. `training/fit_names.py` fits it.

Its inputs include vectors from inside spaCy's English recogniser, so it must be fitted again for another version of it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np

from enricher.entities.features import LONGEST_NAME, SpanFeatures, edges_of, span_features
from enricher.entities.passages import Entity, Passage, in_document
from enricher.nlp.vectors import WordVectors

# The network's classes, after one for what is no name.
KINDS = (None, "people", "organisations", "places")
_MIN_PROBABILITY = 0.25
_SPANS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class SpanClassifier:
    """One layer sums up each word. Two more read those of a candidate's ends, neighbours and whole."""

    word: np.ndarray
    word_bias: np.ndarray
    span: np.ndarray
    span_bias: np.ndarray
    output: np.ndarray
    output_bias: np.ndarray

    def names(self, passages: Sequence[Passage], vectors: WordVectors) -> list[list[Entity]]:
        described = [span_features(passage, vectors) for passage in passages]
        return [self._names(own) if own else [] for own in described]

    def _names(self, described: SpanFeatures) -> list[Entity]:
        """The likeliest candidates that do not overlap, in the document's order."""
        indices, words, spans, features = described
        encoded = self.encode(words)
        probabilities = np.empty((len(spans), len(KINDS)), np.float32)
        for start in range(0, len(spans), _SPANS_AT_ONCE):
            some = slice(start, start + _SPANS_AT_ONCE)
            probabilities[some] = self.probabilities(span_inputs(encoded, spans[some], features[some]))[:, 1:]
        totals = probabilities.sum(axis=1)
        likely = (-totals).argsort(kind="stable")[: np.count_nonzero(totals > _MIN_PROBABILITY)]
        taken: set[int] = set()
        chosen = []
        for (start, end), own in zip(spans[likely].tolist(), probabilities[likely].tolist(), strict=True):
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                chosen.append(Entity(*in_document(indices, start, end), dict(zip(KINDS, own, strict=True))))
        return sorted(chosen)

    def encode(self, words: np.ndarray) -> np.ndarray:
        return np.maximum(words @ self.word + self.word_bias, 0)

    def probabilities(self, inputs: np.ndarray) -> np.ndarray:
        units = np.maximum(inputs @ self.span + self.span_bias, 0)
        scores = units @ self.output + self.output_bias
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True)


def span_inputs(encoded: np.ndarray, spans: np.ndarray, features: np.ndarray) -> np.ndarray:
    """The summaries of the words at its edges, the mean of its own, and its features."""
    starts, ends = spans.T
    edges = encoded.take(edges_of(spans), axis=0, mode="wrap")
    inside = starts[:, None] + np.arange(LONGEST_NAME)
    shares = ((inside < ends[:, None]) / (ends - starts)[:, None]).astype(np.float32)
    means = (shares[:, None] @ encoded.take(inside, axis=0, mode="wrap"))[:, 0]
    return np.concatenate([edges.reshape(len(spans), -1), means, features], axis=1)


@cache
def fitted_classifier(vectors: WordVectors) -> SpanClassifier:
    """The vectors' axes differ between machines, so their weights are stored as what they give for some words."""
    with files("enricher.entities").joinpath("weights.npz").open("rb") as file, np.load(file) as stored:
        layers = {name: stored[name].astype(np.float32) for name in stored if name != "samples"}
        samples = vectors.unit_vectors(stored["samples"].tolist())
    of_vectors = np.linalg.lstsq(samples, layers.pop("sample_values"))[0]
    return SpanClassifier(**layers | {"word": np.vstack([of_vectors, layers["word"]])})
