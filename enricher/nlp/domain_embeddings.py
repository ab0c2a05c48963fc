"""Word vectors trained on the user's own text, for the jargon that a language's model has never seen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from enricher.nlp.vectors import WordVectors, normalise

_DIMENSIONS = 64
_MOST_WORDS = 30_000


class _Sentences:
    def __init__(self, texts: Sequence[str], words: set[str]) -> None:
        self._texts = texts
        self._words = words

    def __iter__(self) -> Iterator[list[str]]:
        return ([word for word in text.split() if word in self._words] for text in self._texts)


def train_vectors(texts: Sequence[str], least_documents: int) -> tuple[list[str], np.ndarray] | None:
    from gensim.models import Word2Vec

    documents = Counter(word for text in texts for word in dict.fromkeys(text.split()))
    shared = {word for word, count in documents.most_common(_MOST_WORDS) if count >= least_documents}
    if not shared:
        return None
    # One thread, so that the same text gives the same vectors; and more passes, the less text there is.
    epochs = int(np.clip(10_000_000 // sum(text.count(" ") + 1 for text in texts), 3, 20))
    model = Word2Vec(_Sentences(texts, shared), vector_size=_DIMENSIONS, sg=1, min_count=1, workers=1, epochs=epochs)
    return list(model.wv.index_to_key), normalise(model.wv.vectors - model.wv.vectors.mean(axis=0)).astype(np.float16)


@dataclass(frozen=True, eq=False)
class DomainEmbeddings:
    words: list[str]
    trained: np.ndarray

    def added_to(self, vectors: WordVectors) -> WordVectors:
        """Add the words that only the collection has, by the linear map that best fits the words that both have."""
        words, trained = self.words, self.trained
        is_known = np.array([word in vectors.rows for word in words])
        if not is_known.any() or is_known.all():
            return vectors
        own = trained.astype(np.float64)
        target = vectors.matrix[[vectors.rows[word] for word in words if word in vectors.rows]]
        mapping = np.linalg.solve(own[is_known].T @ own[is_known] + np.eye(own.shape[1]), own[is_known].T @ target)
        jargon = [word for word in words if word not in vectors.rows]
        # Its spelling still counts for half, since a small collection gives rough vectors.
        added = normalise(normalise(own[~is_known] @ mapping) + vectors.unit_vectors(jargon)).astype(np.float32)
        rows = {**vectors.rows, **{word: row for row, word in enumerate(jargon, len(vectors.matrix))}}
        return WordVectors(np.concatenate([vectors.matrix, added]), rows)
