"""Word vectors: a language model's own or a file of the user's, and a useful vector for any unknown word."""

import hashlib
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from enricher.errors import ConfigurationError
from enricher.text.table import WordTable

_SHORTEST_PIECE = 3
# The part of an unknown word's vector that is its own, so that it resembles its pieces without equalling them.
_OWN_SHARE = 0.3


class WordVectors:
    def __init__(self, matrix: np.ndarray, find_rows: Callable[[Sequence[str]], np.ndarray]) -> None:
        """`find_rows` gives each word's row of `matrix`, or -1."""
        self.matrix = matrix
        self._find_rows = find_rows

    @classmethod
    def of_model(cls, folder: Path) -> "WordVectors":
        """Open the array that gensim saved. Importing gensim would take longer than the rest of start-up together."""
        rows = WordTable(folder, "vectors")
        matrix = np.asarray(np.load(folder / "vectors.kv.vectors.npy", mmap_mode="r"))
        return cls(matrix, lambda words: rows.find(words, -1))

    def unit_vectors(self, words: Sequence[str]) -> np.ndarray:
        rows = self._find_rows(words)
        vectors = self.matrix[rows].astype(np.float32)
        for unknown in np.flatnonzero(rows < 0).tolist():
            vectors[unknown] = self._compose(words[unknown])
        return normalise(vectors)

    def _compose(self, word: str) -> np.ndarray:
        parts = [part for part in re.split(r"[\W_]+", word) if part]
        rows = self._find_rows(parts).tolist() if parts != [word] and parts else [-1] * len(parts)
        pieces = [
            piece for part, row in zip(parts, rows, strict=True) for piece in (self._pieces(part) if row < 0 else [row])
        ]
        noise = hashlib.shake_128(word.encode()).digest(self.matrix.shape[1])
        own = normalise(np.frombuffer(noise, np.int8).astype(np.float32))
        return _OWN_SHARE * own + normalise(normalise(self.matrix[pieces].astype(np.float32)).sum(axis=0))

    def _pieces(self, word: str) -> list[int]:
        """Cover the word from the left with the longest known words."""
        shortest = _SHORTEST_PIECE if word < "\u2e80" else 1
        pieces = []
        while len(word) >= shortest:
            lengths = range(len(word), shortest - 1, -1)
            rows = self._find_rows([word[:length] for length in lengths]).tolist()
            length, row = next(((length, row) for length, row in zip(lengths, rows, strict=True) if row >= 0), (1, -1))
            pieces += [row] if row >= 0 else []
            word = word[length:]
        return pieces


class FileVectors(WordVectors):
    """Vectors from any file that gensim reads: word2vec text or binary, GloVe, fastText, or gensim's own."""

    def __init__(self, path: Path) -> None:
        self._keyed = keyed = _read_with_gensim(path)
        rows = {str(word).lower(): row for word, row in reversed(keyed.key_to_index.items())}
        self._centre = keyed.vectors[:50_000].mean(axis=0)
        super().__init__(keyed.vectors - self._centre, lambda words: np.array([rows.get(w, -1) for w in words], int))

    def _compose(self, word: str) -> np.ndarray:
        has_subwords = getattr(self._keyed, "bucket", 0)
        return self._keyed[word] - self._centre if has_subwords else super()._compose(word)


def normalise(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt((vectors * vectors).sum(axis=-1, keepdims=True) + np.float32(1e-12))


def _read_with_gensim(path: Path):  # type: ignore[no-untyped-def]
    from gensim.models import KeyedVectors, fasttext
    from gensim.utils import SaveLoad
    from gensim.utils import open as open_compressed

    try:
        if path.suffix in (".kv", ".model"):
            saved = SaveLoad.load(str(path))
            return getattr(saved, "wv", saved)
        with open_compressed(str(path), "rb") as file:
            first_line = file.readline(100)
        if first_line.startswith((793712314).to_bytes(4, "little")):  # fastText's magic number
            return fasttext.load_facebook_vectors(str(path))
        has_header = len(first_line.split()) == 2
        return KeyedVectors.load_word2vec_format(str(path), binary=".bin" in path.suffixes, no_header=not has_header)
    except Exception as error:  # gensim has no error type of its own
        raise ConfigurationError(
            f"Cannot read word vectors from {path}: {error}. Give a word2vec, GloVe, fastText or gensim file."
        ) from error
