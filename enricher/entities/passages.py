"""The part of a document that the recogniser reads, and the named entities that come of it."""

from typing import NamedTuple

import numpy as np

from enricher.entities.ner import NerOutput
from enricher.nlp.document import Document
from enricher.nlp.words import Word


class Passage(NamedTuple):
    """The sentences of a document that may hold a name."""

    document: Document
    # Their words, and each one's index in the document.
    indices: np.ndarray
    words: list[Word]
    output: NerOutput


class Entity(NamedTuple):
    # Among the document's words.
    start: int
    end: int
    # How likely it is to belong in each facet. None stands for a name of another kind, such as a product's.
    probabilities: dict[str | None, float]


def in_document(indices: np.ndarray, start: int, end: int) -> tuple[int, int]:
    """Where a span lies in the document, if `indices` are those of the words among which it is given."""
    return indices.item(start), indices.item(end - 1) + 1
