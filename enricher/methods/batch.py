"""Several documents laid end to end, so that one array operation serves them all.

Only operations whose result for a row does not depend on the other rows belong on a batch. A matrix product's does,
in its last bit, and a document's result must be the same in any batch.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, pairwise

import numpy as np

from enricher.nlp.candidates import Candidates
from enricher.nlp.document import Document


class Offsets:
    """Rows of which each document has a run."""

    def __init__(self, sizes: Iterable[int]) -> None:
        self.sizes = np.fromiter(sizes, np.intp)
        self.starts = self.sizes.cumsum() - self.sizes
        # The document of each row.
        self.document_of = np.repeat(np.arange(len(self.sizes)), self.sizes)

    def __len__(self) -> int:
        return len(self.document_of)

    def slices(self) -> Iterator[slice]:
        return (slice(*ends) for ends in pairwise([*self.starts.tolist(), len(self)]))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.document_of, values, len(self.sizes))

    def largest(self, values: np.ndarray) -> np.ndarray:
        """For each row, the largest value of its run. No run may be empty."""
        return np.maximum.reduceat(values, self.starts)[self.document_of]


class BatchTerms:
    """Each document's equal strings, numbered alike in order of first occurrence. No two documents share a number."""

    def __init__(self, documents: Iterable[Sequence[str]]) -> None:
        self.distinct: list[list[str]] = []
        numbered: list[int] = []
        first = 0
        for strings in documents:
            numbers = dict(zip(dict.fromkeys(strings), count(first), strict=False))
            numbered += map(numbers.__getitem__, strings)
            self.distinct.append(list(numbers))
            first += len(numbers)
        self.numbers = np.array(numbered, np.intp)
        self.offsets = Offsets(map(len, self.distinct))


class Batch:
    """The documents' words. Words and sentences are numbered through all of them."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.words = Offsets(len(document.words) for document in documents)
        self.sentences = Offsets(document.sentence_of[-1] + 1 for document in documents)
        self.traits = np.concatenate([document.traits for document in documents])
        self.probabilities = np.concatenate([document.probabilities for document in documents])
        # Each word's sentence, counted from its own document's start, and from the batch's.
        self.own_sentence = np.concatenate([document.sentence_of for document in documents])
        self.sentence_of = self.own_sentence + self.sentences.starts[self.words.document_of]
        self.title_lengths = np.array([document.title_length for document in documents])


class BatchCandidates:
    """The arrays of `Candidates`, numbered through all the documents of a batch."""

    def __init__(self, batch: Batch, candidates: Sequence[Candidates]) -> None:
        self.phrases = Offsets(map(len, candidates))
        self.occurrences = Offsets(len(one.starts) for one in candidates)
        owner = self.occurrences.document_of
        words = batch.words.starts[self.occurrences.document_of]
        self.starts = np.concatenate([one.starts for one in candidates]) + words
        self.ends = np.concatenate([one.ends for one in candidates]) + words
        self.phrase_of = np.concatenate([one.phrase_of for one in candidates]) + self.phrases.starts[owner]
        self.by_phrase = np.concatenate([one.by_phrase for one in candidates]) + self.occurrences.starts[owner]
        self.counts = np.bincount(self.phrase_of)
        self.offsets = self.counts.cumsum() - self.counts
        self.first = self.by_phrase[self.offsets]
