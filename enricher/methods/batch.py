"""Several documents laid end to end, so that one array operation serves them all.

Only operations whose result for a row does not depend on the other rows belong on a batch. A matrix product's does,
in its last bit, and a document's result must be the same in any batch.
"""

from collections.abc import Iterable, Sequence
from itertools import accumulate

import numpy as np

from enricher.nlp.candidates import Candidates
from enricher.nlp.document import Document

# Added to the hashes of each further document, so that no two documents share a term.
_HASH_STEP = 0x61C8864680B583EB


class Offsets:
    """Rows of which each document has a run."""

    def __init__(self, sizes: Iterable[int]) -> None:
        self._bounds = [0, *accumulate(sizes)]
        bounds = np.array(self._bounds, np.intp)
        self.starts = bounds[:-1]
        self.sizes = bounds[1:] - self.starts
        # The document of each row.
        self.document_of = np.arange(len(self.sizes)).repeat(self.sizes)

    def __len__(self) -> int:
        return len(self.document_of)

    def slices(self) -> list[slice]:
        return list(map(slice, self._bounds, self._bounds[1:]))

    def sums(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.document_of, values, len(self.sizes))

    def largest(self, values: np.ndarray) -> np.ndarray:
        """For each row, the largest value of its run. No run may be empty."""
        return np.maximum.reduceat(values, self.starts)[self.document_of]


class BatchTerms:
    """Each document's equal words, numbered alike in order of first occurrence. No two documents share a number."""

    def __init__(self, hashes: np.ndarray, document_of: np.ndarray, documents: int) -> None:
        """For each word, a hash of what makes it equal to others, and its document."""
        keys = hashes + document_of * _HASH_STEP
        order = keys.argsort()
        keys = keys[order]
        is_new = np.ones(len(keys), bool)
        is_new[1:] = keys[1:] != keys[:-1]
        firsts = np.minimum.reduceat(order, is_new.nonzero()[0])
        # Each term's first word, and each word's term.
        self.firsts = np.sort(firsts)
        number_at = np.empty(len(keys), np.intp)
        number_at[self.firsts] = np.arange(len(firsts))
        self.numbers = np.empty(len(keys), np.intp)
        self.numbers[order] = number_at[firsts][is_new.cumsum() - 1]
        self.offsets = Offsets(np.bincount(document_of[self.firsts], minlength=documents).tolist())

    @classmethod
    def of_one_document(cls, strings: Sequence[str]) -> "BatchTerms":
        return cls(np.fromiter(map(hash, strings), np.int64), np.zeros(len(strings), np.intp), 1)


class Batch:
    """The documents' words. Words and sentences are numbered through all of them."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.words = Offsets(len(document.words) for document in documents)
        self.sentences = Offsets(document.sentence_of.item(-1) + 1 for document in documents)
        self.traits = np.concatenate([document.traits for document in documents])
        self.stem_hashes = np.concatenate([document.stem_hashes for document in documents])
        self.probabilities = np.concatenate([document.probabilities for document in documents])
        # Each word's sentence, counted from its own document's start, and from the batch's.
        self.own_sentence = np.concatenate([document.sentence_of for document in documents])
        self.sentence_of = self.own_sentence + self.sentences.starts[self.words.document_of]
        self.title_lengths = np.array([document.title_length for document in documents])


class BatchCandidates:
    """The arrays of `Candidates`, numbered through all the documents of a batch."""

    def __init__(self, batch: Batch, candidates: Sequence[Candidates]) -> None:
        self.of_documents = candidates
        self.phrases = Offsets(map(len, candidates))
        self.occurrences = Offsets(len(one.starts) for one in candidates)
        owner = self.occurrences.document_of
        words = batch.words.starts[owner]
        self.starts = np.concatenate([one.starts for one in candidates]) + words
        self.ends = np.concatenate([one.ends for one in candidates]) + words
        self.phrase_of = np.concatenate([one.phrase_of for one in candidates]) + self.phrases.starts[owner]
        self.by_phrase = np.concatenate([one.by_phrase for one in candidates]) + self.occurrences.starts[owner]
        self.counts = np.bincount(self.phrase_of)
        self.offsets = self.counts.cumsum() - self.counts
        self.first = self.by_phrase[self.offsets]
