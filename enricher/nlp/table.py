"""Arrays and word tables on disk: they open at once, and all processes share their memory."""

import mmap
import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from pathlib import Path

import numpy as np


def map_array(path: Path) -> np.ndarray:
    """As `np.load` with `mmap_mode`, but with every page mapped now, which is far cheaper than one at a time."""
    header = np.load(path, mmap_mode="r")
    with path.open("rb") as file:
        mapped = mmap.mmap(file.fileno(), 0, mmap.MAP_SHARED | getattr(mmap, "MAP_POPULATE", 0), mmap.PROT_READ)
    return np.frombuffer(mapped, header.dtype, header.size, header.offset).reshape(header.shape)


class RowFile:
    """A large array of which few rows are wanted. They are read one by one: mapping it would keep all in memory."""

    def __init__(self, path: Path) -> None:
        header = np.load(path, mmap_mode="r")
        self._start = header.offset
        self._dtype = header.dtype
        self._width = header.shape[-1]
        self._descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self._descriptor)

    def read(self, rows: Iterable[int]) -> list[bytes]:
        """Rows are counted through all axes but the last. A negative one has zeros."""
        size = self._width * self._dtype.itemsize
        found = []
        for row in rows:
            found.append(os.pread(self._descriptor, size, self._start + row * size) if row >= 0 else bytes(size))
        return found

    def take(self, rows: Iterable[int]) -> np.ndarray:
        return np.frombuffer(b"".join(self.read(rows)), self._dtype).reshape(-1, self._width)


class WordTable:
    """A number for each of very many words, found by the word's 64-bit hash."""

    def __init__(self, folder: Path, name: str) -> None:
        self._keys = map_array(folder / f"{name}.keys.npy")
        self._values = map_array(folder / f"{name}.values.npy")

    def find(self, words: Sequence[str], default: int) -> np.ndarray:
        keys = _hashes(words)
        indices = self._keys.searchsorted(keys)
        return np.where(self._keys[indices] == keys, self._values[indices], default)

    @staticmethod
    def save(folder: Path, name: str, values: Mapping[str, int]) -> None:
        # The last key is above all others, so that a search never ends outside the table.
        keys = np.append(_hashes(list(values)), np.uint64(2**64 - 1))
        order = keys.argsort()
        np.save(folder / f"{name}.keys.npy", keys[order])
        np.save(folder / f"{name}.values.npy", np.array([*values.values(), 0], np.int32)[order])


def _hashes(words: Sequence[str]) -> np.ndarray:
    return np.frombuffer(b"".join([blake2b(word.encode(), digest_size=8).digest() for word in words]), "<u8")
