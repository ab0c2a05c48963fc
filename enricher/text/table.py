"""A sorted table of words on disk: it opens at once, and all processes share its memory."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

_KEY_BYTES = 32


class WordTable:
    def __init__(self, folder: Path, name: str) -> None:
        self._keys = np.asarray(np.load(folder / f"{name}.keys.npy", mmap_mode="r"))
        self._values = np.asarray(np.load(folder / f"{name}.values.npy", mmap_mode="r"))

    def find(self, words: Sequence[str], default: float) -> np.ndarray:
        """Return the number stored for each word."""
        keys = np.array([word.encode() for word in words], dtype=self._keys.dtype)
        places = self._keys.searchsorted(keys)
        return np.where(self._keys.take(places, mode="clip") == keys, self._values.take(places, mode="clip"), default)

    def words_from(self, least: float) -> frozenset[str]:
        """The words whose number is at least this."""
        return frozenset(map(bytes.decode, self._keys[self._values >= least].tolist()))

    @staticmethod
    def save(folder: Path, name: str, values: Mapping[str, float], dtype: type) -> None:
        # Shorter than the key's width, so that a long word that was cut to fit can match nothing.
        entries = sorted((key, value) for word, value in values.items() if 0 < len(key := word.encode()) < _KEY_BYTES)
        entries = entries or [(b" ", 0)]
        np.save(folder / f"{name}.keys.npy", np.array([key for key, _ in entries], dtype=f"S{_KEY_BYTES}"))
        np.save(folder / f"{name}.values.npy", np.array([value for _, value in entries], dtype=dtype))
