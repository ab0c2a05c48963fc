"""Domain embeddings: word2vec vectors from the user's own text, for words that the language's model lacks."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from enricher.nlp.vectors import WordVectors, normalise
from enricher.profile.profile import DomainEmbeddings

_DIMENSIONS = 64
_MAX_VOCABULARY = 30_000
# The less text there is, the more epochs it takes to see this many words.
_TRAINING_WORDS = 10_000_000
_MIN_EPOCHS = 3
_MAX_EPOCHS = 20


class _Sentences:
    """gensim reads a corpus once for each epoch, so this cannot be a generator."""

    def __init__(self, texts: Sequence[str], vocabulary: set[str]) -> None:
        self._texts = texts
        self._vocabulary = vocabulary

    def __iter__(self) -> Iterator[list[str]]:
        for text in self._texts:
            yield [word for word in text.split() if word in self._vocabulary]


def train_vectors(texts: Sequence[str], min_document_frequency: int) -> tuple[list[str], np.ndarray] | None:
    from gensim.models import Word2Vec

    document_frequency: Counter[str] = Counter()
    total_words = 0
    for text in texts:
        # In text order, so that ties fall the same way in every run.
        document_frequency.update(list(dict.fromkeys(text.split())))
        total_words += text.count(" ") + 1
    vocabulary = set()
    for word, frequency in document_frequency.most_common(_MAX_VOCABULARY):
        if frequency >= min_document_frequency:
            vocabulary.add(word)
    if not vocabulary:
        return None

    epochs = int(np.clip(_TRAINING_WORDS // total_words, _MIN_EPOCHS, _MAX_EPOCHS))
    sentences = _Sentences(texts, vocabulary)
    # One thread, so that the same text gives the same vectors.
    model = Word2Vec(sentences, vector_size=_DIMENSIONS, sg=1, min_count=1, workers=1, epochs=epochs)
    centred = model.wv.vectors - model.wv.vectors.mean(axis=0)
    return list(model.wv.index_to_key), normalise(centred).astype(np.float16)


def add_domain_words(vectors: WordVectors, embeddings: DomainEmbeddings) -> WordVectors:
    """Add the words that only the collection has, by the linear map that best fits the words that both have."""
    is_known = np.array([word in vectors.rows for word in embeddings.words])
    if not is_known.any() or is_known.all():
        return vectors
    known_rows = []
    new_words = []
    for word in embeddings.words:
        if word in vectors.rows:
            known_rows.append(vectors.rows[word])
        else:
            new_words.append(word)

    # Ridge regression from the collection's vector space to the language's.
    trained = embeddings.vectors.astype(np.float64)
    gram = trained[is_known].T @ trained[is_known] + np.eye(trained.shape[1])
    mapping = np.linalg.solve(gram, trained[is_known].T @ vectors.matrix[known_rows])
    mapped = normalise(trained[~is_known] @ mapping)
    # A word's spelling still counts for half, since a small collection gives rough vectors.
    added = normalise(mapped + vectors.unit_vectors(new_words)).astype(np.float32)

    rows = dict(vectors.rows)
    for row, word in enumerate(new_words, len(vectors.matrix)):
        rows[word] = row
    return WordVectors(np.concatenate([vectors.matrix, added]), rows)
