"""Word vectors: a language model's own or a file of the user's, and a useful vector for any unknown word."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from itertools import compress, count, repeat
from pathlib import Path
from typing import Any, cast

import numpy as np

from enricher.errors import ConfigurationError
from enricher.nlp.table import map_array

_WIDTH_IF_EMPTY = 128
_SHORTEST_PIECE = 3
_SEPARATORS = re.compile(r"[\W_]+")
# The part of an unknown word's vector that is its own, so that it resembles its pieces without equalling them.
_OWN_SHARE = 0.3


class WordVectors:
    def __init__(self, matrix: np.ndarray, rows: Mapping[str, int]) -> None:
        """The rows of `matrix` have length 1, and the keys of `rows` are in lower case."""
        self.matrix = matrix
        self.rows = rows
        # An unknown word's own part is a random mix of known words, so no result depends on how the axes lie.
        width = matrix.shape[1]
        if len(matrix) >= width:
            mixed = matrix[:: len(matrix) // width][:width]
        else:
            mixed = np.eye(width, dtype=np.float32)
        # Random signed bytes have a deviation of 74.
        self._noise_basis = mixed * np.float32(_OWN_SHARE / 74 / width**0.5)

    @classmethod
    def of_model(cls, folder: Path) -> "WordVectors":
        """Open the array that gensim saved. Importing gensim would take longer than the rest of start-up together."""
        listed = json.loads((folder / "vectors.json").read_bytes())
        rows = dict(zip(listed["words"], listed["rows"], strict=True))
        return cls(map_array(folder / "vectors.kv.vectors.npy"), rows)

    @classmethod
    def empty(cls) -> "WordVectors":
        """Every word is unknown, and resembles only itself."""
        return cls(np.zeros((1, _WIDTH_IF_EMPTY), np.float32), {})

    def find(self, word: str, singular: str = "") -> int | bytes:
        """A known word's row, or the bytes of a vector made for an unknown one."""
        row = self.rows.get(word)
        if row is None:
            row = self.rows.get(singular)
        if row is None:
            return self._compose(singular or word).tobytes()
        return row

    def gather(self, found: Sequence[int | bytes]) -> np.ndarray:
        """The vectors for several results of `find`."""
        composed = list(compress(count(), map(isinstance, found, repeat(bytes))))
        rows = list(found)
        for index in composed:
            rows[index] = 0
        vectors = self.matrix.take(np.fromiter(rows, np.intp, len(rows)), axis=0)
        for index in composed:
            vectors[index] = np.frombuffer(cast(bytes, found[index]), np.float32)
        return vectors

    def unit_vectors(self, words: Sequence[str]) -> np.ndarray:
        return self.gather([self.find(word) for word in words])

    def _compose(self, word: str) -> np.ndarray:
        pieces = []
        for part in _SEPARATORS.split(word):
            pieces += self._pieces(part)
        noise = np.frombuffer(hashlib.shake_128(word.encode()).digest(self.matrix.shape[1]), np.int8)
        vector = (noise.astype(np.float32) @ self._noise_basis) * np.float32(len(pieces) or 1) ** 0.5
        for row in pieces:
            vector += self.matrix[row]
        vector /= vector.dot(vector) ** 0.5
        return vector

    def _pieces(self, word: str) -> list[int]:
        """Cover the word from the left with the longest known words."""
        find = self.rows.get
        shortest = min(_SHORTEST_PIECE, len(word) or 1) if word < "\u2e80" else 1
        pieces = []
        start = 0
        while start <= len(word) - shortest:
            for end in range(len(word), start + shortest - 1, -1):
                row = find(word[start:end])
                if row is not None:
                    pieces.append(row)
                    start = end
                    break
            else:
                start += 1
        return pieces


class FileVectors(WordVectors):
    """Vectors from any file that gensim reads: word2vec text or binary, GloVe, fastText, or gensim's own."""

    def __init__(self, path: Path) -> None:
        self._keyed = keyed = _read_with_gensim(path)
        self._centre = keyed.vectors[:50_000].mean(axis=0)
        rows = {str(word).lower(): int(row) for word, row in reversed(keyed.key_to_index.items())}
        super().__init__(normalise(keyed.vectors - self._centre).astype(np.float32, copy=False), rows)

    def _compose(self, word: str) -> np.ndarray:
        has_subwords = getattr(self._keyed, "bucket", 0)
        if not has_subwords:
            return super()._compose(word)
        return normalise(self._keyed[word] - self._centre).astype(np.float32)


def normalise(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.sqrt(np.einsum("...i,...i", vectors, vectors)[..., None] + np.float32(1e-12))


def _read_with_gensim(path: Path) -> Any:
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
